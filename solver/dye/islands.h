/* The connected parts of a grid. */
#pragma once

#include "solver/base/grid.h"

/* Numbers from 1 each patch of cells above `level` that join by their sides, in the order of their
 * first cells. Other cells get 0. Returns the numbers, for g_free(), and sets the highest. */
int *stirry_islands(const StirryGrid *grid, float level, int *count);
