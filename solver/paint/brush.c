/* What a brush full of oil paint leaves on the canvas. */
#include "solver/paint/surface.h"

/* Bristles stick together in clumps, and clumps in locks: three sizes of streak. */
enum { LOCKS, CLUMPS, BRISTLES, STREAK_SIZES };
static const float streaks_per_radius[STREAK_SIZES] = {1.3f, 3.4f, 8.5f};

/* All that is the same for each pixel of a stroke. */
typedef struct {
    StirryFootprint shape;
    StirryStroke stroke;
    float inverse_radius, length_radii, inverse_length_radii;
    float clarity[STREAK_SIZES]; /* streaks that the pixels are too large for fade out */
    float phase, slant, lean, twist;
    float point, inverse_landing_radii; /* it lands this much narrower, and spreads over this far */
    float drying, inverse_rim_pixels, depth_pixels;
} Brush;

typedef struct {
    float first, second;
} Pair;

/* Two smooth noises from -1 to 1 for the price of one, for `x` from 0 up. */
static inline Pair noise_pair(uint32_t key, float x)
{
    const int whole = (int)x;
    const float f = x - (float)whole, share = f * f * (3 - 2 * f);
    uint32_t here = (uint32_t)whole * 0x9E3779B1u + key, next = here + 0x9E3779B1u;
    here *= here >> 15 | 1;
    next *= next >> 15 | 1;
    return (Pair){stirry_mix((float)(int32_t)here, (float)(int32_t)next, share) * 0x1p-31f,
                  stirry_mix((float)(int32_t)(here << 11), (float)(int32_t)(next << 11), share) *
                      0x1p-31f};
}

static Brush load_brush(const StirryStroke *stroke, float pixels_per_unit, float bareness)
{
    Brush brush = {.shape = stirry_footprint(stroke, pixels_per_unit), .stroke = *stroke};
    const float radius = brush.shape.radius;
    brush.inverse_radius = 1 / radius;
    brush.length_radii = 2 * stroke->half_length / stroke->radius + 1.6f;
    brush.inverse_length_radii = 1 / brush.length_radii;
    for (int size = 0; size < STREAK_SIZES; size++)
        brush.clarity[size] = stirry_ramp(radius / streaks_per_radius[size], 0.35f, 1.3f);
    brush.point = 0.65f * stirry_random(stroke->key, 103);
    brush.inverse_landing_radii = 3 * brush.inverse_length_radii;
    brush.twist = 0.4f * stirry_random_signed(stroke->key, 104);
    brush.slant = 0.6f * stirry_random_signed(stroke->key, 100);
    brush.lean = stirry_random_signed(stroke->key, 101);
    brush.phase = 20 + 8 * stirry_random(stroke->key, 102);
    brush.drying = stroke->dryness * (0.75f + 0.8f * bareness);
    brush.inverse_rim_pixels = 1 / stirry_max(0.26f * radius, 1);
    brush.depth_pixels = (0.2f * radius + 0.45f * stirry_min(radius / 3, 1)) * stroke->thickness;
    /* A line thinner than a pixel is drawn a pixel wide, and that much fainter. */
    brush.stroke.opacity *= stirry_min(2 * radius, 1);
    return brush;
}

/* Pixels on their way through the steps below. Each step is a loop over them all, since one long
 * chain of arithmetic for each block would leave the processor waiting on itself. */
enum { BATCH_BLOCKS = 12, BATCH = BATCH_BLOCKS * STIRRY_LANES };
typedef struct {
    _Alignas(64) float run[BATCH];                      /* radii from where the brush lands */
    float across[BATCH];                                /* radii right of the middle line */
    float done[BATCH];                                  /* from 0 at the start to 1 at the end */
    float v[BATCH];                                     /* from -1 to 1 across the mark */
    float margin[BATCH];                                /* radii from its nearer side */
    float sway[2][BATCH], tremor[2][BATCH];             /* slow and quick noise along it */
    float lock[2][BATCH], clump[BATCH], bristle[BATCH]; /* noise across it */
    float cover[BATCH], rim[BATCH], light_side[BATCH];
    float tooth[BATCH], allowed[BATCH];
} Pixels;

static inline void place_block(const Brush *brush, int x, int y, int first, Pixels *restrict pixels)
{
#pragma omp simd
    for (int lane = 0; lane < STIRRY_LANES; lane++) {
        const StirryPlace place = stirry_footprint_lane(&brush->shape, x, y, lane);
        pixels->run[first + lane] = place.along * brush->inverse_radius + 0.8f;
        pixels->across[first + lane] = place.across * brush->inverse_radius;
    }
}

