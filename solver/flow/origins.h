/* Where the paint of each pixel of a view began.
 *
 * The fluid's maps are traced on a lattice that is anchored to the view's pixels, and at single
 * pixels only where that is too coarse. A Liquify map on top is read at every pixel, so that it
 * changes none that it does not reach. A draft has only the newest map on the lattice, and reads
 * the motion's summary of the others at every pixel. */
#pragma once

#include "solver/flow/motion-private.h"
#include "solver/flow/resample.h"

enum { STIRRY_ORIGINS_WIDTH = 256, STIRRY_ORIGINS_HEIGHT = 128 };

/* Displacements in source pixels, for a row of the view and one more pixel at each end. */
typedef struct {
    float dx[STIRRY_ORIGINS_WIDTH + 2], dy[STIRRY_ORIGINS_WIDTH + 2];
} StirryOriginRow;

typedef struct StirryOrigins StirryOrigins;

/* Prepares a view of at most the size above. Free it with g_free(). */
StirryOrigins *stirry_origins_new(const StirryMotion *motion, StirryView view,
                                  StirryQuality quality, StirryVectorLevel level);
/* Writes row `y` of the picture as drawn, which is in the view or next to it. A displacement too
 * small to see is exactly 0. */
void stirry_origins_row(const StirryOrigins *origins, int y, StirryOriginRow *row);

/* Returns where the centre of a row or column of a view lies in the source. */
static inline float stirry_view_centre(int index, float pixel_size)
{
    return ((float)index + 0.5f) * pixel_size;
}
