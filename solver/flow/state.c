#include "solver/flow/state-private.h"

#include "solver/flow/freeze.h"
#include "solver/flow/motion-private.h"
#include "solver/flow/tools.h"

/* In units a second: a few pixels of the screen. Paint that is nowhere faster comes to rest. */
static const float REST_SPEED = 0.004f;

static StirryObstacles *ref_unless_null(StirryObstacles *obstacles)
{
    return obstacles ? stirry_obstacles_ref(obstacles) : NULL;
}

static StirryGrid *copy_unless_null(const StirryGrid *grid)
{
    return grid ? stirry_grid_copy(grid) : NULL;
}

static StirryGrid *distance_to_held(const StirryState *state, const StirryGrid *cells)
{
    g_autoptr(StirryGrid) held = state->obstacles
                                     ? stirry_obstacles_coverage(state->obstacles, cells)
                                     : stirry_grid_new_like(cells);
    for (int i = 0; state->mobility && i < stirry_grid_count(held); i++)
        held->values[i] += (float)(state->mobility->values[i] < 0.3f);
    return stirry_grid_distance(held, G_MINFLOAT);
}

static void update_holds(StirryState *state, const StirryJob *job)
{
    if (!state->holds_are_stale)
        return;
    stirry_bath_hold(&state->bath, state->obstacles, state->mobility);
    stirry_tracer_hold(state->tracer, state->obstacles, state->mobility, job);
    state->holds_are_stale = FALSE;
}

/* Returns FALSE, with `error` set, if the settings are wrong or the job is cancelled. */
static gboolean fill_tank(StirryState *state, StirryPicture *picture,
                          const StirrySettings *settings, const StirryStart *start,
                          const StirryJob *job, GError **error)
{
    if (!stirry_flows_check(settings, error) ||
        !(state->dyes = stirry_dyes_new(picture, settings, job, error)) ||
        (stirry_flow_has_opening(settings->flow) &&
         !(state->opening = stirry_opening_new(picture, settings, job, error))))
        return FALSE;
    const StirryOpening *opening = state->opening;
    const gboolean open_edges = settings->edges != STIRRY_EDGES_AUTO
                                    ? settings->edges == STIRRY_EDGES_OPEN
                                : opening ? opening->open_edges
                                          : start->open_edges;
    g_autoptr(StirryGrid) cells = stirry_grid_new(picture->extent, (float)settings->resolution);
    if (!stirry_bath_init(&state->bath, cells, settings, open_edges, error))
        return FALSE;
    StirryObstacles *obstacles = stirry_picture_obstacles(picture, settings->selection);
    if (obstacles && settings->floating)
        state->pieces = stirry_pieces_new(g_steal_pointer(&obstacles), cells);
    state->mobility = opening || state->pieces ? NULL : copy_unless_null(start->mobility);
    state->slip = opening && !state->pieces ? opening->slip : 0;
    state->tracer = stirry_tracer_new(picture, cells, open_edges);
    state->obstacles = ref_unless_null(obstacles);
    state->guard = ref_unless_null(obstacles);
    state->holds_are_stale = obstacles || state->mobility;
    if (open_edges && state->holds_are_stale)
        state->room = distance_to_held(state, cells);
    if (stirry_job_cancelled(job, error))
        return FALSE;
    update_holds(state, job);
    if (stirry_job_cancelled(job, error))
        return FALSE;
    if (start->u)
        stirry_bath_launch(&state->bath, start->u, start->v, job);
    if (opening && opening->u)
        stirry_bath_launch(&state->bath, opening->u, opening->v, job);
    return !stirry_job_cancelled(job, error);
}

StirryState *stirry_state_new(StirryPicture *picture, const StirrySettings *settings,
                              const StirryStart *start, const StirryJob *job, GError **error)
{
    StirryState *state = g_new(StirryState, 1);
    *state = (StirryState){.picture = picture,
                           .steady = settings->engine == STIRRY_ENGINE_WARP,
                           .material = stirry_material_of(settings)};
    if (!fill_tank(state, picture, settings, start, job, error))
        g_clear_pointer(&state, stirry_state_free);
    return state;
}

StirryState *stirry_state_copy(const StirryState *state)
{
    g_assert(!state->mask);
    StirryState *copy = g_memdup2(state, sizeof *state);
    copy->mobility = copy_unless_null(state->mobility);
    copy->room = copy_unless_null(state->room);
    copy->bath = stirry_bath_copy(&state->bath);
    copy->tracer = stirry_tracer_copy(state->tracer);
    copy->chain = stirry_chain_copy(&state->chain);
    copy->early_fold = NULL;
    copy->is_watched = FALSE;
    ref_unless_null(copy->obstacles);
    ref_unless_null(copy->guard);
    copy->dyes = stirry_dyes_copy(state->dyes);
    copy->pieces = stirry_pieces_copy(state->pieces);
    if (copy->opening)
        g_atomic_rc_box_acquire(copy->opening);
    return copy;
}

