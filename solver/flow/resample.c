#include "solver/flow/resample.h"

#include "solver/dye/stain.h"
#include "solver/flow/filter.h"

enum { WIDTH = STIRRY_ORIGINS_WIDTH, HEIGHT = STIRRY_ORIGINS_HEIGHT };

/* A view that is no larger than origins can be found for at once. */
typedef struct {
    StirryPicture *picture;
    const StirryMotion *motion;
    StirryView view;
    StirryQuality quality;
    guint8 *pixels;
    size_t stride;
    const StirryJob *job;
} Block;

/* Whether unmoved pixels of the view are the picture's own. */
static inline gboolean can_copy(const Block *block)
{
    const StirryRect rect = block->view.rect;
    return block->view.scale == 1 && rect.x >= 0 && rect.y >= 0 &&
           rect.x + rect.width <= block->picture->width &&
           rect.y + rect.height <= block->picture->height;
}

static inline void copy_pixels(const Block *block, int y, int first, int count)
{
    const int bytes = stirry_depth_pixel_bytes(block->picture->depth);
    const StirryRect rect = block->view.rect;
    stirry_picture_get(block->picture, rect.x + first, rect.y + y, count,
                       block->pixels + y * block->stride + first * bytes);
}

typedef struct {
    float xx, xy, yy;
} Moments;

static inline float squared(float x)
{
    return x * x;
}

static inline Moments with_step(Moments sum, float x, float y)
{
    return (Moments){sum.xx + x * x, sum.xy + x * y, sum.yy + y * y};
}

/* A pixel covers the ellipse that the steps to its four neighbours' origins span: its axes are the
 * eigenvectors of their second moments. Unlike a central difference, this sees a crease. */
static inline void find_footprints(const Block *block, int y, const StirryOriginRow *above,
                                   const StirryOriginRow *row, const StirryOriginRow *below,
                                   StirryFootprints *restrict out)
{
    const StirryRect rect = block->view.rect;
    const float size = (float)(1 / block->view.scale),
                centre_y = stirry_view_centre(rect.y + y, size);
    const float width = (float)block->picture->width, height = (float)block->picture->height;
    const gboolean copying = can_copy(block);
    out->count = rect.width;
#pragma omp simd
    for (int i = 0; i < rect.width; i++) {
        const float x = stirry_view_centre(rect.x + i, size) + row->dx[i + 1];
        const float origin_y = centre_y + row->dy[i + 1];
        out->x[i] = stirry_mirrored(x, width);
        out->y[i] = stirry_mirrored(origin_y, height);
        const float dx = row->dx[i + 1], dy = row->dy[i + 1];
        Moments m = {0};
        m = with_step(m, size + row->dx[i + 2] - dx, row->dy[i + 2] - dy);
        m = with_step(m, size + dx - row->dx[i], dy - row->dy[i]);
        m = with_step(m, below->dx[i + 1] - dx, size + below->dy[i + 1] - dy);
        m = with_step(m, dx - above->dx[i + 1], size + dy - above->dy[i + 1]);
        /* Where the steps on either side disagree, paint is mixed more finely than pixels show. */
        const float mixed = 0.5f * (squared(row->dx[i + 2] + row->dx[i] - 2 * dx) +
                                    squared(row->dy[i + 2] + row->dy[i] - 2 * dy) +
                                    squared(below->dx[i + 1] + above->dx[i + 1] - 2 * dx) +
                                    squared(below->dy[i + 1] + above->dy[i + 1] - 2 * dy));
        const float a = 0.5f * m.xx + mixed, b = 0.5f * m.xy, c = 0.5f * m.yy + mixed;
        const float spread = stirry_length(0.5f * (a - c), b), mean = 0.5f * (a + c);
        out->major[i] = sqrtf(mean + spread);
        out->minor[i] = sqrtf(stirry_max(mean - spread, 0));
        /* The small term gives a round footprint a direction. */
        const float own = spread + 0.5f * fabsf(a - c) + 1e-3f * mean + 1e-9f;
        const float per_length = 1 / stirry_length(own, b);
        const gboolean flipped =
            (stirry_wrapped(x, width) < 0) != (stirry_wrapped(origin_y, height) < 0);
        out->along_x[i] = (a >= c ? own : b) * (flipped ? -per_length : per_length);
        out->along_y[i] = (a >= c ? b : own) * per_length;
    }
#pragma omp simd
    for (int i = 0; i < rect.width; i++)
        out->skip[i] = copying & (row->dx[i + 1] == 0) & (row->dy[i + 1] == 0);
}

