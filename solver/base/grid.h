/* A plane of floats laid over the whole picture, and the filters that such planes need.
 *
 * Positions and lengths are in picture units, in which √(width × height) is 1 and the top left
 * corner is 0,0. The value of cell x,y stands at its centre. */
#pragma once

#include "solver/base/job.h"
#include "solver/base/maths.h"

/* The size of a picture in picture units. */
typedef struct {
    float width, height;
} StirryExtent;

typedef struct {
    int width, height;
    StirryPoint cells_per_unit; /* nearly equal: the cells cover the picture exactly */
    float *values;
} StirryGrid;

StirryExtent stirry_extent_of_pixels(int width, int height);

/* Returns how far inside the picture a point is. */
static inline float stirry_extent_depth(StirryExtent extent, StirryPoint at)
{
    return stirry_min(stirry_min(at.x, extent.width - at.x),
                      stirry_min(at.y, extent.height - at.y));
}

/* Returns a grid of just these cells, without values. They need not be square. */
StirryGrid stirry_grid_shape_of_cells(StirryExtent extent, int width, int height);
/* Returns the shape of the grid below, without values. */
StirryGrid stirry_grid_shape(StirryExtent extent, float cells_per_unit);
/* Returns a grid of zeros with about `cells_per_unit` cells to the unit, and at least 2 by 2. */
StirryGrid *stirry_grid_new(StirryExtent extent, float cells_per_unit);
/* Returns a grid of zeros with the cells of `shape`. */
StirryGrid *stirry_grid_new_like(const StirryGrid *shape);
StirryGrid *stirry_grid_new_filled(const StirryGrid *shape, float value);
StirryGrid *stirry_grid_copy(const StirryGrid *grid);
/* Accepts NULL. */
void stirry_grid_free(StirryGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryGrid, stirry_grid_free)
/* Frees each of `count` grids. */
void stirry_grids_free(StirryGrid *const *grids, int count);

void stirry_grid_scale(StirryGrid *grid, float factor);
/* Blurs in place with a near-Gaussian of deviation `sigma`. Edges repeat. */
void stirry_grid_blur(StirryGrid *grid, float sigma, const StirryJob *job);
/* Returns `grid` on the cells of `shape`: averaged if they are larger, interpolated if smaller. */
StirryGrid *stirry_grid_resized(const StirryGrid *grid, const StirryGrid *shape,
                                const StirryJob *job);
/* Resizes, then blurs. */
StirryGrid *stirry_grid_softened(const StirryGrid *grid, const StirryGrid *shape, float sigma,
                                 const StirryJob *job);
/* Returns each cell's distance to the nearest one with a value of `level` or more; where there is
 * none, more than the picture's diagonal. */
StirryGrid *stirry_grid_distance(const StirryGrid *grid, float level);

static inline int stirry_grid_count(const StirryGrid *grid)
{
    return grid->width * grid->height;
}

static inline float *stirry_grid_row(const StirryGrid *grid, int y)
{
    return grid->values + (size_t)y * grid->width;
}

static inline StirryPoint stirry_grid_centre(const StirryGrid *grid, int x, int y)
{
    return (StirryPoint){((float)x + 0.5f) / grid->cells_per_unit.x,
                         ((float)y + 0.5f) / grid->cells_per_unit.y};
}

static inline StirryPoint stirry_grid_centre_of(const StirryGrid *grid, int index)
{
    return stirry_grid_centre(grid, index % grid->width, index / grid->width);
}

/* Writes the change per unit, rightward and downward, at each cell of row `y`. */
static inline void stirry_grid_slopes(const StirryGrid *grid, int y, StirryPoint *restrict slopes)
{
    const int last = grid->width - 1, up = MAX(y - 1, 0), down = MIN(y + 1, grid->height - 1);
    const float *above = stirry_grid_row(grid, up), *row = stirry_grid_row(grid, y),
                *below = stirry_grid_row(grid, down);
    const float across = grid->cells_per_unit.x / 2;
    const float vertical = grid->cells_per_unit.y / (float)(down - up);
    for (int x = 1; x < last; x++)
        slopes[x] =
            (StirryPoint){(row[x + 1] - row[x - 1]) * across, (below[x] - above[x]) * vertical};
    slopes[0] = (StirryPoint){(row[1] - row[0]) * 2 * across, (below[0] - above[0]) * vertical};
    slopes[last] = (StirryPoint){(row[last] - row[last - 1]) * 2 * across,
                                 (below[last] - above[last]) * vertical};
}

/* Returns the index in `values` of the cell nearest to `at`. */
static inline int stirry_grid_index(const StirryGrid *grid, StirryPoint at)
{
    const int x = (int)stirry_clamp(at.x * grid->cells_per_unit.x, 0, (float)grid->width - 1);
    const int y = (int)stirry_clamp(at.y * grid->cells_per_unit.y, 0, (float)grid->height - 1);
    return y * grid->width + x;
}

/* The four cells around a point, found once for all grids of one shape. */
typedef struct {
    int top_left;
    float right, down;
} StirryGridTap;

static inline StirryGridTap stirry_grid_tap(const StirryGrid *grid, StirryPoint at)
{
    const float x = stirry_clamp(at.x * grid->cells_per_unit.x - 0.5f, 0, (float)grid->width - 1);
    const float y = stirry_clamp(at.y * grid->cells_per_unit.y - 0.5f, 0, (float)grid->height - 1);
    const int left = MIN((int)x, grid->width - 2), top = MIN((int)y, grid->height - 2);
    return (StirryGridTap){top * grid->width + left, x - (float)left, y - (float)top};
}

static inline float stirry_grid_read(const StirryGrid *grid, StirryGridTap tap)
{
    const float *values = grid->values;
    const int above = tap.top_left, below = above + grid->width;
    return stirry_mix(stirry_mix(values[above], values[above + 1], tap.right),
                      stirry_mix(values[below], values[below + 1], tap.right), tap.down);
}

/* Interpolates bilinearly. Edges repeat. */
static inline float stirry_grid_at(const StirryGrid *grid, StirryPoint at)
{
    return stirry_grid_read(grid, stirry_grid_tap(grid, at));
}
