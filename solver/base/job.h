/* How work is done: on which threads, with which vector instructions, and whether to stop. */
#pragma once

#include "solver/base/error.h"

typedef enum {
    STIRRY_VECTOR_BASELINE,
    STIRRY_VECTOR_AVX2,
    STIRRY_VECTOR_AVX512,
    STIRRY_VECTOR_LEVELS
} StirryVectorLevel;

/* Neither `threads` nor `vector_level` changes a result by one bit. */
typedef struct {
    int threads;
    StirryVectorLevel vector_level;
    const int *cancelled; /* if not NULL, another thread sets it atomically to stop the work */
    void (*progress)(double fraction, void *data); /* may be NULL; called on the caller's thread */
    void *progress_data;
} StirryJob;

/* Returns a job on `threads` threads (0: one a core) at the best level that this processor has.
 * The environment's STIRRY_VECTOR, "baseline" or "avx2", lowers that level. */
StirryJob stirry_job_default(int threads);
/* Returns TRUE, with `error` set, once the job has been cancelled. */
gboolean stirry_job_cancelled(const StirryJob *job, GError **error);
/* Tells the job's owner what fraction of the current call is done. */
void stirry_job_report(const StirryJob *job, double fraction);

/* A loop over the items from `begin` up to `end`, compiled once for each vector level. */
typedef struct {
    void (*at_level[STIRRY_VECTOR_LEVELS])(const void *work, int begin, int end);
} StirryKernel;

/* Runs `kernel` over `count` items and waits for it. Threads take `grain` items at a time, at
 * multiples of `grain`. Waking one costs some 50 µs, so give small work a grain of `count`. */
void stirry_run(const StirryJob *job, const StirryKernel *kernel, const void *work, int count,
                int grain);

/* Returns a grain of rows that is worth a thread's while, for cheap work on rows this wide. */
static inline int stirry_cheap_rows(int width)
{
    return 1 + 65536 / MAX(width, 1);
}

/* Every static function that a kernel calls is inlined into it, and so is built for its level. */
#define STIRRY_KERNEL_AT(name, level, ...)                                                 \
    __attribute__((flatten, ##__VA_ARGS__)) static void name##_##level(const void *work,   \
                                                                       int begin, int end) \
    {                                                                                      \
        name##_items(work, begin, end);                                                    \
    }

#if defined(__x86_64__) && !defined(STIRRY_BASELINE_ONLY)
#define STIRRY_KERNEL_LEVELS(name)                                                    \
    STIRRY_KERNEL_AT(name, baseline)                                                  \
    STIRRY_KERNEL_AT(name, avx2, target("avx2,bmi2"))                                 \
    STIRRY_KERNEL_AT(name, avx512, target("avx512f,avx512vl,avx512bw,avx512dq,bmi2")) \
    static const StirryKernel name = {{name##_baseline, name##_avx2, name##_avx512}};
#else
#define STIRRY_KERNEL_LEVELS(name)   \
    STIRRY_KERNEL_AT(name, baseline) \
    static const StirryKernel name = {{name##_baseline, name##_baseline, name##_baseline}};
#endif

/* Defines the kernel `name`. The body that follows sees `work`, `begin` and `end`. */
#define STIRRY_KERNEL(name, Work)                                          \
    static inline void name##_items(const Work *work, int begin, int end); \
    STIRRY_KERNEL_LEVELS(name)                                             \
    static inline void name##_items(const Work *work, int begin, int end)
