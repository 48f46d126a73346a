#include "ui/stirring.h"

enum {
    TICK_US = G_USEC_PER_SEC / STIRRY_TICKS_PER_SECOND,
    MOST_TICKS_A_FRAME = 3, /* beyond this, the paint slows down rather than the frames */
    TICKING_US = 14000,     /* likewise, once a frame's ticks would take longer than this */
    LINE_TICKS = 16,
};

/* A simulation, and the settings that it was made from. */
typedef struct {
    StirrySimulation *simulation;
    StirrySettings *settings;
} Take;

/* All but the first four fields are the worker's. */
struct StirryStirring {
    StirryPicture *picture;
    StirryPreview *preview;
    void (*changed)(void *owner, const StirryStirringState *state);
    void *owner;

    StirrySettings *settings; /* its `gestures` and `duration` are those of the last exact scene */
    Take take, discarded;
    char *replacement;  /* gestures to start over with */
    gboolean unchecked; /* the take may not match the settings */

    gboolean brush_down, has_last_point;
    StirryTool tool;
    StirryPoint last_point;
    gint64 clock; /* up to which time has passed in the simulation */
    int ticks_this_frame;
    gint64 tick_cost; /* in microseconds, of late */

    StirryMotion *motion; /* of now, or NULL; while it is the same, so may the strokes be */
    StirryScene *exact;
    gboolean exact_stale, shows_strokes, has_obstacles;
    StirryStirringState state, reported;
};

typedef struct {
    StirryBrush brush;
    StirryTouch touch;
    gint64 time;
} TimedTouch;

static StirryWorker *worker(const StirryStirring *self)
{
    return stirry_preview_worker(self->preview);
}

static const StirryJob *firm_job(const StirryStirring *self)
{
    return stirry_worker_firm_job(worker(self));
}

static void clear_take(Take *take)
{
    g_clear_pointer(&take->simulation, stirry_simulation_free);
    g_clear_pointer(&take->settings, stirry_settings_free);
}

static void outdate_scene(StirryStirring *self)
{
    g_clear_pointer(&self->motion, stirry_motion_unref);
    self->exact_stale = TRUE;
}

/* Returns FALSE if the work was only cancelled. */
static gboolean note_problem(StirryStirring *self, const GError *error, gboolean blocks)
{
    if (g_error_matches(error, STIRRY_ERROR, STIRRY_ERROR_CANCELLED))
        return FALSE;
    g_set_str(&self->state.problem, error ? error->message : NULL);
    self->state.blocked = blocks;
    return TRUE;
}

/* --- Keeping the simulation true to the settings --- */

static void set_record(StirrySettings *settings, char *gestures)
{
    g_free(settings->gestures);
    settings->gestures = gestures;
    settings->duration = 0;
}

/* Returns TRUE if the paint would have moved otherwise. The material acts only from now on. */
static gboolean outdates(const StirrySettings *settings, const Take *take)
{
    StirrySettings alike = *settings;
    alike.viscosity = take->settings->viscosity;
    alike.vorticity = take->settings->vorticity;
    alike.drag = take->settings->drag;
    alike.duration = take->settings->duration;
    alike.gestures = take->settings->gestures;
    return stirry_settings_compare(&alike, take->settings) == STIRRY_STAGE_MOTION;
}

static void rebuild(StirryStirring *self, const StirryJob *job, GError **error)
{
    g_autoptr(StirrySettings) settings = stirry_settings_copy(self->settings);
    if (self->replacement)
        set_record(settings, g_strdup(self->replacement));
    else if (self->take.simulation)
        set_record(settings, stirry_simulation_text(self->take.simulation));
    g_autoptr(GPtrArray) gestures = stirry_gestures_parse(settings->gestures, error);
    g_autoptr(StirrySimulation) simulation =
        gestures ? stirry_scene_simulation(self->picture, settings, job, error) : NULL;
    if (!simulation ||
        !stirry_simulation_replay(simulation, gestures, settings->duration, job, error))
        return;
    stirry_simulation_set_material(simulation, settings);
    if (self->replacement) {
        clear_take(&self->discarded);
        self->discarded = self->take;
    } else {
        clear_take(&self->take);
    }
    /* So that it shows the moment that was recorded, if there is one. */
    self->state.paused = gestures->len > 0 || settings->duration > 0;
    self->take = (Take){g_steal_pointer(&simulation), g_steal_pointer(&settings)};
    outdate_scene(self);
    self->brush_down = FALSE;
}

