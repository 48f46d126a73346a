/* What a state does with inks: drops, combs, and the opening of a ready-made flow. */
#include "solver/flow/state-private.h"

/* Adds a map, or puts it in place of the last if that is an earlier stage of the same stroke. */
static void add_marbling(StirryChain *chain, StirryMap *map)
{
    if (chain->ends_in_marbling) {
        stirry_map_unref(chain->maps[--chain->count]);
        g_clear_pointer(&chain->coats[chain->count + 1], stirry_coat_unref);
    }
    stirry_chain_push(chain, stirry_map_ref(map));
    chain->ends_in_marbling = TRUE;
}

static void begin_stroke(StirryState *state, const StirryJob *job)
{
    stirry_state_make_room(state, job);
    state->chain.ends_in_marbling = FALSE;
    state->combing = NULL;
}

/* Returns the dyes' detour, ready for a map of a new stroke, or NULL. */
static StirryChain *new_detour(StirryState *state, const StirryJob *job)
{
    StirryChain *detour = stirry_dyes_detour(state->dyes, job);
    if (detour)
        detour->ends_in_marbling = FALSE;
    return stirry_dyes_detour(state->dyes, job);
}

/* Takes over `coat`. Each coat is traced by itself, so the oldest of too many goes onto the grid.
 */
static void add_coat(StirryState *state, StirryCoat *coat, const StirryJob *job)
{
    StirryChain *chain = &state->chain;
    chain->coats[chain->count] = coat;
    chain->ends_in_liquify = FALSE;
    if (stirry_chain_count_coats(chain) <= STIRRY_CHAIN_COATS)
        return;
    int oldest = 0;
    while (!chain->coats[oldest])
        oldest++;
    stirry_dyes_absorb(state->dyes, chain, oldest, job);
    g_clear_pointer(&chain->coats[oldest], stirry_coat_unref);
}

static void add_drop(StirryState *state, StirryDrop drop, const StirryJob *job)
{
    const int tick = stirry_dyes_tick(state->dyes);
    const StirryCoat *top = state->chain.coats[state->chain.count];
    if (!state->chain.ends_in_marbling || !top || top->levels || top->tick != tick ||
        top->count == STIRRY_COAT_MOST_DROPS) {
        begin_stroke(state, job);
        top = NULL;
    }
    StirryChain *detour = new_detour(state, job);
    if (detour) {
        g_autoptr(StirryMap) own =
            stirry_drops_map(state->picture, state->obstacles, &drop, 1, job);
        g_autoptr(StirryCoat) alone = stirry_coat_with_drop(NULL, drop, tick);
        add_marbling(detour, own);
        stirry_dyes_lay(state->dyes, alone, job);
    }
    StirryCoat *coat = stirry_coat_with_drop(top, drop, tick);
    g_autoptr(StirryMap) map =
        stirry_drops_map(state->picture, state->obstacles, coat->drops, coat->count, job);
    add_marbling(&state->chain, map);
    add_coat(state, coat, job);
}

StirryBox stirry_state_drop(StirryState *state, const StirryGesture *gesture, guint index,
                            const StirryJob *job)
{
    const StirryPicture *picture = state->picture;
    const StirryPoint at = stirry_gesture_position(gesture, index, picture->extent);
    const StirryDrop drop = {at, stirry_brush_radius(&gesture->brush, picture->extent),
                             stirry_picture_colour(picture, gesture->brush.colour),
                             state->guard ? stirry_obstacles_region_of(state->guard, at) : 0};
    const StirryPoint last = state->last_drop;
    if ((index > 0 && stirry_distance(at, last) < 2 * drop.radius) ||
        (state->obstacles &&
         stirry_region_is_obstacle(stirry_obstacles_region_of(state->obstacles, at))))
        return STIRRY_NOWHERE;
    state->last_drop = at;
    add_drop(state, drop, job);
    return STIRRY_EVERYWHERE;
}

