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

static inline void brush_block(const Brush *brush, int x, int y, const float *restrict allowed,
                               StirryBlock *restrict block)
{
    const StirryStroke *stroke = &brush->stroke;
    const float radius = brush->shape.radius;
#pragma omp simd
    for (int lane = 0; lane < STIRRY_LANES; lane++) {
        /* `run` and `side` are in radii, `done` goes from 0 to 1, and `v` from -1 to 1 across. */
        const StirryPlace place = stirry_footprint_lane(&brush->shape, x, y, lane);
        const float run = place.along * brush->inverse_radius + 0.8f;
        const float done = stirry_unit(run * brush->inverse_length_radii);
        const Pair sway = noise_pair(stroke->key, stirry_max(run * 0.4f + brush->phase, 0));
        const Pair tremor = noise_pair(stroke->key + 1, stirry_max(run * 1.3f + brush->phase, 0));
        const float side = place.across * brush->inverse_radius + 0.08f * sway.first;
        const float landing = stirry_unit(1 - run * brush->inverse_landing_radii);
        const float width = (0.95f + 0.1f * sway.second) *
                            (1 - stroke->taper * done * done - brush->point * landing * landing);
        const float v = stirry_clamp(side / width, -2, 2), v2 = v * v;

        /* Each size of streak shifts between two patterns along the way, so none runs true. */
        const float drift = 0.5f + 0.5f * sway.second, flicker = 0.5f + 0.5f * tremor.first;
        const float at = 0.5f * (v + stirry_clamp(side, -2, 2)) + 0.025f * tremor.second +
                         brush->twist * done + brush->phase;
        const Pair locks = noise_pair(stroke->key + 2, at * streaks_per_radius[LOCKS]);
        const Pair clumps = noise_pair(stroke->key + 3, at * streaks_per_radius[CLUMPS]);
        const Pair bristles = noise_pair(stroke->key + 4, at * streaks_per_radius[BRISTLES]);
        const float lock = locks.first * brush->clarity[LOCKS];
        const float clump = stirry_mix(clumps.first, clumps.second, drift) * brush->clarity[CLUMPS];
        const float bristle =
            stirry_mix(bristles.first, bristles.second, flicker) * brush->clarity[BRISTLES];

        /* How far inside the mark this is, in radii: from its sides, its start and its end, where
         * each clump of bristles lifts off in its own time. */
        const float tooth = block->tooth[lane];
        const float fray = (side > 0 ? tremor.first : tremor.second) * 0.07f + 0.045f * tooth;
        const float from_side = width - fabsf(side) + fray;
        const float from_start = run - 0.3f - 0.35f * v2 * v2 - 0.25f * v2 + brush->slant * v +
                                 0.22f * lock + 0.2f * clump + 0.06f * tooth;
        const float from_end =
            0.5f * (brush->length_radii - run - 0.6f * v2) +
            stroke->dryness * (0.6f * lock + 0.6f * clump + 0.25f * bristle - 0.2f);
        const float inside = stirry_min(from_side, stirry_min(from_start, from_end)) * radius;

        /* The hand presses more on one side. On the other, and as the load runs out, paint catches
         * only on the top of the weave. */
        const float light_side = stirry_unit(brush->lean * v + 0.35f * sway.first);
        const float load = 1 - brush->drying * (done * done + (0.25f + 0.75f * light_side) * v2) +
                           0.2f * lock + 0.36f * clump + 0.26f * bristle + 0.27f * tooth;
        const float cover = stirry_unit(inside + 0.5f) * stirry_unit(load * 5 - 1) *
                            stroke->opacity * allowed[lane];

        /* It carries its second colour in streaks, and drags up the wet paint under it. */
        const float second = stirry_unit(0.3f + 0.9f * locks.second * brush->clarity[LOCKS] +
                                         0.7f * clump + 0.4f * bristle + 0.5f * (done - 0.5f));
        const float dragged =
            stirry_clamp(stroke->dryness * (0.6f * done + 0.45f * light_side * v2 - 0.15f -
                                            0.5f * clump - 0.4f * bristle),
                         0, 0.75f);
        const float laid = cover * (1 - dragged);
        for (int c = 0; c < 3; c++)
            block->colour[c][lane] =
                stirry_mix(block->colour[c][lane],
                           stirry_mix(stroke->colours[0][c], stroke->colours[1][c], second), laid);

        /* Paint heaps up where the brush lands, and is ploughed out to the side that is pressed. */
        const float rim = stirry_unit(inside * brush->inverse_rim_pixels + 0.2f);
        const float heap = stirry_unit(1.2f - 0.5f * run);
        const float bank = stirry_min(v2 * v2, 1) *
                           stirry_max(0.2f - 0.8f * brush->lean * v + 0.55f * tremor.second, -0.3f);
        const float body = (0.6f - 0.55f * done) * (1 - 0.8f * light_side) +
                           heap * heap * (0.6f + 0.4f * clump) + bank * (1 - 0.6f * done) +
                           0.32f * lock + 0.3f * clump + 0.13f * bristle +
                           0.06f * tremor.first * clumps.second;
        const float under = block->height[lane];
        const float over = under * (1 - 0.82f * rim) + brush->depth_pixels * body * rim * (2 - rim);
        block->height[lane] = stirry_mix(under, over, cover);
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

STIRRY_KERNEL(brush_strokes, Brushing)
{
    StirrySurface *surface = work->surface;
    const gboolean mixed = surface->region == STIRRY_REGION_MIXED;
    const int columns = surface->area.width / STIRRY_BLOCK_SIDE;
    const float per_row = 1 / (float)columns;
    int blocks[STIRRY_SURFACE_BLOCKS + 1];
    float allowed[STIRRY_LANES];
    for (int lane = 0; lane < STIRRY_LANES; lane++)
        allowed[lane] = 1;
    for (int i = begin; i < end; i++) {
        const StirryStroke *stroke = &work->strokes[work->chosen[i]];
        if (!mixed && stroke->region != surface->region)
            continue;
        const Brush brush = load_brush(stroke, surface->pixels_per_unit, work->bareness);
        const int count = stirry_footprint_blocks(&brush.shape, surface->area, blocks);
        for (int k = 0; k < count; k++) {
            const int row = (int)(((float)blocks[k] + 0.5f) * per_row);
            if (mixed)
                find_allowed(&surface->regions[blocks[k]], stroke->region, allowed);
            brush_block(&brush, surface->area.x + (blocks[k] - row * columns) * STIRRY_BLOCK_SIDE,
                        surface->area.y + row * STIRRY_BLOCK_SIDE, allowed,
                        &surface->blocks[blocks[k]]);
        }
    }
}

void stirry_surface_brush(StirrySurface *surface, const StirryStroke *strokes, const int *chosen,
                          int count, float bareness, const StirryJob *job)
{
    const Brushing work = {surface, strokes, chosen, bareness};
    stirry_run(job, &brush_strokes, &work, count, count);
}