/* Moves an origin that lies in another region back toward its pixel, to the edge of its own. */
static void pull_into_region(const StirryObstacles *guard, int region, StirryPoint own, float *x,
                             float *y)
{
    StirryPoint outside = {*x, *y};
    while (stirry_max(fabsf(outside.x - own.x), fabsf(outside.y - own.y)) >
           0.5f + 1e-6f * (own.x + own.y)) {
        const StirryPoint middle = {0.5f * (own.x + outside.x), 0.5f * (own.y + outside.y)};
        if (stirry_obstacles_region_at(guard, (int)middle.x, (int)middle.y) == region)
            own = middle;
        else
            outside = middle;
    }
    *x = own.x;
    *y = own.y;
}

/* Keeps obstacles in place and, at exact quality, every other origin in its pixel's region. */
static inline void guard_footprints(const Block *block, int y, const int *columns,
                                    StirryFootprints *footprints)
{
    const StirryObstacles *guard = block->motion->guard;
    const StirryView view = block->view;
    const int row = stirry_view_source_pixel(view, view.rect.y + y, block->picture->height);
    const float size = (float)(1 / view.scale);
    const gboolean copying = can_copy(block), exact = block->quality == STIRRY_QUALITY_EXACT;
    stirry_obstacles_regions_in_row(guard, row, columns, footprints->count, footprints->region);
    for (int i = 0; i < footprints->count; i++) {
        const int region = footprints->region[i];
        float *x = &footprints->x[i], *origin_y = &footprints->y[i];
        if (stirry_region_is_obstacle(region)) {
            *x = stirry_clamp(stirry_view_centre(view.rect.x + i, size), (float)columns[i],
                              (float)columns[i] + 0.99f);
            *origin_y = stirry_clamp(stirry_view_centre(view.rect.y + y, size), (float)row,
                                     (float)row + 0.99f);
            footprints->major[i] = footprints->minor[i] = size;
            footprints->along_x[i] = 1;
            footprints->along_y[i] = 0;
            footprints->skip[i] = (guint8)copying;
        } else if (exact && !footprints->skip[i] &&
                   stirry_obstacles_region_at(guard, (int)*x, (int)*origin_y) != region) {
            pull_into_region(guard, region,
                             (StirryPoint){(float)columns[i] + 0.5f, (float)row + 0.5f}, x,
                             origin_y);
        }
    }
}

static inline void copy_skipped(const Block *block, int y, const StirryFootprints *footprints)
{
    const guint8 *skip = footprints->skip, *end = skip + footprints->count;
    for (const guint8 *run = skip; (run = memchr(run, TRUE, end - run));) {
        const guint8 *after = memchr(run, FALSE, end - run);
        after = after ? after : end;
        copy_pixels(block, y, (int)(run - skip), (int)(after - run));
        run = after;
    }
}

STIRRY_KERNEL(draw_rows, Block)
{
    const StirryRect rect = work->view.rect;
    const StirryObstacles *guard = work->motion->guard;
    int columns[WIDTH];
    for (int i = 0; guard && i < rect.width; i++)
        columns[i] = stirry_view_source_pixel(work->view, rect.x + i, work->picture->width);
    g_autofree StirryOrigins *origins =
        stirry_origins_new(work->motion, work->view, work->quality, work->job->vector_level);
    StirryOriginRow rows[3];
    stirry_origins_row(origins, rect.y - 1, &rows[0]);
    stirry_origins_row(origins, rect.y, &rows[1]);
    for (int y = 0; y < end; y++) {
        StirryFootprints footprints;
        stirry_origins_row(origins, rect.y + y + 1, &rows[(y + 2) % 3]);
        find_footprints(work, y, &rows[y % 3], &rows[(y + 1) % 3], &rows[(y + 2) % 3], &footprints);
        if (guard)
            guard_footprints(work, y, columns, &footprints);
        if (memchr(footprints.skip, FALSE, rect.width))
            stirry_filter(work->picture, work->quality == STIRRY_QUALITY_EXACT ? guard : NULL,
                          &footprints, work->quality, work->pixels + y * work->stride, work->job);
        copy_skipped(work, y, &footprints);
    }
}

