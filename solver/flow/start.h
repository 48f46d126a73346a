/* The state that a ready-made flow begins in. Its grids are on the fluid's cells. */
#pragma once

#include "solver/base/grid.h"

typedef struct {
    StirryGrid *mobility; /* how softly the picture's subject holds, 0 to 1; NULL: all is free */
    StirryGrid *u, *v;    /* picture units a second, not yet projected; NULL: at rest */
    gboolean open_edges;
} StirryStart;
