#include "solver/dye/fields.h"

/* What a conduction of 1 means, in square units a second. */
static const float CONDUCTION = 1e-3f;

void stirry_dyes_turn_on(StirryDyes *dyes, StirryField first, int count)
{
    for (int i = 0; i < count; i++)
        if (!dyes->fields[first + i])
            dyes->fields[first + i] = stirry_grid_new_like(&dyes->shape);
    if (!dyes->guard || dyes->regions)
        return;
    g_autoptr(StirryGrid) covered = stirry_obstacles_coverage(dyes->guard, &dyes->shape);
    const int cells = stirry_grid_count(covered);
    int *regions = g_new(int, cells);
    for (int i = 0; i < cells; i++)
        regions[i] =
            covered->values[i] > 0
                ? STIRRY_REGION_MIXED
                : stirry_obstacles_region_of(dyes->guard, stirry_grid_centre_of(covered, i));
    dyes->regions = g_bytes_new_take(regions, cells * sizeof(int));
}

void stirry_dyes_values(const StirryDyes *dyes, StirryField first, int count, float **values)
{
    for (int i = 0; i < count; i++)
        values[i] = dyes->fields[first + i]->values;
}

/* Writes the values of the fields that are on, and returns how many are. */
static int all_values(const StirryDyes *dyes, float *values[STIRRY_FIELDS])
{
    int count = 0;
    for (int field = 0; field < STIRRY_FIELDS; field++)
        if (dyes->fields[field])
            values[count++] = dyes->fields[field]->values;
    return count;
}

static gboolean has_fields(const StirryDyes *dyes)
{
    float *values[STIRRY_FIELDS];
    return all_values(dyes, values) > 0;
}

static void take_from_picture(StirryDyes *dyes, const StirryJob *job)
{
    const StirrySettings *settings = &dyes->settings;
    const gboolean bleeds = stirry_dyes_bleed_at_all(settings);
    const gboolean weighs =
        settings->gravity > 0 || (settings->stiffness > 0 && settings->melts != STIRRY_MELTS_WARM);
    if (!bleeds && !weighs && settings->heat <= 0 && settings->oil <= 0)
        return;
    const int count = stirry_grid_count(&dyes->shape);
    const StirryMotion still = {dyes->picture->width, dyes->picture->height, .guard = dyes->guard};
    g_autofree float *pixels = stirry_resample_cells(dyes->picture, &still, &dyes->shape, job);
    g_autofree StirryLinear *colours = g_new(StirryLinear, count);
    for (int i = 0; i < count; i++)
        colours[i] = stirry_linear_of(pixels + 4 * i);
    if (bleeds) {
        float *sharp[STIRRY_PAINT_PARTS];
        stirry_dyes_turn_on(dyes, STIRRY_FIELD_SHARP, STIRRY_PAINT_PARTS);
        stirry_dyes_values(dyes, STIRRY_FIELD_SHARP, STIRRY_PAINT_PARTS, sharp);
        for (int i = 0; i < count; i++)
            stirry_paint_blend(sharp, i, 0, 1, stirry_paint_of(colours[i], settings->mixing));
    }
    stirry_dyes_turn_on(dyes, STIRRY_FIELD_DARKNESS, weighs);
    for (int i = 0; weighs && i < count; i++)
        dyes->fields[STIRRY_FIELD_DARKNESS]->values[i] =
            colours[i].a * (1 - stirry_lightness(colours[i]));
    stirry_dyes_turn_on(dyes, STIRRY_FIELD_HEAT, settings->heat > 0);
    for (int i = 0; settings->heat > 0 && i < count; i++)
        dyes->fields[STIRRY_FIELD_HEAT]->values[i] =
            settings->heat * colours[i].a * stirry_lightness(colours[i]);
    if (settings->oil > 0)
        stirry_oil_pour(dyes, colours, job);
}

