#include "solver/base/job.h"

#include <stdatomic.h>

/* One call of stirry_run(), shared with helpers that may wake after the call has returned. */
typedef struct {
    void (*items)(const void *work, int begin, int end);
    const void *work;
    int count, grain;
    atomic_int next, done, users;
    GMutex mutex;
    GCond finished;
} Batch;

static StirryVectorLevel best_vector_level(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq"))
        return STIRRY_VECTOR_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return STIRRY_VECTOR_AVX2;
#endif
    return STIRRY_VECTOR_BASELINE;
}

StirryJob stirry_job_default(int threads)
{
    StirryJob job = {.threads = threads > 0 ? threads : (int)g_get_num_processors(),
                     .vector_level = best_vector_level()};
    const char *limit = g_getenv("STIRRY_VECTOR");
    if (g_strcmp0(limit, "baseline") == 0)
        job.vector_level = STIRRY_VECTOR_BASELINE;
    else if (g_strcmp0(limit, "avx2") == 0)
        job.vector_level = MIN(job.vector_level, STIRRY_VECTOR_AVX2);
    return job;
}

gboolean stirry_job_cancelled(const StirryJob *job, GError **error)
{
    if (!job->cancelled || !g_atomic_int_get(job->cancelled))
        return FALSE;
    g_set_error_literal(error, STIRRY_ERROR, STIRRY_ERROR_CANCELLED, _("Cancelled"));
    return TRUE;
}

void stirry_job_report(const StirryJob *job, double fraction)
{
    if (job->progress)
        job->progress(fraction, job->progress_data);
}

static void take_items(Batch *batch)
{
    int begin;
    while ((begin = atomic_fetch_add(&batch->next, batch->grain)) < batch->count) {
        const int taken = MIN(batch->grain, batch->count - begin);
        batch->items(batch->work, begin, begin + taken);
        if (atomic_fetch_add(&batch->done, taken) + taken == batch->count) {
            g_mutex_lock(&batch->mutex);
            g_cond_signal(&batch->finished);
            g_mutex_unlock(&batch->mutex);
        }
    }
}

static void wait_for_items(Batch *batch)
{
    /* The last items are usually moments from done, and falling asleep costs more than that. */
    const gint64 patience = g_get_monotonic_time() + 100;
    while (batch->done < batch->count && g_get_monotonic_time() < patience)
        ;
    g_mutex_lock(&batch->mutex);
    while (batch->done < batch->count)
        g_cond_wait(&batch->finished, &batch->mutex);
    g_mutex_unlock(&batch->mutex);
}

static void release(Batch *batch)
{
    if (atomic_fetch_sub(&batch->users, 1) > 1)
        return;
    g_mutex_clear(&batch->mutex);
    g_cond_clear(&batch->finished);
    g_free(batch);
}

static void help(void *data, void *unused)
{
    Batch *batch = data;
    if (batch->next < batch->count)
        take_items(batch);
    release(batch);
}

/* The process has one pool. It keeps its threads, and no state that a result depends on. */
static void *new_pool(void *unused)
{
    return g_thread_pool_new(help, NULL, MAX(1, (int)g_get_num_processors() - 1), TRUE, NULL);
}

void stirry_run(const StirryJob *job, const StirryKernel *kernel, const void *work, int count,
                int grain)
{
    if (count <= 0)
        return;
    void (*const items)(const void *, int, int) = kernel->at_level[job->vector_level];
    const int helpers = MIN(job->threads - 1, (count - 1) / grain);
    if (helpers <= 0) {
        for (int begin = 0; begin < count; begin += grain)
            items(work, begin, MIN(begin + grain, count));
        return;
    }

    static GOnce pool_once = G_ONCE_INIT;
    GThreadPool *pool = g_once(&pool_once, new_pool, NULL);
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){.items = items, .work = work, .count = count, .grain = grain};
    g_mutex_init(&batch->mutex);
    g_cond_init(&batch->finished);
    batch->users = helpers + 1;
    batch->next = 0; /* publishes the fields above to each helper's first read */
    for (int i = 0; i < helpers; i++)
        g_thread_pool_push(pool, batch, NULL);
    take_items(batch);
    wait_for_items(batch);
    release(batch);
}
