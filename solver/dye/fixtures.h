/* Sources, sinks and jets: what stays on the canvas and works on its own. */
#pragma once

#include "solver/flow/gestures.h"

/* In picture units. */
typedef struct {
    StirryBrush brush;
    StirryPoint centre;
    StirryPoint aim; /* of a jet; a unit vector */
    float waver;     /* how far a source strays from its centre, as in a draught */
    float faintness; /* the share of a source's dye that it holds back, though not of its heat */
} StirryFixture;

static inline gboolean stirry_tool_places(StirryTool tool)
{
    return tool == STIRRY_TOOL_SOURCE || tool == STIRRY_TOOL_SINK || tool == STIRRY_TOOL_JET;
}

/* Returns the index of the fixture that `at` lies on, the nearest if there are several, or -1. */
int stirry_fixtures_find(const GArray *fixtures, StirryPoint at, StirryExtent extent);
/* Plays one point of a line that places, removes or moves a fixture. `holding` says from one point
 * to the next whether the line has hold of one. */
void stirry_fixtures_play(GArray *fixtures, const StirryGesture *gesture, guint index,
                          StirryExtent extent, gboolean *holding);
