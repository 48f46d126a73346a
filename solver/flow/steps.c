#include "solver/flow/steps.h"

#include "solver/flow/cubic.h"

typedef struct {
    StirryGrid *const *field;
    float factor;
    const StirryGrid *freedom;
    gboolean open_edges;
    StirrySteps steps;
} Stepping;

/* Writes one component of the field for a row of nodes, and for one more node at each end. Past a
 * closed edge the flow across it is reversed, so that it is zero at the edge. */
static inline void field_row(const Stepping *work, int axis, int row, float *restrict blend,
                             float *restrict out)
{
    const StirryGrid *grid = work->field[axis];
    const int width = grid->width, last = 2 * grid->height - 1, y = CLAMP(row - 1, 0, last);
    const int other = CLAMP(y / 2 + (y % 2 ? 1 : -1), 0, grid->height - 1);
    const float reflect_x = axis == 0 && !work->open_edges ? -1 : 1;
    const float reflect_y = axis == 1 && !work->open_edges ? -1 : 1;
    const float factor = work->factor * (y == row - 1 ? 1 : reflect_y);
    const float own_share = 0.75f * factor,
                other_share = 0.25f * factor * (other == y / 2 ? reflect_y : 1);
    const float *own_row = stirry_grid_row(grid, y / 2), *other_row = stirry_grid_row(grid, other);
#pragma omp simd
    for (int x = 0; x < width; x++)
        blend[x + 1] = own_row[x] * own_share + other_row[x] * other_share;
    blend[0] = reflect_x * blend[1];
    blend[width + 1] = reflect_x * blend[width];
    float *inner = out + 2;
#pragma omp simd
    for (int x = 0; x < width; x++) {
        inner[2 * x] = 0.75f * blend[x + 1] + 0.25f * blend[x];
        inner[2 * x + 1] = 0.75f * blend[x + 1] + 0.25f * blend[x + 2];
    }
    if (work->freedom) {
        const float *freedom = stirry_grid_row(work->freedom, y);
#pragma omp simd
        for (int x = 0; x < 2 * width; x++)
            inner[x] *= freedom[x];
    }
    inner[-2] = inner[-1] = reflect_x * inner[0];
    inner[2 * width + 1] = inner[2 * width] = reflect_x * inner[2 * width - 1];
}

/* A step is w + ½ (w·∇) w: as exact as the midpoint rule, with nothing to look up. */
STIRRY_KERNEL(step_rows, Stepping)
{
    const int width = work->steps.width, stride = width + 2;
    const float half_x = 0.25f / work->steps.spacing.x, half_y = 0.25f / work->steps.spacing.y;
    g_autofree float *memory = g_new(float, 7 * stride);
    float *blend = memory + 6 * stride;
#define ROW(y, axis) (memory + (((y) + 3) % 3 * 2 + (axis)) * stride + 1)
    for (int y = begin - 2; y < end; y++) {
        for (int axis = 0; axis < 2; axis++)
            field_row(work, axis, y + 1, blend, ROW(y + 1, axis) - 1);
        if (y < begin)
            continue;
        const float *u = ROW(y, 0), *u_above = ROW(y - 1, 0), *u_below = ROW(y + 1, 0);
        const float *v = ROW(y, 1), *v_above = ROW(y - 1, 1), *v_below = ROW(y + 1, 1);
        float *restrict out = work->steps.shifts + 2 * (size_t)y * width;
#pragma omp simd
        for (int x = 0; x < width; x++) {
            const float across = u[x] * half_x, down = v[x] * half_y;
            out[2 * x] = u[x] + across * (u[x + 1] - u[x - 1]) + down * (u_below[x] - u_above[x]);
            out[2 * x + 1] =
                v[x] + across * (v[x + 1] - v[x - 1]) + down * (v_below[x] - v_above[x]);
        }
    }
#undef ROW
}

StirrySteps stirry_steps_new(StirryGrid *const field[2], float factor, const StirryGrid *freedom,
                             StirryPoint spacing, gboolean open_edges, const StirryJob *job)
{
    StirrySteps steps = {2 * field[0]->width + 2, 2 * field[0]->height + 2, spacing};
    steps.shifts = g_new(float, 2 * (size_t)steps.width * steps.height);
    const Stepping work = {field, -factor, freedom, open_edges, steps};
    stirry_run(job, &step_rows, &work, steps.height, stirry_cheap_rows(steps.width / 4));
    return steps;
}

typedef struct {
    const StirrySteps *steps;
    StirryPoints *points;
} Taking;

STIRRY_KERNEL(take_step, Taking)
{
    const StirrySteps steps = *work->steps;
    float *restrict xs = work->points->x, *restrict ys = work->points->y;
    int nodes[STIRRY_BATCH];
    float right[STIRRY_BATCH], down[STIRRY_BATCH], shifts[4 * STIRRY_BATCH];
#pragma omp simd
    for (int i = 0; i < end; i++) {
        const float u =
            stirry_clamp(xs[i] * (1 / steps.spacing.x) + 0.5f, 0, (float)steps.width - 1.01f);
        const float v =
            stirry_clamp(ys[i] * (1 / steps.spacing.y) + 0.5f, 0, (float)steps.height - 1.01f);
        nodes[i] = 2 * ((int)v * steps.width + (int)u);
        right[i] = u - (float)(int)u;
        down[i] = v - (float)(int)v;
    }
    for (int i = 0; i < end; i++) {
        const StirryFloat4 above = *(const StirryFloat4 *)(steps.shifts + nodes[i]);
        const StirryFloat4 below =
            *(const StirryFloat4 *)(steps.shifts + nodes[i] + 2 * steps.width);
        ((StirryFloat4 *)shifts)[i] = above + (below - above) * down[i];
    }
#pragma omp simd
    for (int i = 0; i < end; i++) {
        xs[i] += stirry_mix(shifts[4 * i], shifts[4 * i + 2], right[i]);
        ys[i] += stirry_mix(shifts[4 * i + 1], shifts[4 * i + 3], right[i]);
    }
}

void stirry_steps_take(const StirrySteps *steps, int count, StirryPoints *points,
                       StirryVectorLevel level)
{
    const Taking work = {steps, points};
    for (int i = 0; i < count; i++)
        take_step.at_level[level](&work, 0, points->count);
}
