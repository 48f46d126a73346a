/* The brushes that paint and erase obstacles. */
#pragma once

#include "solver/flow/liquify.h"

/* Returns a byte for each pixel of the picture: how firmly `obstacles`, or NULL, hold it. */
guint8 *stirry_freeze_mask(const StirryPicture *picture, const StirryObstacles *obstacles);
/* Sets every pixel of `mask` within the sweep's radius to `hold`. */
void stirry_freeze_paint(const StirryPicture *picture, guint8 *mask, const StirrySweep *sweep,
                         guint8 hold);
/* Takes over `mask`, and returns its obstacles, or NULL if it holds nothing. */
StirryObstacles *stirry_freeze_obstacles(const StirryPicture *picture, guint8 *mask);
/* Returns what both hold, or NULL if nothing. Both may be NULL. */
StirryObstacles *stirry_freeze_common(const StirryPicture *picture, StirryObstacles *a,
                                      const StirryObstacles *b);
