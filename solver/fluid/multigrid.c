#include "solver/fluid/multigrid.h"

enum { MAX_LEVELS = 20, MAX_ITERATIONS = 60 };

struct StirryMultigrid {
    StirryLevel *levels[MAX_LEVELS];
    int level_count;
    float inertia; /* for which the levels' diagonals stand */
    float *direction;
    void *memory;
};

StirryMultigrid *stirry_multigrid_new(StirryLevel *finest)
{
    StirryMultigrid *multigrid = g_new0(StirryMultigrid, 1);
    multigrid->inertia = -1;
    multigrid->memory = stirry_planes_new(&finest->layout, (float **[]){&multigrid->direction}, 1);
    for (StirryLevel *level = finest;; level = stirry_level_coarsen(level)) {
        multigrid->levels[multigrid->level_count++] = level;
        if (level->layout.width == 1 && level->layout.height == 1)
            return multigrid;
    }
}

void stirry_multigrid_free(StirryMultigrid *multigrid)
{
    if (!multigrid)
        return;
    for (int i = 0; i < multigrid->level_count; i++)
        stirry_level_free(multigrid->levels[i]);
    g_free(multigrid->memory);
    g_free(multigrid);
}

float *stirry_multigrid_source(StirryMultigrid *multigrid)
{
    return multigrid->levels[0]->source;
}

static void set_inertia(StirryLevel *level, float inertia)
{
    float *inverse = level->inverse_diagonal;
    const int count = level->layout.count;
    stirry_level_diagonal(level, inertia, inverse);
#pragma omp simd
    for (int i = 0; i < count; i++) {
        level->own[i] = level->anchor[i] + inertia * level->mass[i];
        inverse[i] = inverse[i] > 0 ? 1 / inverse[i] : 0;
    }
}

/* --- The cycle --- */

typedef struct {
    const StirryLevel *level;
    const float *in;
    float *out;
    float weight;
    float kept; /* the share of `out` that descend() starts from */
    StirrySum *sum;
} Sweep;

/* Differences come first, so that a large common value costs no precision. */
static inline float outflow(const StirryLevel *level, const float *x, ptrdiff_t i)
{
    const ptrdiff_t pitch = level->layout.pitch;
    return (level->left[i] * (x[i] - x[i - 1]) + level->left[i + 1] * (x[i] - x[i + 1])) +
           (level->up[i] * (x[i] - x[i - pitch]) + level->up[i + pitch] * (x[i] - x[i + pitch])) +
           level->own[i] * x[i];
}

STIRRY_KERNEL(relax_from_zero, Sweep)
{
    const float *inverse = work->level->inverse_diagonal, *source = work->level->source;
    const Sweep sweep = *work;
#pragma omp simd
    for (int i = begin; i < end; i++)
        sweep.out[i] = sweep.weight * inverse[i] * source[i];
}

STIRRY_KERNEL(relax_grid, Sweep)
{
    const StirryLevel level = *work->level;
    const ptrdiff_t pitch = level.layout.pitch;
    const float *x = work->in, weight = work->weight;
    float *out = work->out;
#pragma omp simd
    for (ptrdiff_t i = begin; i < end; i++) {
        const float inflow = (level.left[i] * x[i - 1] + level.left[i + 1] * x[i + 1]) +
                             (level.up[i] * x[i - pitch] + level.up[i + pitch] * x[i + pitch]);
        const float inverse = level.inverse_diagonal[i];
        const float relaxed = stirry_mix(x[i], inverse * (level.source[i] + inflow), weight);
        out[i] = inverse > 0 ? relaxed : 0;
    }
}

/* One weighted Jacobi sweep. */
static void relax(const StirryLevel *level, const float *in, float *out, float weight,
                  const StirryJob *job)
{
    stirry_plane_run(&level->layout, &relax_grid, &(Sweep){level, in, out, weight}, job);
    for (guint i = 0; i < level->links->len; i++) {
        const StirryLink link = g_array_index(level->links, StirryLink, i);
        const float share = weight * link.conductance;
        out[link.a] += share * level->inverse_diagonal[link.a] * in[link.b];
        out[link.b] += share * level->inverse_diagonal[link.b] * in[link.a];
    }
}

