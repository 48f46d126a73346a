/* Two ways to carry dyes that are chosen for their look. */
#include "solver/fluid/sample.h"

enum { MAX_PASSES = 32 };

typedef struct {
    const StirryFluid *fluid;
    float *const *to;
    int passes;
} Fields;

/* --- Forward semi-Lagrangian --- */

/* A cell on which nothing lands keeps its value, as if this much of itself had. */
static const float STAYING = 1e-3f;

static inline void land(const StirryTraces *traces, int lane, const int taps[4], float value,
                        const float *old, float *sums, float *weights)
{
    const float right = traces->right[lane], down = traces->down[lane];
    for (int i = 0; i < 4; i++) {
        const float share = (i & 1 ? right : 1 - right) * (i & 2 ? down : 1 - down);
        sums[taps[i]] += share * (value - old[taps[i]]);
        weights[taps[i]] += share;
    }
}

STIRRY_KERNEL(throw_fields, Fields)
{
    const StirryFluid *fluid = work->fluid;
    const int width = fluid->layout.width, height = fluid->layout.height;
    const int pitch = fluid->layout.pitch;
    for (int field = begin; field < end; field++) {
        const float *from = fluid->scratch[field];
        float *sums =
            stirry_plane_clear(&fluid->layout, fluid->scratch[STIRRY_CARRIED_AT_ONCE + field]);
        g_autofree float *weights = g_new0(float, fluid->layout.count);
        StirryTraces traces;
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x += STIRRY_RUN) {
                const int count = MIN(STIRRY_RUN, width - x);
                stirry_traces_find(&traces, fluid, STIRRY_CENTRES, x, y, count, fluid->forth,
                                   fluid->def.step_seconds);
                for (int i = 0, next = 0; i < count; i++) {
                    const int corner = traces.corner[i];
                    const int open[4] = {corner, corner + 1, corner + pitch, corner + pitch + 1};
                    const gboolean walled =
                        next < traces.walled_count && traces.walled[next].lane == i;
                    land(&traces, i, walled ? traces.walled[next++].taps : open,
                         from[y * pitch + x + i], from, sums, weights);
                }
            }
        for (int y = 0; y < height; y++)
            for (int x = 0, i = y * pitch; x < width; x++, i++)
                work->to[field][y * width + x] = from[i] + sums[i] / (weights[i] + STAYING);
    }
}

void stirry_fluid_throw(StirryFluid *fluid, float *const *to, int count, const StirryJob *job)
{
    stirry_run(job, &throw_fields, &(Fields){fluid, to}, count, 1);
}

/* --- Eulerian --- */

static inline void lax_wendroff(const StirryFluid *fluid, int axis, float seconds, float low,
                                float high, const float *from, float *to)
{
    const int stride = stirry_fluid_stride(fluid, axis), count = fluid->layout.count;
    const float *open = fluid->inner_mobility[axis], *speed = fluid->carrier[axis];
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const float cells = stirry_clamp(speed[i] * seconds, -1, 1);
        const float behind = from[i] - from[i - stride], ahead = from[i + stride] - from[i];
        const float before = open[i] > 0 ? behind : 0, after = open[i + stride] > 0 ? ahead : 0;
        to[i] = stirry_clamp(from[i] - 0.5f * cells * ((1 + cells) * before + (1 - cells) * after),
                             low, high);
    }
}

STIRRY_KERNEL(difference_fields, Fields)
{
    const StirryFluid *fluid = work->fluid;
    const StirryLayout layout = fluid->layout;
    const float seconds = fluid->def.step_seconds / (float)work->passes;
    for (int field = begin; field < end; field++) {
        float *values = fluid->scratch[field], low = values[0], high = values[0];
        float *spare = fluid->scratch[STIRRY_CARRIED_AT_ONCE + field];
        for (int y = 0; y < layout.height; y++) {
            const float *row = values + y * layout.pitch;
#pragma omp simd reduction(min : low) reduction(max : high)
            for (int x = 0; x < layout.width; x++) {
                low = stirry_min(low, row[x]);
                high = stirry_max(high, row[x]);
            }
        }
        for (int pass = 0; pass < work->passes; pass++) {
            lax_wendroff(fluid, 0, seconds, low, high, values, spare);
            lax_wendroff(fluid, 1, seconds, low, high, spare, values);
        }
        for (int y = 0; y < layout.height; y++)
            memcpy(work->to[field] + y * layout.width, values + y * layout.pitch,
                   layout.width * sizeof(float));
    }
}

void stirry_fluid_difference(StirryFluid *fluid, float *const *to, int count, const StirryJob *job)
{
    float top = 0;
    for (int i = 0; i < fluid->layout.count; i++)
        top = stirry_max(top, stirry_max(fabsf(fluid->carrier[0][i]), fabsf(fluid->carrier[1][i])));
    const int passes = (int)stirry_clamp(ceilf(top * fluid->def.step_seconds), 1, MAX_PASSES);
    stirry_run(job, &difference_fields, &(Fields){fluid, to, passes}, count, 1);
}