/* The hand sways and trembles, and the mark swells after landing and tapers as it lifts. */
static inline void move_hand(const Brush *brush, int count, Pixels *restrict pixels)
{
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const float run = stirry_max(pixels->run[i], -8);
        const Pair sway = noise_pair(brush->stroke.key, run * 0.4f + brush->phase);
        const Pair tremor = noise_pair(brush->stroke.key + 1, run * 1.3f + brush->phase);
        pixels->sway[0][i] = sway.first, pixels->sway[1][i] = sway.second;
        pixels->tremor[0][i] = tremor.first, pixels->tremor[1][i] = tremor.second;
    }
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const float run = pixels->run[i], done = stirry_unit(run * brush->inverse_length_radii);
        const float landing = stirry_unit(1 - run * brush->inverse_landing_radii);
        const float tapered = 1 - brush->stroke.taper * done * done;
        const float width =
            (0.95f + 0.1f * pixels->sway[1][i]) * (tapered - brush->point * landing * landing);
        const float side = pixels->across[i] + 0.08f * pixels->sway[0][i];
        const float first = pixels->tremor[0][i], second = pixels->tremor[1][i];
        const float fray = 0.07f * (side > 0 ? first : second) + 0.045f * pixels->tooth[i];
        pixels->done[i] = done;
        pixels->v[i] = stirry_clamp(side / width, -2, 2);
        pixels->margin[i] = stirry_min(width - fabsf(side) + fray,
                                       STIRRY_STROKE_REACH * tapered - fabsf(pixels->across[i]));
    }
}

/* The finer streaks shift between two patterns along the way, so that none runs true. */
static inline void part_bristles(const Brush *brush, int count, Pixels *restrict pixels)
{
    const uint32_t key = brush->stroke.key;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const float at = 0.9f * pixels->v[i] + 0.025f * pixels->tremor[1][i] +
                         brush->twist * pixels->done[i] + brush->phase;
        const Pair locks = noise_pair(key + 2, at * streaks_per_radius[LOCKS]);
        const Pair clumps = noise_pair(key + 3, at * streaks_per_radius[CLUMPS]);
        const Pair bristles = noise_pair(key + 4, at * streaks_per_radius[BRISTLES]);
        pixels->lock[0][i] = locks.first * brush->clarity[LOCKS];
        pixels->lock[1][i] = locks.second * brush->clarity[LOCKS];
        pixels->clump[i] =
            stirry_mix(clumps.first, clumps.second, 0.5f + 0.5f * pixels->sway[1][i]) *
            brush->clarity[CLUMPS];
        pixels->bristle[i] =
            stirry_mix(bristles.first, bristles.second, 0.5f + 0.5f * pixels->tremor[0][i]) *
            brush->clarity[BRISTLES];
    }
}

static inline void find_cover(const Brush *brush, int count, Pixels *restrict pixels)
{
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const float v = pixels->v[i], v2 = v * v, run = pixels->run[i], done = pixels->done[i];
        const float lock = pixels->lock[0][i], clump = pixels->clump[i];
        const float grain = pixels->bristle[i] + pixels->tooth[i];

        /* Each clump of bristles lands, and lifts off, in its own time. */
        const float from_start =
            run - 0.3f + v * (brush->slant - v * (0.25f + 0.35f * v2)) + 0.21f * (lock + clump);
        const float from_end =
            0.5f * (brush->length_radii - run) - 0.3f * v2 +
            brush->stroke.dryness * (0.6f * (lock + clump) + 0.15f * grain - 0.3f);
        const float from_reach = brush->length_radii / 2 + (STIRRY_STROKE_REACH - 0.8f) -
                                 fabsf(run - brush->length_radii / 2);
        const float inside =
            brush->shape.radius *
            stirry_min(stirry_min(pixels->margin[i], from_reach), stirry_min(from_start, from_end));

        /* The hand presses more on one side. On the other, and as the load runs out, paint catches
         * only on the top of the weave. */
        const float light_side = stirry_unit(brush->lean * v + 0.35f * pixels->sway[0][i]);
        const float load = 4 -
                           5 * brush->drying * (done * done + (0.25f + 0.75f * light_side) * v2) +
                           lock + 1.8f * clump + 1.3f * grain;
        pixels->cover[i] = stirry_unit(inside + 0.5f) * stirry_unit(load) * brush->stroke.opacity *
                           pixels->allowed[i];
        pixels->rim[i] = stirry_unit(inside * brush->inverse_rim_pixels + 0.2f);
        pixels->light_side[i] = light_side;
    }
}

