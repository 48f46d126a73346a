#include "solver/paint/composition.h"

#include "solver/paint/openness.h"
#include "solver/paint/swirls.h"

typedef struct {
    const StirryStudy *study;
    const StirrySettings *settings;
    const GPtrArray *gestures;
    const StirryJob *job;
    StirryComposition *composition;
    StirrySwirls swirls;
    StirryGrid *stream;
} Composing;

/* Opens an ellipse `length` times as wide as it is tall. It fades out slowly and unevenly, or it
 * would look stuck on. It spares what has `interest`, if that is not NULL. */
static void open_around(const Composing *work, StirryPoint centre, float radius, float length,
                        const StirryGrid *interest)
{
    StirryGrid *open = work->composition->open;
    for (int i = 0; i < stirry_grid_count(open); i++) {
        const StirryPoint at = stirry_grid_centre_of(open, i);
        const float out = stirry_length((at.x - centre.x) / length, at.y - centre.y) / radius +
                          0.2f * stirry_noise_2d(work->swirls.key, 9 * at.x, 9 * at.y);
        open->values[i] = stirry_max(
            open->values[i], stirry_ramp(out, 1.5f, 0.3f) *
                                 (interest ? stirry_ramp(interest->values[i], 1.25f, 0.8f) : 1));
    }
}

static void mark_light(const Composing *work, const StirryGesture *gesture)
{
    GArray *lights = work->composition->lights;
    const StirryExtent extent = work->study->extent;
    const StirryLight light = {stirry_gesture_position(gesture, 0, extent),
                               stirry_brush_radius(&gesture->brush, extent)};
    if (!gesture->brush.reverse) {
        g_array_append_val(lights, light);
    } else if (lights->len) {
        float depth;
        const StirryLight *nearest = stirry_lights_nearest(lights, light.centre, &depth);
        if (depth <= 1)
            g_array_remove_index(lights, (guint)(nearest - (StirryLight *)lights->data));
    }
}

static void choose_lights(const Composing *work)
{
    const float size = work->settings->lights;
    GArray *lights = stirry_find_lights(work->study, work->composition->open);
    work->composition->lights = lights;
    for (guint i = 0; i < lights->len; i++)
        g_array_index(lights, StirryLight, i).radius *= size;
    if (size < 0.01f)
        g_array_set_size(lights, 0);
    for (guint i = 0; i < work->gestures->len; i++) {
        const StirryGesture *gesture = work->gestures->pdata[i];
        if (gesture->brush.tool == STIRRY_TOOL_LIGHT)
            mark_light(work, gesture);
    }
}

static void mark_swirl(const Composing *work, const StirryGesture *gesture)
{
    const StirryBrush *brush = &gesture->brush;
    const StirryEddy eddy = {stirry_gesture_position(gesture, 0, work->study->extent),
                             stirry_brush_radius(brush, work->study->extent),
                             (brush->reverse ? -2.f : 2.f) * brush->strength, FALSE};
    g_array_append_val(work->swirls.eddies, eddy);
    open_around(work, eddy.centre, 1.25f * eddy.radius, 1.15f, NULL);
}

/* Returns each cell's distance from the gesture's path, negative on its left. */
static StirryGrid *distance_from_path(const StirryGesture *gesture, const StirryGrid *shape,
                                      StirryExtent extent, StirryGrid *distance)
{
    StirryGrid *side = stirry_grid_new_like(shape);
    for (guint k = 1; k < gesture->points->len; k++) {
        const StirryPoint from = stirry_gesture_position(gesture, k - 1, extent);
        const StirryPoint to = stirry_gesture_position(gesture, k, extent);
        const StirryPoint way = stirry_scaled_to((StirryPoint){to.x - from.x, to.y - from.y}, 1);
        const float length = stirry_distance(to, from);
        for (int y = 0; y < shape->height && length > 0; y++)
            for (int x = 0, i = y * shape->width; x < shape->width; x++, i++) {
                const StirryPoint at = stirry_grid_centre(shape, x, y);
                const float along = (at.x - from.x) * way.x + (at.y - from.y) * way.y;
                const float right = (at.y - from.y) * way.x - (at.x - from.x) * way.y;
                const float away = stirry_length(along - stirry_clamp(along, 0, length), right);
                side->values[i] = away < distance->values[i] ? right : side->values[i];
                distance->values[i] = stirry_min(away, distance->values[i]);
            }
    }
    return side;
}

