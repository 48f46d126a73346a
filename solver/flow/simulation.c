#include "solver/flow/simulation.h"

#include "solver/flow/history.h"
#include "solver/flow/summary.h"
#include "solver/flow/tools.h"

struct StirrySimulation {
    StirryPicture *picture;
    StirryEngine engine;
    StirryState *state;
    StirryHistory *history;
    StirryMaterial first_material, wanted_material;
    StirryBox damage;
    gboolean is_live; /* so its motions will be drawn as drafts */
    StirrySummary summary;

    /* The gesture under way, which the history owns, or NULL. */
    StirryGesture *gesture;
    int beat;      /* its clock */
    int pieces;    /* that have been played */
    GArray *ahead; /* the points of a `stir` from the last tick on, which have no time yet */
};

StirrySimulation *stirry_simulation_new(StirryPicture *picture, const StirrySettings *settings,
                                        const StirryStart *start, const StirryJob *job,
                                        GError **error)
{
    StirryState *state =
        stirry_state_new(picture, settings, start ? start : &(StirryStart){0}, job, error);
    if (!state)
        return NULL;
    const StirrySimulation simulation = {.picture = stirry_picture_ref(picture),
                                         .engine = settings->engine,
                                         .state = state,
                                         .history = stirry_history_new(),
                                         .first_material = stirry_material_of(settings),
                                         .wanted_material = stirry_material_of(settings),
                                         .damage = STIRRY_NOWHERE,
                                         .ahead =
                                             g_array_new(FALSE, FALSE, sizeof(StirryGesturePoint))};
    return g_memdup2(&simulation, sizeof simulation);
}

void stirry_simulation_free(StirrySimulation *simulation)
{
    if (!simulation)
        return;
    stirry_state_free(simulation->state);
    stirry_history_free(simulation->history);
    stirry_summary_clear(&simulation->summary);
    g_array_unref(simulation->ahead);
    stirry_picture_unref(simulation->picture);
    g_free(simulation);
}

StirryMotion *stirry_simulation_motion(StirrySimulation *simulation, const StirryJob *job)
{
    StirryMotion *motion = stirry_state_motion(simulation->state, job);
    if (simulation->is_live)
        stirry_summary_attach(&simulation->summary, motion, job);
    return motion;
}

StirryState *stirry_simulation_copy_state(const StirrySimulation *simulation)
{
    return stirry_state_copy(simulation->state);
}

static gboolean check_engine(const StirrySimulation *simulation, StirryTool tool, GError **error)
{
    if ((tool != STIRRY_TOOL_STIR && tool != STIRRY_TOOL_JET) ||
        simulation->engine == STIRRY_ENGINE_FLUID)
        return TRUE;
    g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_GESTURE,
                _("%s needs engine=fluid, and the engine is warp"), stirry_tool_name(tool));
    return FALSE;
}

static StirryGesture *new_line(StirryTool tool)
{
    return stirry_gesture_new(stirry_brush_default(tool));
}

static gboolean changed_everywhere(StirrySimulation *simulation, gboolean changed)
{
    if (changed)
        simulation->damage = STIRRY_EVERYWHERE;
    return changed;
}

gboolean stirry_simulation_replay(StirrySimulation *simulation, const GPtrArray *gestures,
                                  float duration, const StirryJob *job, GError **error)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (guint i = 0; gestures && i < gestures->len; i++) {
        StirryGesture *gesture = g_ptr_array_index(gestures, i);
        if (!check_engine(simulation, gesture->brush.tool, error)) {
            g_prefix_error(error, _("Gestures, line %d: "), gesture->line);
            return FALSE;
        }
        g_ptr_array_add(lines, gesture);
    }
    g_autoptr(StirryGesture) wait = new_line(STIRRY_TOOL_WAIT);
    wait->wait_ticks = stirry_ticks_of(duration);
    if (wait->wait_ticks > 0)
        g_ptr_array_add(lines, wait);
    stirry_simulation_end(simulation, job);
    return changed_everywhere(simulation, stirry_history_play(simulation->history, lines,
                                                              &simulation->state, job, error));
}

/* --- Live --- */

static void play(StirrySimulation *simulation, const StirryGesture *gesture, int piece,
                 const StirryJob *job)
{
    StirryJob to_the_end = *job; /* what is recorded must be done */
    to_the_end.cancelled = NULL;
    simulation->is_live = TRUE;
    const StirryBox box = stirry_state_play(simulation->state, gesture, piece, &to_the_end);
    if (box.left <= box.right)
        simulation->damage =
            stirry_box_with(stirry_box_with(simulation->damage, (StirryPoint){box.left, box.top}),
                            (StirryPoint){box.right, box.bottom});
}

