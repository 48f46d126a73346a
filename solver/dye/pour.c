/* The ways in which dye is added and taken away: by hand, by fixtures, and from coats. */
#include "solver/dye/fields.h"
#include "solver/flow/liquify.h"

/* At full strength, paint is replaced at this rate a second, and for each radius that a brush goes.
 */
static const float POURING = 24, POURING_BY_DISTANCE = 4;

enum { PARTS = STIRRY_PAINT_PARTS, WIDTH = STIRRY_ORIGINS_WIDTH, MOST_BLOTS = 64 };

/* The values of the fields; NULL for those that are off. */
typedef struct {
    float *of[STIRRY_FIELDS];
    StirryMixing mixing;
} Cells;

static Cells cells_of(const StirryDyes *dyes)
{
    Cells cells = {.mixing = dyes->look.mixing};
    for (int field = 0; field < STIRRY_FIELDS; field++)
        cells.of[field] = dyes->fields[field] ? dyes->fields[field]->values : NULL;
    return cells;
}

/* Replaces `share` of all that is in a cell. New paint that is `sharp` is drawn by a coat. */
static inline void replace(const Cells *cells, int i, float share, StirryLinear colour,
                           gboolean sharp)
{
    const StirryPaint paint = stirry_paint_of(colour, cells->mixing);
    float *cover = cells->of[STIRRY_FIELD_COVER], *darkness = cells->of[STIRRY_FIELD_DARKNESS];
    if (cover) {
        stirry_paint_blend(cells->of, i, 1 - share, sharp ? 0 : share, paint);
        cover[i] = stirry_mix(cover[i], sharp ? 0 : 1, share);
    }
    if (cells->of[STIRRY_FIELD_SHARP])
        stirry_paint_blend(cells->of + STIRRY_FIELD_SHARP, i, 1 - share, sharp ? share : 0, paint);
    if (darkness)
        darkness[i] = stirry_mix(darkness[i], colour.a * (1 - stirry_lightness(colour)), share);
}

/* Dye goes only into the region under the brush's centre or, from an obstacle, into all around. */
static void blot(StirryDyes *dyes, const StirryBrush *brush, StirryPoint centre, float dose,
                 float faintness)
{
    const gboolean takes =
        brush->tool == STIRRY_TOOL_SINK || (brush->tool == STIRRY_TOOL_DYE && brush->reverse);
    const StirryLinear colour =
        takes ? dyes->look.paper : stirry_picture_colour(dyes->picture, brush->colour);
    stirry_dyes_turn_on(dyes, STIRRY_FIELD_PAINT, PARTS + 1);
    stirry_dyes_turn_on(dyes, STIRRY_FIELD_HEAT, brush->heat != 0);
    const Cells cells = cells_of(dyes);
    const StirryGrid *shape = &dyes->shape;
    const float reach = stirry_max(stirry_brush_radius(brush, dyes->picture->extent),
                                   1.5f / shape->cells_per_unit.x);
    const float core = stirry_brush_core(brush, reach);
    const int *regions = dyes->regions ? g_bytes_get_data(dyes->regions, NULL) : NULL;
    const int region = regions ? stirry_obstacles_region_of(dyes->guard, centre) : 0;
    const int first = stirry_grid_index(shape, (StirryPoint){centre.x - reach, centre.y - reach});
    const int last = stirry_grid_index(shape, (StirryPoint){centre.x + reach, centre.y + reach});
    float *heat = cells.of[STIRRY_FIELD_HEAT];
    for (int y = first / shape->width; y <= last / shape->width; y++)
        for (int x = first % shape->width; x <= last % shape->width; x++) {
            const StirryPoint at = stirry_grid_centre(shape, x, y);
            const float near = stirry_ramp(stirry_distance(at, centre), reach, core);
            const int i = y * shape->width + x;
            if (near == 0 ||
                (regions && regions[i] != region && !stirry_region_is_obstacle(region)) ||
                (dyes->obstacles != dyes->guard && dyes->obstacles &&
                 stirry_region_is_obstacle(stirry_obstacles_region_of(dyes->obstacles, at))))
                continue;
            const float share = 1 - stirry_exp(-dose * brush->strength * near * near);
            replace(&cells, i, share * (1 - faintness), colour, FALSE);
            if (heat)
                heat[i] = stirry_mix(heat[i], brush->heat, share);
        }
}

void stirry_dyes_squirt(StirryDyes *dyes, const StirryBrush *brush, StirryPoint from,
                        StirryPoint to, float pressure, const StirryJob *job)
{
    stirry_dyes_catch_up(dyes, job);
    const float radii =
        stirry_distance(to, from) / stirry_brush_radius(brush, dyes->picture->extent);
    const int blots = (int)stirry_clamp(ceilf(4 * radii), 1, MOST_BLOTS);
    const float dose =
        pressure * (POURING * STIRRY_TICK + POURING_BY_DISTANCE * radii) / (float)blots;
    for (int i = 0; i < blots; i++) {
        const float way = ((float)i + 0.5f) / (float)blots;
        blot(dyes, brush,
             (StirryPoint){stirry_mix(from.x, to.x, way), stirry_mix(from.y, to.y, way)}, dose, 0);
    }
}

