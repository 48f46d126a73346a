/* Backward Euler: inertia × (new - old) = Laplacian of new, where inertia = 1 / (viscosity × step).
 */
#include "solver/fluid/state.h"

/* In cells² a step. Less changes nothing that float can hold, and more nothing that can be seen. */
static const float least_spread = 1e-6f, most_spread = 1e7f;
/* The conductance to a surface half a cell away. */
static const float clinging = 2;

/* Returns the conductance from the open face `i` to whatever stands still on one `side`, -1 or 1,
 * along `towards`. */
static float friction(const StirryFluid *fluid, int axis, int i, int towards, int side,
                      gboolean at_edge)
{
    if (at_edge)
        return fluid->def.sticky_edges && !fluid->def.open_edges ? clinging : 0;
    const int next = i + side * stirry_fluid_stride(fluid, towards);
    if (fluid->face_mobility[axis][next] > 0)
        return 0;
    const gboolean in_wall =
        fluid->mobility[next] == 0 && fluid->mobility[next - stirry_fluid_stride(fluid, axis)] == 0;
    return in_wall ? clinging : 1;
}

static StirryMultigrid *new_solver(const StirryFluid *fluid, int axis)
{
    const StirryLayout lattice = stirry_fluid_lattice(fluid, axis);
    const float *mobility = fluid->face_mobility[axis];
    StirryLevel *level = stirry_level_new(&lattice);
    for (int y = 0; y < lattice.height; y++)
        for (int x = 0, i = y * lattice.pitch; x < lattice.width; x++, i++) {
            if (mobility[i] == 0)
                continue;
            level->mass[i] = 1;
            level->left[i] = mobility[i - 1] > 0 ? 1 : 0;
            level->up[i] = mobility[i - lattice.pitch] > 0 ? 1 : 0;
            level->anchor[i] = friction(fluid, axis, i, 0, -1, x == 0) +
                               friction(fluid, axis, i, 0, 1, x == lattice.width - 1) +
                               friction(fluid, axis, i, 1, -1, y == 0) +
                               friction(fluid, axis, i, 1, 1, y == lattice.height - 1);
        }
    return stirry_multigrid_new(level);
}

typedef struct {
    const float *mobility;
    float *velocity;
    float inertia, *source;
    StirrySum *sum;
} Momentum;

STIRRY_KERNEL(find_momentum, Momentum)
{
    const Momentum m = *work;
    STIRRY_SUM_OVER(
        m.sum, i, momentum * momentum, const float open = m.mobility[i] > 0 ? m.velocity[i] : 0;
        const float momentum = m.inertia * open; m.velocity[i] = open; m.source[i] = momentum);
}

/* Returns the sum of the squares of what it adds to `source`. */
static double pull_with_lid(const StirryFluid *fluid, float *source)
{
    double squares = 0;
    for (int x = 0; x <= fluid->layout.width; x++)
        if (fluid->face_mobility[0][x] > 0) {
            const float pull = friction(fluid, 0, x, 1, -1, TRUE) * fluid->def.lid_speed;
            source[x] += pull;
            squares += pull * pull;
        }
    return squares;
}

void stirry_fluid_diffuse(StirryFluid *fluid, float viscosity, const StirryJob *job)
{
    const float spread = stirry_clamp(viscosity * fluid->def.step_seconds, 0, most_spread);
    for (int axis = 0; axis < 2 && spread >= least_spread; axis++) {
        if (!fluid->viscosity_solver[axis])
            fluid->viscosity_solver[axis] = new_solver(fluid, axis);
        StirryMultigrid *solver = fluid->viscosity_solver[axis];
        StirrySum sum;
        const Momentum work = {fluid->face_mobility[axis], fluid->velocity[axis], 1 / spread,
                               stirry_multigrid_source(solver), &sum};
        stirry_plane_run(&fluid->layout, &find_momentum, &work, job);
        const double length = sqrt(stirry_sum_total(&sum, &fluid->layout) +
                                   (axis == 0 ? pull_with_lid(fluid, work.source) : 0));
        /* The change is right to 1%, and the velocity to 0.1% however thick the fluid. */
        const StirryTolerance tolerance = {1e-2, 2e-7 * length, 1e-3 * length};
        stirry_multigrid_solve(solver, work.inertia, fluid->velocity[axis], tolerance, job);
    }
}