void stirry_state_free(StirryState *state)
{
    if (!state)
        return;
    stirry_grid_free(state->mobility);
    stirry_grid_free(state->room);
    stirry_bath_clear(&state->bath);
    g_clear_pointer(&state->tracer, stirry_tracer_free);
    g_clear_pointer(&state->dyes, stirry_dyes_free);
    g_clear_pointer(&state->opening, stirry_opening_unref);
    stirry_pieces_free(state->pieces);
    g_clear_pointer(&state->early_fold, stirry_early_fold_free);
    stirry_chain_clear(&state->chain);
    g_clear_pointer(&state->obstacles, stirry_obstacles_unref);
    g_clear_pointer(&state->guard, stirry_obstacles_unref);
    g_free(state->mask);
    g_free(state);
}

gboolean stirry_state_is_moving(const StirryState *state)
{
    return state->bath.top_speed > 0 ||
           (!state->settled &&
            (stirry_state_is_opening(state) || stirry_dyes_are_restless(state->dyes)));
}

const GArray *stirry_state_fixtures(const StirryState *state)
{
    return stirry_dyes_fixtures(state->dyes);
}

StirryMaterial stirry_state_material(const StirryState *state)
{
    return state->material;
}

StirryMotion *stirry_state_motion(StirryState *state, const StirryJob *job)
{
    StirryMotion parts = {
        state->picture->width,
        state->picture->height,
        stirry_chain_copy(&state->chain),
        NULL,
        {stirry_grid_copy(state->bath.velocity[0]), stirry_grid_copy(state->bath.velocity[1])},
        ref_unless_null(state->obstacles),
        ref_unless_null(state->guard),
        copy_unless_null(state->room),
        stirry_dyes_stain(state->dyes, stirry_chain_count_coats(&state->chain) > 0, job)};
    stirry_chain_append(&parts.chain, stirry_tracer_map(state->tracer, job));
    return stirry_motion_new(parts);
}

StirryMotion *stirry_state_motion_toward(const StirryState *state, const StirryState *next,
                                         float share, const StirryJob *job)
{
    g_autoptr(StirryState) copy = stirry_state_copy(state);
    const StirryBath *bath = &next->bath;
    update_holds(copy, job);
    stirry_tracer_advance(copy->tracer, bath->velocity[0], bath->velocity[1], bath->top_speed,
                          share * (1 - next->slip) / STIRRY_TICKS_PER_SECOND, job);
    return stirry_state_motion(copy, job);
}

void stirry_state_forget(StirryState *state)
{
    stirry_chain_clear(&state->chain);
    state->chain = (StirryChain){0};
    stirry_tracer_restart(state->tracer);
}

void stirry_state_hold_in_row(const StirryState *state, int y, const int *xs, int count,
                              guint8 *hold)
{
    if (state->mask)
        for (int i = 0; i < count; i++)
            hold[i] = state->mask[(size_t)y * state->picture->width + xs[i]];
    else if (state->obstacles)
        stirry_obstacles_hold_in_row(state->obstacles, y, xs, count, hold);
    else
        memset(hold, 0, count);
}

/* --- The fluid --- */

static void close_traced_map(StirryState *state, const StirryJob *job)
{
    stirry_chain_append(&state->chain, stirry_tracer_map(state->tracer, job));
    stirry_tracer_restart(state->tracer);
}

void stirry_state_watch(StirryState *state)
{
    state->is_watched = TRUE;
}

static void shorten_chain(StirryState *state, const StirryJob *job)
{
    const float folded = stirry_folded_spacing(state->picture->width, state->picture->height);
    const float spacing = stirry_min(folded, stirry_tracer_spacing(state->tracer).x);
    stirry_chain_shorten(&state->chain, spacing, &state->early_fold, job);
    if (state->is_watched && !state->early_fold)
        state->early_fold = stirry_early_fold_new(&state->chain, spacing, job);
}

void stirry_state_make_room(StirryState *state, const StirryJob *job)
{
    close_traced_map(state, job);
    shorten_chain(state, job);
}

/* Returns TRUE if the dyes drive the fluid. */
static gboolean step_bath(StirryState *state, const StirryJob *job)
{
    if (stirry_job_cancelled(job, NULL))
        return FALSE;
    const gboolean driven = !state->steady && stirry_dyes_push(state->dyes, &state->bath, job);
    if (!state->steady)
        stirry_bath_step(&state->bath, state->material, job);
    if (state->pieces && state->bath.top_speed > 0)
        stirry_pieces_float(state->pieces, &state->bath);
    stirry_dyes_advance(state->dyes, &state->bath, job);
    return driven;
}

