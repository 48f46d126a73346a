#include "solver/paint/seeds.h"

/* The greatest magnitude in each column of a row of squares, and the row of cells that it is in. */
typedef struct {
    const StirryGrid *grid;
    float *peaks;
    int *rows;
} Strip;

static void read_strip(const Strip *strip, float top, float pitch)
{
    const StirryGrid *grid = strip->grid;
    const int first = MIN((int)(top * grid->cells_per_unit.y), grid->height - 1);
    const int end = CLAMP((int)((top + pitch) * grid->cells_per_unit.y), first + 1, grid->height);
    float *restrict peaks = strip->peaks;
    int *restrict rows = strip->rows;
    for (int y = first; y < end; y++) {
        const float *values = stirry_grid_row(grid, y);
#pragma omp simd
        for (int x = 0; x < grid->width; x++) {
            const int row = rows[x];
            rows[x] = fabsf(values[x]) >= peaks[x] ? y : row;
            peaks[x] = stirry_max(fabsf(values[x]), peaks[x]);
        }
    }
}

/* Returns the column of the strip's greatest magnitude in a square. */
static int peak_column(const Strip *strip, float left, float pitch)
{
    const StirryGrid *grid = strip->grid;
    int best = MIN((int)(left * grid->cells_per_unit.x), grid->width - 1);
    const int end = MIN((int)((left + pitch) * grid->cells_per_unit.x), grid->width);
    for (int x = best + 1; x < end; x++)
        best = strip->peaks[x] > strip->peaks[best] ? x : best;
    return best;
}

/* Features on a face matter most, and specks in grass or in the current least. */
static float error_allowed(const StirryLattice *lattice, StirryPoint at)
{
    const StirryGuide *guide = lattice->guide;
    const int middle = stirry_grid_index(guide->free, at);
    const float tender = guide->tender->values[middle];
    const float texture = stirry_grid_at(guide->texture, at) * stirry_ramp(tender, 0.6f, 0) *
                          (1 - 0.6f * guide->straight->values[middle]);
    const float gloom = stirry_ramp(stirry_grid_at(guide->key, at), 0.55f, 0.25f) * (1 - texture);
    return (1 + (lattice->layer->narrow ? 1.6f : 0.8f) * texture +
            1.5f * stirry_ramp(guide->free->values[middle], 0.5f, 1) +
            20 * guide->halo->values[middle]) *
           (1 - 0.52f * stirry_ramp(tender, 0, 0.75f)) /
           stirry_mix(guide->faintness, 1, stirry_max(guide->free->values[middle], tender)) *
           (1 - 0.4f * gloom * (1 - tender));
}

/* `excess` is the peak that the seed stands on, over the least that calls for a stroke. */
static gboolean wanted(const StirryLattice *lattice, StirrySeed seed, float excess)
{
    const StirryGuide *guide = lattice->guide;
    const float luck = stirry_random(seed.key, 2);
    float depth;
    switch (lattice->layer->placing) {
    case STIRRY_EVERYWHERE:
        return TRUE;
    case STIRRY_ACCENTS:
        return luck < (0.6f + 0.3f * stirry_grid_at(guide->free, seed.at)) *
                          (1 - 2 * stirry_grid_at(guide->tender, seed.at));
    case STIRRY_RINGS:
        return guide->halo->values[stirry_grid_index(guide->halo, seed.at)] > 0.5f &&
               luck * stirry_lights_nearest(guide->lights, seed.at, &depth)->radius < 0.06f;
    case STIRRY_CONTOURS:
        return excess > 1 + 1.1f * luck;
    default:
        return excess > (1.6f + 0.8f * luck) * error_allowed(lattice, seed.at);
    }
}

int stirry_find_seeds(const StirryLattice *lattice, int row, StirrySeed *seeds)
{
    const StirrySettings *settings = lattice->settings;
    const gboolean contours = lattice->layer->placing == STIRRY_CONTOURS;
    const float pitch = lattice->pitch, top = (float)row * pitch;
    const float least = contours
                            ? 0.45f / (settings->contours + 1e-9f)
                            : 0.5f * lattice->layer->missing * stirry_exp(1 - 2 * settings->detail);
    const StirryGrid *grid = contours ? lattice->guide->edge : lattice->error;
    const Strip strip = {grid, g_new0(float, grid ? grid->width : 0),
                         g_new0(int, grid ? grid->width : 0)};
    const float *peaks = strip.peaks;
    if (grid)
        read_strip(&strip, top, pitch);

    const uint32_t row_key = stirry_hash(lattice->key, (uint32_t)row);
    int count = 0;
    for (int column = 0; column < lattice->columns; column++) {
        const float left = (float)column * pitch;
        if (grid && (left >= lattice->guide->extent.width || top >= lattice->guide->extent.height))
            break;
        const int peak = grid ? peak_column(&strip, left, pitch) : 0;
        if (grid && peaks[peak] < least)
            continue;
        const uint32_t key = stirry_hash(row_key, (uint32_t)column);
        /* Some start outside the picture, or its edges would be thinly covered. */
        const StirrySeed seed = {grid ? stirry_grid_centre(grid, peak, strip.rows[peak])
                                      : (StirryPoint){left + pitch * (stirry_random(key, 0) - 0.6f),
                                                      top + pitch * (stirry_random(key, 1) - 0.6f)},
                                 key};
        if (stirry_random(key, 3) < settings->brushwork &&
            wanted(lattice, seed, grid ? peaks[peak] / least : 0))
            seeds[count++] = seed;
    }
    g_free(strip.peaks);
    g_free(strip.rows);
    return count;
}
