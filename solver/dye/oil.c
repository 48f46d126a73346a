/* Oil in water, as a phase field: 1 in the oil and 0 outside.
 *
 * Each tick steepens its edges and blurs them again. That moves an edge by its curvature (Merriman,
 * Bence and Osher, 1992), and each bead is given back the area that it had. How far the edges moved
 * is also the force of surface tension on the fluid. */
#include "solver/dye/fields.h"
#include "solver/dye/islands.h"

enum { LEVELS = 1024, TICKS_TO_SHOW = 20, GRAIN = 32768 };

/* One blur alone favours the axes, and would leave the beads squarish. */
enum { BLURS = 4 };

/* Thinner oil belongs to no bead, and a bead that is nowhere thicker dissolves. */
static const float SKIRT = 0.1f, LEAST_BEAD = 0.6f;

/* Returns the level that `share` of the values, from 0 to 1, lie above. */
static float level_above(const StirryGrid *grid, float share)
{
    int counts[LEVELS] = {0}, level = LEVELS, above = 0;
    for (int i = 0; i < stirry_grid_count(grid); i++)
        counts[(int)stirry_clamp(grid->values[i] * LEVELS, 0, LEVELS - 1)]++;
    while (level > 0 && (float)above < share * (float)stirry_grid_count(grid))
        above += counts[--level];
    return (float)level / LEVELS;
}

static StirryLinear mean_colour(const StirryLinear *colours, const StirryGrid *lightness,
                                float level, gboolean above)
{
    double sums[4] = {0, 0, 0, 1e-9};
    for (int i = 0; i < stirry_grid_count(lightness); i++) {
        const StirryLinear colour = colours[i];
        /* A dye is the colour of those that have one. */
        const StirryDyeAmounts dyes = stirry_separate(colour);
        const float purity = (1 - dyes.black - dyes.white) / (1.05f - dyes.black);
        const float weight =
            (lightness->values[i] >= level) == above ? 0.02f + purity * purity : 1e-9f;
        const float parts[4] = {colour.r, colour.g, colour.b, 1};
        for (int part = 0; part < 4; part++)
            sums[part] += weight * colour.a * parts[part];
    }
    return (StirryLinear){(float)(sums[0] / sums[3]), (float)(sums[1] / sums[3]),
                          (float)(sums[2] / sums[3]), 1};
}

/* Returns from 0 to 1 how deep a point lies in one of many round beads of many sizes. */
static float beads_at(uint32_t key, StirryPoint at)
{
    for (int size = 0; size < 3; size++, at = (StirryPoint){2.1f * at.x, 2.1f * at.y}) {
        const int column = stirry_floor(at.x), row = stirry_floor(at.y);
        const uint32_t bead = stirry_hash(stirry_hash(key + size, column), row);
        const float radius = 0.2f + 0.27f * stirry_random(bead, 0), room = 0.5f - radius;
        const float distance =
            stirry_length(at.x - (float)column - 0.5f - room * stirry_random_signed(bead, 1),
                          at.y - (float)row - 0.5f - room * stirry_random_signed(bead, 2)) /
            radius;
        if (distance < 1)
            return stirry_ramp(distance, 1, 0.6f);
    }
    return 0;
}