/* Near the path, the current and its ribbons become the path's. */
static void mark_current(const Composing *work, const StirryGesture *gesture)
{
    const StirryComposition *composition = work->composition;
    const StirryExtent extent = work->study->extent;
    const float radius = stirry_brush_radius(&gesture->brush, extent);
    const float speed = (gesture->brush.reverse ? -0.12f : 0.12f) * gesture->brush.strength;
    g_autoptr(StirryGrid) distance = stirry_grid_new_like(work->stream);
    for (int i = 0; i < stirry_grid_count(distance); i++)
        distance->values[i] = 3 * radius;
    g_autoptr(StirryGrid) side = distance_from_path(gesture, work->stream, extent, distance);
    for (int i = 0; i < stirry_grid_count(distance); i++) {
        const float away = distance->values[i],
                    near = stirry_ramp(away, 1.6f * radius, 0.5f * radius);
        float *band = &composition->band->values[i], *across = &composition->across->values[i];
        work->stream->values[i] += speed * side->values[i] * near;
        *across = stirry_mix(*across, side->values[i], near);
        *band = stirry_max(*band * (1 - near), stirry_ramp(away, 0.6f * radius, 0));
        composition->open->values[i] = stirry_max(composition->open->values[i],
                                                  stirry_ramp(away, 1.4f * radius, 0.5f * radius));
    }
}

static void for_each_mark(const Composing *work, StirryTool tool,
                          void (*mark)(const Composing *, const StirryGesture *))
{
    for (guint i = 0; i < work->gestures->len; i++)
        if (((const StirryGesture *)work->gestures->pdata[i])->brush.tool == tool)
            mark(work, work->gestures->pdata[i]);
}

/* Returns the open space less the lights, which the current parts around. */
static StirryGrid *flowing_space(const Composing *work)
{
    StirryGrid *space = stirry_grid_copy(work->composition->open);
    const GArray *lights = work->composition->lights;
    for (guint i = 0; work->settings->flow == STIRRY_FLOW_SWIRLS && i < lights->len; i++) {
        const StirryLight light = g_array_index(lights, StirryLight, i);
        for (int cell = 0; cell < stirry_grid_count(space); cell++) {
            const StirryPoint at = stirry_grid_centre_of(space, cell);
            if (stirry_distance(at, light.centre) < 0.85f * light.radius)
                space->values[cell] = 0;
        }
    }
    return space;
}

static StirryGrid *room_for_eddies(const Composing *work, float *most)
{
    g_autoptr(StirryGrid) taken = flowing_space(work);
    const StirryGrid *covered = work->study->covered;
    const int count = stirry_grid_count(taken);
    for (int i = 0; i < count; i++)
        taken->values[i] = covered && covered->values[i] > 0.02f ? 1 : 1 - taken->values[i];
    StirryGrid *room = stirry_grid_distance(taken, 0.5f);
    stirry_grid_blur(room, 0.008f, work->job);
    *most = 0;
    for (int i = 0; i < count; i++)
        *most = stirry_max(*most,
                           stirry_min(room->values[i],
                                      1.2f * stirry_extent_depth(work->study->extent,
                                                                 stirry_grid_centre_of(room, i))));
    return room;
}

/* For a picture with little open space: clouds, blur and grain give way too. */
static void open_further(const Composing *work)
{
    g_autoptr(StirryGrid) more = stirry_find_open_space(
        work->study, stirry_max(work->settings->hold, 0.5f), 2.2f, work->job);
    StirryGrid *open = work->composition->open;
    for (int i = 0; i < stirry_grid_count(open); i++)
        open->values[i] = stirry_max(open->values[i], more->values[i]);
}

/* Returns how much of the top fifth of the picture is open. */
static float sky_share(const Composing *work)
{
    const StirryGrid *open = work->composition->open;
    const int cells = (open->height / 5 + 1) * open->width;
    float sum = 0;
    for (int i = 0; i < cells; i++)
        sum += open->values[i];
    return sum / (float)cells;
}

static void place_swirls(Composing *work)
{
    const float size = work->settings->swirl_size, radius = 0.8f * stirry_swirls_radius(size);
    float most_room;
    g_autoptr(StirryGrid) room = room_for_eddies(work, &most_room);
    const gboolean has_sky = sky_share(work) > 0.3f;
    if (!has_sky && most_room < stirry_min(0.6f * radius, 0.1f)) {
        open_further(work);
        stirry_grid_free(room);
        room = room_for_eddies(work, &most_room);
    }
    if (most_room < stirry_min(0.42f * radius, has_sky ? 0.04f : 0.055f)) {
        g_autoptr(StirryGrid) interest = stirry_find_interest(work->study, work->job);
        const StirryPoint place =
            stirry_find_dullest_place(interest, work->study->extent, radius, work->job);
        /* Where nothing is dull, the dullest gives way all the same, unless it is a person. */
        const float allowance = stirry_clamp(stirry_grid_at(interest, place) - 0.6f, 0, 1.8f);
        for (int i = 0; i < stirry_grid_count(interest); i++)
            interest->values[i] -= allowance;
        open_around(work, place, radius, 1.8f, interest);
        stirry_grid_free(room);
        room = room_for_eddies(work, &most_room);
    }
    stirry_swirls_place(&work->swirls, room, work->study->extent, size);
}

