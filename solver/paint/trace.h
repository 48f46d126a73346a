/* Drawing one stroke's path out from a point. */
#pragma once

#include "solver/paint/guide.h"
#include "solver/paint/stroke.h"

typedef struct {
    StirryPoint seed;
    float radius, half_length; /* the most that it may have */
    float tolerance;           /* it stops where the colour differs by this from the seed's */
    float skew, curl;          /* radians off the field: all along, and more toward its ends */
    gboolean narrow;           /* it follows small forms, and stops at small things */
    gboolean contour; /* it rides the crest of an edge, on the dark side, while that lasts */
} StirryPath;

/* Sets the stroke's shape and region, and `colour` to the mean of what it covers. Returns FALSE if
 * there is no stroke to be made here. */
gboolean stirry_trace(const StirryGuide *guide, const StirryPath *path, StirryStroke *stroke,
                      StirryLab *colour);
/* Gives a stroke that has its radius the curve from `from` to `to`, through the three points
 * `between` or, if that is NULL, straight. Without a length, it keeps its axis. */
void stirry_stroke_fit(StirryStroke *stroke, StirryPoint from, const StirryPoint *between,
                       StirryPoint to);
