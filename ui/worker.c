#include "ui/worker.h"

struct StirryWorker {
    GThread *thread;
    StirryStepFunc step;
    void *owner;
    StirryJob yielding, firm;
    int interrupted, abandoned; /* what cancels each job */

    GMutex lock; /* guards what follows */
    GCond posted;
    GQueue tasks, replies;
    gboolean ending;
    guint delivery;
};

static void drop_task(void *data)
{
    StirryTask *task = data;
    if (task->free_data && task->data)
        task->free_data(task->data);
    g_free(task);
}

/* Called with the lock held, which it lets go of meanwhile. */
static void run_first(StirryWorker *self, GQueue *queue)
{
    StirryTask *task = g_queue_pop_head(queue);
    g_mutex_unlock(&self->lock);
    task->run(task->owner, task->data);
    drop_task(task);
    g_mutex_lock(&self->lock);
}

static void *work(void *data)
{
    StirryWorker *self = data;
    gint64 next_step = STIRRY_NEVER;
    g_mutex_lock(&self->lock);
    while (!g_atomic_int_get(&self->abandoned) && (self->tasks.length || !self->ending)) {
        if (self->tasks.length) {
            run_first(self, &self->tasks);
            next_step = STIRRY_NOW;
        } else if (next_step == STIRRY_NEVER) {
            g_cond_wait(&self->posted, &self->lock);
        } else if (next_step > g_get_monotonic_time()) {
            g_cond_wait_until(&self->posted, &self->lock, next_step);
        } else {
            g_atomic_int_set(&self->interrupted, FALSE);
            g_mutex_unlock(&self->lock);
            next_step = self->step(self->owner);
            g_mutex_lock(&self->lock);
        }
    }
    g_mutex_unlock(&self->lock);
    return NULL;
}

StirryWorker *stirry_worker_new(const StirryJob *job, StirryStepFunc step, void *owner)
{
    StirryWorker *self = g_new(StirryWorker, 1);
    *self = (StirryWorker){.step = step, .owner = owner, .yielding = *job, .firm = *job};
    self->yielding.cancelled = &self->interrupted;
    self->firm.cancelled = &self->abandoned;
    g_mutex_init(&self->lock);
    g_cond_init(&self->posted);
    self->thread = g_thread_new("worker", work, self);
    return self;
}

void stirry_worker_free(StirryWorker *worker, gboolean finish_tasks)
{
    g_mutex_lock(&worker->lock);
    worker->ending = TRUE;
    g_atomic_int_set(&worker->interrupted, TRUE);
    g_atomic_int_set(&worker->abandoned, !finish_tasks);
    g_cond_signal(&worker->posted);
    g_mutex_unlock(&worker->lock);
    g_thread_join(worker->thread);

    g_clear_handle_id(&worker->delivery, g_source_remove);
    g_queue_clear_full(&worker->tasks, drop_task);
    g_queue_clear_full(&worker->replies, drop_task);
    g_mutex_clear(&worker->lock);
    g_cond_clear(&worker->posted);
    g_free(worker);
}

void stirry_worker_post(StirryWorker *worker, StirryTask task, gboolean interrupt)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&worker->lock);
    g_queue_push_tail(&worker->tasks, g_memdup2(&task, sizeof task));
    if (interrupt)
        g_atomic_int_set(&worker->interrupted, TRUE);
    g_cond_signal(&worker->posted);
}

const StirryJob *stirry_worker_yielding_job(const StirryWorker *worker)
{
    return &worker->yielding;
}

const StirryJob *stirry_worker_firm_job(const StirryWorker *worker)
{
    return &worker->firm;
}

static gboolean deliver(void *data)
{
    StirryWorker *self = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    while (self->replies.length)
        run_first(self, &self->replies);
    self->delivery = 0;
    return G_SOURCE_REMOVE;
}

void stirry_worker_reply(StirryWorker *worker, StirryTask task)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&worker->lock);
    g_queue_push_tail(&worker->replies, g_memdup2(&task, sizeof task));
    if (!worker->delivery) /* ahead of GTK's redraw, so that it draws what has just come */
        worker->delivery = g_idle_add_full(G_PRIORITY_HIGH_IDLE, deliver, worker, NULL);
}

int stirry_worker_backlog(StirryWorker *worker)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&worker->lock);
    return (int)worker->replies.length;
}