static void set_going(const Composing *work, StirryStart *start, const StirryGrid *cells)
{
    g_autoptr(StirryGrid) stream = stirry_grid_resized(work->stream, cells, work->job);
    g_autofree StirryPoint *slopes = g_new(StirryPoint, cells->width);
    start->u = stirry_grid_new_like(cells);
    start->v = stirry_grid_new_like(cells);
    for (int y = 0; y < cells->height; y++) {
        stirry_grid_slopes(stream, y, slopes);
        for (int x = 0; x < cells->width; x++) {
            stirry_grid_row(start->u, y)[x] = slopes[x].y;
            stirry_grid_row(start->v, y)[x] = -slopes[x].x;
        }
    }
}

static StirryStart make_start(const Composing *work)
{
    const float hold = work->settings->hold;
    g_autoptr(StirryGrid) cells =
        stirry_grid_new(work->study->extent, (float)work->settings->resolution);
    StirryStart start = {.open_edges = work->settings->flow == STIRRY_FLOW_SWIRLS};
    if (hold > 0) {
        g_autoptr(StirryGrid) space = flowing_space(work);
        const float slack = stirry_ramp(hold, 0.6f, 0);
        stirry_grid_blur(space, 0.006f, work->job);
        start.mobility = stirry_grid_resized(space, cells, work->job);
        for (float *cell = start.mobility->values;
             cell < start.mobility->values + stirry_grid_count(cells); cell++)
            *cell = stirry_mix(slack, 1, stirry_ramp(*cell, 0.4f, 0.95f));
    }
    for (int i = 0; i < stirry_grid_count(work->stream) && !start.u; i++)
        if (work->stream->values[i] != 0)
            set_going(work, &start, cells);
    return start;
}

/* With nothing held all is open to the swirls, but still paint has no current to follow. */
static void loosen(const Composing *work)
{
    StirryGrid *open = work->composition->open;
    for (int i = 0; work->settings->flow == STIRRY_FLOW_SWIRLS && work->settings->hold < 0.3f &&
                    i < stirry_grid_count(open);
         i++)
        open->values[i] = work->study->covered && work->study->covered->values[i] > 0.5f ? 0 : 1;
}

StirryComposition *stirry_composition_new(const StirryStudy *study, const StirrySettings *settings,
                                          const GPtrArray *gestures, const StirryJob *job)
{
    StirryComposition *composition = g_atomic_rc_box_new0(StirryComposition);
    g_auto(StirrySwirls) swirls = stirry_swirls_new(settings->seed);
    g_autoptr(StirryGrid) stream = stirry_grid_new_like(study->busy);
    Composing work = {study, settings, gestures, job, composition, swirls, stream};

    composition->open = stirry_find_open_space(study, stirry_max(settings->hold, 0.5f), 1, job);
    choose_lights(&work);
    loosen(&work);
    for_each_mark(&work, STIRRY_TOOL_SWIRL, mark_swirl);
    if (settings->flow == STIRRY_FLOW_SWIRLS)
        place_swirls(&work);

    composition->across = stirry_grid_new_like(stream);
    composition->band = stirry_grid_new_like(stream);
    stirry_swirls_across(&work.swirls, composition->across);
    stirry_grid_blur(composition->across, 0.02f, job);
    stirry_swirls_stream(&work.swirls, composition->across, stream);
    stirry_swirls_band(&work.swirls, composition->across, composition->band);
    for_each_mark(&work, STIRRY_TOOL_CURRENT, mark_current);
    composition->start = make_start(&work);
    stirry_grid_blur(composition->open, 0.005f, job);
    return composition;
}

StirryComposition *stirry_composition_ref(StirryComposition *composition)
{
    return g_atomic_rc_box_acquire(composition);
}

static void clear(void *data)
{
    StirryComposition *composition = data;
    StirryGrid *grids[] = {composition->start.mobility, composition->start.u, composition->start.v,
                           composition->open,           composition->across,  composition->band};
    stirry_grids_free(grids, G_N_ELEMENTS(grids));
    g_array_unref(composition->lights);
}

void stirry_composition_unref(StirryComposition *composition)
{
    g_atomic_rc_box_release_full(composition, clear);
}
