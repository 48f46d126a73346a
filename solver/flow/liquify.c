#include "solver/flow/liquify.h"

#include "solver/flow/freedom.h"

/* At full strength, each second. */
static const float TWIRL_RADIANS = 3, BLOAT_RATE = 1.2f, BLEND_RATE = 6;
/* A brush that works by time also does this many seconds' work for each radius that it travels. */
static const float SECONDS_PER_RADIUS = 0.08f;

enum { MIN_NODES_PER_RADIUS = 32, SMOOTH_CELLS = 48 };

/* A grid of square cells over part of the picture. Its unit is the pixel. */
typedef struct {
    StirryGrid *grid;
    StirryPoint corner;
} Patch;

typedef struct {
    const StirryMap *map;
    StirryTool tool;
    StirryPoint from, to;
    float core, reach;
    float strength, sign, seconds;
    int steps;
    float travel; /* no paint moves further */
    Patch freedom;
    Patch smoothed[2]; /* the whole chain's displacement, blurred */
    int channels;
} Dab;

StirrySweep stirry_sweep_to(const StirryGesture *gesture, guint index, const StirryPicture *picture)
{
    const StirryGesturePoint from = stirry_gesture_point(gesture, index > 0 ? index - 1 : 0);
    const StirryGesturePoint to = stirry_gesture_point(gesture, index);
    const float width = (float)picture->width, height = (float)picture->height;
    return (StirrySweep){.brush = gesture->brush,
                         .radius = gesture->brush.radius * stirry_min(width, height),
                         .from = {from.x * width, from.y * height},
                         .to = {to.x * width, to.y * height},
                         .from_pressure = from.pressure,
                         .to_pressure = to.pressure,
                         .beats = index > 0 ? to.beat - from.beat : STIRRY_BEATS_PER_TICK};
}

static gboolean works_by_distance(StirryTool tool)
{
    return tool == STIRRY_TOOL_PUSH || tool == STIRRY_TOOL_PUSH_LEFT;
}

static gboolean blends(StirryTool tool)
{
    return tool == STIRRY_TOOL_SMOOTH || tool == STIRRY_TOOL_RECONSTRUCT;
}

int stirry_liquify_dabs(const StirrySweep *sweep)
{
    const int by_distance =
        (int)ceilf(stirry_distance(sweep->from, sweep->to) / stirry_max(sweep->radius / 3, 2));
    const int by_time = (sweep->beats + STIRRY_BEATS_PER_TICK - 1) / STIRRY_BEATS_PER_TICK;
    return works_by_distance(sweep->brush.tool) ? by_distance : MAX(by_distance, by_time);
}

/* --- A dab at the nodes --- */

typedef struct {
    const Dab *dab;
    StirryReading reading;
    const StirryPoints *at;
    StirryMapValues *values;
} Nodes;

static inline void multiply_by_patch(float *restrict values, const Patch *patch,
                                     const StirryPoints *at)
{
    const StirryGrid grid = *patch->grid;
    const StirryPoint corner = patch->corner;
    for (int i = 0; i < at->count; i++)
        values[i] *= stirry_grid_at(&grid, (StirryPoint){at->x[i] - corner.x, at->y[i] - corner.y});
}

static inline void weigh(const Dab *dab, StirryPoint centre, const StirryPoints *at,
                         float *restrict weights)
{
    const float core = dab->core, reach = dab->reach, strength = dab->strength;
#pragma omp simd
    for (int i = 0; i < at->count; i++)
        weights[i] = strength * stirry_ramp(stirry_length(at->x[i] - centre.x, at->y[i] - centre.y),
                                            reach, core);
    if (dab->freedom.grid)
        multiply_by_patch(weights, &dab->freedom, at);
}

/* Over a whole dab, paint at r from the centre moves by slide + swell × r + turn × r⊥. */
typedef struct {
    StirryPoint slide;
    float swell, turn;
} Push;

static inline Push push_of(const Dab *dab)
{
    const float dx = dab->sign * (dab->to.x - dab->from.x);
    const float dy = dab->sign * (dab->to.y - dab->from.y), seconds = dab->sign * dab->seconds;
    switch (dab->tool) {
    case STIRRY_TOOL_PUSH:
        return (Push){.slide = {dx, dy}};
    case STIRRY_TOOL_PUSH_LEFT:
        return (Push){.slide = {dy, -dx}};
    case STIRRY_TOOL_TWIRL:
        return (Push){.turn = TWIRL_RADIANS * seconds};
    case STIRRY_TOOL_PUCKER:
        return (Push){.swell = -BLOAT_RATE * seconds};
    case STIRRY_TOOL_BLOAT:
        return (Push){.swell = BLOAT_RATE * seconds};
    default:
        return (Push){0};
    }
}

