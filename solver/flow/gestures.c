#include "solver/flow/gestures.h"

#include "solver/flow/tools.h"

#define BRUSH \
    (STIRRY_TAKES_RADIUS | STIRRY_TAKES_STRENGTH | STIRRY_TAKES_HARDNESS | STIRRY_TAKES_REVERSE)

const StirryToolSyntax stirry_tool_syntax[STIRRY_TOOLS] = {
    {"stir", BRUSH, 1, G_MAXUINT},
    {"push", BRUSH, 1, G_MAXUINT},
    {"push-left", BRUSH, 1, G_MAXUINT},
    {"twirl", BRUSH, 1, G_MAXUINT},
    {"pucker", BRUSH, 1, G_MAXUINT},
    {"bloat", BRUSH, 1, G_MAXUINT},
    {"smooth", BRUSH, 1, G_MAXUINT},
    {"reconstruct", BRUSH, 1, G_MAXUINT},
    {"freeze", BRUSH, 1, G_MAXUINT},
    {"thaw", BRUSH, 1, G_MAXUINT},
    {"dye", BRUSH | STIRRY_TAKES_COLOUR | STIRRY_TAKES_HEAT, 1, G_MAXUINT},
    {"drop", STIRRY_TAKES_RADIUS | STIRRY_TAKES_COLOUR, 1, G_MAXUINT},
    {"comb", BRUSH | STIRRY_TAKES_TINES, 1, G_MAXUINT},
    {"source", BRUSH | STIRRY_TAKES_COLOUR | STIRRY_TAKES_HEAT, 1, G_MAXUINT},
    {"sink", BRUSH, 1, G_MAXUINT},
    {"jet", BRUSH, 1, G_MAXUINT},
    {"move", 0, 1, G_MAXUINT},
    {"light", STIRRY_TAKES_RADIUS | STIRRY_TAKES_REVERSE, 1, 1},
    {"swirl", STIRRY_TAKES_RADIUS | STIRRY_TAKES_STRENGTH | STIRRY_TAKES_REVERSE, 1, 1},
    {"current", STIRRY_TAKES_RADIUS | STIRRY_TAKES_STRENGTH, 2, G_MAXUINT},
    {"wait", STIRRY_TAKES_SECONDS},
    {"set", STIRRY_TAKES_MATERIAL},
    {"settle"},
};

const char *stirry_tool_name(StirryTool tool)
{
    return stirry_tool_syntax[tool].name;
}

StirryBrush stirry_brush_default(StirryTool tool)
{
    return (StirryBrush){
        tool, .radius = 0.1f, .strength = 0.5f, .hardness = 0.5f, .colour = 0x14306e, .tines = 5};
}

/* Text holds six decimals. */
static float rounded(float value, double low, double high)
{
    return (float)(round(1e6 * fmin(fmax(value, low), high)) / 1e6) + 0.f;
}

StirryGesture *stirry_gesture_new(StirryBrush brush)
{
    /* Nor does it hold options that the tool does not take. */
    const int takes = stirry_tool_syntax[brush.tool].takes;
    const StirryBrush usual = stirry_brush_default(brush.tool);
    brush.colour = takes & STIRRY_TAKES_COLOUR ? brush.colour : usual.colour;
    brush.tines = takes & STIRRY_TAKES_TINES ? brush.tines : usual.tines;
    brush.strength = takes & STIRRY_TAKES_STRENGTH ? brush.strength : usual.strength;
    brush.hardness = takes & STIRRY_TAKES_HARDNESS ? brush.hardness : usual.hardness;
    brush.heat = takes & STIRRY_TAKES_HEAT ? brush.heat : 0;
    brush.reverse = takes & STIRRY_TAKES_REVERSE && brush.reverse;
    const StirryGesture gesture = {
        .brush = {brush.tool, rounded(brush.radius, STIRRY_MIN_RADIUS, STIRRY_MAX_RADIUS),
                  rounded(brush.strength, 0, 1), rounded(brush.hardness, 0, 1), brush.reverse,
                  brush.colour & 0xffffff, rounded(brush.heat, -1, 1),
                  CLAMP(brush.tines, 1, STIRRY_MAX_TINES)},
        .points = g_array_new(FALSE, FALSE, sizeof(StirryGesturePoint)),
        .material = {NAN, NAN, NAN}};
    return g_memdup2(&gesture, sizeof gesture);
}

