#include "solver/paint/ground.h"

enum { CELLS = 160, THREADS_PER_UNIT = 860, LUMPS_PER_UNIT = 620, SIDE = STIRRY_SURFACE_SIDE };

struct StirryGround {
    StirryGrid *shape;
    float (*cells)[4]; /* the wash's colour, and how thin it is */
    int *regions;
    float linen[4];
};

typedef struct {
    const StirryMixer *mixer;
    StirryGround *ground;
    StirryJob job; /* for one thread */
} Washing;

static gboolean beside_a_wall(const StirryGuide *guide, StirryPoint at, int region)
{
    const float reach = 0.009f;
    for (int corner = 0; guide->obstacles && corner < 4; corner++)
        if (stirry_obstacles_region_of(
                guide->obstacles, (StirryPoint){at.x + (corner & 1 ? reach : -reach),
                                                at.y + (corner & 2 ? reach : -reach)}) != region)
            return TRUE;
    return FALSE;
}

STIRRY_KERNEL(wash_rows, Washing)
{
    const StirryGround *ground = work->ground;
    const StirryGuide *guide = work->mixer->guide;
    const int width = ground->shape->width;
    g_autofree StirryDip *dips = g_new(StirryDip, width);
    for (int y = begin; y < end; y++) {
        float(*cells)[4] = ground->cells + (size_t)y * width;
        for (int x = 0; x < width; x++) {
            const StirryPoint at = stirry_grid_centre(ground->shape, x, y);
            const int fine = stirry_grid_index(guide->fine.l, at);
            dips[x] = (StirryDip){at, stirry_colours_get(&guide->fine, fine)};
            ground->regions[y * width + x] = stirry_guide_region(guide, fine);
        }
        stirry_mix_paints(work->mixer, dips, width, FALSE, cells, &work->job);
        /* Pale linen in a dark passage, or on a face or a light, would look like dirt. */
        for (int x = 0; x < width; x++) {
            const int cell = stirry_grid_index(guide->halo, dips[x].at);
            cells[x][3] =
                stirry_ramp(guide->tender->values[cell] + guide->halo->values[cell], 0.8f, 0) *
                stirry_ramp(guide->soft.l->values[cell], 0, 0.9f);
            if (beside_a_wall(guide, dips[x].at, ground->regions[y * width + x]))
                cells[x][3] = 0; /* where strokes stop short, it would outline the selection */
        }
    }
}

StirryGround *stirry_ground_new(const StirryMixer *mixer, const StirryJob *job)
{
    const StirryPicture *picture = mixer->picture;
    StirryGround *ground = g_new(StirryGround, 1);
    *ground = (StirryGround){.shape = stirry_grid_new(picture->extent, CELLS),
                             .linen = {0.8f, 0.72f, 0.56f, 1}};
    ground->cells = g_malloc_n(stirry_grid_count(ground->shape), sizeof *ground->cells);
    ground->regions = g_new(int, stirry_grid_count(ground->shape));
    if (picture->from_srgb)
        picture->from_srgb(ground->linen, 1, picture->convert_data);
    const Washing work = {mixer, ground, {.threads = 1, .vector_level = job->vector_level}};
    stirry_run(job, &wash_rows, &work, ground->shape->height, 8);
    return ground;
}

void stirry_ground_free(StirryGround *ground)
{
    stirry_grid_free(ground->shape);
    g_free(ground->cells);
    g_free(ground->regions);
    g_free(ground);
}

/* The threads that run one way, met by the pixels of a row or a column. */
typedef struct {
    float over[SIDE];  /* 1 on a thread's crown, and -1 on its neighbour's */
    float crest[SIDE]; /* how high the thread stands; no two are alike */
} Threads;

static inline void spin_threads(Threads *threads, uint32_t key, int first_pixel,
                                float pixels_per_unit)
{
    const float per_pixel = THREADS_PER_UNIT / pixels_per_unit;
    const float clarity = stirry_ramp(1 / per_pixel, 2, 4);
#pragma omp simd
    for (int i = 0; i < SIDE; i++) {
        const float at = ((float)(first_pixel + i) + 0.5f) * per_pixel;
        const float uneven = at + 0.45f * stirry_noise(key, 0.4f * at);
        const float pairs = uneven / 2 - (float)stirry_floor(uneven / 2);
        threads->over[i] = clarity * stirry_sin(2 * STIRRY_PI * pairs);
        threads->crest[i] = 0.55f * (threads->over[i] * threads->over[i] - clarity * clarity / 2) +
                            0.25f * clarity * stirry_noise(key + 1, 0.8f * at);
    }
}

typedef struct {
    const StirryGround *ground;
    const StirryPriming *priming;
    StirrySurface *surface;
} Priming;

static inline StirryGridTap tap_at(const Priming *work, int x, int y)
{
    const StirrySurface *surface = work->surface;
    return stirry_grid_tap(
        work->ground->shape,
        (StirryPoint){((float)(surface->area.x + x) + 0.5f) / surface->pixels_per_unit,
                      ((float)(surface->area.y + y) + 0.5f) / surface->pixels_per_unit});
}

static inline const float *photograph_at(const Priming *work, int x, int y)
{
    const StirryRect shown = work->surface->shown;
    x = CLAMP(x, shown.x, shown.x + shown.width - 1);
    y = CLAMP(y, shown.y, shown.y + shown.height - 1);
    return work->priming->photograph + 4 * (y * SIDE + x);
}