/* Returns the same. */
static gboolean tick(StirryState *state, const StirryJob *job)
{
    const StirryBath *bath = &state->bath;
    const StirryOpening *opening = state->opening;
    if (stirry_state_is_opening(state))
        stirry_state_run_opening(state, job);
    for (int i = 0;
         opening && !state->pieces && state->ticks < opening->head_start && i < opening->haste; i++)
        step_bath(state, job);
    state->ticks++;
    /* Closing and folding are the dearest steps, so they come in different ticks. */
    shorten_chain(state, job);
    if (stirry_tracer_is_full(state->tracer))
        close_traced_map(state, job);
    const gboolean driven = step_bath(state, job);
    if (bath->top_speed > 0 && !stirry_job_cancelled(job, NULL))
        stirry_tracer_advance(state->tracer, bath->velocity[0], bath->velocity[1], bath->top_speed,
                              (1 - state->slip) / STIRRY_TICKS_PER_SECOND, job);
    return driven;
}

static StirryBox wait_a_tick(StirryState *state, const StirryJob *job)
{
    if (!stirry_state_is_moving(state))
        return STIRRY_NOWHERE;
    update_holds(state, job);
    if (!tick(state, job) && state->bath.top_speed < REST_SPEED)
        stirry_bath_stop(&state->bath);
    return STIRRY_EVERYWHERE;
}

/* Returns where the hand is at `beat`, after any jump at that very moment. */
static StirryGesturePoint hand_at(const StirryGesture *gesture, int beat)
{
    guint low = 0, high = gesture->points->len - 1;
    while (low < high) {
        const guint middle = (low + high + 1) / 2;
        if (stirry_gesture_point(gesture, middle).beat <= beat)
            low = middle;
        else
            high = middle - 1;
    }
    const StirryGesturePoint a = stirry_gesture_point(gesture, low);
    if (a.beat >= beat || low + 1 == gesture->points->len)
        return a;
    const StirryGesturePoint b = stirry_gesture_point(gesture, low + 1);
    const float share = (float)(beat - a.beat) / (float)(b.beat - a.beat);
    return (StirryGesturePoint){stirry_mix(a.x, b.x, share), stirry_mix(a.y, b.y, share), beat,
                                stirry_mix(a.pressure, b.pressure, share)};
}

static StirryBox stir_a_tick(StirryState *state, const StirryGesture *gesture, int index,
                             const StirryJob *job)
{
    const StirryGesturePoint first = stirry_gesture_point(gesture, 0);
    const int beat = index * STIRRY_BEATS_PER_TICK;
    const StirryGesturePoint from = beat > first.beat ? hand_at(gesture, beat) : first;
    const StirryGesturePoint to = hand_at(gesture, beat + STIRRY_BEATS_PER_TICK);
    const gboolean still = from.x == to.x && from.y == to.y;
    const gboolean dyeing = gesture->brush.tool == STIRRY_TOOL_DYE;
    if (beat + STIRRY_BEATS_PER_TICK < first.beat ||
        (still && !dyeing && !stirry_state_is_moving(state)))
        return wait_a_tick(state, job);
    const StirryExtent extent = state->picture->extent;
    const StirryPoint start = {from.x * extent.width, from.y * extent.height};
    const StirryPoint end = {to.x * extent.width, to.y * extent.height};
    if (dyeing) {
        stirry_dyes_squirt(state->dyes, &gesture->brush, start, end, to.pressure, job);
        wait_a_tick(state, job);
        return STIRRY_EVERYWHERE;
    }
    update_holds(state, job);
    state->slip = 0;
    stirry_bath_stir(&state->bath, &gesture->brush, extent, start, end, to.pressure);
    if (still)
        return wait_a_tick(state, job);
    tick(state, job);
    return STIRRY_EVERYWHERE;
}

static void set_material(StirryMaterial *material, StirryMaterial changes)
{
    material->viscosity = isnan(changes.viscosity) ? material->viscosity : changes.viscosity;
    material->vorticity = isnan(changes.vorticity) ? material->vorticity : changes.vorticity;
    material->drag = isnan(changes.drag) ? material->drag : changes.drag;
}

/* --- Brushes --- */