StirryGesture *stirry_gesture_copy(const StirryGesture *gesture)
{
    StirryGesture *copy = g_memdup2(gesture, sizeof *gesture);
    copy->points = g_array_copy(gesture->points);
    return copy;
}

void stirry_gesture_free(StirryGesture *gesture)
{
    g_array_unref(gesture->points);
    g_free(gesture);
}

gboolean stirry_gesture_add_point(StirryGesture *gesture, StirryGesturePoint point)
{
    point.x = rounded(point.x, -STIRRY_MAX_OUTSIDE, 1 + STIRRY_MAX_OUTSIDE);
    point.y = rounded(point.y, -STIRRY_MAX_OUTSIDE, 1 + STIRRY_MAX_OUTSIDE);
    point.pressure = rounded(point.pressure, 0, 1);
    const guint count = gesture->points->len;
    const StirryGesturePoint last = count ? stirry_gesture_point(gesture, count - 1) : point;
    const float radii =
        gesture->radii + stirry_length(point.x - last.x, point.y - last.y) / gesture->brush.radius;
    if (radii > STIRRY_MAX_RADII || point.beat > STIRRY_MAX_BEATS)
        return FALSE;
    gesture->radii = radii;
    g_array_append_val(gesture->points, point);
    return TRUE;
}

static void write_number(GString *text, const char *prefix, const char *format, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(text, prefix);
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, format, value));
    while (text->str[text->len - 1] == '0')
        g_string_truncate(text, text->len - 1);
    if (text->str[text->len - 1] == '.')
        g_string_truncate(text, text->len - 1);
}

static void write_material(GString *text, StirryMaterial material)
{
    const StirrySettings settings = {
        .viscosity = material.viscosity, .vorticity = material.vorticity, .drag = material.drag};
    for (const char *const *name = stirry_material_names; *name; name++) {
        const StirrySetting *setting = stirry_setting_find(*name, NULL);
        if (isnan(stirry_settings_get_number(&settings, setting)))
            continue;
        g_autofree char *value = stirry_settings_get_text(&settings, setting);
        g_string_append_printf(text, " %s=%s", *name, value);
    }
}

const char *const stirry_material_names[] = {"viscosity", "vorticity", "drag", NULL};

void stirry_gesture_write(const StirryGesture *gesture, GString *text)
{
    const StirryBrush *brush = &gesture->brush;
    const int takes = stirry_tool_syntax[brush->tool].takes;
    g_string_append(text, stirry_tool_name(brush->tool));
    if (takes & STIRRY_TAKES_RADIUS)
        write_number(text, " radius=", "%.6f", brush->radius);
    if (takes & STIRRY_TAKES_STRENGTH)
        write_number(text, " strength=", "%.6f", brush->strength);
    if (takes & STIRRY_TAKES_HARDNESS)
        write_number(text, " hardness=", "%.6f", brush->hardness);
    if (takes & STIRRY_TAKES_REVERSE && brush->reverse)
        g_string_append(text, " reverse=true");
    if (takes & STIRRY_TAKES_COLOUR)
        g_string_append_printf(text, " color=#%06x", brush->colour);
    if (takes & STIRRY_TAKES_HEAT && brush->heat != 0)
        write_number(text, " heat=", "%.6f", brush->heat);
    if (takes & STIRRY_TAKES_TINES)
        g_string_append_printf(text, " tines=%d", brush->tines);
    if (takes & STIRRY_TAKES_SECONDS)
        write_number(text, " seconds=", "%.4f",
                     (double)gesture->wait_ticks / STIRRY_TICKS_PER_SECOND);
    if (takes & STIRRY_TAKES_MATERIAL)
        write_material(text, gesture->material);
    for (guint i = 0; i < gesture->points->len; i++) {
        const StirryGesturePoint point = stirry_gesture_point(gesture, i);
        write_number(text, " ", "%.6f", point.x);
        write_number(text, ",", "%.6f", point.y);
        if (stirry_tool_is_brush(brush->tool))
            write_number(text, ",", "%.4f", (double)point.beat / STIRRY_BEATS_PER_SECOND);
        if (stirry_tool_is_brush(brush->tool) && point.pressure != 1)
            write_number(text, ",", "%.6f", point.pressure);
    }
    g_string_append_c(text, '\n');
}