StirryDyes *stirry_dyes_new(StirryPicture *picture, const StirrySettings *settings,
                            const StirryJob *job, GError **error)
{
    StirryLook look;
    if (!stirry_look_init(&look, picture, settings, error))
        return NULL;
    StirryDyes *dyes = g_new(StirryDyes, 1);
    *dyes = (StirryDyes){picture,
                         *settings,
                         look,
                         stirry_grid_shape(picture->extent, (float)settings->dye_resolution),
                         .sharp_left = 1,
                         .fixtures = g_array_new(FALSE, FALSE, sizeof(StirryFixture))};
    StirryObstacles *obstacles =
        settings->floating ? NULL : stirry_picture_obstacles(picture, settings->selection);
    stirry_dyes_hold(dyes, obstacles, obstacles);
    take_from_picture(dyes, job);
    return dyes;
}

StirryDyes *stirry_dyes_copy(const StirryDyes *dyes)
{
    StirryDyes *copy = g_memdup2(dyes, sizeof *dyes);
    for (int field = 0; field < STIRRY_FIELDS; field++)
        copy->fields[field] = dyes->fields[field] ? stirry_grid_copy(dyes->fields[field]) : NULL;
    for (int axis = 0; axis < 2 && dyes->oil.force[0]; axis++)
        copy->oil.force[axis] = stirry_grid_copy(dyes->oil.force[axis]);
    copy->fixtures = g_array_copy(dyes->fixtures);
    copy->detour = stirry_chain_copy(&dyes->detour);
    copy->obstacles = dyes->obstacles ? stirry_obstacles_ref(dyes->obstacles) : NULL;
    copy->guard = dyes->guard ? stirry_obstacles_ref(dyes->guard) : NULL;
    copy->regions = dyes->regions ? g_bytes_ref(dyes->regions) : NULL;
    copy->carrier = NULL;
    return copy;
}

static void let_go(StirryDyes *dyes)
{
    g_clear_pointer(&dyes->obstacles, stirry_obstacles_unref);
    g_clear_pointer(&dyes->guard, stirry_obstacles_unref);
    g_clear_pointer(&dyes->regions, g_bytes_unref);
    g_clear_pointer(&dyes->carrier, stirry_fluid_free);
}

void stirry_dyes_free(StirryDyes *dyes)
{
    let_go(dyes);
    stirry_grids_free(dyes->fields, STIRRY_FIELDS);
    stirry_grids_free(dyes->oil.force, 2);
    g_array_unref(dyes->fixtures);
    stirry_chain_clear(&dyes->detour);
    g_free(dyes);
}

void stirry_dyes_hold(StirryDyes *dyes, StirryObstacles *obstacles, StirryObstacles *guard)
{
    let_go(dyes);
    dyes->obstacles = obstacles ? stirry_obstacles_ref(obstacles) : NULL;
    dyes->guard = guard ? stirry_obstacles_ref(guard) : NULL;
    if (has_fields(dyes))
        stirry_dyes_turn_on(dyes, 0, 0);
}

StirryFluid *stirry_dyes_carrier(StirryDyes *dyes)
{
    static const StirryTransport transports[] = {
        [STIRRY_ADVECTION_MAPS] = STIRRY_TRANSPORT_CUBIC,
        [STIRRY_ADVECTION_BACKWARD] = STIRRY_TRANSPORT_LINEAR,
        [STIRRY_ADVECTION_FORWARD] = STIRRY_TRANSPORT_FORWARD,
        [STIRRY_ADVECTION_EULERIAN] = STIRRY_TRANSPORT_EULERIAN,
        [STIRRY_ADVECTION_MACCORMACK] = STIRRY_TRANSPORT_MACCORMACK,
        [STIRRY_ADVECTION_BFECC] = STIRRY_TRANSPORT_BFECC};
    if (dyes->carrier)
        return dyes->carrier;
    const StirryFluidDef def = {dyes->shape.width, dyes->shape.height, STIRRY_TICK,
                                .transport = transports[dyes->settings.advection],
                                .trace_order = dyes->settings.trace_order};
    dyes->carrier = stirry_fluid_new(&def, NULL);
    g_assert(dyes->carrier);
    if (dyes->obstacles) {
        g_autoptr(StirryGrid) cells = stirry_obstacles_coverage(dyes->obstacles, &dyes->shape);
        for (int i = 0; i < stirry_grid_count(cells); i++)
            cells->values[i] = cells->values[i] > 0 ? 0 : 1;
        stirry_fluid_set_mobility(dyes->carrier, cells->values);
    }
    return dyes->carrier;
}

