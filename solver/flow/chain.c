#include "solver/flow/chain.h"

StirryChain stirry_chain_copy(const StirryChain *chain)
{
    for (int i = 0; i < chain->count; i++)
        stirry_map_ref(chain->maps[i]);
    for (int i = 0; i <= chain->count; i++)
        if (chain->coats[i])
            stirry_coat_ref(chain->coats[i]);
    return *chain;
}

void stirry_chain_clear(StirryChain *chain)
{
    for (int i = 0; i <= chain->count; i++)
        g_clear_pointer(&chain->coats[i], stirry_coat_unref);
    while (chain->count > 0)
        stirry_map_unref(chain->maps[--chain->count]);
}

void stirry_chain_push(StirryChain *chain, StirryMap *map)
{
    g_assert(chain->count < (int)G_N_ELEMENTS(chain->maps));
    chain->maps[chain->count++] = map;
    chain->ends_in_liquify = chain->ends_in_marbling = FALSE;
}

void stirry_chain_append(StirryChain *chain, StirryMap *map)
{
    if (stirry_map_channels(map) > 0)
        stirry_chain_push(chain, stirry_map_ref(map));
}

StirryChain stirry_chain_after(const StirryChain *chain, int link)
{
    StirryChain after = {chain->count - link};
    after.ends_in_liquify = after.count > 0 && chain->ends_in_liquify;
    memcpy(after.maps, chain->maps + link, sizeof *after.maps * after.count);
    return after;
}

int stirry_chain_count_coats(const StirryChain *chain)
{
    int count = 0;
    for (int i = 0; i <= chain->count; i++)
        count += chain->coats[i] != NULL;
    return count;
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

/* Origins this many nodes apart, within one cell, belong to unrelated paint. */
static const float UNRELATED_NODES = 36;

typedef struct {
    const StirryChain *chain;
    int count;
    float spacing;
} Fold;

/* Returns the node nearest to `position` or, with `phase` ½, the middle of its cell. */
static inline float on_grid(float position, float spacing, float phase)
{
    return ((float)stirry_floor(position * (1 / spacing) + 1 - phase) + phase - 0.5f) * spacing;
}

/* Where paint is mixed more finely than the nodes, interpolation would average its origins, and
 * fold after fold draw them all to the picture's middle. There the nearest node's is taken. */
static void keep_origins_apart(const Fold *fold, StirryReading reading, const StirryPoints *at,
                               StirryMapValues *values)
{
    const float spacing = fold->spacing;
    StirryMapValues step;
    stirry_map_read(fold->chain->maps[1], reading, at, STIRRY_SHIFT_CHANNELS, &step);
    StirryPoints probes[2]; /* the nearest node, and the middle of the cell */
    float dx[2][STIRRY_BATCH], dy[2][STIRRY_BATCH];
    const int count = at->count;
    for (int k = 0; k < 2; k++) {
        probes[k].count = count;
#pragma omp simd
        for (int i = 0; i < count; i++) {
            probes[k].x[i] =
                on_grid(at->x[i] + step.of[STIRRY_SHIFT_X][i], spacing, 0.5f * (float)k);
            probes[k].y[i] =
                on_grid(at->y[i] + step.of[STIRRY_SHIFT_Y][i], spacing, 0.5f * (float)k);
        }
        stirry_chain_trace(fold->chain, 1, reading, &probes[k], dx[k], dy[k]);
    }
    float *x = values->of[STIRRY_SHIFT_X], *y = values->of[STIRRY_SHIFT_Y];
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const float node_x = probes[0].x[i] + dx[0][i] - at->x[i];
        const float node_y = probes[0].y[i] + dy[0][i] - at->y[i];
        const float apart = fabsf(dx[0][i] - dx[1][i]) + fabsf(dy[0][i] - dy[1][i]) +
                            fabsf(node_x - x[i]) + fabsf(node_y - y[i]);
        x[i] = apart > UNRELATED_NODES * spacing ? node_x : x[i];
        y[i] = apart > UNRELATED_NODES * spacing ? node_y : y[i];
    }
}

static void folded_values(const void *data, StirryReading reading, const StirryPoints *at,
                          StirryMapValues *values)
{
    const Fold *fold = data;
    stirry_chain_trace(fold->chain, fold->count, reading, at, values->of[STIRRY_SHIFT_X],
                       values->of[STIRRY_SHIFT_Y]);
    if (fold->count == 2 && stirry_map_channels(fold->chain->maps[1]) == STIRRY_SHIFT_CHANNELS)
        keep_origins_apart(fold, reading, at, values);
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
    const StirryChain *chain = ((const Fold *)data)->chain;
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
    folded_values(data, coarser, &probes, &values);
    return longer_side(shifted_bounds(&probes, &values)) < UNSEEN_SQUEEZE * longer_side(box);
}