void stirry_dyes_run_fixtures(StirryDyes *dyes, const StirryJob *job)
{
    for (guint i = 0; i < dyes->fixtures->len; i++) {
        const StirryFixture *fixture = &g_array_index(dyes->fixtures, StirryFixture, i);
        const float time = (float)dyes->tick * STIRRY_TICK * 5;
        const StirryPoint at = {
            fixture->centre.x + fixture->waver * stirry_noise((uint32_t)dyes->settings.seed, time),
            fixture->centre.y +
                fixture->waver * stirry_noise(~(uint32_t)dyes->settings.seed, time)};
        if (fixture->brush.tool != STIRRY_TOOL_JET)
            blot(dyes, &fixture->brush, at, 3 * POURING * STIRRY_TICK, fixture->faintness);
    }
}

void stirry_dyes_load(StirryDyes *dyes, const StirryGrid *load, const StirryJob *job)
{
    stirry_dyes_catch_up(dyes, job);
    stirry_grid_free(dyes->fields[STIRRY_FIELD_LOAD]);
    dyes->fields[STIRRY_FIELD_LOAD] = stirry_grid_resized(load, &dyes->shape, job);
}

/* --- Coats --- */

/* Up to WIDTH cells of one row. */
typedef struct {
    int x, y, count;
} Run;

static void find_places(const StirryDyes *dyes, const StirryChain *since, Run run,
                        StirryPlaces *places, StirryVectorLevel level)
{
    const float unit = stirry_pixels_per_unit(dyes->picture->width, dyes->picture->height);
    StirryPoints at = {run.count + 1};
    for (int i = 0; i < at.count; i++) {
        const StirryPoint centre = stirry_grid_centre(&dyes->shape, run.x + i, run.y);
        at.x[i] = unit * centre.x;
        at.y[i] = unit * centre.y;
    }
    stirry_chain_trace(since, since->count, (StirryReading){0, level}, &at, places->x, places->y);
    for (int i = 0; i < at.count; i++) {
        places->x[i] = (places->x[i] + at.x[i]) / unit;
        places->y[i] = (places->y[i] + at.y[i]) / unit;
    }
}

static void read_coat(const StirryDyes *dyes, const StirryCoat *coat, const StirryChain *since,
                      Run run, StirryLinearRow *ink, StirryVectorLevel level)
{
    static const int no_regions[WIDTH];
    const int *regions = dyes->regions ? (const int *)g_bytes_get_data(dyes->regions, NULL) +
                                             run.y * dyes->shape.width + run.x
                                       : no_regions;
    StirryPlaces row, below;
    find_places(dyes, since, run, &row, level);
    find_places(dyes, since, (Run){run.x, run.y + 1, run.count}, &below, level);
    stirry_coat_read(coat, &row, &below, regions, run.count, ink, level);
}

/* Moves `run`, which is all 0 at first, on to the next. Returns FALSE after the last. */
static gboolean next_run(const StirryGrid *shape, Run *run)
{
    run->x = (run->x + run->count) % shape->width;
    run->y += run->x == 0 && run->count > 0;
    run->count = MIN(WIDTH - 1, shape->width - run->x);
    return run->y < shape->height;
}

void stirry_dyes_lay(StirryDyes *dyes, const StirryCoat *coat, const StirryJob *job)
{
    if (!stirry_dyes_detour(dyes, job))
        return;
    stirry_dyes_catch_up(dyes, job);
    stirry_dyes_turn_on(dyes, STIRRY_FIELD_SHARP,
                        stirry_dyes_bleed_at_all(&dyes->settings) * PARTS);
    dyes->sharp_left = 1;
    const Cells cells = cells_of(dyes);
    for (Run run = {0}; next_run(&dyes->shape, &run);) {
        StirryLinearRow ink;
        read_coat(dyes, coat, &(StirryChain){0}, run, &ink, job->vector_level);
        for (int i = 0; i < run.count; i++)
            if (ink.a[i] > 0)
                replace(&cells, run.y * dyes->shape.width + run.x + i, ink.a[i],
                        (StirryLinear){ink.r[i], ink.g[i], ink.b[i], 1}, TRUE);
    }
}

void stirry_dyes_absorb(StirryDyes *dyes, const StirryChain *chain, int link, const StirryJob *job)
{
    stirry_dyes_catch_up(dyes, job);
    stirry_dyes_turn_on(dyes, STIRRY_FIELD_PAINT, PARTS + 1);
    const Cells cells = cells_of(dyes);
    float *cover = cells.of[STIRRY_FIELD_COVER];
    const StirryFading fading = stirry_look_fading(
        &dyes->look, (float)(dyes->tick - chain->coats[link]->tick) * STIRRY_TICK);
    for (Run run = {0}; next_run(&dyes->shape, &run);) {
        StirryLinearRow ink = {0}, newer = {0};
        for (int over = link; over <= chain->count; over++) {
            const StirryChain since = stirry_chain_after(chain, over);
            if (chain->coats[over])
                read_coat(dyes, chain->coats[over], &since, run, over == link ? &ink : &newer,
                          job->vector_level);
            for (int i = 0; chain->coats[over] && over > link && i < run.count; i++)
                ink.a[i] *= 1 - newer.a[i];
        }
        for (int i = 0, cell = run.y * dyes->shape.width + run.x; i < run.count; i++, cell++) {
            const StirryLinear colour = stirry_faded(stirry_row_get(&ink, i), &fading);
            const StirryPaint paint = stirry_paint_of(colour, cells.mixing);
            stirry_paint_blend(cells.of, cell, 1, 1 - cover[cell], paint);
            if (cells.of[STIRRY_FIELD_SHARP])
                stirry_paint_blend(cells.of + STIRRY_FIELD_SHARP, cell, 1 - colour.a, 0, paint);
            cover[cell] = stirry_mix(cover[cell], 1, colour.a);
        }
    }
}
