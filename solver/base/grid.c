#include "solver/base/grid.h"

#include "solver/base/window.h"

StirryExtent stirry_extent_of_pixels(int width, int height)
{
    const double unit = sqrt((double)width * height);
    return (StirryExtent){(float)(width / unit), (float)(height / unit)};
}

StirryGrid stirry_grid_shape_of_cells(StirryExtent extent, int width, int height)
{
    return (StirryGrid){
        width, height, {(float)width / extent.width, (float)height / extent.height}};
}

StirryGrid stirry_grid_shape(StirryExtent extent, float cells_per_unit)
{
    return stirry_grid_shape_of_cells(extent, MAX(2, (int)lroundf(extent.width * cells_per_unit)),
                                      MAX(2, (int)lroundf(extent.height * cells_per_unit)));
}

StirryGrid *stirry_grid_new(StirryExtent extent, float cells_per_unit)
{
    const StirryGrid shape = stirry_grid_shape(extent, cells_per_unit);
    return stirry_grid_new_like(&shape);
}

StirryGrid *stirry_grid_new_like(const StirryGrid *shape)
{
    StirryGrid *grid = g_memdup2(shape, sizeof *shape);
    grid->values = g_new0(float, stirry_grid_count(shape));
    return grid;
}

StirryGrid *stirry_grid_new_filled(const StirryGrid *shape, float value)
{
    const int count = stirry_grid_count(shape);
    StirryGrid *grid = g_memdup2(shape, sizeof *shape);
    float *values = grid->values = g_new(float, count);
    for (int i = 0; i < count; i++)
        values[i] = value;
    return grid;
}

StirryGrid *stirry_grid_copy(const StirryGrid *grid)
{
    StirryGrid *copy = g_memdup2(grid, sizeof *grid);
    copy->values = g_memdup2(grid->values, stirry_grid_count(grid) * sizeof(float));
    return copy;
}

void stirry_grid_free(StirryGrid *grid)
{
    if (grid)
        g_free(grid->values);
    g_free(grid);
}

void stirry_grids_free(StirryGrid *const *grids, int count)
{
    for (int i = 0; i < count; i++)
        stirry_grid_free(grids[i]);
}

void stirry_grid_scale(StirryGrid *grid, float factor)
{
    float *values = grid->values;
    const int count = stirry_grid_count(grid);
#pragma omp simd
    for (int i = 0; i < count; i++)
        values[i] *= factor;
}

/* --- Blur --- */

enum { MAX_BLUR_REACH = 160 };

typedef struct {
    int reach;
    float weights[MAX_BLUR_REACH + 1]; /* from the centre outward */
} Bell;

typedef struct {
    const StirryGrid *from;
    float *to;
    Bell across, down;
} Blur;

static Bell bell(float sigma_cells)
{
    Bell result = {.reach = (int)stirry_min(2.6f * sigma_cells + 0.7f, MAX_BLUR_REACH)};
    float total = result.weights[0] = 1;
    for (int i = 1; i <= result.reach; i++) {
        result.weights[i] = stirry_exp(-0.5f * (float)(i * i) / (sigma_cells * sigma_cells));
        total += 2 * result.weights[i];
    }
    for (int i = 0; i <= result.reach; i++)
        result.weights[i] /= total;
    return result;
}

static void add_pair(float *restrict sum, const float *a, const float *b, float weight, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++)
        sum[x] += weight * (a[x] + b[x]);
}

STIRRY_KERNEL(blur_rows, Blur)
{
    const StirryGrid *from = work->from;
    const int width = from->width, margin = work->across.reach;
    g_autofree float *padded = g_new(float, width + 2 * margin);
    float *middle = padded + margin;
    for (int y = begin; y < end; y++) {
        memset(middle, 0, width * sizeof(float));
        for (int i = 0; i <= work->down.reach; i++)
            add_pair(middle, stirry_grid_row(from, MAX(y - i, 0)),
                     stirry_grid_row(from, MIN(y + i, from->height - 1)),
                     work->down.weights[i] * (i ? 1 : 0.5f), width);
        for (int i = 1; i <= margin; i++) {
            middle[-i] = middle[0];
            middle[width - 1 + i] = middle[width - 1];
        }
        float *out = work->to + (size_t)y * width;
        memset(out, 0, width * sizeof(float));
        for (int i = 0; i <= margin; i++)
            add_pair(out, middle - i, middle + i, work->across.weights[i] * (i ? 1 : 0.5f), width);
    }
}

