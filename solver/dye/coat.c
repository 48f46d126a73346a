#include "solver/dye/coat.h"

#include "solver/flow/cubic.h"

enum { WIDTH = STIRRY_ORIGINS_WIDTH, SHADES = STIRRY_COAT_SHADES };

StirryCoat *stirry_coat_new_pattern(StirryGrid *levels, const StirryLinear *shades)
{
    StirryCoat *coat = g_atomic_rc_box_new0(StirryCoat);
    coat->levels = levels;
    coat->sums = g_malloc0_n(SHADES + 2, sizeof *coat->sums);
    for (int i = 0; i <= SHADES; i++) {
        const StirryPaint light = stirry_paint_of(shades[MIN(i, SHADES - 1)], STIRRY_MIXING_LIGHT);
        for (int part = 0; part < 4; part++)
            coat->sums[i + 1][part] =
                coat->sums[i][part] + light.of[part < 3 ? part : STIRRY_PAINT_ALPHA];
    }
    return coat;
}

StirryCoat *stirry_coat_with_drop(const StirryCoat *coat, StirryDrop drop, int tick)
{
    const int count = coat ? coat->count : 0;
    StirryCoat *next = g_atomic_rc_box_alloc0(sizeof *next + (count + 1) * sizeof drop);
    next->tick = tick;
    next->count = count + 1;
    if (coat)
        memcpy(next->drops, coat->drops, count * sizeof drop);
    next->drops[count] = drop;
    return next;
}

StirryCoat *stirry_coat_ref(StirryCoat *coat)
{
    return g_atomic_rc_box_acquire(coat);
}

static void clear(void *data)
{
    StirryCoat *coat = data;
    stirry_grid_free(coat->levels);
    g_free(coat->sums);
}

void stirry_coat_unref(StirryCoat *coat)
{
    g_atomic_rc_box_release_full(coat, clear);
}

typedef struct {
    const StirryCoat *coat;
    const StirryPlaces *row, *below;
    const int *regions;
    StirryLinearRow *ink;
} Reading;

static inline void read_levels(const StirryGrid *levels, const StirryPlaces *places, int count,
                               float *restrict out)
{
    const StirryGrid grid = *levels;
#pragma omp simd
    for (int i = 0; i < count; i++)
        out[i] = SHADES * stirry_grid_at(&grid, (StirryPoint){places->x[i], places->y[i]});
}

static inline StirryFloat4 sum_up_to(const StirryCoat *coat, float level, const StirryFloat4 *less)
{
    const int whole = (int)level;
    const StirryFloat4 *sums = (const StirryFloat4 *)coat->sums + whole;
    return (sums[0] - *less) + (sums[1] - sums[0]) * (level - (float)whole);
}

/* A pixel has the mean colour of all the levels that it spans, so the finest veins do not glitter.
 */
STIRRY_KERNEL(read_pattern, Reading)
{
    const StirryCoat *coat = work->coat;
    float levels[WIDTH + 1], below[WIDTH], low[WIDTH], high[WIDTH];
    read_levels(coat->levels, work->row, end + 1, levels);
    read_levels(coat->levels, work->below, end, below);
#pragma omp simd
    for (int i = 0; i < end; i++) {
        const float half =
            0.05f + 0.6f * stirry_length(levels[i + 1] - levels[i], below[i] - levels[i]);
        low[i] = stirry_clamp(levels[i] - half, 0, SHADES - 1);
        high[i] = stirry_clamp(levels[i] + half, low[i] + 0.1f, SHADES);
    }
    for (int i = 0; i < end; i++) {
        const StirryFloat4 *base = (const StirryFloat4 *)coat->sums + (int)low[i];
        const StirryFloat4 mean =
            (sum_up_to(coat, high[i], base) - sum_up_to(coat, low[i], base)) / (high[i] - low[i]);
        stirry_row_set(work->ink, i, (StirryLinear){mean[0], mean[1], mean[2], mean[3]});
    }
}

