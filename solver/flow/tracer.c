#include "solver/flow/tracer.h"

#include "solver/flow/freedom.h"
#include "solver/flow/motion-private.h"
#include "solver/flow/steps.h"

enum { MAX_SUMMED_TICKS = 5 };

/* Lengths that the fastest paint travels, in fluid cells. */
static const float STEP_CELLS = 2, SUMMED_CELLS = 4;
static const float FULL_CELLS = 48;

static const float FADE_NODES = 6;

struct StirryTracer {
    int width, height;
    gboolean open_edges;
    StirryGrid *freedom; /* on the map's nodes; NULL if all is free */

    StirryMap *map;
    float map_cells;

    /* What is not yet in `map`: a displacement in picture units, on the fluid's cells. */
    StirryGrid *sum[2];
    int summed_ticks;
    float summed_cells;
    StirryMap *with_sum; /* made when first asked for */
};

StirryTracer *stirry_tracer_new(const StirryPicture *picture, const StirryGrid *cells,
                                gboolean open_edges)
{
    const StirryTracer tracer = {.width = picture->width,
                                 .height = picture->height,
                                 .open_edges = open_edges,
                                 .map = stirry_map_new(picture->width, picture->height),
                                 .sum = {stirry_grid_new_like(cells), stirry_grid_new_like(cells)}};
    return g_memdup2(&tracer, sizeof tracer);
}

StirryTracer *stirry_tracer_copy(const StirryTracer *tracer)
{
    StirryTracer *copy = g_memdup2(tracer, sizeof *tracer);
    copy->freedom = tracer->freedom ? stirry_grid_copy(tracer->freedom) : NULL;
    stirry_map_ref(copy->map);
    for (int axis = 0; axis < 2; axis++)
        copy->sum[axis] = stirry_grid_copy(tracer->sum[axis]);
    copy->with_sum = NULL;
    return copy;
}

void stirry_tracer_free(StirryTracer *tracer)
{
    stirry_grid_free(tracer->freedom);
    stirry_map_unref(tracer->map);
    stirry_grid_free(tracer->sum[0]);
    stirry_grid_free(tracer->sum[1]);
    g_clear_pointer(&tracer->with_sum, stirry_map_unref);
    g_free(tracer);
}

StirryPoint stirry_tracer_spacing(const StirryTracer *tracer)
{
    return (StirryPoint){(float)tracer->width / (float)(2 * tracer->sum[0]->width),
                         (float)tracer->height / (float)(2 * tracer->sum[0]->height)};
}

typedef struct {
    const StirryMap *map;
    StirrySteps steps;
    int count;
} Tracing;

/* Follows the sum back, and then the map so far. */
static void traced_values(const void *data, StirryReading reading, const StirryPoints *at,
                          StirryMapValues *values)
{
    const Tracing *tracing = data;
    StirryPoints before = *at;
    stirry_steps_take(&tracing->steps, tracing->count, &before, reading.level);
    stirry_map_read(tracing->map, reading, &before, STIRRY_SHIFT_CHANNELS, values);
#pragma omp simd
    for (int i = 0; i < before.count; i++) {
        values->of[STIRRY_SHIFT_X][i] += before.x[i] - at->x[i];
        values->of[STIRRY_SHIFT_Y][i] += before.y[i] - at->y[i];
    }
}

StirryMap *stirry_tracer_map(StirryTracer *tracer, const StirryJob *job)
{
    if (tracer->summed_ticks == 0)
        return tracer->map;
    if (tracer->with_sum)
        return tracer->with_sum;
    const int count = (int)stirry_clamp(ceilf(tracer->summed_cells / STEP_CELLS), 1, 32);
    const float unit = stirry_pixels_per_unit(tracer->width, tracer->height);
    const StirryPoint spacing = stirry_tracer_spacing(tracer);
    const Tracing tracing = {tracer->map,
                             stirry_steps_new(tracer->sum, unit / (float)count, tracer->freedom,
                                              spacing, tracer->open_edges, job),
                             count};
    const StirryRewrite rewrite = {.box = STIRRY_EVERYWHERE,
                                   .spacing = spacing,
                                   .channels = STIRRY_SHIFT_CHANNELS,
                                   .values = traced_values,
                                   .data = &tracing};
    tracer->with_sum = stirry_map_written(tracer->map, &rewrite, job);
    g_free(tracing.steps.shifts);
    return tracer->with_sum;
}

/* Takes over `map`, and empties the sum. */
static void set_map(StirryTracer *tracer, StirryMap *map, float cells)
{
    stirry_map_unref(tracer->map);
    g_clear_pointer(&tracer->with_sum, stirry_map_unref);
    tracer->map = map;
    tracer->map_cells = cells;
    for (int axis = 0; axis < 2 && tracer->summed_ticks > 0; axis++)
        memset(tracer->sum[axis]->values, 0, sizeof(float) * stirry_grid_count(tracer->sum[axis]));
    tracer->summed_ticks = 0;
    tracer->summed_cells = 0;
}

static void trace_sum(StirryTracer *tracer, const StirryJob *job)
{
    set_map(tracer, stirry_map_ref(stirry_tracer_map(tracer, job)),
            tracer->map_cells + tracer->summed_cells);
}

void stirry_tracer_advance(StirryTracer *tracer, const StirryGrid *u, const StirryGrid *v,
                           float top_speed, float seconds, const StirryJob *job)
{
    const float cells = top_speed * seconds * u->cells_per_unit.x;
    if (tracer->summed_ticks == MAX_SUMMED_TICKS || tracer->summed_cells + cells > SUMMED_CELLS)
        trace_sum(tracer, job);
    float *restrict across = tracer->sum[0]->values, *restrict down = tracer->sum[1]->values;
    const int count = stirry_grid_count(u);
#pragma omp simd
    for (int i = 0; i < count; i++) {
        across[i] += u->values[i] * seconds;
        down[i] += v->values[i] * seconds;
    }
    tracer->summed_ticks++;
    tracer->summed_cells += cells;
    g_clear_pointer(&tracer->with_sum, stirry_map_unref);
}

gboolean stirry_tracer_is_full(const StirryTracer *tracer)
{
    return tracer->map_cells + tracer->summed_cells > FULL_CELLS;
}

void stirry_tracer_restart(StirryTracer *tracer)
{
    set_map(tracer, stirry_map_new(tracer->width, tracer->height), 0);
}

void stirry_tracer_hold(StirryTracer *tracer, const StirryObstacles *obstacles,
                        const StirryGrid *mobility, const StirryJob *job)
{
    trace_sum(tracer, job);
    g_clear_pointer(&tracer->freedom, stirry_grid_free);
    const StirryGrid *cells = tracer->sum[0];
    const StirryGrid nodes = {2 * cells->width,
                              2 * cells->height,
                              {2 * cells->cells_per_unit.x, 2 * cells->cells_per_unit.y}};
    if (obstacles)
        tracer->freedom = stirry_freedom(
            obstacles, (StirryRect){0, 0, tracer->width, tracer->height}, &nodes, FADE_NODES, job);
    if (!mobility)
        return;
    StirryGrid *soft = stirry_grid_resized(mobility, &nodes, job);
    for (int i = 0; i < stirry_grid_count(soft); i++)
        soft->values[i] = stirry_ramp(soft->values[i], 0.03f, 0.35f) *
                          (tracer->freedom ? tracer->freedom->values[i] : 1);
    stirry_grid_free(tracer->freedom);
    tracer->freedom = soft;
}
