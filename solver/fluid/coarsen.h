/* The levels of a multigrid, coarsened by connectivity so that no wall is lost.
 *
 * A level is a network of conductances. Each connected part of a 2 by 2 block becomes one node of
 * the next level: the first takes the block's place in the grid, and others, which a wall parts
 * from it, are stored after the grid. So the grid keeps its vector loops, and lists do the rest. */
#pragma once

#include "solver/fluid/plane.h"

/* A conductance that the grid cannot hold. */
typedef struct {
    int a, b;
    float conductance;
} StirryLink;

/* A node that lies after the grid, or whose parent does. */
typedef struct {
    int node, parent;
    float held; /* its value, kept aside while a loop over the grid runs */
} StirryStray;

typedef struct {
    StirryLayout layout; /* its count includes the nodes after the grid */
    float *left, *up;    /* conductances to those neighbours */
    float *anchor;       /* conductance to a value of zero */
    float *mass;         /* the same, but to be multiplied by the solver's inertia */
    float *own, *inverse_diagonal, *solution, *source, *spare; /* for the solver */
    GArray *links, *strays;
    GArray *homes; /* the index of the grid cell in which each node after the grid lies */
    void *memory;
} StirryLevel;

/* Returns a level with no conductances. `layout` must count an even number of rows. */
StirryLevel *stirry_level_new(const StirryLayout *layout);
void stirry_level_free(StirryLevel *level);
/* Returns the next coarser level, and lists the strays of `fine`. */
StirryLevel *stirry_level_coarsen(StirryLevel *fine);
/* Writes the sum of each node's conductances, anchor and `inertia` times mass. */
void stirry_level_diagonal(const StirryLevel *level, float inertia, float *diagonal);
