/* What the parts of the fluid share. Pairs are indexed by axis: 0 is x and 1 is y. A cell's index
 * is also that of its left face in planes of axis 0, and of its top face in those of axis 1. */
#pragma once

#include "solver/fluid/fluid.h"
#include "solver/fluid/multigrid.h"

enum { STIRRY_CENTRES = 2 }; /* after the faces of each axis, the third place for values */
enum { STIRRY_CARRIED_AT_ONCE = 4 };

/* What a copy must take along, besides planes. */
typedef struct {
    double energy;         /* the sum of the squares of `carrier` */
    double energy_ceiling; /* to which confinement may raise it */
    gboolean pushed;       /* velocity has been added since the last projection */
    guint steps;
    StirryFluidProjection projection;
} StirryFluidHistory;

struct StirryFluid {
    StirryFluidDef def;
    StirryLayout layout; /* of the cells */
    StirryFluidHistory history;

    float *velocity[2]; /* across faces; 0 where they are closed, and in the padding */
    float *carrier[2];  /* the velocity at centres, as the last projection left it; extended */
    float *pressure;    /* the next step's first guess */
    float *outside;     /* the velocity beyond open edges; not a plane */

    float *mobility;          /* of cells; 0 in the padding */
    float *face_mobility[2];  /* 0 on closed edges */
    float *inner_mobility[2]; /* the same, but 0 on all edges */
    float *clearance;         /* chessboard distance to the nearest wall; extended */

    /* Made when first needed, and dropped when the mobility changes. */
    StirryMultigrid *pressure_solver, *viscosity_solver[2];

    float *back[2], *forth[2]; /* the velocity midway along each centre's last and next step */
    gboolean traced;           /* those two are up to date with the carrier */
    float *scratch[2 * STIRRY_CARRIED_AT_ONCE];
    void *memory;
};

/* Returns the layout of the faces of an axis, or of STIRRY_CENTRES. */
static inline StirryLayout stirry_fluid_lattice(const StirryFluid *fluid, int place)
{
    StirryLayout lattice = fluid->layout;
    lattice.width += place == 0;
    lattice.height += place == 1;
    return lattice;
}

/* Returns the difference in index between neighbours along an axis. */
static inline int stirry_fluid_stride(const StirryFluid *fluid, int axis)
{
    return axis == 0 ? 1 : fluid->layout.pitch;
}

/* Derives all that depends on `mobility`, and stops the flow through walls. */
void stirry_fluid_build_walls(StirryFluid *fluid);
/* Frees the solvers, to be made again when next needed. */
void stirry_fluid_drop_solvers(StirryFluid *fluid);
/* Adds `scale` times an extended plane of values at centres to the velocity along `axis`. */
void stirry_fluid_push(StirryFluid *fluid, int axis, const float *centres, float scale,
                       const StirryJob *job);
/* Returns the size in bytes of `outside`. */
size_t stirry_fluid_outside_size(const StirryFluidDef *def);
/* Passes on to the outside a push that the fluid has just been given. */
void stirry_fluid_push_outside(StirryFluid *fluid, int axis, const float *centres);
/* Gives fluid that enters the outside's velocity along `axis`, and leaves `kept` of that. */
void stirry_fluid_let_in(StirryFluid *fluid, int axis, float kept);
/* Strengthens eddies, and returns no less than the energy that this adds. */
double stirry_fluid_confine(StirryFluid *fluid, float confinement, const StirryJob *job);
/* Carries the velocity along the carrier, even onto closed faces. */
void stirry_fluid_advect(StirryFluid *fluid, const StirryJob *job);
/* The schemes that read no value upstream. They take fields from the first planes of the scratch.
 */
void stirry_fluid_throw(StirryFluid *fluid, float *const *to, int count, const StirryJob *job);
void stirry_fluid_difference(StirryFluid *fluid, float *const *to, int count, const StirryJob *job);
/* Spreads the velocity by `viscosity` over one step, heeding only open faces. */
void stirry_fluid_diffuse(StirryFluid *fluid, float viscosity, const StirryJob *job);
/* Removes the velocity's divergence. `pressure` is a first guess, and then the answer. */
void stirry_fluid_remove_divergence(StirryFluid *fluid, float *pressure, const StirryJob *job);