gboolean stirry_dyes_are_restless(const StirryDyes *dyes)
{
    const StirrySettings *settings = &dyes->settings;
    const float *own = settings->dye_diffusion;
    return settings->diffusion + own[0] + own[1] + own[2] + own[3] + settings->gravity > 0 ||
           dyes->look.fades || dyes->fixtures->len > 0 || dyes->fields[STIRRY_FIELD_LOAD] ||
           dyes->fields[STIRRY_FIELD_HEAT] || dyes->fields[STIRRY_FIELD_OIL];
}

gboolean stirry_dyes_have_shown(const StirryDyes *dyes)
{
    return dyes->tick > 0 || dyes->fields[STIRRY_FIELD_COVER];
}

int stirry_dyes_tick(const StirryDyes *dyes)
{
    return dyes->tick;
}

GArray *stirry_dyes_fixtures(const StirryDyes *dyes)
{
    return dyes->fixtures;
}

/* --- Moving --- */

typedef struct {
    const StirryDyes *dyes;
    int count;
    float *from[STIRRY_FIELDS], *to[STIRRY_FIELDS];
    StirryVectorLevel level;
} Detour;

STIRRY_KERNEL(follow_detour, Detour)
{
    const StirryDyes *dyes = work->dyes;
    const float unit = stirry_pixels_per_unit(dyes->picture->width, dyes->picture->height);
    const int *regions = dyes->regions ? g_bytes_get_data(dyes->regions, NULL) : NULL;
    StirryGrid grid = dyes->shape;
    for (int first = begin; first < end; first += STIRRY_BATCH) {
        StirryPoints at;
        float dx[STIRRY_BATCH], dy[STIRRY_BATCH];
        at.count = MIN(STIRRY_BATCH, end - first);
        for (int i = 0; i < at.count; i++) {
            const StirryPoint centre = stirry_grid_centre_of(&grid, first + i);
            at.x[i] = unit * centre.x;
            at.y[i] = unit * centre.y;
        }
        stirry_chain_trace(&dyes->detour, dyes->detour.count, (StirryReading){0, work->level}, &at,
                           dx, dy);
        for (int i = 0; i < at.count; i++) {
            if (dx[i] == 0 && dy[i] == 0)
                continue;
            const StirryGridTap tap = stirry_grid_tap(
                &grid, (StirryPoint){(at.x[i] + dx[i]) / unit, (at.y[i] + dy[i]) / unit});
            if (regions && regions[tap.top_left] != regions[first + i])
                continue;
            for (int field = 0; field < work->count; field++) {
                grid.values = work->from[field];
                work->to[field][first + i] = stirry_grid_read(&grid, tap);
            }
        }
    }
}

void stirry_dyes_catch_up(StirryDyes *dyes, const StirryJob *job)
{
    if (dyes->detour.count == 0)
        return;
    const int cells = stirry_grid_count(&dyes->shape);
    Detour work = {dyes, .level = job->vector_level};
    work.count = all_values(dyes, work.to);
    for (int field = 0; field < work.count; field++)
        work.from[field] = g_memdup2(work.to[field], cells * sizeof(float));
    stirry_run(job, &follow_detour, &work, cells, 32 * STIRRY_BATCH);
    for (int field = 0; field < work.count; field++)
        g_free(work.from[field]);
    stirry_chain_clear(&dyes->detour);
    dyes->detour = (StirryChain){0};
}

StirryChain *stirry_dyes_detour(StirryDyes *dyes, const StirryJob *job)
{
    if (dyes->detour.count >= STIRRY_CHAIN_LENGTH && !dyes->detour.ends_in_marbling)
        stirry_dyes_catch_up(dyes, job);
    return has_fields(dyes) ? &dyes->detour : NULL;
}

