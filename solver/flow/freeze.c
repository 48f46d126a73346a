#include "solver/flow/freeze.h"

guint8 *stirry_freeze_mask(const StirryPicture *picture, const StirryObstacles *obstacles)
{
    guint8 *mask = g_malloc0_n(picture->height, picture->width);
    for (int y = 0; obstacles && y < picture->height; y++)
        stirry_obstacles_hold_row(obstacles, y, mask + (size_t)y * picture->width);
    return mask;
}

static gboolean covers(const StirrySweep *sweep, int x, int y)
{
    const StirryPoint centre = {(float)x + 0.5f, (float)y + 0.5f};
    return stirry_distance_to_segment(centre, sweep->from, sweep->to) <= sweep->radius;
}

/* Returns the last column that the sweep covers, going from `inside` toward `outside`. */
static int edge_between(const StirrySweep *sweep, int y, int inside, int outside)
{
    while (ABS(outside - inside) > 1) {
        const int middle = (inside + outside) / 2;
        if (covers(sweep, middle, y))
            inside = middle;
        else
            outside = middle;
    }
    return inside;
}

void stirry_freeze_paint(const StirryPicture *picture, guint8 *mask, const StirrySweep *sweep,
                         guint8 hold)
{
    const StirryBox box = stirry_sweep_box(sweep);
    const float rise = sweep->to.y - sweep->from.y, height = (float)picture->height;
    const int bottom = (int)stirry_clamp(box.bottom + 1, 0, height);
    for (int y = (int)stirry_clamp(box.top, 0, height); y < bottom; y++) {
        /* A sweep is convex: it covers one span of a row, around where its path comes nearest. */
        const float along = rise == 0 ? 0 : stirry_unit(((float)y + 0.5f - sweep->from.y) / rise);
        const int nearest = stirry_floor(stirry_mix(sweep->from.x, sweep->to.x, along));
        if (!covers(sweep, nearest, y))
            continue;
        const int left = MAX(edge_between(sweep, y, nearest, stirry_floor(box.left) - 1), 0);
        const int right =
            MIN(edge_between(sweep, y, nearest, stirry_floor(box.right) + 1), picture->width - 1);
        if (left <= right)
            memset(mask + (size_t)y * picture->width + left, hold, right - left + 1);
    }
}

StirryObstacles *stirry_freeze_obstacles(const StirryPicture *picture, guint8 *mask)
{
    g_autoptr(GBytes) bytes = g_bytes_new_take(mask, (size_t)picture->width * picture->height);
    g_autoptr(StirryObstacles) obstacles =
        stirry_obstacles_new(bytes, picture->width, picture->height, FALSE);
    const int filling = stirry_obstacles_region_filling(
        obstacles, (StirryRect){0, 0, picture->width, picture->height});
    const gboolean empty = filling != STIRRY_REGION_MIXED && !stirry_region_is_obstacle(filling);
    return empty ? NULL : g_steal_pointer(&obstacles);
}

StirryObstacles *stirry_freeze_common(const StirryPicture *picture, StirryObstacles *a,
                                      const StirryObstacles *b)
{
    if (!a || !b)
        return NULL;
    guint8 *mask = stirry_freeze_mask(picture, a), *other = g_malloc(picture->width);
    guint8 changes = 0;
    for (int y = 0; y < picture->height; y++) {
        guint8 *row = mask + (size_t)y * picture->width;
        stirry_obstacles_hold_row(b, y, other);
        for (int x = 0, width = picture->width; x < width; x++) {
            changes |= other[x] < row[x];
            row[x] = MIN(row[x], other[x]);
        }
    }
    g_free(other);
    if (changes)
        return stirry_freeze_obstacles(picture, mask);
    g_free(mask);
    return stirry_obstacles_ref(a);
}