/* Returns TRUE if there is a simulation that matches the settings. */
static gboolean make_ready(StirryStirring *self, const StirryJob *job)
{
    if (self->unchecked) {
        g_autoptr(GError) error = NULL;
        if (self->take.simulation)
            stirry_simulation_set_material(self->take.simulation, self->settings);
        const gboolean outdated = !self->take.simulation || outdates(self->settings, &self->take);
        if (outdated || self->replacement)
            rebuild(self, job, &error);
        if (!note_problem(self, error, error && outdated))
            return FALSE;
        g_clear_pointer(&self->replacement, g_free);
        self->unchecked = FALSE;
        self->exact_stale = TRUE;
    }
    return !self->state.blocked;
}

/* --- Time and frames --- */

static gboolean is_running(const StirryStirring *self)
{
    return self->brush_down ||
           (!self->state.paused && !stirry_simulation_at_rest(self->take.simulation));
}

static void pass_time_until(StirryStirring *self, gint64 time)
{
    if (!is_running(self)) {
        self->clock = time;
        return;
    }
    self->clock = MAX(self->clock, time - (gint64)MOST_TICKS_A_FRAME * TICK_US);
    const int most = (int)CLAMP(TICKING_US / (self->tick_cost + 1), 1, MOST_TICKS_A_FRAME);
    const int ticks = MIN((int)((time - self->clock) / TICK_US), most - self->ticks_this_frame);
    if (ticks <= 0)
        return;
    const gint64 start = g_get_monotonic_time();
    stirry_simulation_advance(self->take.simulation, ticks, firm_job(self));
    const gint64 cost = MIN((g_get_monotonic_time() - start) / ticks, TICKING_US);
    self->tick_cost += (cost - self->tick_cost) / 8;
    outdate_scene(self);
    self->ticks_this_frame += ticks;
    self->clock += (gint64)ticks * TICK_US;
}

static StirryScene *scene_of_now(StirryStirring *self, const StirrySettings *settings,
                                 const StirryJob *job, GError **error)
{
    if (!self->motion)
        self->motion = stirry_simulation_motion(self->take.simulation, job);
    self->has_obstacles = stirry_motion_obstacles(self->motion) != NULL;
    return stirry_scene_new_for_motion(self->picture, settings, self->motion, self->exact, job,
                                       error);
}

static void show_draft(StirryStirring *self, StirryRect damage)
{
    if (self->shows_strokes)
        damage = (StirryRect){0, 0, self->picture->width, self->picture->height};
    StirrySettings plain = *self->settings;
    plain.brushwork = 0;
    plain.gestures = "";
    g_autoptr(StirryScene) scene = scene_of_now(self, &plain, firm_job(self), NULL);
    if (scene)
        stirry_preview_set_scene(self->preview, scene, STIRRY_QUALITY_DRAFT, &damage);
    self->shows_strokes = FALSE;
}

static StirryScene *exact_scene(StirryStirring *self, const StirryJob *job, GError **error)
{
    set_record(self->settings, stirry_simulation_text(self->take.simulation));
    return scene_of_now(self, self->settings, job, error);
}

static void show_exact(StirryStirring *self)
{
    g_autoptr(GError) error = NULL;
    StirryScene *scene = exact_scene(self, stirry_worker_yielding_job(worker(self)), &error);
    if (!scene) {
        self->exact_stale = !note_problem(self, error, TRUE);
        return;
    }
    g_clear_pointer(&self->exact, stirry_scene_unref);
    self->exact = scene;
    self->exact_stale = FALSE;
    self->shows_strokes = self->settings->brushwork > 0;
    stirry_preview_set_scene(self->preview, scene, STIRRY_QUALITY_EXACT, NULL);
}