void stirry_grid_blur(StirryGrid *grid, float sigma, const StirryJob *job)
{
    const Blur work = {grid, g_new(float, stirry_grid_count(grid)),
                       bell(sigma * grid->cells_per_unit.x), bell(sigma * grid->cells_per_unit.y)};
    stirry_run(job, &blur_rows, &work, grid->height, stirry_cheap_rows(grid->width));
    g_free(grid->values);
    grid->values = work.to;
}

/* --- Resize --- */

typedef struct {
    const StirryGrid *from;
    StirryGrid *to;
    StirryWindowTaps across;
} Resize;

STIRRY_KERNEL(resize_rows, Resize)
{
    const StirryGrid *from = work->from, *to = work->to;
    const StirryWindowTaps taps = work->across;
    const int old_width = from->width, width = to->width;
    g_autofree float *row = g_new(float, old_width + taps.count);
    for (int y = begin; y < end; y++) {
        const StirryWindow down = stirry_window(y, to->height, from->height);
        memset(row, 0, (old_width + taps.count) * sizeof(float));
        for (int j = (int)down.from; (float)j < down.to; j++)
            add_pair(row, stirry_grid_row(from, j), stirry_grid_row(from, j),
                     stirry_window_share(down, j) / 2, old_width);
        float *restrict out = stirry_grid_row(to, y);
        for (int i = 0; i < taps.count; i++)
#pragma omp simd
            for (int x = 0; x < width; x++)
                out[x] += taps.shares[i * width + x] * row[taps.first[x] + i];
    }
}

StirryGrid *stirry_grid_resized(const StirryGrid *grid, const StirryGrid *shape,
                                const StirryJob *job)
{
    if (grid->width == shape->width && grid->height == shape->height)
        return stirry_grid_copy(grid);
    g_auto(StirryWindowTaps) across = stirry_window_taps(shape->width, grid->width);
    const Resize work = {grid, stirry_grid_new_like(shape), across};
    stirry_run(job, &resize_rows, &work, shape->height, stirry_cheap_rows(shape->width));
    return work.to;
}

StirryGrid *stirry_grid_softened(const StirryGrid *grid, const StirryGrid *shape, float sigma,
                                 const StirryJob *job)
{
    StirryGrid *result = stirry_grid_resized(grid, shape, job);
    if (sigma > 0)
        stirry_grid_blur(result, sigma, job);
    return result;
}

/* --- Distance --- */

/* Replaces each squared distance along a row with the least over the row, by the lower envelope of
 * parabolas (Felzenszwalb and Huttenlocher, 2012). */
static void spread_squared_distance(float *row, int width)
{
    g_autofree int *apex = g_new(int, width);
    g_autofree double *starts = g_new(double, width);
    g_autofree float *height = g_memdup2(row, width * sizeof(float));
    int last = 0;
    apex[0] = 0;
    starts[0] = -INFINITY;
    for (int x = 1; x < width; x++) {
        double crossing = 0;
        for (; last >= 0; last--) {
            const int other = apex[last];
            crossing = ((double)height[x] - height[other]) / (2 * (x - other)) + (x + other) / 2.0;
            if (crossing > starts[last])
                break;
        }
        apex[++last] = x;
        starts[last] = crossing;
    }
    for (int x = width - 1; x >= 0; x--) {
        while (last > 0 && starts[last] > x)
            last--;
        row[x] = (float)(x - apex[last]) * (float)(x - apex[last]) + height[apex[last]];
    }
}

StirryGrid *stirry_grid_distance(const StirryGrid *grid, float level)
{
    StirryGrid *distance = stirry_grid_new_like(grid);
    float *cells = distance->values;
    const int width = grid->width, count = stirry_grid_count(grid);
    const float far = 2 * (float)(width + grid->height);
    const float cell_height = grid->cells_per_unit.x / grid->cells_per_unit.y; /* in widths */
    for (int i = 0; i < count; i++)
        cells[i] = grid->values[i] >= level ? 0 : i < width ? far : cells[i - width] + 1;
    for (int i = count - width - 1; i >= 0; i--)
        cells[i] = stirry_min(cells[i], cells[i + width] + 1);
    for (int i = 0; i < count; i++)
        cells[i] *= cells[i] * cell_height * cell_height;
    for (int y = 0; y < grid->height; y++)
        spread_squared_distance(stirry_grid_row(distance, y), width);
    for (int i = 0; i < count; i++)
        cells[i] = sqrtf(cells[i]) / grid->cells_per_unit.x;
    return distance;
}
