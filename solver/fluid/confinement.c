/* Vorticity confinement (Fedkiw, Stam and Jensen, 2001), on a blurred curl and within a budget of
 * energy. Every difference is weighed by the mobility of its face, so nothing acts through a wall.
 */
#include "solver/fluid/state.h"

static const float most_cells_a_step = 2;
/* Together a deviation of 2.3 cells: eddies much smaller than that are not fed. */
enum { BLUR_ROUNDS = 4 };

typedef struct {
    const StirryFluid *fluid;
    const float *in;
    float *out[2];
    int axis;
    StirrySum *sum;
} Pass;

/* Twice the central difference of `plane`. */
static inline float slope(const float *plane, const float *mobility, ptrdiff_t i, ptrdiff_t stride)
{
    return mobility[i] * (plane[i] - plane[i - stride]) +
           mobility[i + stride] * (plane[i + stride] - plane[i]);
}

STIRRY_KERNEL(find_curl, Pass)
{
    const StirryFluid fluid = *work->fluid;
    float *curl = work->out[0];
#pragma omp simd
    for (ptrdiff_t i = begin; i < end; i++)
        curl[i] = 0.5f * (slope(fluid.carrier[1], fluid.inner_mobility[0], i, 1) -
                          slope(fluid.carrier[0], fluid.inner_mobility[1], i, fluid.layout.pitch));
}

/* Along one axis, by the weights 1 2 3 2 1 where the fluid is free. */
STIRRY_KERNEL(blur_curl, Pass)
{
    const ptrdiff_t s = stirry_fluid_stride(work->fluid, work->axis);
    const float *in = work->in, *mobility = work->fluid->inner_mobility[work->axis];
    float *out = work->out[0];
#pragma omp simd
    for (ptrdiff_t i = begin; i < end; i++) {
        const float before = 2 * (in[i - s] - in[i]) + mobility[i - s] * (in[i - 2 * s] - in[i]);
        const float after = 2 * (in[i + s] - in[i]) + mobility[i + 2 * s] * (in[i + 2 * s] - in[i]);
        const float blurred = in[i] + (mobility[i] * before + mobility[i + s] * after) * (1 / 9.f);
        out[i] = fabsf(blurred) > 1e-9f ? blurred : 0;
    }
}

static inline StirryPoint force_at(const StirryFluid *fluid, const float *curl, ptrdiff_t i)
{
    const float x = slope(curl, fluid->inner_mobility[0], i, 1);
    const float y = slope(curl, fluid->inner_mobility[1], i, fluid->layout.pitch);
    /* The force fades where the curl is nearly level, as at an eddy's eye, and has no direction. */
    const float level = 0.05f * curl[i];
    const float strength = fabsf(curl[i]) / sqrtf(x * x + y * y + level * level + 1e-18f);
    return (StirryPoint){y * strength, -x * strength};
}

STIRRY_KERNEL(find_force, Pass)
{
    const StirryFluid fluid = *work->fluid;
    const Pass pass = *work;
    STIRRY_SUM_OVER(pass.sum, i, force.x * force.x + force.y * force.y,
                    const StirryPoint force = force_at(&fluid, pass.in, i);
                    pass.out[0][i] = force.x; pass.out[1][i] = force.y);
}

double stirry_fluid_confine(StirryFluid *fluid, float confinement, const StirryJob *job)
{
    const StirryLayout *layout = &fluid->layout;
    const double wanted = stirry_clamp(confinement * fluid->def.step_seconds, 0, most_cells_a_step);
    const double room = fluid->history.energy_ceiling - fluid->history.energy;
    if (wanted < 1e-6 || room <= 0)
        return 0;

    float *curl = fluid->scratch[2], *const force[2] = {fluid->scratch[0], fluid->scratch[1]};
    stirry_plane_run(layout, &find_curl, &(Pass){fluid, NULL, {curl}}, job);
    for (int round = 0; round < BLUR_ROUNDS; round++) {
        stirry_plane_run(layout, &blur_curl, &(Pass){fluid, curl, {force[0]}, 0}, job);
        stirry_plane_run(layout, &blur_curl, &(Pass){fluid, force[0], {curl}, 1}, job);
    }
    StirrySum sum;
    stirry_plane_run(layout, &find_force, &(Pass){fluid, curl, {force[0], force[1]}, 0, &sum}, job);

    /* `scale` times the force adds scale × (2 × along + scale × squares) to the energy. */
    const double squares = stirry_sum_total(&sum, layout);
    const double along = stirry_plane_dot(layout, force[0], fluid->carrier[0], job) +
                         stirry_plane_dot(layout, force[1], fluid->carrier[1], job);
    if (squares == 0)
        return 0;
    const double scale = MIN(wanted, (sqrt(along * along + squares * room) - along) / squares);
    for (int axis = 0; axis < 2; axis++) {
        stirry_plane_extend(layout, force[axis]);
        stirry_fluid_push(fluid, axis, force[axis], (float)scale, job);
    }
    return scale * (2 * along + scale * squares);
}
