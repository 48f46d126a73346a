/* The fluid's arrays: aligned rows with a margin all round, so that most loops run straight through
 * a plane, padding and all, with no test for an edge. */
#pragma once

#include "solver/base/job.h"
#include "solver/base/maths.h"

enum {
    STIRRY_LANES = 16,          /* pitches and counts are multiples of this */
    STIRRY_PLANE_GRAIN = 65536, /* the values that a thread takes at a time */
    STIRRY_PLANE_MAX_GRAINS = 128,
};

/* Value x,y is at y * pitch + x. Loops run from 0 to `count`, and may read two rows beyond. */
typedef struct {
    int width, height, pitch, count;
} StirryLayout;

static inline int stirry_round_up(int value, int multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* Points each of the `count` `planes` at zeros, and returns the memory to give to g_free(). */
void *stirry_planes_new(const StirryLayout *layout, float **const *planes, int count);
/* Fills a plane and its margin with zeros, and returns it. */
float *stirry_plane_clear(const StirryLayout *layout, float *plane);
/* Copies in `values`, whose rows have no padding, each through stirry_tame(). */
void stirry_plane_import(const StirryLayout *layout, float *plane, const float *values, float least,
                         float limit, const StirryJob *job);
/* Repeats the edges of the values that `layout` spans: once before them, and twice after. */
void stirry_plane_extend(const StirryLayout *layout, float *plane);
/* Runs cheap work on a plane as stirry_run() does, but on one thread where more would be slower. */
void stirry_plane_run_items(const StirryLayout *layout, const StirryKernel *kernel,
                            const void *work, int count, int grain, const StirryJob *job);
/* Runs `kernel` over all the indices of a plane. */
void stirry_plane_run(const StirryLayout *layout, const StirryKernel *kernel, const void *work,
                      const StirryJob *job);
/* Returns the sum of the products of two planes' values. */
double stirry_plane_dot(const StirryLayout *layout, const float *a, const float *b,
                        const StirryJob *job);

/* A sum over a plane, kept by grain and lane so that neither threads nor vectors reorder it. */
typedef struct {
    float lanes[STIRRY_PLANE_MAX_GRAINS][STIRRY_LANES];
} StirrySum;

double stirry_sum_total(const StirrySum *sum, const StirryLayout *layout);

/* In a kernel over a plane, runs the statements for each index `i` and adds up their `term`. */
#define STIRRY_SUM_OVER(sum, i, term, ...)                                      \
    do {                                                                        \
        float lanes[STIRRY_LANES] = {0};                                        \
        for (ptrdiff_t first = begin; first < end; first += STIRRY_LANES) {     \
            _Pragma("omp simd") for (int lane = 0; lane < STIRRY_LANES; lane++) \
            {                                                                   \
                const ptrdiff_t i = first + lane;                               \
                __VA_ARGS__;                                                    \
                lanes[lane] += (term);                                          \
            }                                                                   \
        }                                                                       \
        memcpy((sum)->lanes[begin / STIRRY_PLANE_GRAIN], lanes, sizeof lanes);  \
    } while (0)

/* Returns `value` within ±`limit`, or 0 for a NaN and for what is smaller than `least`. */
static inline float stirry_tame(float value, float least, float limit)
{
    return fabsf(value) >= least ? stirry_clamp(value, -limit, limit) : 0;
}
