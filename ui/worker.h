/* The one thread behind a dialog. It runs tasks in the order posted, and when none are left, its
 * step. */
#pragma once

#include "solver/base/job.h"

typedef struct StirryWorker StirryWorker;

typedef struct {
    void (*run)(void *owner, void *data);
    void *owner, *data;
    GDestroyNotify free_data; /* may be NULL */
} StirryTask;

#define STIRRY_NOW ((gint64)0)
#define STIRRY_NEVER G_MAXINT64

/* Returns the monotonic time at which it wants to run again, should no task come first. */
typedef gint64 (*StirryStepFunc)(void *owner);

/* `job` is the pattern for the worker's own two. The first step follows the first task. */
StirryWorker *stirry_worker_new(const StirryJob *job, StirryStepFunc step, void *owner);
/* Runs the tasks that are left or, unless `finish_tasks`, cancels them. Then ends the thread and
 * drops the replies that have not been delivered. */
void stirry_worker_free(StirryWorker *worker, gboolean finish_tasks);

/* Queues a task. If `interrupt`, work under the worker's yielding job stops to let it in. */
void stirry_worker_post(StirryWorker *worker, StirryTask task, gboolean interrupt);

/* --- On the worker's thread --- */

/* Returns the job for work that a step can begin again. */
const StirryJob *stirry_worker_yielding_job(const StirryWorker *worker);
/* Returns the job for work that only the end of the worker may stop. */
const StirryJob *stirry_worker_firm_job(const StirryWorker *worker);
/* Has the main loop run `task`, in order. */
void stirry_worker_reply(StirryWorker *worker, StirryTask task);
/* Returns how many replies the main loop has yet to run. */
int stirry_worker_backlog(StirryWorker *worker);