static void free_state(void *data)
{
    g_free(((StirryStirringState *)data)->problem);
    g_bytes_unref(((StirryStirringState *)data)->fixtures);
    g_free(data);
}

static void announce_state(void *owner, void *state)
{
    const StirryStirring *self = owner;
    self->changed(self->owner, state);
}

static void report_state(StirryStirring *self)
{
    StirryStirringState *state = &self->state, *reported = &self->reported;
    const StirrySimulation *simulation = self->take.simulation;
    state->can_undo =
        self->discarded.simulation || (simulation && stirry_simulation_can_undo(simulation));
    state->can_redo = simulation && stirry_simulation_can_redo(simulation);
    state->moving = simulation && !stirry_simulation_at_rest(simulation);
    state->paused &= state->moving;
    state->has_work &= state->can_undo || state->can_redo;
    const GArray *placed = simulation ? stirry_simulation_fixtures(simulation) : &(GArray){0};
    g_autoptr(GBytes) fixtures = g_bytes_new(placed->data, placed->len * sizeof(StirryFixture));
    if (reported->fixtures && g_bytes_equal(fixtures, reported->fixtures) &&
        memcmp(state, reported, offsetof(StirryStirringState, problem)) == 0 &&
        g_strcmp0(state->problem, reported->problem) == 0)
        return;
    g_free(reported->problem);
    g_bytes_unref(reported->fixtures);
    *reported = *state;
    reported->fixtures = g_bytes_ref(fixtures);
    reported->problem = g_strdup(state->problem);
    StirryStirringState *copy = g_memdup2(state, sizeof *state);
    copy->problem = g_strdup(state->problem);
    copy->fixtures = g_bytes_ref(fixtures);
    stirry_worker_reply(worker(self), (StirryTask){announce_state, self, copy, free_state});
}

static gint64 step(void *owner)
{
    StirryStirring *self = owner;
    const gboolean ready = make_ready(self, stirry_worker_yielding_job(worker(self)));
    if (ready) {
        pass_time_until(self, g_get_monotonic_time());
        self->ticks_this_frame = 0;
        const StirryRect damage = stirry_simulation_take_damage(self->take.simulation);
        if (damage.width > 0 && is_running(self))
            show_draft(self, damage);
        report_state(self);
        if (self->exact_stale && !is_running(self))
            show_exact(self);
    }
    const gboolean drawn = stirry_preview_draw(self->preview);
    report_state(self);
    if (ready && is_running(self))
        return self->clock + TICK_US;
    return drawn ? STIRRY_NEVER : g_get_monotonic_time() + TICK_US;
}

static gboolean draw_hold(void *owner, StirryView view, guint8 *hold, size_t stride)
{
    const StirryStirring *self = owner;
    if (!self->has_obstacles && self->tool != STIRRY_TOOL_FREEZE && self->tool != STIRRY_TOOL_THAW)
        return FALSE;
    stirry_simulation_draw_hold(self->take.simulation, view, hold, stride);
    return TRUE;
}

/* --- Tasks --- */

static void put_brush_down(StirryStirring *self, StirryBrush brush, const StirryTouch *touch)
{
    StirrySimulation *simulation = self->take.simulation;
    const gboolean line = touch->modifiers & GDK_SHIFT_MASK && self->has_last_point;
    const StirryPoint from = line ? self->last_point : touch->at;
    g_autoptr(GError) error = NULL;
    self->brush_down =
        stirry_simulation_begin(simulation, brush, from, touch->pressure, firm_job(self), &error);
    note_problem(self, error, FALSE);
    if (!self->brush_down)
        return;
    self->tool = brush.tool;
    self->state.has_work = TRUE;
    self->state.paused &= !stirry_tool_is_wet(brush.tool) && !stirry_tool_places(brush.tool);
    for (int i = 1; line && i <= LINE_TICKS; i++) {
        const float share = (float)i / LINE_TICKS;
        const StirryPoint at = {stirry_mix(from.x, touch->at.x, share),
                                stirry_mix(from.y, touch->at.y, share)};
        stirry_simulation_move(simulation, at, touch->pressure, firm_job(self));
        stirry_simulation_advance(simulation, 1, firm_job(self));
    }
}