static StirryGesture *record(StirrySimulation *simulation, StirryGesture *gesture)
{
    stirry_history_add(simulation->history, gesture, simulation->state);
    return gesture;
}

static gboolean same_material(StirryMaterial a, StirryMaterial b)
{
    return a.viscosity == b.viscosity && a.vorticity == b.vorticity && a.drag == b.drag;
}

/* A change of material is recorded only when it comes to matter. */
static void record_material(StirrySimulation *simulation, const StirryJob *job)
{
    if (same_material(stirry_state_material(simulation->state), simulation->wanted_material))
        return;
    StirryGesture *set = record(simulation, new_line(STIRRY_TOOL_SET));
    set->material = simulation->wanted_material;
    play(simulation, set, 0, job);
}

static gboolean same_place(StirryGesturePoint a, StirryGesturePoint b)
{
    return a.x == b.x && a.y == b.y && a.pressure == b.pressure;
}

/* Adds a point at the gesture's present time, and plays what that makes known. */
static void add_point(StirrySimulation *simulation, StirryGesturePoint point, const StirryJob *job)
{
    StirryGesture *gesture = simulation->gesture;
    point.beat = simulation->beat;
    if (!stirry_gesture_add_point(gesture, point))
        return;
    for (const int known = stirry_state_pieces(gesture); simulation->pieces < known;)
        play(simulation, gesture, simulation->pieces++, job);

    /* A hand at rest needs only the first and the last of its points. */
    const guint count = gesture->points->len;
    if (count >= 3 &&
        same_place(stirry_gesture_point(gesture, count - 3),
                   stirry_gesture_point(gesture, count - 2)) &&
        same_place(stirry_gesture_point(gesture, count - 2),
                   stirry_gesture_point(gesture, count - 1))) {
        g_array_remove_index(gesture->points, count - 2);
        simulation->pieces = stirry_state_pieces(gesture);
    }
}

static gboolean is_stirring(const StirrySimulation *simulation)
{
    return simulation->gesture && stirry_tool_is_wet(simulation->gesture->brush.tool);
}

gboolean stirry_simulation_begin(StirrySimulation *simulation, StirryBrush brush, StirryPoint at,
                                 float pressure, const StirryJob *job, GError **error)
{
    g_assert(stirry_tool_is_brush(brush.tool));
    if (!check_engine(simulation, brush.tool, error))
        return FALSE;
    stirry_simulation_end(simulation, job);
    const StirryExtent extent = simulation->picture->extent;
    if (stirry_tool_places(brush.tool) && !brush.reverse &&
        stirry_fixtures_find(stirry_simulation_fixtures(simulation),
                             (StirryPoint){at.x * extent.width, at.y * extent.height}, extent) >= 0)
        brush = stirry_brush_default(STIRRY_TOOL_MOVE);
    if (stirry_tool_is_wet(brush.tool))
        record_material(simulation, job);
    simulation->gesture = record(simulation, stirry_gesture_new(brush));
    simulation->beat = simulation->pieces = 0;
    add_point(simulation, (StirryGesturePoint){at.x, at.y, 0, pressure}, job);
    g_array_append_vals(g_array_set_size(simulation->ahead, 0), simulation->gesture->points->data,
                        1);
    return TRUE;
}

void stirry_simulation_move(StirrySimulation *simulation, StirryPoint at, float pressure,
                            const StirryJob *job)
{
    if (!simulation->gesture)
        return;
    const StirryGesturePoint point = {at.x, at.y, 0, pressure};
    if (!is_stirring(simulation)) {
        add_point(simulation, point, job);
        g_array_set_size(simulation->ahead, 0);
    }
    g_array_append_val(simulation->ahead, point);
}

/* Returns the point `share` of the way through those that are ahead. */
static StirryGesturePoint point_ahead(const GArray *ahead, float share)
{
    const float position = share * (float)(ahead->len - 1);
    const guint index = (guint)position;
    const StirryGesturePoint a = g_array_index(ahead, StirryGesturePoint, index);
    const StirryGesturePoint b =
        g_array_index(ahead, StirryGesturePoint, MIN(index + 1, ahead->len - 1));
    const float rest = position - (float)index;
    return (StirryGesturePoint){stirry_mix(a.x, b.x, rest), stirry_mix(a.y, b.y, rest), 0,
                                stirry_mix(a.pressure, b.pressure, rest)};
}

static void advance_gesture(StirrySimulation *simulation, int ticks, const StirryJob *job)
{
    for (int i = 1; i <= ticks && simulation->beat < STIRRY_MAX_BEATS; i++) {
        simulation->beat += STIRRY_BEATS_PER_TICK;
        add_point(simulation, point_ahead(simulation->ahead, (float)i / (float)ticks), job);
    }
    if (ticks > 0)
        g_array_remove_range(simulation->ahead, 0, simulation->ahead->len - 1);
}

