/* What a click or a drag on Van Gogh Swirl's preview asks for. Points are in fractions of the
 * picture's width and height. */
#pragma once

#include "solver/flow/gestures.h"
#include "solver/scene.h"

/* Returns a `light` that removes the nearest of `lights` whose rings hold `at`, or else adds one.
 */
StirryGesture *stirry_mark_for_click(StirryPoint at, const StirryLight *lights, int light_count,
                                     StirryExtent extent);
/* Returns a `swirl` if the path curls round, or else a `current` along it. */
StirryGesture *stirry_mark_for_drag(const StirryPoint *path, int count, StirryExtent extent);