static void run_touch(void *owner, void *data)
{
    StirryStirring *self = owner;
    const TimedTouch *timed = data;
    const StirryTouch *touch = &timed->touch;
    if (!make_ready(self, firm_job(self)))
        return;
    pass_time_until(self, timed->time);
    outdate_scene(self);
    if (touch->phase == STIRRY_TOUCH_DOWN) {
        put_brush_down(self, timed->brush, touch);
    } else if (touch->phase == STIRRY_TOUCH_MOVE && self->brush_down) {
        stirry_simulation_move(self->take.simulation, touch->at, touch->pressure, firm_job(self));
    } else if (self->brush_down) {
        stirry_simulation_end(self->take.simulation, firm_job(self));
        self->brush_down = FALSE;
        self->last_point = touch->at;
        self->has_last_point = TRUE;
    }
}

static void undo(StirryStirring *self, GError **error)
{
    if (stirry_simulation_can_undo(self->take.simulation) || !self->discarded.simulation) {
        stirry_simulation_undo(self->take.simulation, firm_job(self), error);
        return;
    }
    clear_take(&self->take);
    self->take = self->discarded;
    self->discarded = (Take){0};
    self->unchecked = self->state.paused = self->state.has_work = TRUE;
}

static void run_action(void *owner, void *data)
{
    StirryStirring *self = owner;
    const StirryAction action = GPOINTER_TO_INT(data);
    if (!make_ready(self, firm_job(self)))
        return;
    g_autoptr(GError) error = NULL;
    if (action == STIRRY_ACTION_PAUSE_OR_RESUME)
        self->state.paused = !self->state.paused;
    else if (action == STIRRY_ACTION_SETTLE)
        stirry_simulation_settle(self->take.simulation, firm_job(self));
    else if (action == STIRRY_ACTION_UNDO)
        undo(self, &error);
    else
        stirry_simulation_redo(self->take.simulation, firm_job(self), &error);
    self->brush_down &= action == STIRRY_ACTION_PAUSE_OR_RESUME;
    outdate_scene(self);
    self->clock = g_get_monotonic_time();
    note_problem(self, error, FALSE);
}

static void run_set_settings(void *owner, void *data)
{
    StirryStirring *self = owner;
    StirrySettings *settings = stirry_settings_copy(data);
    stirry_settings_set_text(settings, "gestures", self->settings->gestures, NULL);
    settings->duration = self->settings->duration;
    stirry_settings_free(self->settings);
    self->settings = settings;
    self->unchecked = TRUE;
}

static void run_start_over(void *owner, void *gestures)
{
    StirryStirring *self = owner;
    g_set_str(&self->replacement, gestures);
    self->unchecked = TRUE;
}

static void run_ask_for_text(void *owner, void *data)
{
    StirryStirring *self = owner;
    if (!self->take.simulation)
        return;
    make_ready(self, firm_job(self));
    g_autoptr(StirryGesture) set = stirry_gesture_new(stirry_brush_default(STIRRY_TOOL_SET));
    const StirrySettings *settings = self->settings;
    set->material = (StirryMaterial){settings->viscosity, settings->vorticity, settings->drag};
    GString *text = g_string_new("version 1\n");
    stirry_gesture_write(set, text);
    g_autofree char *record = stirry_simulation_text(self->take.simulation);
    g_string_append(text, g_str_has_prefix(record, "version") ? strchr(record, '\n') + 1 : record);
    StirryTask reply = *(StirryTask *)data;
    reply.data = g_string_free(text, FALSE);
    stirry_worker_reply(worker(self), reply);
}