static void carry(StirryDyes *dyes, const StirryBath *bath, const StirryJob *job)
{
    float *values[STIRRY_FIELDS];
    const int count = all_values(dyes, values);
    if (count == 0 || bath->top_speed == 0)
        return;
    g_autoptr(StirryGrid) u = stirry_grid_resized(bath->velocity[0], &dyes->shape, job);
    g_autoptr(StirryGrid) v = stirry_grid_resized(bath->velocity[1], &dyes->shape, job);
    stirry_grid_scale(u, u->cells_per_unit.x);
    stirry_grid_scale(v, v->cells_per_unit.y);
    stirry_fluid_set_carrier(stirry_dyes_carrier(dyes), u->values, v->values, job);
    stirry_fluid_carry(dyes->carrier, values, count, job);
}

static void conduct_heat(StirryDyes *dyes, const StirryJob *job)
{
    StirryGrid *heat = dyes->fields[STIRRY_FIELD_HEAT];
    stirry_grid_scale(heat, stirry_exp(-dyes->settings.cooling * STIRRY_TICK));
    const float amount = CONDUCTION * dyes->settings.conduction * STIRRY_TICK *
                         heat->cells_per_unit.x * heat->cells_per_unit.y;
    g_autoptr(StirryGrid) amounts = stirry_grid_new_filled(heat, amount);
    stirry_fluid_spread(stirry_dyes_carrier(dyes), &heat->values, 1, amounts->values, job);
}

void stirry_dyes_advance(StirryDyes *dyes, const StirryBath *bath, const StirryJob *job)
{
    dyes->tick++;
    stirry_dyes_catch_up(dyes, job);
    carry(dyes, bath, job);
    stirry_dyes_run_fixtures(dyes, job);
    if (stirry_dyes_bleed_at_all(&dyes->settings))
        stirry_dyes_bleed(dyes, job);
    if (dyes->look.fades)
        stirry_dyes_fade(dyes, job);
    if (dyes->fields[STIRRY_FIELD_HEAT])
        conduct_heat(dyes, job);
    if (dyes->fields[STIRRY_FIELD_OIL])
        stirry_oil_gather(dyes, job);
}

/* --- Showing --- */

typedef struct {
    float *values[STIRRY_CELL_COVER + 1];
    float (*cells)[STIRRY_CELL_PARTS];
} Interleaving;

STIRRY_KERNEL(interleave, Interleaving)
{
    const Interleaving own = *work;
#pragma omp simd
    for (int i = begin; i < end; i++)
#pragma GCC unroll 8
        for (int part = 0; part < STIRRY_CELL_PARTS; part++)
            own.cells[i][part] = part <= STIRRY_CELL_COVER ? own.values[part][i] : 0;
}

static void show_fields(const StirryDyes *dyes, StirryStain *stain, const StirryJob *job)
{
    const int count = stirry_grid_count(&dyes->shape);
    stain->cells = (stain->has_paint ? g_malloc_n : g_malloc0_n)(count, sizeof *stain->cells);
    stain->regions = dyes->regions ? g_bytes_ref(dyes->regions) : NULL;
    if (stain->has_paint) {
        Interleaving work = {.cells = stain->cells};
        stirry_dyes_values(dyes, STIRRY_FIELD_PAINT, STIRRY_CELL_COVER + 1, work.values);
        stirry_run(job, &interleave, &work, count, 32768);
    }
    if (dyes->fields[STIRRY_FIELD_OIL])
        stirry_oil_show(dyes, stain, job);
}

StirryStain *stirry_dyes_stain(const StirryDyes *dyes, gboolean coats, const StirryJob *job)
{
    StirryStain stain = {dyes->look, dyes->tick, dyes->shape,
                         .has_paint = dyes->fields[STIRRY_FIELD_COVER] != NULL};
    stain.look.fades &= dyes->tick > 0;
    if (stain.has_paint || (dyes->fields[STIRRY_FIELD_OIL] && dyes->tick > 0)) {
        /* Looking must change no result, so it is a copy that catches up. */
        StirryDyes *moved = dyes->detour.count > 0 ? stirry_dyes_copy(dyes) : NULL;
        if (moved)
            stirry_dyes_catch_up(moved, job);
        show_fields(moved ? moved : dyes, &stain, job);
        g_clear_pointer(&moved, stirry_dyes_free);
    }
    const gboolean seen = coats || stain.cells || stain.look.fades || stain.look.brightens;
    return seen ? g_memdup2(&stain, sizeof stain) : NULL;
}
