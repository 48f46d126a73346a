#include "ui/marks.h"

/* In picture units. A current needs its course, not the hand's tremor. */
static const float point_spacing = 0.02f;

static void add_point(StirryGesture *gesture, StirryPoint at, int beat)
{
    stirry_gesture_add_point(gesture, (StirryGesturePoint){at.x, at.y, beat, 1});
}

static StirryPoint offset(StirryPoint from, StirryPoint to, StirryExtent extent)
{
    return (StirryPoint){(to.x - from.x) * extent.width, (to.y - from.y) * extent.height};
}

static float distance(StirryPoint from, StirryPoint to, StirryExtent extent)
{
    const StirryPoint between = offset(from, to, extent);
    return stirry_length(between.x, between.y);
}

StirryGesture *stirry_mark_for_click(StirryPoint at, const StirryLight *lights, int light_count,
                                     StirryExtent extent)
{
    StirryBrush brush = stirry_brush_default(STIRRY_TOOL_LIGHT);
    StirryPoint target = at;
    float nearest = INFINITY;
    for (int i = 0; i < light_count; i++) {
        const StirryPoint centre = {lights[i].centre.x / extent.width,
                                    lights[i].centre.y / extent.height};
        const float apart = distance(at, centre, extent);
        if (apart < stirry_min(nearest, lights[i].radius)) {
            nearest = apart;
            target = centre;
            brush.reverse = TRUE;
        }
    }
    StirryGesture *light = stirry_gesture_new(brush);
    add_point(light, target, 0);
    return light;
}

static StirryGesture *current_along(const StirryPoint *path, int count, StirryExtent extent)
{
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(StirryPoint));
    for (int i = 0, last = 0; i < count; i++)
        if (i == 0 || i == count - 1 || distance(path[last], path[i], extent) >= point_spacing)
            g_array_append_vals(kept, &path[last = i], 1);
    StirryGesture *current = stirry_gesture_new(stirry_brush_default(STIRRY_TOOL_CURRENT));
    for (guint i = 0; i < kept->len; i++)
        add_point(current, g_array_index(kept, StirryPoint, i),
                  (int)lround((double)i * STIRRY_BEATS_PER_SECOND / MAX(kept->len - 1, 1)));
    return current;
}

StirryGesture *stirry_mark_for_drag(const StirryPoint *path, int count, StirryExtent extent)
{
    StirryPoint low = path[0], high = path[0];
    for (int i = 1; i < count; i++) {
        low = (StirryPoint){stirry_min(low.x, path[i].x), stirry_min(low.y, path[i].y)};
        high = (StirryPoint){stirry_max(high.x, path[i].x), stirry_max(high.y, path[i].y)};
    }
    const StirryPoint centre = {(low.x + high.x) / 2, (low.y + high.y) / 2};
    const StirryPoint size = offset(low, high, extent);
    const float radius = (size.x + size.y) / 4;

    /* Both count clockwise, as y runs down. */
    float turns = 0, area = 0;
    for (int i = 1; i < count; i++) {
        const StirryPoint a = offset(centre, path[i - 1], extent),
                          b = offset(centre, path[i], extent);
        const float cross = a.x * b.y - a.y * b.x;
        turns += atan2f(cross, a.x * b.x + a.y * b.y) / (2 * STIRRY_PI);
        area += cross / 2;
    }
    /* Half a circle goes 0.65 of the way round its middle. A scribble may too, but holds no area.
     */
    if (fabsf(turns) < 0.72f || fabsf(area) < radius * radius)
        return current_along(path, count, extent);

    StirryBrush brush = stirry_brush_default(STIRRY_TOOL_SWIRL);
    brush.radius = radius / stirry_min(extent.width, extent.height);
    brush.reverse = turns < 0;
    StirryGesture *swirl = stirry_gesture_new(brush);
    add_point(swirl, centre, 0);
    return swirl;
}
