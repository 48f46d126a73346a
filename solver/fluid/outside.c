/* The fluid beyond open edges. If what flowed in merely copied the edge, a jet there would feed
 * itself, and a current would die on the first obstacle. So the outside has a velocity of its own,
 * which the caller's pushes set and drag alone wears down. */
#include "solver/fluid/state.h"

/* The faces of one axis that lie along one edge. */
typedef struct {
    int first, stride, count;
    float *outside;
    const float *across; /* the carrier at right angles to the edge */
    float inward;        /* 1 or -1 */
} Edge;

enum { EDGES = 4 };

static int longest_edge(const StirryFluidDef *def)
{
    return MAX(def->width_cells, def->height_cells) + 1;
}

size_t stirry_fluid_outside_size(const StirryFluidDef *def)
{
    return sizeof(float) * 2 * EDGES * longest_edge(def);
}

static Edge edge_of(const StirryFluid *fluid, int axis, int number)
{
    const StirryLayout lattice = stirry_fluid_lattice(fluid, axis);
    const int size[2] = {lattice.width, lattice.height}, normal = number / 2, far = number % 2;
    return (Edge){.first = far * (size[normal] - 1) * stirry_fluid_stride(fluid, normal),
                  .stride = stirry_fluid_stride(fluid, !normal),
                  .count = size[!normal],
                  .outside = fluid->outside + (axis * EDGES + number) * longest_edge(&fluid->def),
                  .across = fluid->carrier[normal],
                  .inward = far ? -1 : 1};
}

void stirry_fluid_push_outside(StirryFluid *fluid, int axis, const float *centres)
{
    const int before = -stirry_fluid_stride(fluid, axis);
    for (int number = 0; number < EDGES; number++) {
        const Edge edge = edge_of(fluid, axis, number);
        for (int n = 0, i = edge.first; n < edge.count; n++, i += edge.stride) {
            /* It follows the edge, so pushes that the fluid shrugs off do not pile up outside. */
            const float push = 0.5f * fabsf(centres[i + before] + centres[i]);
            edge.outside[n] +=
                stirry_clamp(fluid->velocity[axis][i] - edge.outside[n], -push, push);
        }
    }
}

void stirry_fluid_let_in(StirryFluid *fluid, int axis, float kept)
{
    float *velocity = fluid->velocity[axis];
    for (int number = 0; number < EDGES; number++) {
        const Edge edge = edge_of(fluid, axis, number);
        for (int n = 0, i = edge.first; n < edge.count; n++, i += edge.stride) {
            const float entering = edge.inward * edge.across[i] * fluid->def.step_seconds;
            if (fluid->face_mobility[axis][i] > 0)
                velocity[i] = stirry_mix(velocity[i], edge.outside[n], stirry_unit(entering));
            edge.outside[n] = stirry_tame(kept * edge.outside[n], 1e-9f, G_MAXFLOAT);
        }
    }
}