void stirry_oil_pour(StirryDyes *dyes, const StirryLinear *colours, const StirryJob *job)
{
    stirry_dyes_turn_on(dyes, STIRRY_FIELD_OIL, 1);
    StirryGrid *oil = dyes->fields[STIRRY_FIELD_OIL];
    const int count = stirry_grid_count(oil);
    for (int i = 0; i < count; i++)
        oil->values[i] = colours[i].a * stirry_lightness(colours[i]);
    const float pale = level_above(oil, dyes->settings.oil);
    dyes->oil.look = (StirryOilLook){0, mean_colour(colours, oil, pale, TRUE),
                                     mean_colour(colours, oil, pale, FALSE)};

    /* Where the picture is even, oil lies in beads of its own choosing. */
    stirry_grid_blur(oil, 0.008f, job);
    const uint32_t key = stirry_hash((uint32_t)dyes->settings.seed, 7);
    const float density = 6 / dyes->settings.bead_size;
    for (int i = 0; i < count; i++) {
        const StirryPoint at = stirry_grid_centre_of(oil, i);
        const float beads = beads_at(key, (StirryPoint){density * (0.8f * at.x + 0.6f * at.y),
                                                        density * (0.8f * at.y - 0.6f * at.x)});
        oil->values[i] = 0.55f * oil->values[i] + 0.45f * beads;
    }
    const float level = level_above(oil, dyes->settings.oil);
    for (int i = 0; i < count; i++)
        dyes->oil.area += oil->values[i] = oil->values[i] >= level ? 1 : 0;
}

/* In cells² a tick. With less, edges would catch on the cells. */
static float blurring(const StirryDyes *dyes)
{
    const StirryPoint density = dyes->shape.cells_per_unit;
    return stirry_clamp(dyes->settings.surface_tension * density.x * density.y * 7e-6f, 1, 8);
}

/* Returns how steeply the logarithm of oil over water rises across an edge, in each cell. */
static float steepness(const StirryDyes *dyes)
{
    return STIRRY_PI / sqrtf(8 * blurring(dyes));
}

typedef struct {
    double had, has, edge; /* areas, and the room that there is to change them */
    float peak, gain;
} Bead;

static inline float steepened(float oil)
{
    return oil * oil / (oil * oil + (1 - oil) * (1 - oil));
}

typedef struct {
    const StirryGrid *old;
    StirryGrid *oil, *const *force;
    float gain;
    StirryStain *stain;
    float depth;
} Edges;

STIRRY_KERNEL(steepen, Edges)
{
    float *oil = work->oil->values;
#pragma omp simd
    for (int i = begin; i < end; i++)
        oil[i] = oil[i] > 1e-6f ? steepened(stirry_unit(oil[i])) : 0;
}

static void keep_areas(const StirryGrid *old, StirryGrid *oil, double area)
{
    int count;
    g_autofree int *numbers = stirry_islands(old, SKIRT, &count);
    g_autofree Bead *beads = g_new0(Bead, count + 1);
    const int cells = stirry_grid_count(oil);
    for (int i = 0; i < cells;) {
        const int number = numbers[i];
        float had = 0, has = 0, edge = 0, peak = beads[number].peak;
        for (const int end = MIN(i + 64, cells); i < end && numbers[i] == number; i++) {
            had += old->values[i];
            has += oil->values[i];
            edge += oil->values[i] * (1 - oil->values[i]);
            peak = stirry_max(peak, old->values[i]);
        }
        const Bead bead = beads[number];
        beads[number] = (Bead){bead.had + had, bead.has + has, bead.edge + edge, peak};
    }
    /* What skirts, dissolved beads and transport have lost or gained goes to all edges alike. */
    double edges = 1e-9;
    for (Bead *bead = beads; bead <= beads + count; bead++) {
        area -= bead->peak < LEAST_BEAD ? bead->has : bead->had;
        edges += bead->peak < LEAST_BEAD ? 0 : bead->edge;
    }
    for (Bead *bead = beads; bead <= beads + count; bead++)
        if (bead->peak >= LEAST_BEAD)
            bead->gain = stirry_clamp(
                (float)((bead->had - bead->has) / (bead->edge + 1e-9) + area / edges), -1, 1);
    for (int i = 0; i < cells; i++)
        oil->values[i] += beads[numbers[i]].gain * oil->values[i] * (1 - oil->values[i]);
}

