/* The picture as dye: each pixel takes its colour, once, from where its paint began. */
#pragma once

#include "solver/flow/motion.h"

typedef enum {
    STIRRY_QUALITY_EXACT,
    STIRRY_QUALITY_DRAFT /* for paint that is still moving: quicker, and less finely filtered */
} StirryQuality;

/* Draws `view` into `pixels`, in the picture's depth, `stride` bytes a row, on the caller's thread.
 * The view may be of any size; 256 × 128 is a good share for a thread. A pixel does not depend on
 * the rectangle that it is drawn in, and at scale 1 one that has not moved keeps its bytes. At
 * exact quality a pixel takes colour only from its own region of the obstacles, and is the same
 * live as in a replay. */
void stirry_resample(StirryPicture *picture, const StirryMotion *motion, StirryView view,
                     StirryQuality quality, void *pixels, size_t stride, const StirryJob *job);
/* Returns the colour of each cell of `shape`, as four floats, for g_free(). */
float *stirry_resample_cells(StirryPicture *picture, const StirryMotion *motion,
                             const StirryGrid *shape, const StirryJob *job);
