/* What the hand did, as data and as text. docs/gestures.md describes the text. */
#pragma once

#include "solver/base/grid.h"

enum {
    STIRRY_TICKS_PER_SECOND = 60,
    STIRRY_BEATS_PER_TICK = 16, /* times are whole beats, so that text holds them exactly */
    STIRRY_BEATS_PER_SECOND = STIRRY_TICKS_PER_SECOND * STIRRY_BEATS_PER_TICK,
    STIRRY_MAX_BEATS = 3600 * STIRRY_BEATS_PER_SECOND, /* of one line */
};

typedef enum {
    /* Brushes. */
    STIRRY_TOOL_STIR,
    STIRRY_TOOL_PUSH,
    STIRRY_TOOL_PUSH_LEFT,
    STIRRY_TOOL_TWIRL,
    STIRRY_TOOL_PUCKER,
    STIRRY_TOOL_BLOAT,
    STIRRY_TOOL_SMOOTH,
    STIRRY_TOOL_RECONSTRUCT,
    STIRRY_TOOL_FREEZE,
    STIRRY_TOOL_THAW,
    STIRRY_TOOL_DYE,
    STIRRY_TOOL_DROP,
    STIRRY_TOOL_COMB,
    STIRRY_TOOL_SOURCE,
    STIRRY_TOOL_SINK,
    STIRRY_TOOL_JET,
    STIRRY_TOOL_MOVE, /* of a source, a sink or a jet */
    /* Hints for the composer and the painter. They take no time, and the simulation skips them. */
    STIRRY_TOOL_LIGHT,
    STIRRY_TOOL_SWIRL,
    STIRRY_TOOL_CURRENT,
    /* Lines without points. */
    STIRRY_TOOL_WAIT,
    STIRRY_TOOL_SET,
    STIRRY_TOOL_SETTLE,
    STIRRY_TOOLS
} StirryTool;

typedef struct {
    StirryTool tool;
    float radius;             /* a fraction of the picture's shorter side */
    float strength, hardness; /* 0 to 1 */
    gboolean reverse;
    guint32 colour; /* sRGB, 0xrrggbb */
    float heat;     /* -1 to 1 */
    int tines;
} StirryBrush;

typedef struct {
    float x, y; /* fractions of the picture's width and height */
    int beat;   /* since the gesture began */
    float pressure;
} StirryGesturePoint;

/* The settings of these names. */
typedef struct {
    float viscosity, vorticity, drag;
} StirryMaterial;

/* One line. */
typedef struct {
    StirryBrush brush;
    GArray *points;          /* of StirryGesturePoint, in order of time */
    int wait_ticks;          /* of `wait` */
    StirryMaterial material; /* of `set`; NaN where it leaves a value alone */
    int line;                /* in the text that it was read from, counting from 1 */
    float radii;             /* the length of its path */
} StirryGesture;

/* Returns TRUE if the fluid goes on flowing while the tool is down. */
static inline gboolean stirry_tool_is_wet(StirryTool tool)
{
    return tool == STIRRY_TOOL_STIR || tool == STIRRY_TOOL_DYE;
}

/* Returns the word that begins the tool's lines. */
const char *stirry_tool_name(StirryTool tool);
/* Returns the brush that a line without options means. */
StirryBrush stirry_brush_default(StirryTool tool);

/* Returns a gesture without points. Its numbers are clamped and rounded to what text can hold. */
StirryGesture *stirry_gesture_new(StirryBrush brush);
StirryGesture *stirry_gesture_copy(const StirryGesture *gesture);
void stirry_gesture_free(StirryGesture *gesture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryGesture, stirry_gesture_free)

/* Appends a point, clamped and rounded likewise. Returns FALSE, and adds nothing, if that would
 * make the gesture too long in time or in distance. */
gboolean stirry_gesture_add_point(StirryGesture *gesture, StirryGesturePoint point);
/* Appends the gesture to `text` as one line, which reads back as exactly this gesture. */
void stirry_gesture_write(const StirryGesture *gesture, GString *text);

/* Returns an array that owns a StirryGesture for each line of `text`, or NULL with `error` giving
 * the line's number and what is wrong with it. */
GPtrArray *stirry_gestures_parse(const char *text, GError **error);

static inline StirryGesturePoint stirry_gesture_point(const StirryGesture *gesture, guint index)
{
    return g_array_index(gesture->points, StirryGesturePoint, index);
}

/* Returns where a point lies, in picture units. */
static inline StirryPoint stirry_gesture_position(const StirryGesture *gesture, guint index,
                                                  StirryExtent extent)
{
    const StirryGesturePoint point = stirry_gesture_point(gesture, index);
    return (StirryPoint){point.x * extent.width, point.y * extent.height};
}

/* Returns the brush's radius in picture units. */
static inline float stirry_brush_radius(const StirryBrush *brush, StirryExtent extent)
{
    return brush->radius * stirry_min(extent.width, extent.height);
}