StirryBox stirry_state_comb(StirryState *state, const StirryGesture *gesture, guint index,
                            const StirryJob *job)
{
    const StirryBrush *brush = &gesture->brush;
    const StirryExtent extent = state->picture->extent;
    if (index == 0) {
        begin_stroke(state, job);
        new_detour(state, job);
        return STIRRY_NOWHERE;
    }
    const StirryPoint from = stirry_gesture_position(gesture, 0, extent);
    const StirryPoint to = stirry_gesture_position(gesture, index, extent);
    const float length = stirry_distance(to, from) + 1e-12f;
    const float spacing = stirry_brush_radius(brush, extent);
    const StirryComb comb = {from,
                             {(to.x - from.x) / length, (to.y - from.y) / length},
                             (brush->reverse ? -length : length) * brush->strength,
                             spacing * (0.45f - 0.4f * brush->hardness),
                             spacing,
                             brush->tines};
    g_autoptr(StirryMap) map = stirry_comb_map(state->picture, state->obstacles, &comb, job);
    add_marbling(&state->chain, map);
    StirryChain *detour = stirry_dyes_detour(state->dyes, job);
    if (detour)
        add_marbling(detour, map);
    return STIRRY_EVERYWHERE;
}

/* --- The opening --- */

static float progress_of(const StirryCombing *combing, int tick)
{
    return stirry_ramp((float)(tick - combing->first_tick), 0, (float)combing->ticks);
}

static void comb_between(const StirryState *state, const StirryCombing *combing, int from, int to,
                         StirryChain *chain, const StirryJob *job)
{
    StirryComb comb = combing->comb;
    comb.shift *= progress_of(combing, to) - progress_of(combing, from);
    g_autoptr(StirryMap) map = stirry_comb_map(state->picture, state->obstacles, &comb, job);
    add_marbling(chain, map);
}

/* For as long as nothing else moves the paint, a stroke stays one map. */
static void go_on_combing(StirryState *state, const StirryCombing *combing, int tick,
                          const StirryJob *job)
{
    if (state->combing != combing || !state->chain.ends_in_marbling || state->bath.top_speed > 0) {
        begin_stroke(state, job);
        state->combing = combing;
        state->combing_since = tick;
    }
    comb_between(state, combing, state->combing_since, tick + 1, &state->chain, job);
    StirryChain *detour = new_detour(state, job);
    if (detour)
        comb_between(state, combing, tick, tick + 1, detour, job);
}

static void open_flow(StirryState *state, const StirryJob *job)
{
    const StirryOpening *opening = state->opening;
    if (opening->coat) {
        begin_stroke(state, job);
        if (state->chain.coats[state->chain.count])
            stirry_chain_push(&state->chain,
                              stirry_map_new(state->picture->width, state->picture->height));
        stirry_dyes_lay(state->dyes, opening->coat, job);
        add_coat(state, stirry_coat_ref(opening->coat), job);
    }
    if (opening->load)
        stirry_dyes_load(state->dyes, opening->load, job);
    if (opening->source.brush.strength > 0)
        g_array_append_val(stirry_dyes_fixtures(state->dyes), opening->source);
}

gboolean stirry_state_is_opening(const StirryState *state)
{
    const StirryOpening *opening = state->opening;
    if (!opening)
        return FALSE;
    const int count = opening->combing_count;
    const StirryCombing last = count ? opening->combings[count - 1] : (StirryCombing){.ticks = 1};
    return state->ticks < last.first_tick + last.ticks;
}

void stirry_state_run_opening(StirryState *state, const StirryJob *job)
{
    const int tick = state->ticks;
    if (tick == 0)
        open_flow(state, job);
    for (int i = 0; i < state->opening->combing_count; i++) {
        const StirryCombing *combing = &state->opening->combings[i];
        if (tick >= combing->first_tick && tick < combing->first_tick + combing->ticks)
            go_on_combing(state, combing, tick, job);
    }
}
