/* One short step back along a steady field, for every node of a fluid's map. */
#pragma once

#include "solver/flow/map.h"

/* The nodes stand two to a fluid cell each way, with a ring of them outside the picture. */
typedef struct {
    int width, height;   /* with that ring */
    StirryPoint spacing; /* in pixels */
    float *shifts;       /* x and y for each node, in pixels */
} StirrySteps;

/* Returns the steps back along `factor` × `field`, which has a grid for each axis on the fluid's
 * cells and is to come out in pixels. `freedom`, on the inner nodes, scales it if not NULL. No step
 * should be longer than a few cells. The caller frees `shifts`. */
StirrySteps stirry_steps_new(StirryGrid *const field[2], float factor, const StirryGrid *freedom,
                             StirryPoint spacing, gboolean open_edges, const StirryJob *job);
/* Moves each point `count` steps. */
void stirry_steps_take(const StirrySteps *steps, int count, StirryPoints *points,
                       StirryVectorLevel level);
