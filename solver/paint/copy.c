#include "solver/paint/copy.h"

#include "solver/base/window.h"

typedef float Pixel __attribute__((vector_size(16), aligned(4)));

typedef struct {
    const StirryPicture *picture;
    const StirryObstacles *obstacles;
    StirryColours colours;
    StirryGrid *alpha;
} Shrink;

/* Adds `count` pixels from x,y on to `sums`, multiplied by `share` and by their alpha. */
static void add_pixels(const StirryPicture *picture, int x, int y, int count, float share,
                       Pixel *restrict sums)
{
    enum { BATCH = 256 };
    float batch[4 * BATCH];
    for (int done = 0; done < count; done += BATCH) {
        const int taken = MIN(BATCH, count - done);
        stirry_picture_get_floats(picture, x + done, y, taken, batch);
        /* No paint is brighter than white, and one such pixel must not whiten its whole cell. */
        for (int i = 0; picture->depth == STIRRY_DEPTH_FLOAT && i < 4 * taken; i++)
            batch[i] = stirry_unit(batch[i]); /* NOLINT(*CallAndMessage): just written */
        for (int i = 0; picture->has_alpha && i < 4 * taken; i += 4) {
            const float alpha = batch[i + 3] =
                stirry_unit(batch[i + 3]); /* NOLINT(*CallAndMessage): just written */
            for (int c = 0; c < 3; c++)
                batch[i + c] *= alpha;
        }
        float *restrict to = (float *)(sums + done);
#pragma omp simd
        for (int i = 0; i < 4 * taken; i++)
            to[i] += share * batch[i];
    }
}

/* The mean over a cell of only those pixels that are in the region at its centre. */
static Pixel mean_in_region(const Shrink *work, StirryWindow across, StirryWindow down, int region)
{
    Pixel sum = {0};
    float total = 1e-20f;
    for (int y = (int)down.from; (float)y < down.to; y++)
        for (int x = (int)across.from; (float)x < across.to; x++)
            if (stirry_obstacles_region_at(work->obstacles, x, y) == region) {
                const float share = stirry_window_share(across, x) * stirry_window_share(down, y);
                add_pixels(work->picture, x, y, 1, share, &sum);
                total += share;
            }
    return sum / total;
}

static void keep_regions_apart(const Shrink *work, int y, StirryWindow down, Pixel *means)
{
    const StirryGrid *shape = work->alpha;
    for (int x = 0; x < shape->width; x++) {
        const StirryWindow across = stirry_window(x, shape->width, work->picture->width);
        const StirryRect pixels = {(int)across.from, (int)down.from,
                                   (int)across.to - (int)across.from + 1,
                                   (int)down.to - (int)down.from + 1};
        if (stirry_obstacles_region_filling(work->obstacles, pixels) == STIRRY_REGION_MIXED)
            means[x] = mean_in_region(
                work, across, down,
                stirry_obstacles_region_of(work->obstacles, stirry_grid_centre(shape, x, y)));
    }
}

static void store_row(const Shrink *work, int y, Pixel *means)
{
    const int width = work->alpha->width;
    float *alpha = stirry_grid_row(work->alpha, y);
    for (int x = 0; x < width; x++) {
        alpha[x] = means[x][3];
        means[x] /= stirry_max(alpha[x], 1e-12f);
    }
    if (work->picture->to_srgb)
        work->picture->to_srgb((float *)means, width, work->picture->convert_data);
    const float *rgba = (const float *)means;
    float *l = stirry_grid_row(work->colours.l, y), *a = stirry_grid_row(work->colours.a, y),
          *b = stirry_grid_row(work->colours.b, y);
    for (int x = 0; x < width; x++)
        l[x] = rgba[4 * x], a[x] = rgba[4 * x + 1], b[x] = rgba[4 * x + 2];
#pragma omp simd
    for (int x = 0; x < width; x++) {
        const StirryLab colour = stirry_lab_from_rgb((StirryRgb){l[x], a[x], b[x]});
        l[x] = colour.l, a[x] = colour.a, b[x] = colour.b;
    }
}

STIRRY_KERNEL(shrink_rows, Shrink)
{
    const StirryPicture *picture = work->picture;
    const int width = work->alpha->width;
    g_auto(StirryWindowTaps) taps = stirry_window_taps(width, picture->width);
    g_autofree Pixel *sums = g_new(Pixel, picture->width + taps.count);
    g_autofree Pixel *means = g_new(Pixel, width);
    for (int y = begin; y < end; y++) {
        const StirryWindow down = stirry_window(y, work->alpha->height, picture->height);
        memset(sums, 0, (picture->width + taps.count) * sizeof(Pixel));
        for (int j = (int)down.from; (float)j < down.to; j++)
            add_pixels(picture, 0, j, picture->width, stirry_window_share(down, j), sums);
        for (int x = 0; x < width; x++) {
            Pixel mean = {0};
            for (int i = 0; i < taps.count; i++)
                mean += taps.shares[i * width + x] * sums[taps.first[x] + i];
            means[x] = mean;
        }
        if (work->obstacles)
            keep_regions_apart(work, y, down, means);
        store_row(work, y, means);
    }
}

/* Strokes are cut to the picture's alpha, but start and stop by its colour. So that those at the
 * edge of a shape have the shape's colour, it is carried outward, along rows and then columns. */
static void fill_line(const Shrink *work, int first, int stride, int count)
{
    float *alpha = work->alpha->values;
    for (int i = 0, known = -1; i <= count; i++) {
        if (i < count && alpha[first + i * stride] < 1e-4f)
            continue;
        for (int gap = known + 1; gap < i && (known >= 0 || i < count); gap++) {
            const int nearer = known < 0 || (i < count && i - gap < gap - known) ? i : known;
            stirry_colours_set(&work->colours, first + gap * stride,
                               stirry_colours_get(&work->colours, first + nearer * stride));
            alpha[first + gap * stride] = 1;
        }
        known = i;
    }
}

StirryColours stirry_colours_from_picture(const StirryPicture *picture,
                                          const StirryObstacles *obstacles, const StirryJob *job)
{
    g_autoptr(StirryGrid) alpha = stirry_grid_new(picture->extent, STIRRY_FINE_CELLS);
    const Shrink work = {picture, obstacles, stirry_colours_new_like(alpha), alpha};
    stirry_run(job, &shrink_rows, &work, alpha->height, 32);

    for (int y = 0; picture->has_alpha && y < alpha->height; y++)
        fill_line(&work, y * alpha->width, 1, alpha->width);
    for (int x = 0; picture->has_alpha && x < alpha->width; x++)
        fill_line(&work, x, alpha->width, alpha->height);
    return work.colours;
}

StirryColours stirry_colours_new_like(const StirryGrid *shape)
{
    return (StirryColours){stirry_grid_new_like(shape), stirry_grid_new_like(shape),
                           stirry_grid_new_like(shape)};
}

StirryColours stirry_colours_softened(const StirryColours *colours, const StirryGrid *shape,
                                      float sigma, const StirryJob *job)
{
    return (StirryColours){stirry_grid_softened(colours->l, shape, sigma, job),
                           stirry_grid_softened(colours->a, shape, sigma, job),
                           stirry_grid_softened(colours->b, shape, sigma, job)};
}

void stirry_colours_clear(StirryColours *colours)
{
    g_clear_pointer(&colours->l, stirry_grid_free);
    g_clear_pointer(&colours->a, stirry_grid_free);
    g_clear_pointer(&colours->b, stirry_grid_free);
}
