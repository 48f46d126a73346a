#include "solver/flow/chain.h"

StirryChain stirry_chain_copy(const StirryChain *chain)
{
    for (int i = 0; i < chain->count; i++)
        stirry_map_ref(chain->maps[i]);
    return *chain;
}

void stirry_chain_clear(StirryChain *chain)
{
    while (chain->count > 0)
        stirry_map_unref(chain->maps[--chain->count]);
}

void stirry_chain_append(StirryChain *chain, StirryMap *map)
{
    if (stirry_map_channels(map) == 0)
        return;
    g_assert(chain->count < (int)G_N_ELEMENTS(chain->maps));
    chain->maps[chain->count++] = stirry_map_ref(map);
    chain->ends_in_liquify = FALSE;
}

typedef struct {
    const StirryChain *chain;
    int count;
    StirryReading reading;
    const StirryPoints *at;
    float *dx, *dy;
} Trace;

STIRRY_KERNEL(trace_points, Trace)
{
    float *restrict dx = work->dx, *restrict dy = work->dy;
    StirryPoints at = *work->at;
    float share[STIRRY_BATCH]; /* of the older maps' motion, that newer ones have left */
    for (int i = 0; i < end; i++) {
        dx[i] = dy[i] = 0;
        share[i] = 1;
    }
    for (int link = work->count - 1; link >= 0; link--) {
        const StirryMap *map = work->chain->maps[link];
        const int channels = MAX(stirry_map_channels(map), STIRRY_SHIFT_CHANNELS);
        StirryMapValues values;
        stirry_map_read(map, work->reading, &at, channels, &values);
        if (channels == STIRRY_CHANNELS) {
#pragma omp simd
            for (int i = 0; i < end; i++) {
                dx[i] += share[i] * values.of[STIRRY_OFFSET_X][i];
                dy[i] += share[i] * values.of[STIRRY_OFFSET_Y][i];
                share[i] *= stirry_map_kept(values.of[STIRRY_RESTORED][i]);
            }
        }
#pragma omp simd
        for (int i = 0; i < end; i++) {
            dx[i] += share[i] * values.of[STIRRY_SHIFT_X][i];
            dy[i] += share[i] * values.of[STIRRY_SHIFT_Y][i];
            at.x[i] += values.of[STIRRY_SHIFT_X][i];
            at.y[i] += values.of[STIRRY_SHIFT_Y][i];
        }
    }
}

void stirry_chain_trace(const StirryChain *chain, int count, StirryReading reading,
                        const StirryPoints *at, float *dx, float *dy)
{
    const Trace work = {chain, count, reading, at, dx, dy};
    trace_points.at_level[reading.level](&work, 0, at->count);
}

/* --- Folding --- */

/* Detail in paint that is squeezed this many times over is lost in the filter anyway. */
static const float UNSEEN_SQUEEZE = 12;

static void folded_values(const void *chain, StirryReading reading, const StirryPoints *at,
                          StirryMapValues *values)
{
    stirry_chain_trace(chain, 2, reading, at, values->of[STIRRY_SHIFT_X],
                       values->of[STIRRY_SHIFT_Y]);
}

static StirryBox shifted_bounds(const StirryPoints *at, const StirryMapValues *values)
{
    StirryBox box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < at->count; i++)
        box = stirry_box_with(box, (StirryPoint){at->x[i] + values->of[STIRRY_SHIFT_X][i],
                                                 at->y[i] + values->of[STIRRY_SHIFT_Y][i]});
    return box;
}

static float longer_side(StirryBox box)
{
    return stirry_max(box.right - box.left, box.bottom - box.top);
}

static gboolean folded_has_detail(const void *data, StirryReading reading, StirryBox box)
{
    const StirryChain *chain = data;
    StirryPoints probes;
    probes.count = 4;
    for (int i = 0; i < probes.count; i++) {
        probes.x[i] = i & 1 ? box.right : box.left;
        probes.y[i] = i & 2 ? box.bottom : box.top;
    }
    const StirryReading coarser = {reading.finest * 1.01f, reading.level};
    StirryMapValues values;
    if (!stirry_map_touches(chain->maps[1], reading.finest, box)) {
        stirry_map_read(chain->maps[1], coarser, &probes, STIRRY_SHIFT_CHANNELS, &values);
        const StirryBox before = shifted_bounds(&probes, &values);
        if (!stirry_map_touches(chain->maps[0], reading.finest,
                                stirry_box_grown(before, longer_side(before) / 4)))
            return FALSE;
    }
    folded_values(chain, coarser, &probes, &values);
    return longer_side(shifted_bounds(&probes, &values)) < UNSEEN_SQUEEZE * longer_side(box);
}

void stirry_chain_shorten(StirryChain *chain, float spacing, const StirryJob *job)
{
    StirryMap **maps = chain->maps;
    while (chain->count > STIRRY_CHAIN_LENGTH) {
        const StirryRewrite fold = {.box = STIRRY_EVERYWHERE,
                                    .spacing = {spacing, spacing},
                                    .channels = STIRRY_SHIFT_CHANNELS,
                                    .values = folded_values,
                                    .detailed = {maps[0], maps[1]},
                                    .has_detail = folded_has_detail,
                                    .data = chain};
        StirryMap *folded = stirry_map_written(maps[0], &fold, job);
        stirry_map_unref(maps[0]);
        stirry_map_unref(maps[1]);
        maps[0] = folded;
        chain->count--;
        memmove(maps + 1, maps + 2, sizeof *maps * (chain->count - 1));
    }
}

static void summary_values(const void *data, StirryReading reading, const StirryPoints *at,
                           StirryMapValues *values)
{
    const StirryChain *chain = data;
    stirry_chain_trace(chain, chain->count, (StirryReading){0, reading.level}, at,
                       values->of[STIRRY_SHIFT_X], values->of[STIRRY_SHIFT_Y]);
}

StirryMap *stirry_chain_summary(const StirryChain *chain, float spacing, const StirryJob *job)
{
    const StirryRewrite rewrite = {.box = STIRRY_EVERYWHERE,
                                   .spacing = {spacing, spacing},
                                   .channels = STIRRY_SHIFT_CHANNELS,
                                   .values = summary_values,
                                   .data = chain};
    return stirry_map_written(chain->maps[0], &rewrite, job);
}