/* Near an edge between regions, takes the wash only from the pixel's own. A sliver of a region that
 * has none nearby keeps the photograph. */
static inline void keep_wash_to_regions(const Priming *work, int y, float wash[4][SIDE])
{
    const StirrySurface *surface = work->surface;
    const StirryGround *ground = work->ground;
    for (int x = 0; x < surface->area.width; x++) {
        const int region =
            surface->regions[stirry_surface_block(surface, x, y)].region[stirry_lane(x, y)];
        const StirryGridTap tap = tap_at(work, x, y);
        const int *above = ground->regions + tap.top_left, *below = above + ground->shape->width;
        if (above[0] == region && above[1] == region && below[0] == region && below[1] == region)
            continue;
        const float *photograph = photograph_at(work, x, y);
        float total = 1e-4f,
              sum[4] = {total * photograph[0], total * photograph[1], total * photograph[2]};
        for (int corner = 0; corner < 4; corner++) {
            const int cell = tap.top_left + corner % 2 + corner / 2 * ground->shape->width;
            const float share = (corner % 2 ? tap.right : 1 - tap.right) *
                                (corner / 2 ? tap.down : 1 - tap.down) *
                                (ground->regions[cell] == region);
            total += share;
            for (int c = 0; c < 4; c++)
                sum[c] += share * ground->cells[cell][c];
        }
        for (int c = 0; c < 4; c++)
            wash[c][x] = sum[c] / total;
    }
}

/* Writes a row of pixels into one of the blocks' planes, given as that plane of the first block. */
static inline void write_row(const StirrySurface *surface, float *plane, int y, const float *row)
{
    float *to = plane + stirry_surface_row_offset(surface, y);
    for (int x = 0; x < surface->area.width; x += STIRRY_BLOCK_SIDE, to += STIRRY_BLOCK_FLOATS)
        memcpy(to, row + x, STIRRY_BLOCK_SIDE * sizeof(float));
}

STIRRY_KERNEL(prime_rows, Priming)
{
    const StirryGround *ground = work->ground;
    StirrySurface *surface = work->surface;
    const int width = surface->area.width, columns = ground->shape->width;
    const float bareness = 2.2f * work->priming->bareness, opacity = work->priming->opacity;
    const float thread_height = 0.1f * opacity * surface->pixels_per_unit / THREADS_PER_UNIT;
    const float per_lump = LUMPS_PER_UNIT / surface->pixels_per_unit;
    const float lumps = 0.75f * stirry_ramp(1 / per_lump, 0.8f, 2);
    Threads warp, weft;
    spin_threads(&warp, 1, surface->area.x, surface->pixels_per_unit);
    spin_threads(&weft, 3, surface->area.y, surface->pixels_per_unit);

    /* The two rows of cells around a row of pixels, widened to pixels. */
    float widened[2][4][SIDE] = {0}, wash[4][SIDE] = {0}, tooth[SIDE], height[SIDE];
    for (int y = begin, widened_row = -1; y < end; y++) {
        const StirryGridTap row_tap = tap_at(work, 0, y);
        if (row_tap.top_left / columns != widened_row) {
            widened_row = row_tap.top_left / columns;
            for (int x = 0; x < width; x++) {
                const StirryGridTap tap = tap_at(work, x, y);
                for (int j = 0, cell = tap.top_left; j < 2; j++, cell += columns)
                    for (int c = 0; c < 4; c++)
                        widened[j][c][x] = stirry_mix(ground->cells[cell][c],
                                                      ground->cells[cell + 1][c], tap.right);
            }
        }
        for (int c = 0; c < 4; c++)
#pragma omp simd
            for (int x = 0; x < width; x++)
                wash[c][x] = stirry_mix(widened[0][c][x], widened[1][c][x], row_tap.down);
        if (surface->region == STIRRY_REGION_MIXED)
            keep_wash_to_regions(work, y, wash);
#pragma omp simd
        for (int x = 0; x < width; x++) {
            /* Threads go over and under, and the priming on them is lumpy. */
            const float weave = 0.12f * warp.over[x] * weft.over[y] + warp.crest[x] + weft.crest[y];
            const float east = (float)(surface->area.x + x) * per_lump,
                        south = (float)(surface->area.y + y) * per_lump;
            tooth[x] = weave + lumps * stirry_noise_2d(5, 0.8f * east + 0.6f * south,
                                                       0.8f * south - 0.6f * east);
            height[x] = thread_height * tooth[x];
            const float bare =
                0.9f * stirry_unit(wash[3][x] * bareness * (1 - 0.8f * tooth[x]) - 0.12f);
            for (int c = 0; c < 3; c++)
                wash[c][x] = stirry_mix(wash[c][x], ground->linen[c], bare);
        }
        for (int x = 0; opacity < 1 && x < width; x++)
            for (int c = 0; c < 3; c++)
                wash[c][x] = stirry_mix(photograph_at(work, x, y)[c], wash[c][x], opacity);
        for (int c = 0; c < 3; c++)
            write_row(surface, surface->blocks->colour[c], y, wash[c]);
        write_row(surface, surface->blocks->tooth, y, tooth);
        write_row(surface, surface->blocks->height, y, height);
    }
}

void stirry_ground_prime(const StirryGround *ground, const StirryPriming *priming,
                         StirrySurface *surface, const StirryJob *job)
{
    const Priming work = {ground, priming, surface};
    stirry_run(job, &prime_rows, &work, surface->area.height, surface->area.height);
}