STIRRY_KERNEL(find_grid_residual, Sweep)
{
    const StirryLevel level = *work->level;
#pragma omp simd
    for (ptrdiff_t i = begin; i < end; i++) {
        const float residual = level.source[i] - outflow(&level, level.solution, i);
        level.spare[i] = level.inverse_diagonal[i] > 0 ? residual : 0;
    }
}

static void find_residual(const StirryLevel *level, const StirryJob *job)
{
    stirry_plane_run(&level->layout, &find_grid_residual, &(Sweep){level}, job);
    for (guint i = 0; i < level->links->len; i++) {
        const StirryLink link = g_array_index(level->links, StirryLink, i);
        const float flow = link.conductance * (level->solution[link.a] - level->solution[link.b]);
        level->spare[link.a] -= flow;
        level->spare[link.b] += flow;
    }
}

typedef struct {
    const StirryLevel *fine, *coarse;
} Transfer;

STIRRY_KERNEL(sum_blocks, Transfer)
{
    const int pitch = work->fine->layout.pitch, width = work->coarse->layout.width;
    for (int y = begin; y < end; y++) {
        const float *above = work->fine->spare + 2 * y * pitch, *below = above + pitch;
        float *out = work->coarse->source + y * work->coarse->layout.pitch;
#pragma omp simd
        for (ptrdiff_t x = 0; x < width; x++)
            out[x] = (above[2 * x] + below[2 * x]) + (above[2 * x + 1] + below[2 * x + 1]);
    }
}

STIRRY_KERNEL(add_to_blocks, Transfer)
{
    const int pitch = work->fine->layout.pitch, width = work->coarse->layout.width;
    for (int y = 2 * begin; y < 2 * end; y++) {
        const float *correction = work->coarse->solution + y / 2 * work->coarse->layout.pitch;
        float *row = work->fine->solution + y * pitch;
#pragma omp simd
        for (ptrdiff_t x = 0; x < width; x++) {
            const float both = correction[x];
            row[2 * x] += both;
            row[2 * x + 1] += both;
        }
    }
}

static void transfer(const StirryKernel *kernel, const StirryLevel *fine, const StirryLevel *coarse,
                     const StirryJob *job)
{
    stirry_plane_run_items(&fine->layout, kernel, &(Transfer){fine, coarse}, coarse->layout.height,
                           stirry_cheap_rows(2 * fine->layout.pitch), job);
}

/* Not even rounding may pass through a wall, since confinement would feed on it. */
static void set_strays_aside(const StirryLevel *level, float *plane)
{
    for (guint i = 0; i < level->strays->len; i++) {
        StirryStray *stray = &g_array_index(level->strays, StirryStray, i);
        stray->held = plane[stray->node];
        plane[stray->node] = 0;
    }
}

static void pass_residual_down(const StirryLevel *fine, const StirryLevel *coarse,
                               const StirryJob *job)
{
    const int on_grid = coarse->layout.pitch * coarse->layout.height;
    find_residual(fine, job);
    set_strays_aside(fine, fine->spare);
    transfer(&sum_blocks, fine, coarse, job);
    memset(coarse->source + on_grid, 0, (coarse->layout.count - on_grid) * sizeof(float));
    for (guint i = 0; i < fine->strays->len; i++) {
        const StirryStray stray = g_array_index(fine->strays, StirryStray, i);
        coarse->source[stray.parent] += stray.held;
    }
}

static void pass_correction_up(const StirryLevel *fine, const StirryLevel *coarse,
                               const StirryJob *job)
{
    set_strays_aside(fine, fine->solution);
    transfer(&add_to_blocks, fine, coarse, job);
    for (guint i = 0; i < fine->strays->len; i++) {
        const StirryStray stray = g_array_index(fine->strays, StirryStray, i);
        fine->solution[stray.node] = stray.held + coarse->solution[stray.parent];
    }
}

