/* Incompressible flow on a staggered grid. Lengths are in cells, times in seconds, y points down,
 * and cell x,y spans x to x + 1. Arrays have one value a cell, row after row. */
#pragma once

#include "solver/base/job.h"

typedef struct StirryFluid StirryFluid;

typedef struct {
    int width_cells, height_cells;
    float step_seconds;
    gboolean open_edges; /* fluid may enter and leave; otherwise it slides along the edges */
} StirryFluidDef;

/* What may change between steps. */
typedef struct {
    float viscosity;   /* cells² a second */
    float confinement; /* vorticity confinement, a second; it never raises the fluid's energy far */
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
/* Adds a velocity, given at cell centres. The next step or projection removes its divergence. */
void stirry_fluid_add_velocity(StirryFluid *fluid, const float *u, const float *v);
/* Makes the velocity incompressible without advancing time. */
void stirry_fluid_project(StirryFluid *fluid, const StirryJob *job);
/* Advances one time step; never allocates and cannot fail. */
void stirry_fluid_step(StirryFluid *fluid, const StirryFluidMaterial *material,
                       const StirryJob *job);
/* Brings the fluid to rest at once. */
void stirry_fluid_stop(StirryFluid *fluid);
/* Writes the velocity at cell centres, which is 0 in walls. */
void stirry_fluid_get_velocity(const StirryFluid *fluid, float *u, float *v);
/* Returns the greatest speed across any face. */
float stirry_fluid_top_speed(const StirryFluid *fluid);