/* Pixels on their way back through the drops: where they are, and the steps to their neighbours. */
typedef struct {
    float x[WIDTH], y[WIDTH], step_x[2][WIDTH], step_y[2][WIDTH];
} Pixels;

/* Adds a drop's ink beneath that of later ones, and undoes its push (Jaffer, 2012). */
static inline void lift_drop(StirryDrop drop, const int *regions, int count, Pixels *restrict at,
                             StirryLinearRow *restrict ink)
{
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const float x = at->x[i] - drop.centre.x, y = at->y[i] - drop.centre.y;
        const float distance = stirry_length(x, y) + 1e-9f, inverse = 1 / distance;
        const float out_x = x * inverse, out_y = y * inverse;
        const float first = at->step_x[0][i] * out_x + at->step_y[0][i] * out_y;
        const float second = at->step_x[1][i] * out_x + at->step_y[1][i] * out_y;
        const float width = stirry_length(first, second) + 1e-9f;
        const float inside = stirry_unit(0.5f + (drop.radius - distance) / width);
        const float share = regions[i] == drop.region ? inside * (1 - ink->a[i]) : 0;
        ink->r[i] += share * drop.colour.r;
        ink->g[i] += share * drop.colour.g;
        ink->b[i] += share * drop.colour.b;
        ink->a[i] += share;

        /* What is left of a pixel on the rim lies just outside it. */
        const float beyond = stirry_max(distance - drop.radius, 0.25f * width);
        const float before = sqrtf(beyond * (beyond + 2 * drop.radius));
        const float around = before / (drop.radius + beyond), outward = 1 / around - around;
        at->x[i] = drop.centre.x + before * out_x;
        at->y[i] = drop.centre.y + before * out_y;
        at->step_x[0][i] = stirry_clamp(around * at->step_x[0][i] + outward * first * out_x, -1, 1);
        at->step_y[0][i] = stirry_clamp(around * at->step_y[0][i] + outward * first * out_y, -1, 1);
        at->step_x[1][i] =
            stirry_clamp(around * at->step_x[1][i] + outward * second * out_x, -1, 1);
        at->step_y[1][i] =
            stirry_clamp(around * at->step_y[1][i] + outward * second * out_y, -1, 1);
    }
}

STIRRY_KERNEL(read_drops, Reading)
{
    const StirryPlaces *row = work->row, *below = work->below;
    Pixels at;
#pragma omp simd
    for (int i = 0; i < end; i++) {
        at.x[i] = row->x[i];
        at.y[i] = row->y[i];
        at.step_x[0][i] = row->x[i + 1] - row->x[i];
        at.step_y[0][i] = row->y[i + 1] - row->y[i];
        at.step_x[1][i] = below->x[i] - row->x[i];
        at.step_y[1][i] = below->y[i] - row->y[i];
    }
    memset(work->ink, 0, sizeof *work->ink);
    for (int drop = work->coat->count - 1; drop >= 0; drop--)
        lift_drop(work->coat->drops[drop], work->regions, end, &at, work->ink);
}

STIRRY_KERNEL(divide_by_alpha, Reading)
{
    StirryLinearRow *ink = work->ink;
#pragma omp simd
    for (int i = 0; i < end; i++) {
        const float scale = 1 / stirry_max(ink->a[i], 1e-9f);
        stirry_row_set(ink, i,
                       (StirryLinear){stirry_unit(ink->r[i] * scale),
                                      stirry_unit(ink->g[i] * scale),
                                      stirry_unit(ink->b[i] * scale), stirry_unit(ink->a[i])});
    }
}

void stirry_coat_read(const StirryCoat *coat, const StirryPlaces *row, const StirryPlaces *below,
                      const int *regions, int count, StirryLinearRow *ink, StirryVectorLevel level)
{
    const Reading work = {coat, row, below, regions, ink};
    (coat->levels ? read_pattern : read_drops).at_level[level](&work, 0, count);
    divide_by_alpha.at_level[level](&work, 0, count);
}