/* A map that restores motion can be folded only with all the motion before it. So a pair with one
 * is taken only as a last resort, and then forgets what it restored before the pair. */
static int first_foldable(const StirryChain *chain)
{
    int last_resort = -1;
    for (int link = 0; link + 2 < chain->count; link++) {
        if (chain->coats[link + 1])
            continue;
        if (link == 0 || MAX(stirry_map_channels(chain->maps[link]),
                             stirry_map_channels(chain->maps[link + 1])) < STIRRY_CHANNELS)
            return link;
        last_resort = last_resort < 0 ? link : last_resort;
    }
    return last_resort;
}

static StirryMap *fold_pair(StirryMap *const *maps, float spacing, const StirryJob *job)
{
    const StirryChain pair = {2, {maps[0], maps[1]}};
    const StirryRewrite fold = {.box = STIRRY_EVERYWHERE,
                                .spacing = {spacing, spacing},
                                .channels = STIRRY_SHIFT_CHANNELS,
                                .values = folded_values,
                                .detailed = {maps[0], maps[1]},
                                .has_detail = folded_has_detail,
                                .data = &(Fold){&pair, 2, spacing}};
    return stirry_map_written(maps[0], &fold, job);
}

struct StirryEarlyFold {
    StirryMap *maps[2];
    float spacing;
    StirryJob job;
    GThread *thread;
};

static void *fold_early(void *data)
{
    const StirryEarlyFold *early = data;
    return fold_pair(early->maps, early->spacing, &early->job);
}

StirryEarlyFold *stirry_early_fold_new(const StirryChain *chain, float spacing,
                                       const StirryJob *job)
{
    const int link =
        chain->count == STIRRY_CHAIN_LENGTH && job->threads > 1 ? first_foldable(chain) : -1;
    if (link < 0)
        return NULL;
    StirryEarlyFold *early = g_new(StirryEarlyFold, 1);
    *early = (StirryEarlyFold){
        {stirry_map_ref(chain->maps[link]), stirry_map_ref(chain->maps[link + 1])},
        spacing,
        {.threads = 1, .vector_level = job->vector_level}};
    early->thread = g_thread_new("fold", fold_early, early);
    return early;
}

/* Waits for the fold, and frees all but its map. */
static StirryMap *finish_early_fold(StirryEarlyFold *early)
{
    StirryMap *folded = g_thread_join(early->thread);
    stirry_map_unref(early->maps[0]);
    stirry_map_unref(early->maps[1]);
    g_free(early);
    return folded;
}

void stirry_early_fold_free(StirryEarlyFold *early)
{
    stirry_map_unref(finish_early_fold(early));
}

void stirry_chain_shorten(StirryChain *chain, float spacing, StirryEarlyFold **early,
                          const StirryJob *job)
{
    while (chain->count > STIRRY_CHAIN_LENGTH) {
        const int link = first_foldable(chain);
        StirryMap **maps = chain->maps + link;
        const gboolean foreseen = *early && (*early)->maps[0] == maps[0] &&
                                  (*early)->maps[1] == maps[1] && (*early)->spacing == spacing;
        StirryMap *folded =
            foreseen ? finish_early_fold(g_steal_pointer(early)) : fold_pair(maps, spacing, job);
        g_clear_pointer(early, stirry_early_fold_free);
        stirry_map_unref(maps[0]);
        stirry_map_unref(maps[1]);
        maps[0] = folded;
        chain->count--;
        memmove(maps + 1, maps + 2, sizeof *maps * (chain->count - link - 1));
        memmove(chain->coats + link + 1, chain->coats + link + 2,
                sizeof *chain->coats * (chain->count - link));
        chain->coats[chain->count + 1] = NULL;
    }
}

static void summary_values(const void *data, StirryReading reading, const StirryPoints *at,
                           StirryMapValues *values)
{
    folded_values(data, (StirryReading){0, reading.level}, at, values);
}

StirryMap *stirry_chain_summary(const StirryChain *chain, float spacing, const StirryJob *job)
{
    const StirryRewrite rewrite = {.box = STIRRY_EVERYWHERE,
                                   .spacing = {spacing, spacing},
                                   .channels = STIRRY_SHIFT_CHANNELS,
                                   .values = summary_values,
                                   .data = &(Fold){chain, chain->count, spacing}};
    return stirry_map_written(chain->maps[0], &rewrite, job);
}