/* Turns a level's source into an approximate solution, by a symmetric positive operator. */
static void cycle(const StirryMultigrid *multigrid, int depth, const StirryJob *job)
{
    const StirryLevel *level = multigrid->levels[depth];
    /* Chebyshev's two weights for the rough part of the spectrum, which inertia narrows. */
    const float spread = depth == 0 ? 4 / (4 + multigrid->inertia) : 1;
    const float low = stirry_max(1 - spread, 0.4f), high = 1 + spread;
    const float middle = (high + low) / 2, offset = (high - low) * 0.35355339f;
    const float gentle = 1 / (middle + offset), bold = 1 / (middle - offset);
    const gboolean inertia_rules = ldexpf(multigrid->inertia, 2 * depth) >= 1;

    stirry_plane_run(&level->layout, &relax_from_zero, &(Sweep){level, NULL, level->spare, bold},
                     job);
    relax(level, level->spare, level->solution, gentle, job);
    if (depth + 1 < multigrid->level_count && !inertia_rules) {
        pass_residual_down(level, multigrid->levels[depth + 1], job);
        cycle(multigrid, depth + 1, job);
        pass_correction_up(level, multigrid->levels[depth + 1], job);
    }
    relax(level, level->solution, level->spare, gentle, job);
    relax(level, level->spare, level->solution, bold, job);
}

/* --- Conjugate gradients, in which the finest level's source is the residual --- */

STIRRY_KERNEL(find_outflow, Sweep)
{
    const StirryLevel level = *work->level;
    const float *x = work->in;
    STIRRY_SUM_OVER(work->sum, i, x[i] * flow, const float flow = outflow(&level, x, i);
                    level.spare[i] = flow);
}

/* Moves `out` by `weight` times `in`, whose outflow is in the spare plane. */
STIRRY_KERNEL(descend, Sweep)
{
    const Sweep sweep = *work;
    float *residual = sweep.level->source;
    const float *flow = sweep.level->spare;
    STIRRY_SUM_OVER(
        sweep.sum, i, left * left, const float left = residual[i] - sweep.weight * flow[i];
        residual[i] = left; sweep.out[i] = sweep.kept * sweep.out[i] + sweep.weight * sweep.in[i]);
}

STIRRY_KERNEL(turn_direction, Sweep)
{
    const Sweep sweep = *work;
#pragma omp simd
    for (int i = begin; i < end; i++)
        sweep.out[i] = sweep.in[i] + sweep.weight * sweep.out[i];
}

static double summed(const StirryKernel *kernel, Sweep sweep, const StirryJob *job)
{
    StirrySum sum;
    sweep.sum = &sum;
    stirry_plane_run(&sweep.level->layout, kernel, &sweep, job);
    return stirry_sum_total(&sum, &sweep.level->layout);
}

/* Returns the length of the residual. A guess that is of no use is scaled to nothing. */
static double start_from_guess(const StirryLevel *level, float *x, const StirryJob *job)
{
    const double stiffness = summed(&find_outflow, (Sweep){level, x}, job);
    const double fit = stirry_plane_dot(&level->layout, x, level->source, job);
    const float scale =
        fit > 1e-4 * stiffness && stiffness > 0 ? (float)MIN(fit / stiffness, 2) : 0;
    return sqrt(summed(&descend, (Sweep){level, x, x, scale, .kept = 0}, job));
}

int stirry_multigrid_solve(StirryMultigrid *multigrid, float inertia, float *x,
                           StirryTolerance tolerance, const StirryJob *job)
{
    const StirryLevel *level = multigrid->levels[0];
    const StirryLayout *layout = &level->layout;
    float *direction = multigrid->direction;
    for (int i = 0; i < multigrid->level_count && inertia != multigrid->inertia; i++)
        set_inertia(multigrid->levels[i], inertia);
    multigrid->inertia = inertia;

    double residual = start_from_guess(level, x, job), last_fit = 0;
    const double enough = CLAMP(tolerance.share * residual, tolerance.least, tolerance.most);
    int iterations = 0;
    for (; residual > enough && iterations < MAX_ITERATIONS && !stirry_job_cancelled(job, NULL);
         iterations++) {
        cycle(multigrid, 0, job);
        const double fit = stirry_plane_dot(layout, level->source, level->solution, job);
        if (iterations == 0)
            memcpy(direction, level->solution, layout->count * sizeof(float));
        else
            stirry_plane_run(layout, &turn_direction,
                             &(Sweep){level, level->solution, direction, (float)(fit / last_fit)},
                             job);
        const double stiffness = summed(&find_outflow, (Sweep){level, direction}, job);
        if (!(fit > 0 && stiffness > 0))
            break; /* only rounding is left */
        const Sweep descent = {level, direction, x, (float)(fit / stiffness), .kept = 1};
        residual = sqrt(summed(&descend, descent, job));
        last_fit = fit;
    }
    return iterations;
}