static gboolean is_untouched(const Block *block)
{
    const StirryRect rect = block->view.rect;
    const StirryChain *chain = &block->motion->chain;
    const StirryBox box = {(float)rect.x, (float)rect.y, (float)(rect.x + rect.width),
                           (float)(rect.y + rect.height)};
    /* The margin is what the lattice of origins reads. */
    for (int i = 0; i < chain->count; i++)
        if (stirry_map_touches(chain->maps[i], 0, stirry_box_grown(box, 12)))
            return FALSE;
    return can_copy(block);
}

void stirry_resample(StirryPicture *picture, const StirryMotion *motion, StirryView view,
                     StirryQuality quality, void *pixels, size_t stride, const StirryJob *job)
{
    const StirryRect all = view.rect;
    for (int top = 0; top < all.height; top += HEIGHT)
        for (int left = 0; left < all.width; left += WIDTH) {
            view.rect = (StirryRect){all.x + left, all.y + top, MIN(WIDTH, all.width - left),
                                     MIN(HEIGHT, all.height - top)};
            guint8 *corner = (guint8 *)pixels + top * stride +
                             (size_t)left * stirry_depth_pixel_bytes(picture->depth);
            const Block block = {picture, motion, view, quality, corner, stride, job};
            if (is_untouched(&block))
                for (int y = 0; y < view.rect.height; y++)
                    copy_pixels(&block, y, 0, view.rect.width);
            else
                draw_rows.at_level[job->vector_level](&block, 0, view.rect.height);
            if (motion->stain)
                stirry_stain_draw(picture, motion, view, quality, corner, stride, job);
        }
}

typedef struct {
    StirryPicture *picture;
    const StirryMotion *motion;
    const StirryGrid *shape;
    StirryJob job; /* for one thread */
    float *colours;
} Cells;

/* Cells are not quite square, so each takes the nearest pixel of a view that is nowhere coarser. */
STIRRY_KERNEL(draw_cells, Cells)
{
    const StirryPicture *picture = work->picture;
    const int columns = work->shape->width, bytes = stirry_depth_pixel_bytes(picture->depth);
    const double across = (double)columns / picture->width,
                 down = (double)work->shape->height / picture->height;
    const double scale = MIN(MAX(across, down), 2 * MIN(across, down));
#define PIXEL(cell, density) ((int)(((cell) + 0.5) * scale / (density)))
    const int top = PIXEL(begin, down);
    const StirryRect rect = {0, top, PIXEL(columns - 1, across) + 1,
                             PIXEL(end - 1, down) + 1 - top};
    g_autofree guint8 *pixels = g_malloc_n((size_t)rect.width * rect.height, bytes);
    stirry_resample(work->picture, work->motion, (StirryView){rect, scale}, STIRRY_QUALITY_EXACT,
                    pixels, (size_t)rect.width * bytes, &work->job);
    for (int y = begin; y < end; y++)
        for (int x = 0; x < columns; x++)
            stirry_pixels_to_float(
                picture->depth,
                pixels + ((size_t)(PIXEL(y, down) - top) * rect.width + PIXEL(x, across)) * bytes,
                work->colours + 4 * ((size_t)y * columns + x), 1);
#undef PIXEL
}

float *stirry_resample_cells(StirryPicture *picture, const StirryMotion *motion,
                             const StirryGrid *shape, const StirryJob *job)
{
    const Cells work = {picture,
                        motion,
                        shape,
                        {1, job->vector_level},
                        g_new(float, 4 * (size_t)stirry_grid_count(shape))};
    stirry_run(job, &draw_cells, &work, shape->height, HEIGHT / 2);
    return work.colours;
}