STIRRY_KERNEL(find_tension, Edges)
{
    const int width = work->oil->width;
    g_autofree StirryPoint *slopes = g_new(StirryPoint, width);
    for (int y = begin; y < end; y++) {
        stirry_grid_slopes(work->oil, y, slopes);
        const float *now = stirry_grid_row(work->oil, y), *old = stirry_grid_row(work->old, y);
        float *across = stirry_grid_row(work->force[0], y),
              *down = stirry_grid_row(work->force[1], y);
        const float gain = work->gain;
#pragma omp simd
        for (int x = 0; x < width; x++) {
            across[x] = gain * (old[x] - now[x]) * slopes[x].x;
            down[x] = gain * (old[x] - now[x]) * slopes[x].y;
        }
    }
}

void stirry_oil_gather(StirryDyes *dyes, const StirryJob *job)
{
    StirryGrid *oil = dyes->fields[STIRRY_FIELD_OIL];
    g_autoptr(StirryGrid) old = stirry_grid_copy(oil);
    g_autoptr(StirryGrid) amounts = stirry_grid_new_filled(oil, blurring(dyes) / BLURS);
    const Edges work = {old, oil, dyes->oil.force,
                        6 * oil->cells_per_unit.x / (blurring(dyes) * steepness(dyes))};
    stirry_run(job, &steepen, &work, stirry_grid_count(oil), G_MAXINT / 2);
    keep_areas(old, oil, dyes->oil.area);
    for (int i = 0; i < BLURS; i++)
        stirry_fluid_spread(stirry_dyes_carrier(dyes), &oil->values, 1, amounts->values, job);
    for (int axis = 0; axis < 2 && !dyes->oil.force[axis]; axis++)
        dyes->oil.force[axis] = stirry_grid_new_like(oil);
    stirry_run(job, &find_tension, &work, oil->height, oil->height);
}

/* The logarithm of oil over water, by a fourth root that stays bounded deep inside. */
STIRRY_KERNEL(find_depth, Edges)
{
    const float *oil = work->old->values, scale = work->depth;
    float *depth = work->oil->values;
#pragma omp simd
    for (int i = begin; i < end; i++) {
        const float share = stirry_clamp(oil[i], 1e-6f, 1 - 1e-6f);
        const float root = sqrtf(sqrtf(sqrtf(share / (1 - share))));
        depth[i] = scale * 4 * (root - 1 / root);
    }
}

STIRRY_KERNEL(light_edges, Edges)
{
    const int width = work->oil->width;
    g_autofree StirryPoint *slopes = g_new(StirryPoint, width);
    for (int y = begin; y < end; y++) {
        stirry_grid_slopes(work->oil, y, slopes);
        const float *depth = stirry_grid_row(work->oil, y);
        float(*cells)[STIRRY_CELL_PARTS] = work->stain->cells + y * width;
#pragma omp simd
        for (int x = 0; x < width; x++) {
            cells[x][STIRRY_CELL_OIL] = depth[x];
            cells[x][STIRRY_CELL_FACING] =
                (0.574f * slopes[x].x + 0.819f * slopes[x].y) /
                stirry_max(stirry_length(slopes[x].x, slopes[x].y), 0.4f);
        }
    }
}

void stirry_oil_show(const StirryDyes *dyes, StirryStain *stain, const StirryJob *job)
{
    const StirryGrid *oil = dyes->fields[STIRRY_FIELD_OIL];
    g_autoptr(StirryGrid) depth = stirry_grid_new_like(oil);
    const Edges work = {oil, depth, .stain = stain,
                        .depth = 1 / (steepness(dyes) * oil->cells_per_unit.x)};
    stirry_run(job, &find_depth, &work, stirry_grid_count(oil), GRAIN);
    stirry_run(job, &light_edges, &work, oil->height, stirry_cheap_rows(oil->width));
    stain->oil = dyes->oil.look;
    stain->oil.amount = stirry_ramp((float)dyes->tick, 0, TICKS_TO_SHOW);
    const StirryFading fading = stirry_look_fading(&dyes->look, (float)dyes->tick * STIRRY_TICK);
    stain->oil.oil = stirry_faded(stain->oil.oil, &fading);
    stain->oil.water = stirry_faded(stain->oil.water, &fading);
}
