#include "solver/base/grid.h"

static const StirryExtent wide = {1.25f, 0.8f};

static void maths_agrees_with_libm(void)
{
    for (int i = -2000; i <= 2000; i++) {
        const float x = (float)i / 100;
        g_assert_cmpfloat_with_epsilon(stirry_sin(x), sinf(x), 5e-6);
        g_assert_cmpfloat_with_epsilon(stirry_cos(x), cosf(x), 5e-6);
        g_assert_cmpfloat_with_epsilon(stirry_exp(x) / expf(x), 1, 1e-5);
        g_assert_cmpint(stirry_floor(x), ==, (int)floorf(x));
    }
}

static void blur_keeps_the_sum_and_has_its_variance(void)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryGrid) grid = stirry_grid_new(wide, 100);
    stirry_grid_row(grid, 40)[60] = 1;
    stirry_grid_blur(grid, 0.05f, &job);
    double sum = 0, variance = 0;
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++) {
            const double value = stirry_grid_row(grid, y)[x];
            sum += value;
            variance += value * (x - 60) * (x - 60);
        }
    g_assert_cmpfloat_with_epsilon(sum, 1, 1e-5);
    g_assert_cmpfloat_with_epsilon(sqrt(variance), 5, 0.2);
}

static void resizing_keeps_a_slope(void)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryGrid) grid = stirry_grid_new(wide, 100);
    for (int i = 0; i < stirry_grid_count(grid); i++) {
        const StirryPoint at = stirry_grid_centre(grid, i % grid->width, i / grid->width);
        grid->values[i] = at.x + 2 * at.y;
    }
    for (int cells = 37; cells < 400; cells += 90) {
        g_autoptr(StirryGrid) shape = stirry_grid_new(wide, (float)cells);
        g_autoptr(StirryGrid) resized = stirry_grid_resized(grid, shape, &job);
        g_assert_cmpfloat_with_epsilon(stirry_grid_at(resized, (StirryPoint){0.7f, 0.3f}), 1.3,
                                       2e-3);
    }
}

static void distance_is_to_the_nearest_marked_cell(void)
{
    g_autoptr(StirryGrid) grid = stirry_grid_new(wide, 40);
    const int count = stirry_grid_count(grid), width = grid->width;
    for (int i = 0; i < count; i++)
        grid->values[i] = stirry_random(7, i);
    g_autoptr(StirryGrid) distance = stirry_grid_distance(grid, 0.99f);
    for (int i = 0; i < count; i++) {
        const int row = i / width;
        double nearest = INFINITY;
        for (int j = 0; j < count; j++) {
            const int other_row = j / width;
            if (grid->values[j] >= 0.99f)
                nearest = fmin(nearest, hypot(i % width - j % width, row - other_row) / 40);
        }
        g_assert_cmpfloat_with_epsilon(distance->values[i], nearest, 1e-5);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/maths/agrees-with-libm", maths_agrees_with_libm);
    g_test_add_func("/grid/blur-keeps-the-sum-and-has-its-variance",
                    blur_keeps_the_sum_and_has_its_variance);
    g_test_add_func("/grid/resizing-keeps-a-slope", resizing_keeps_a_slope);
    g_test_add_func("/grid/distance-is-to-the-nearest-marked-cell",
                    distance_is_to_the_nearest_marked_cell);
    return g_test_run();
}