static void run_finish(void *owner, void *unused)
{
    StirryStirring *self = owner;
    if (make_ready(self, firm_job(self)) && self->brush_down) {
        stirry_simulation_end(self->take.simulation, firm_job(self));
        outdate_scene(self);
    }
}

/* --- On the main thread --- */

StirryStirring *stirry_stirring_new(const StirrySubject *subject, const StirrySettings *settings,
                                    void (*changed)(void *owner, const StirryStirringState *state),
                                    void *owner)
{
    StirryStirring *self = g_new(StirryStirring, 1);
    *self = (StirryStirring){subject->picture, .changed = changed, .owner = owner,
                             .settings = stirry_settings_copy(settings), .unchecked = TRUE};
    if (settings->flow == STIRRY_FLOW_STILL && !*settings->gestures)
        self->settings->duration = 0; /* there is nothing to run on from */
    self->preview = stirry_preview_new(subject, (StirryPreviewHooks){step, draw_hold, 0.3f}, self);
    return self;
}

static void free_all_but_preview(StirryStirring *self)
{
    clear_take(&self->take);
    clear_take(&self->discarded);
    g_clear_pointer(&self->motion, stirry_motion_unref);
    g_clear_pointer(&self->exact, stirry_scene_unref);
    stirry_settings_free(self->settings);
    g_free(self->replacement);
    g_free(self->state.problem);
    g_free(self->reported.problem);
    g_bytes_unref(self->reported.fixtures);
    g_free(self);
}

StirryScene *stirry_stirring_finish(StirryStirring *stirring, StirrySettings **settings,
                                    const StirryJob *job, GError **error)
{
    stirry_worker_post(worker(stirring), (StirryTask){run_finish, stirring}, TRUE);
    stirry_preview_free(stirring->preview, TRUE);
    StirryScene *scene = NULL;
    if (stirring->state.blocked)
        g_set_error_literal(error, STIRRY_ERROR, STIRRY_ERROR_BAD_SETTING, stirring->state.problem);
    else
        scene = exact_scene(stirring, job, error);
    stirry_settings_free(*settings);
    *settings = g_steal_pointer(&stirring->settings);
    free_all_but_preview(stirring);
    return scene;
}

void stirry_stirring_free(StirryStirring *stirring)
{
    stirry_preview_free(stirring->preview, FALSE);
    free_all_but_preview(stirring);
}

StirryPreview *stirry_stirring_preview(const StirryStirring *stirring)
{
    return stirring->preview;
}

void stirry_stirring_touch(StirryStirring *stirring, StirryBrush brush, const StirryTouch *touch)
{
    const TimedTouch timed = {brush, *touch, g_get_monotonic_time()};
    stirry_worker_post(worker(stirring),
                       (StirryTask){run_touch, stirring, g_memdup2(&timed, sizeof timed), g_free},
                       TRUE);
}

void stirry_stirring_act(StirryStirring *stirring, StirryAction action)
{
    stirry_worker_post(worker(stirring),
                       (StirryTask){run_action, stirring, GINT_TO_POINTER(action)}, TRUE);
}

void stirry_stirring_set_settings(StirryStirring *stirring, const StirrySettings *settings)
{
    stirry_worker_post(worker(stirring),
                       (StirryTask){run_set_settings, stirring, stirry_settings_copy(settings),
                                    (GDestroyNotify)stirry_settings_free},
                       TRUE);
}

void stirry_stirring_start_over(StirryStirring *stirring, const char *gestures)
{
    stirry_worker_post(worker(stirring),
                       (StirryTask){run_start_over, stirring, g_strdup(gestures), g_free}, TRUE);
}

void stirry_stirring_ask_for_text(StirryStirring *stirring, void (*take)(void *owner, void *text))
{
    const StirryTask reply = {take, stirring->owner, NULL, g_free};
    stirry_worker_post(
        worker(stirring),
        (StirryTask){run_ask_for_text, stirring, g_memdup2(&reply, sizeof reply), g_free}, TRUE);
}