static inline void lay_paint(const Brush *brush, const Pixels *restrict pixels, int first,
                             StirryBlock *restrict block)
{
    const StirryStroke *stroke = &brush->stroke;
#pragma omp simd
    for (int lane = 0; lane < STIRRY_LANES; lane++) {
        const int i = first + lane;
        const float v = pixels->v[i], v2 = v * v, done = pixels->done[i], cover = pixels->cover[i];
        const float clump = pixels->clump[i], light_side = pixels->light_side[i];
        const float streak = clump + 0.55f * pixels->bristle[i];

        /* It carries its second colour in streaks, and drags up the wet paint under it. */
        const float second =
            stirry_unit(0.05f + 0.9f * pixels->lock[1][i] + 0.7f * streak + 0.5f * done);
        const float dragged = stirry_clamp(
            stroke->dryness * (0.6f * (done - streak) + 0.45f * light_side * v2 - 0.15f), 0, 0.75f);
        for (int c = 0; c < 3; c++)
            block->colour[c][lane] =
                stirry_mix(block->colour[c][lane],
                           stirry_mix(stroke->colours[0][c], stroke->colours[1][c], second),
                           cover - cover * dragged);

        /* Paint heaps up where the brush lands, and is ploughed out to the side that is pressed. */
        const float heap = stirry_unit(1.2f - 0.5f * pixels->run[i]), rim = pixels->rim[i];
        const float bank =
            stirry_min(v2 * v2, 1) *
            stirry_max(0.2f - 0.8f * brush->lean * v + 0.55f * pixels->tremor[1][i], -0.3f);
        const float body = (1 - 0.8f * done) * (0.6f - 0.5f * light_side + bank) +
                           heap * heap * (0.6f + 0.4f * clump) +
                           0.3f * (pixels->lock[0][i] + streak);
        block->height[lane] +=
            cover * rim * (brush->depth_pixels * body * (2 - rim) - 0.82f * block->height[lane]);
    }
}

typedef struct {
    StirrySurface *surface;
    const StirryStroke *strokes;
    const int *chosen;
    float bareness;
} Brushing;

/* A stroke keeps to its region, but fades across a feathered edge rather than stop dead. */
static inline void find_allowed(const StirryBlockRegions *regions, int region, float *allowed)
{
#pragma omp simd
    for (int lane = 0; lane < STIRRY_LANES; lane++) {
        const int here = regions->region[lane];
        const float feather = regions->feather[lane];
        allowed[lane] = here == region ? 1 : (here ^ region) & 1 ? feather : 0;
    }
}

static inline void brush_blocks(const Brush *brush, StirrySurface *surface, const int *blocks,
                                int count, Pixels *pixels)
{
    const int columns = surface->area.width / STIRRY_BLOCK_SIDE;
    const float per_row = 1 / (float)columns;
    for (int k = 0; k < count; k++) {
        const int row = (int)(((float)blocks[k] + 0.5f) * per_row), first = k * STIRRY_LANES;
        place_block(brush, surface->area.x + (blocks[k] - row * columns) * STIRRY_BLOCK_SIDE,
                    surface->area.y + row * STIRRY_BLOCK_SIDE, first, pixels);
        memcpy(pixels->tooth + first, surface->blocks[blocks[k]].tooth,
               sizeof surface->blocks->tooth);
        if (surface->region == STIRRY_REGION_MIXED)
            find_allowed(&surface->regions[blocks[k]], brush->stroke.region,
                         pixels->allowed + first);
    }
    move_hand(brush, count * STIRRY_LANES, pixels);
    part_bristles(brush, count * STIRRY_LANES, pixels);
    find_cover(brush, count * STIRRY_LANES, pixels);
    for (int k = 0; k < count; k++)
        lay_paint(brush, pixels, k * STIRRY_LANES, &surface->blocks[blocks[k]]);
}

STIRRY_KERNEL(brush_strokes, Brushing)
{
    StirrySurface *surface = work->surface;
    int blocks[STIRRY_SURFACE_BLOCKS + 1];
    Pixels pixels;
    for (int i = 0; i < BATCH; i++)
        pixels.allowed[i] = 1;
    for (int i = begin; i < end; i++) {
        const StirryStroke *stroke = &work->strokes[work->chosen[i]];
        if (surface->region != STIRRY_REGION_MIXED && stroke->region != surface->region)
            continue;
        const Brush brush = load_brush(stroke, surface->pixels_per_unit, work->bareness);
        const int count = stirry_footprint_blocks(&brush.shape, surface->area, blocks);
        for (int k = 0; k < count; k += BATCH_BLOCKS)
            brush_blocks(&brush, surface, blocks + k, MIN(BATCH_BLOCKS, count - k), &pixels);
    }
}

void stirry_surface_brush(StirrySurface *surface, const StirryStroke *strokes, const int *chosen,
                          int count, float bareness, const StirryJob *job)
{
    const Brushing work = {surface, strokes, chosen, bareness};
    stirry_run(job, &brush_strokes, &work, count, count);
}