static void liquify(const StirryState *state, StirryChain *chain, const StirrySweep *sweep,
                    const StirryJob *job)
{
    /* What has always stood still has nothing to reconstruct, and needs no margin kept clear. */
    const gboolean unhindered =
        sweep->brush.tool == STIRRY_TOOL_RECONSTRUCT && state->obstacles == state->guard;
    const int dabs = stirry_liquify_dabs(sweep);
    for (int i = 0; i < dabs && !stirry_job_cancelled(job, NULL); i++) {
        if (!chain->ends_in_liquify) {
            stirry_chain_push(chain, stirry_map_new(state->picture->width, state->picture->height));
            chain->ends_in_liquify = TRUE;
        }
        stirry_liquify_dab(chain, sweep, i, unhindered ? NULL : state->obstacles, job);
    }
}

static StirryBox play_sweep(StirryState *state, const StirryGesture *gesture, guint index,
                            const StirryJob *job)
{
    const StirrySweep sweep = stirry_sweep_to(gesture, index, state->picture);
    const StirryTool tool = gesture->brush.tool;
    if (tool == STIRRY_TOOL_FREEZE || tool == STIRRY_TOOL_THAW) {
        if (!state->mask)
            state->mask = stirry_freeze_mask(state->picture, state->obstacles);
        state->thawing = (tool == STIRRY_TOOL_THAW) != gesture->brush.reverse;
        stirry_freeze_paint(state->picture, state->mask, &sweep, state->thawing ? 0 : 255);
    } else {
        stirry_state_make_room(state, job);
        liquify(state, &state->chain, &sweep, job);
        StirryChain *detour = stirry_dyes_detour(state->dyes, job);
        if (detour) {
            liquify(state, detour, &sweep, job);
            return STIRRY_EVERYWHERE;
        }
    }
    return stirry_sweep_box(&sweep);
}

void stirry_state_finish(StirryState *state, const StirryJob *job)
{
    if (!state->mask)
        return;
    g_autoptr(StirryObstacles) old_guard = state->guard;
    g_autoptr(StirryObstacles) old = state->obstacles;
    state->obstacles = stirry_freeze_obstacles(state->picture, g_steal_pointer(&state->mask));
    state->holds_are_stale = TRUE;
    const gboolean unmoved = state->chain.count == 0 && !stirry_dyes_have_shown(state->dyes) &&
                             stirry_map_channels(stirry_tracer_map(state->tracer, job)) == 0;
    if (unmoved || (state->thawing && old == old_guard))
        state->guard = ref_unless_null(state->obstacles);
    else if (state->thawing)
        state->guard = stirry_freeze_common(state->picture, old_guard, state->obstacles);
    else
        state->guard = ref_unless_null(old_guard);
    state->chain.ends_in_marbling = FALSE;
    stirry_dyes_hold(state->dyes, state->obstacles, state->guard);
}

/* --- Lines --- */

int stirry_state_pieces(const StirryGesture *gesture)
{
    const guint points = gesture->points->len;
    if (stirry_tool_is_wet(gesture->brush.tool)) {
        const int beats = stirry_gesture_point(gesture, points - 1).beat;
        return MAX((beats + STIRRY_BEATS_PER_TICK - 1) / STIRRY_BEATS_PER_TICK, points > 1);
    }
    if (gesture->brush.tool == STIRRY_TOOL_WAIT)
        return gesture->wait_ticks;
    return stirry_tool_is_brush(gesture->brush.tool) ? (int)points : 1;
}

StirryBox stirry_state_play(StirryState *state, const StirryGesture *gesture, int piece,
                            const StirryJob *job)
{
    const StirryTool tool = gesture->brush.tool;
    state->settled = tool == STIRRY_TOOL_SETTLE || (state->settled && !stirry_tool_is_brush(tool));
    if (tool == STIRRY_TOOL_DROP)
        return stirry_state_drop(state, gesture, piece, job);
    if (tool == STIRRY_TOOL_COMB)
        return stirry_state_comb(state, gesture, piece, job);
    if (stirry_tool_places(tool) || tool == STIRRY_TOOL_MOVE) {
        stirry_fixtures_play(stirry_dyes_fixtures(state->dyes), gesture, piece,
                             state->picture->extent, &state->holding_fixture);
        return STIRRY_NOWHERE;
    }
    if (stirry_tool_is_wet(tool))
        return stir_a_tick(state, gesture, piece, job);
    if (tool == STIRRY_TOOL_WAIT)
        return wait_a_tick(state, job);
    if (stirry_tool_is_brush(tool))
        return play_sweep(state, gesture, piece, job);
    if (tool == STIRRY_TOOL_SET)
        set_material(&state->material, gesture->material);
    if (tool == STIRRY_TOOL_SETTLE)
        stirry_bath_stop(&state->bath);
    return STIRRY_NOWHERE;
}