/* Writes `base`, taken back by `share` of the push that `at` feels at `time` through the dab. */
static inline void step_back(const Dab *dab, float time, float share, const StirryPoints *at,
                             const StirryPoints *base, StirryPoints *to)
{
    const StirryPoint centre = {stirry_mix(dab->from.x, dab->to.x, time),
                                stirry_mix(dab->from.y, dab->to.y, time)};
    const Push push = push_of(dab);
    float weights[STIRRY_BATCH];
    weigh(dab, centre, at, weights);
    to->count = at->count;
#pragma omp simd
    for (int i = 0; i < at->count; i++) {
        const float x = at->x[i] - centre.x, y = at->y[i] - centre.y, weight = share * weights[i];
        to->x[i] = base->x[i] - weight * (push.slide.x + push.swell * x - push.turn * y);
        to->y[i] = base->y[i] - weight * (push.slide.y + push.swell * y + push.turn * x);
    }
}

/* The brush is a flow, followed back by the midpoint rule. So a dab never folds the picture over,
 * and the opposite sweep takes it back. */
STIRRY_KERNEL(push_nodes, Nodes)
{
    const Dab *dab = work->dab;
    const StirryPoints *at = work->at;
    const float step = 1 / (float)dab->steps;
    StirryPoints before = *at, middle;
    for (int i = dab->steps; i > 0; i--) {
        step_back(dab, (float)i * step, step / 2, &before, &before, &middle);
        step_back(dab, ((float)i - 0.5f) * step, step, &middle, &before, &before);
    }
    StirryMapValues *values = work->values;
    stirry_map_read(dab->map, work->reading, &before, dab->channels, values);
    if (dab->channels == STIRRY_CHANNELS) {
#pragma omp simd
        for (int i = 0; i < end; i++) {
            const float restored = 1 - stirry_map_kept(values->of[STIRRY_RESTORED][i]);
            values->of[STIRRY_OFFSET_X][i] += restored * (before.x[i] - at->x[i]);
            values->of[STIRRY_OFFSET_Y][i] += restored * (before.y[i] - at->y[i]);
        }
    }
#pragma omp simd
    for (int i = 0; i < end; i++) {
        const float dx = before.x[i] - at->x[i], dy = before.y[i] - at->y[i];
        values->of[STIRRY_SHIFT_X][i] += fabsf(dx) + fabsf(dy) > 0 ? dx : NAN;
        values->of[STIRRY_SHIFT_Y][i] += dy;
    }
}

/* Blends the chain's displacement toward none, or toward its blurred self. */
STIRRY_KERNEL(blend_nodes, Nodes)
{
    const Dab *dab = work->dab;
    StirryMapValues *values = work->values;
    float shares[STIRRY_BATCH];
    weigh(dab, dab->to, work->at, shares);
    stirry_map_read(dab->map, work->reading, work->at, STIRRY_CHANNELS, values);
    const float dose = BLEND_RATE * dab->seconds;
#pragma omp simd
    for (int i = 0; i < end; i++) {
        /* In proportion to time for a light touch, and all at once at full strength. */
        const float share = shares[i] = shares[i] * dose / (1 - shares[i] + shares[i] * dose);
        values->of[STIRRY_SHIFT_X][i] += share > 0 ? 0 : NAN;
        values->of[STIRRY_OFFSET_X][i] *= 1 - share;
        values->of[STIRRY_OFFSET_Y][i] *= 1 - share;
        values->of[STIRRY_RESTORED][i] = stirry_mix(values->of[STIRRY_RESTORED][i], 1, share);
    }
    for (int axis = 0; axis < 2 && dab->tool == STIRRY_TOOL_SMOOTH; axis++) {
        float targets[STIRRY_BATCH];
        memcpy(targets, shares, sizeof(float) * end);
        multiply_by_patch(targets, &dab->smoothed[axis], work->at);
        for (int i = 0; i < end; i++)
            values->of[STIRRY_OFFSET_X + axis][i] += targets[i];
    }
}

static void dab_values(const void *data, StirryReading reading, const StirryPoints *at,
                       StirryMapValues *values)
{
    const Nodes work = {data, reading, at, values};
    const StirryKernel *kernel = blends(work.dab->tool) ? &blend_nodes : &push_nodes;
    kernel->at_level[reading.level](&work, 0, at->count);
}

static gboolean dab_has_detail(const void *data, StirryReading reading, StirryBox box)
{
    const Dab *dab = data;
    return stirry_map_touches(dab->map, reading.finest, stirry_box_grown(box, dab->travel));
}

/* --- Planning a dab --- */

/* Nodes stand on the pixels for a small brush, and 4, 16, 64 … pixels apart for larger ones. */
static int spacing_for(float radius)
{
    int spacing = 1;
    while ((float)(4 * spacing * MIN_NODES_PER_RADIUS) <= radius && spacing < 1 << 14)
        spacing *= 4;
    return spacing;
}

