/* What each tool's line may hold, for those who read, write and play gestures. */
#pragma once

#include "solver/flow/gestures.h"
#include "solver/settings.h"

#define STIRRY_MIN_RADIUS 0.00001
#define STIRRY_MAX_RADIUS 10
#define STIRRY_MAX_TINES 1000
#define STIRRY_MAX_OUTSIDE 5    /* how far a point may lie beyond the picture, in its own sizes */
#define STIRRY_MAX_RADII 100000 /* the length of one gesture's path */

enum {
    STIRRY_TAKES_RADIUS = 1,
    STIRRY_TAKES_STRENGTH = 2,
    STIRRY_TAKES_HARDNESS = 4,
    STIRRY_TAKES_REVERSE = 8,
    STIRRY_TAKES_SECONDS = 16,
    STIRRY_TAKES_MATERIAL = 32,
    STIRRY_TAKES_COLOUR = 64,
    STIRRY_TAKES_HEAT = 128,
    STIRRY_TAKES_TINES = 256,
};

typedef struct {
    const char *name;
    int takes;
    guint min_points, max_points;
} StirryToolSyntax;

extern const StirryToolSyntax stirry_tool_syntax[STIRRY_TOOLS];
/* The settings that `set` changes. Ends with NULL. */
extern const char *const stirry_material_names[];

static inline gboolean stirry_tool_is_brush(StirryTool tool)
{
    return tool <= STIRRY_TOOL_MOVE;
}

static inline StirryMaterial stirry_material_of(const StirrySettings *settings)
{
    return (StirryMaterial){settings->viscosity, settings->vorticity, settings->drag};
}

static inline int stirry_ticks_of(double seconds)
{
    return (int)lround(seconds * STIRRY_TICKS_PER_SECOND);
}
