#include "solver/dye/fixtures.h"

/* However small a fixture is, it can be picked up from this far. */
static const float LEAST_REACH = 0.02f;

int stirry_fixtures_find(const GArray *fixtures, StirryPoint at, StirryExtent extent)
{
    int found = -1;
    float nearest = G_MAXFLOAT;
    for (guint i = 0; i < fixtures->len; i++) {
        const StirryFixture *fixture = &g_array_index(fixtures, StirryFixture, i);
        const float distance = stirry_distance(at, fixture->centre);
        if (distance <= nearest &&
            distance <= stirry_max(stirry_brush_radius(&fixture->brush, extent), LEAST_REACH)) {
            nearest = distance;
            found = (int)i;
        }
    }
    return found;
}

/* Leaves the fixture that it takes hold of last in the array. */
static gboolean take_hold(GArray *fixtures, const StirryBrush *brush, StirryPoint at,
                          StirryExtent extent)
{
    StirryFixture fixture = {*brush, at, {0, -1}};
    if (brush->tool == STIRRY_TOOL_MOVE || brush->reverse) {
        const int found = stirry_fixtures_find(fixtures, at, extent);
        if (found < 0)
            return FALSE;
        fixture = g_array_index(fixtures, StirryFixture, found);
        g_array_remove_index(fixtures, (guint)found);
    }
    if (!brush->reverse)
        g_array_append_val(fixtures, fixture);
    return !brush->reverse;
}

void stirry_fixtures_play(GArray *fixtures, const StirryGesture *gesture, guint index,
                          StirryExtent extent, gboolean *holding)
{
    const StirryPoint at = stirry_gesture_position(gesture, index, extent);
    if (index == 0)
        *holding = take_hold(fixtures, &gesture->brush, at, extent);
    if (index == 0 || !*holding)
        return;
    StirryFixture *fixture = &g_array_index(fixtures, StirryFixture, fixtures->len - 1);
    if (gesture->brush.tool != STIRRY_TOOL_JET) {
        const StirryPoint before = stirry_gesture_position(gesture, index - 1, extent);
        fixture->centre.x += at.x - before.x;
        fixture->centre.y += at.y - before.y;
        return;
    }
    const StirryPoint way = {at.x - fixture->centre.x, at.y - fixture->centre.y};
    const float length = stirry_length(way.x, way.y);
    if (length > 1e-4f)
        fixture->aim = (StirryPoint){way.x / length, way.y / length};
}