static Patch freedom_around(StirryBox box, int spacing, float fade,
                            const StirryObstacles *obstacles, const StirryJob *job)
{
    const float cell = (float)spacing;
    box = stirry_box_grown(box, fade + 4 * cell);
    const int left = stirry_floor(box.left / cell), top = stirry_floor(box.top / cell);
    const StirryGrid shape = {stirry_floor(box.right / cell) - left + 1,
                              stirry_floor(box.bottom / cell) - top + 1,
                              {1 / cell, 1 / cell}};
    const StirryRect rect = {left * spacing, top * spacing, shape.width * spacing,
                             shape.height * spacing};
    const int region = stirry_obstacles_region_filling(obstacles, rect);
    if (region != STIRRY_REGION_MIXED && !stirry_region_is_obstacle(region))
        return (Patch){NULL};
    return (Patch){stirry_freedom(obstacles, rect, &shape, fade / cell, job),
                   {(float)rect.x, (float)rect.y}};
}

static void smooth_around(Dab *dab, const StirryChain *chain, const StirryJob *job)
{
    const float half = 1.5f * dab->reach, density = SMOOTH_CELLS / half;
    const StirryGrid shape = {2 * SMOOTH_CELLS, 2 * SMOOTH_CELLS, {density, density}};
    const StirryPoint corner = {dab->to.x - half, dab->to.y - half};
    for (int axis = 0; axis < 2; axis++)
        dab->smoothed[axis] = (Patch){stirry_grid_new_like(&shape), corner};
    for (int y = 0; y < shape.height; y++) {
        StirryPoints at;
        at.count = shape.width;
        for (int x = 0; x < shape.width; x++) {
            at.x[x] = corner.x + stirry_grid_centre(&shape, x, y).x;
            at.y[x] = corner.y + stirry_grid_centre(&shape, x, y).y;
        }
        stirry_chain_trace(chain, chain->count, (StirryReading){0, job->vector_level}, &at,
                           stirry_grid_row(dab->smoothed[0].grid, y),
                           stirry_grid_row(dab->smoothed[1].grid, y));
    }
    for (int axis = 0; axis < 2; axis++)
        stirry_grid_blur(dab->smoothed[axis].grid, 0.18f * dab->reach, job);
}

static StirryPoint along(const StirrySweep *sweep, int index, int count)
{
    const float share = (float)index / (float)count;
    return (StirryPoint){stirry_mix(sweep->from.x, sweep->to.x, share),
                         stirry_mix(sweep->from.y, sweep->to.y, share)};
}

static Dab plan_dab(const StirrySweep *sweep, int index, const StirryMap *map)
{
    const int count = stirry_liquify_dabs(sweep);
    const float pressure =
        stirry_mix(sweep->from_pressure, sweep->to_pressure, ((float)index + 0.5f) / (float)count);
    /* Interpolation carries a change up to 2√2 nodes further, and filtering one pixel. */
    const float reach =
        stirry_max(stirry_min(0.9f * sweep->radius, sweep->radius - 1), 0.5f * sweep->radius);
    Dab dab = {
        .map = map,
        .tool = sweep->brush.tool,
        .from = along(sweep, index, count),
        .to = along(sweep, index + 1, count),
        .core = stirry_max(stirry_brush_core(&sweep->brush, reach), stirry_min(2, 0.75f * reach)),
        .reach = reach,
        .strength = sweep->brush.strength * pressure,
        .sign = sweep->brush.reverse ? -1 : 1};
    const float length = stirry_distance(dab.from, dab.to);
    dab.seconds = (float)sweep->beats / (float)count / STIRRY_BEATS_PER_SECOND +
                  SECONDS_PER_RADIUS * length / stirry_max(sweep->radius, 1);
    const Push push = push_of(&dab);
    dab.travel = stirry_length(push.slide.x, push.slide.y) +
                 (fabsf(push.swell) + fabsf(push.turn)) * (reach + length);
    dab.steps = (int)stirry_clamp(ceilf(16 * stirry_max(dab.travel, length) / reach), 1, 8);
    dab.channels =
        blends(dab.tool) ? STIRRY_CHANNELS : MAX(stirry_map_channels(map), STIRRY_SHIFT_CHANNELS);
    return dab;
}

void stirry_liquify_dab(StirryChain *chain, const StirrySweep *sweep, int index,
                        const StirryObstacles *obstacles, const StirryJob *job)
{
    g_autoptr(StirryMap) map = chain->maps[chain->count - 1];
    Dab dab = plan_dab(sweep, index, map);
    const int spacing = spacing_for(sweep->radius);
    const StirryRewrite rewrite = {
        .box = stirry_box_grown(stirry_box_between(dab.from, dab.to), dab.reach),
        .spacing = {(float)spacing, (float)spacing},
        .channels = dab.channels,
        .values = dab_values,
        .detailed = {map},
        .has_detail = dab_has_detail,
        .data = &dab};
    if (obstacles)
        dab.freedom =
            freedom_around(rewrite.box, spacing, stirry_max(dab.reach / 4, 2), obstacles, job);
    if (dab.tool == STIRRY_TOOL_SMOOTH)
        smooth_around(&dab, chain, job);
    chain->maps[chain->count - 1] = stirry_map_rewritten(map, &rewrite, job);
    stirry_grid_free(dab.freedom.grid);
    stirry_grid_free(dab.smoothed[0].grid);
    stirry_grid_free(dab.smoothed[1].grid);
}
