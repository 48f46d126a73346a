/* The connected patches of a grid's marked cells. */
#pragma once

#include "solver/base/grid.h"

typedef struct {
    int cells, edge_cells; /* in all, and on a line just inside any frame that the picture has */
    StirryPoint centre;
    float weight; /* the mean over it of the grid `weights` */
} StirryPatch;

typedef struct {
    GArray *patches;
    int *of_cell; /* an index into `patches`, or -1 */
} StirryPatches;

/* Finds the patches of cells with a value of `level` or more. */
StirryPatches stirry_patches_find(const StirryGrid *grid, float level, const StirryGrid *weights);
void stirry_patches_clear(StirryPatches *patches);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StirryPatches, stirry_patches_clear)
