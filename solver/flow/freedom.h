/* How freely paint may move near obstacles. Motion fades out before it reaches one, so a map is
 * exactly zero all over an obstacle and no trace runs into it. */
#pragma once

#include "solver/picture/obstacles.h"

/* Returns, on the cells of `shape` laid over the pixels of `rect`, a factor for motion. It is 0 in
 * every cell that cubic interpolation reads for an obstacle's pixel, rises smoothly to 1 over
 * `fade` cells more, and is less where a feathered edge holds the paint. */
StirryGrid *stirry_freedom(const StirryObstacles *obstacles, StirryRect rect,
                           const StirryGrid *shape, float fade, const StirryJob *job);
