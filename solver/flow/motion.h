/* Where the paint has gone, at one moment. It has no pixel size, never changes once made, and
 * threads may share it. Positions are in picture units. */
#pragma once

#include "solver/picture/picture.h"

typedef struct StirryMotion StirryMotion;

StirryMotion *stirry_motion_ref(StirryMotion *motion);
void stirry_motion_unref(StirryMotion *motion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryMotion, stirry_motion_unref)

/* Writes, for each cell of `x` and `y`, where the paint now at its centre lay at the start. */
void stirry_motion_origins(const StirryMotion *motion, StirryGrid *x, StirryGrid *y,
                           const StirryJob *job);
/* Returns one component (0: x, 1: y) of the fluid's velocity, in units a second, on its cells. It
 * is 0 once the paint has come to rest. */
const StirryGrid *stirry_motion_velocity(const StirryMotion *motion, int axis);
/* Returns the obstacles as they stand now, frozen and thawed parts too, or NULL if none. */
StirryObstacles *stirry_motion_obstacles(const StirryMotion *motion);
/* Returns TRUE if dyes have changed any colour, so that origins no longer tell it. */
gboolean stirry_motion_is_dyed(const StirryMotion *motion);
