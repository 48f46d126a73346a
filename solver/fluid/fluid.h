/* Incompressible flow on a staggered grid. Lengths are in cells, times in seconds, y points down,
 * and cell x,y spans x to x + 1. Arrays have one value a cell, row after row. */
#pragma once

#include "solver/base/job.h"

typedef struct StirryFluid StirryFluid;

/* How velocity and dyes are carried. None makes a new highest or lowest value. */
typedef enum {
    STIRRY_TRANSPORT_CUBIC,      /* monotonic cubic: the sharpest for its time */
    STIRRY_TRANSPORT_MACCORMACK, /* linear, corrected by a trace the other way, and clamped */
    STIRRY_TRANSPORT_LINEAR,     /* blurs */
    STIRRY_TRANSPORT_BFECC,      /* linear, from values that allow for the error, and clamped */
    /* These two carry only dyes, and leave the velocity to the linear scheme. */
    STIRRY_TRANSPORT_FORWARD,  /* each cell is thrown ahead and shared among those it lands on */
    STIRRY_TRANSPORT_EULERIAN, /* Lax–Wendroff, with no trace: edges trail ripples */
} StirryTransport;

typedef struct {
    int width_cells, height_cells;
    float step_seconds;
    gboolean open_edges;   /* fluid may enter and leave; otherwise it slides along the edges */
    gboolean sticky_edges; /* viscous fluid clings to closed edges, as it always does to walls */
    float lid_speed;       /* at which a sticky top edge slides to the right */
    StirryTransport transport;
    int trace_order; /* 1: Euler, 2 or 0: midpoint, 3: Ralston */
    float tolerance; /* the share of its divergence that a projection may leave; 0 for 0.001 */
} StirryFluidDef;

/* What may change between steps. */
typedef struct {
    float viscosity;   /* cells² a second */
    float confinement; /* vorticity confinement, a second; at most doubles the fluid's energy */
    float drag;        /* the rate at which velocity decays, a second */
} StirryFluidMaterial;

/* Returns a fluid at rest, or NULL with `error` set if `def` is invalid or too large. */
StirryFluid *stirry_fluid_new(const StirryFluidDef *def, GError **error);
/* Returns a fluid that goes on bit for bit as this one would. */
StirryFluid *stirry_fluid_copy(const StirryFluid *fluid);
/* Accepts NULL. */
void stirry_fluid_free(StirryFluid *fluid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryFluid, stirry_fluid_free)

/* Sets how freely each cell moves, at any time: 1 is free, 0 is a wall, and between is held softly.
 */
void stirry_fluid_set_mobility(StirryFluid *fluid, const float *mobility);
/* Adds a velocity, given at cell centres, times the mobility: for a body force, its acceleration
 * times the step. The next step or projection removes its divergence. A NaN counts as 0. */
void stirry_fluid_add_velocity(StirryFluid *fluid, const float *u, const float *v);
/* Makes the velocity incompressible without advancing time. */
void stirry_fluid_project(StirryFluid *fluid, const StirryJob *job);
/* Advances one time step; cannot fail. */
void stirry_fluid_step(StirryFluid *fluid, const StirryFluidMaterial *material,
                       const StirryJob *job);
/* Carries `count` fields, in place, for one time step along the velocity that the last step or
 * projection left. Nothing crosses a wall, and cells in walls keep their values. */
void stirry_fluid_carry(StirryFluid *fluid, float *const *fields, int count, const StirryJob *job);
/* Makes this the velocity that fields are carried along, in a fluid that does not step itself. */
void stirry_fluid_set_carrier(StirryFluid *fluid, const float *u, const float *v,
                              const StirryJob *job);
/* Diffuses `count` fields in place, keeping each one's sum. `amounts` is each cell's diffusivity
 * times the time, in cells², of any size. Nothing crosses a wall or an edge. */
void stirry_fluid_spread(StirryFluid *fluid, float *const *fields, int count, const float *amounts,
                         const StirryJob *job);
/* Applies a further viscosity that varies from cell to cell, given like the `amounts` above. */
void stirry_fluid_thicken(StirryFluid *fluid, const float *amounts, const StirryJob *job);
/* Brings the fluid to rest at once. */
void stirry_fluid_stop(StirryFluid *fluid);
/* Writes the velocity at cell centres, which is 0 in walls. */
void stirry_fluid_get_velocity(const StirryFluid *fluid, float *u, float *v);
/* Returns the greatest speed across any face. */
float stirry_fluid_top_speed(const StirryFluid *fluid);

/* How the last projection went. Divergences are root mean squares, a second. */
typedef struct {
    float divergence_before, divergence_after;
    int iterations;
} StirryFluidProjection;

StirryFluidProjection stirry_fluid_last_projection(const StirryFluid *fluid);
