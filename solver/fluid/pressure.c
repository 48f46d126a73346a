#include "solver/fluid/state.h"

static const float usual_tolerance = 1e-3f;
/* Rounding the velocity to float leaves a divergence of nearly this share of it. */
static const double rounding_share = 3e-7;
/* A solver's own residual drifts from the true one, so that is measured, and solved for again. */
enum { MAX_ROUNDS = 3 };

static StirryMultigrid *new_solver(const StirryFluid *fluid)
{
    const StirryLayout *layout = &fluid->layout;
    StirryLevel *level = stirry_level_new(layout);
    memcpy(level->left, fluid->inner_mobility[0], layout->count * sizeof(float));
    memcpy(level->up, fluid->inner_mobility[1], layout->count * sizeof(float));
    /* Beyond an open edge the pressure is zero. */
    for (int axis = 0; axis < 2 && fluid->def.open_edges; axis++) {
        const float *all = fluid->face_mobility[axis], *inner = fluid->inner_mobility[axis];
        const int stride = stirry_fluid_stride(fluid, axis);
        for (int i = 0; i < layout->count; i++)
            if (fluid->mobility[i] > 0)
                level->anchor[i] += (all[i] - inner[i]) + (all[i + stride] - inner[i + stride]);
    }
    return stirry_multigrid_new(level);
}

typedef struct {
    const StirryFluid *fluid;
    float *plane;
    StirrySum *sum;
} Projection;

STIRRY_KERNEL(find_inflow, Projection)
{
    const float *u = work->fluid->velocity[0], *v = work->fluid->velocity[1];
    const float *below = v + work->fluid->layout.pitch, *mobility = work->fluid->mobility;
    float *out = work->plane;
    STIRRY_SUM_OVER(work->sum, i, inflow * inflow,
                    const float net = (u[i] - u[i + 1]) + (v[i] - below[i]);
                    const float inflow = mobility[i] > 0 ? net : 0; out[i] = inflow);
}

STIRRY_KERNEL(subtract_gradient, Projection)
{
    for (int axis = 0; axis < 2; axis++) {
        const float *pressure = work->plane, *mobility = work->fluid->face_mobility[axis];
        const float *before = pressure - stirry_fluid_stride(work->fluid, axis);
        float *velocity = work->fluid->velocity[axis];
#pragma omp simd
        for (int i = begin; i < end; i++)
            velocity[i] -= mobility[i] * (pressure[i] - before[i]);
    }
}

/* Sets the solver's source, and returns its length. */
static double measure_divergence(const StirryFluid *fluid, const StirryJob *job)
{
    StirrySum sum;
    const Projection work = {fluid, stirry_multigrid_source(fluid->pressure_solver), &sum};
    stirry_plane_run(&fluid->layout, &find_inflow, &work, job);
    return sqrt(stirry_sum_total(&sum, &fluid->layout));
}

void stirry_fluid_remove_divergence(StirryFluid *fluid, float *pressure, const StirryJob *job)
{
    const StirryLayout *layout = &fluid->layout;
    if (!fluid->pressure_solver)
        fluid->pressure_solver = new_solver(fluid);
    const double speed =
        sqrt(stirry_plane_dot(layout, fluid->velocity[0], fluid->velocity[0], job) +
             stirry_plane_dot(layout, fluid->velocity[1], fluid->velocity[1], job));
    const double before = measure_divergence(fluid, job);
    const float share = fluid->def.tolerance > 0 ? fluid->def.tolerance : usual_tolerance;
    const double enough = MAX(share * before, rounding_share * speed);
    const StirryTolerance tolerance = {.least = 0.95 * enough, .most = 0.95 * enough};
    double after = before;
    int iterations = 0;
    for (int round = 0; round < MAX_ROUNDS && after > enough; round++) {
        if (round > 0)
            pressure = stirry_plane_clear(layout, fluid->scratch[0]);
        iterations += stirry_multigrid_solve(fluid->pressure_solver, 0, pressure, tolerance, job);
        stirry_plane_run(layout, &subtract_gradient, &(Projection){fluid, pressure}, job);
        after = measure_divergence(fluid, job);
    }
    const double root_count = sqrt((double)layout->width * layout->height);
    fluid->history.projection = (StirryFluidProjection){(float)(before / root_count),
                                                        (float)(after / root_count), iterations};
}