void stirry_simulation_advance(StirrySimulation *simulation, int ticks, const StirryJob *job)
{
    stirry_state_watch(simulation->state);
    if (simulation->gesture) {
        advance_gesture(simulation, ticks, job);
        return;
    }
    for (; ticks > 0 && stirry_state_is_moving(simulation->state); ticks--) {
        record_material(simulation, job);
        StirryGesture *wait = stirry_history_open_line(simulation->history, STIRRY_TOOL_WAIT);
        if (!wait || wait->wait_ticks == STIRRY_MAX_BEATS / STIRRY_BEATS_PER_TICK)
            wait = record(simulation, new_line(STIRRY_TOOL_WAIT));
        play(simulation, wait, wait->wait_ticks++, job);
    }
}

void stirry_simulation_end(StirrySimulation *simulation, const StirryJob *job)
{
    if (!simulation->gesture)
        return;
    advance_gesture(simulation, simulation->ahead->len > 1, job);
    stirry_state_finish(simulation->state, job);
    simulation->gesture = NULL;
}

void stirry_simulation_set_material(StirrySimulation *simulation, const StirrySettings *settings)
{
    simulation->wanted_material = stirry_material_of(settings);
}

void stirry_simulation_settle(StirrySimulation *simulation, const StirryJob *job)
{
    stirry_simulation_end(simulation, job);
    if (stirry_state_is_moving(simulation->state))
        play(simulation, record(simulation, new_line(STIRRY_TOOL_SETTLE)), 0, job);
}

gboolean stirry_simulation_at_rest(const StirrySimulation *simulation)
{
    return !simulation->gesture && !stirry_state_is_moving(simulation->state);
}

gboolean stirry_simulation_can_undo(const StirrySimulation *simulation)
{
    return stirry_history_can_undo(simulation->history);
}

gboolean stirry_simulation_can_redo(const StirrySimulation *simulation)
{
    return stirry_history_can_redo(simulation->history);
}

gboolean stirry_simulation_undo(StirrySimulation *simulation, const StirryJob *job, GError **error)
{
    stirry_simulation_end(simulation, job);
    return !stirry_simulation_can_undo(simulation) ||
           changed_everywhere(simulation, stirry_history_undo(simulation->history,
                                                              &simulation->state, job, error));
}

gboolean stirry_simulation_redo(StirrySimulation *simulation, const StirryJob *job, GError **error)
{
    stirry_simulation_end(simulation, job);
    return !stirry_simulation_can_redo(simulation) ||
           changed_everywhere(simulation, stirry_history_redo(simulation->history,
                                                              &simulation->state, job, error));
}

StirryRect stirry_simulation_take_damage(StirrySimulation *simulation)
{
    const StirryBox box = simulation->damage;
    const float width = (float)simulation->picture->width;
    const float height = (float)simulation->picture->height;
    simulation->damage = STIRRY_NOWHERE;
    const int left = (int)stirry_clamp(box.left, 0, width),
              top = (int)stirry_clamp(box.top, 0, height);
    const StirryRect rect = {left, top, (int)stirry_clamp(box.right + 1, 0, width) - left,
                             (int)stirry_clamp(box.bottom + 1, 0, height) - top};
    return rect.width > 0 && rect.height > 0 ? rect : (StirryRect){0};
}

void stirry_simulation_draw_hold(const StirrySimulation *simulation, StirryView view, guint8 *hold,
                                 size_t stride)
{
    const StirryPicture *picture = simulation->picture;
    g_autofree int *columns = g_new(int, view.rect.width);
    for (int x = 0; x < view.rect.width; x++)
        columns[x] = stirry_view_source_pixel(view, view.rect.x + x, picture->width);
    for (int y = 0; y < view.rect.height; y++)
        stirry_state_hold_in_row(simulation->state,
                                 stirry_view_source_pixel(view, view.rect.y + y, picture->height),
                                 columns, view.rect.width, hold + y * stride);
}

const GArray *stirry_simulation_fixtures(const StirrySimulation *simulation)
{
    return stirry_state_fixtures(simulation->state);
}

char *stirry_simulation_text(const StirrySimulation *simulation)
{
    const guint count = stirry_history_length(simulation->history);
    GString *text = g_string_new(count ? "version 1\n" : "");
    /* A replay starts from the settings, and those have moved on. */
    if (count && !same_material(simulation->first_material, simulation->wanted_material)) {
        g_autoptr(StirryGesture) set = new_line(STIRRY_TOOL_SET);
        set->material = simulation->first_material;
        stirry_gesture_write(set, text);
    }
    for (guint i = 0; i < count; i++)
        stirry_gesture_write(stirry_history_line(simulation->history, i), text);
    return g_string_free(text, FALSE);
}
