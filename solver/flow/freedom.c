#include "solver/flow/freedom.h"

/* In cells: cubic interpolation reads two each way, and so 2√2 on the diagonal. */
static const float STILL = 2.9f;

StirryGrid *stirry_freedom(const StirryObstacles *obstacles, StirryRect rect,
                           const StirryGrid *shape, float fade, const StirryJob *job)
{
    g_autoptr(StirryGrid) coverage = stirry_obstacles_coverage_of(obstacles, rect, shape);
    coverage->cells_per_unit = (StirryPoint){1, 1};
    g_autoptr(StirryGrid) distance = stirry_grid_distance(coverage, G_MINFLOAT);
    StirryGrid *freedom = stirry_grid_copy(distance);
    stirry_grid_blur(freedom, 1.2f, job); /* or the cells' staircase would show */
    freedom->cells_per_unit = shape->cells_per_unit;

    int *columns = g_new(int, shape->width);
    guint8 *hold = g_malloc(shape->width);
    for (int x = 0; x < shape->width; x++)
        columns[x] = rect.x + (int)((x + 0.5) * rect.width / shape->width);
    for (int y = 0; y < shape->height; y++) {
        stirry_obstacles_hold_in_row(obstacles,
                                     rect.y + (int)((y + 0.5) * rect.height / shape->height),
                                     columns, shape->width, hold);
        const float *cells = stirry_grid_row(distance, y);
        float *row = stirry_grid_row(freedom, y);
#pragma omp simd
        for (int x = 0; x < shape->width; x++) {
            const float free = stirry_ramp(row[x], STILL - 0.3f, STILL + fade) *
                               stirry_ramp(hold[x], STIRRY_HOLD_OBSTACLE, 0);
            row[x] = cells[x] < STILL ? 0 : free;
        }
    }
    g_free(columns);
    g_free(hold);
    return freedom;
}
