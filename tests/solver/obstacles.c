#include "solver/picture/picture.h"

enum { WIDTH = 53, HEIGHT = 41, COUNT = WIDTH * HEIGHT };

static void flood(const guint8 *mask, int *patches, int x, int y, int patch)
{
    const gboolean solid = mask[y * WIDTH + x] >= 128;
    patches[y * WIDTH + x] = patch;
    for (int j = MAX(y - 1, 0); j <= MIN(y + 1, HEIGHT - 1); j++)
        for (int i = MAX(x - 1, 0); i <= MIN(x + 1, WIDTH - 1); i++)
            if (!patches[j * WIDTH + i] && (mask[j * WIDTH + i] >= 128) == solid &&
                (solid || i == x || j == y))
                flood(mask, patches, i, j, patch);
}

static void regions_are_those_of_a_flood_fill(void)
{
    for (uint32_t seed = 0; seed < 20; seed++) {
        guint8 mask[COUNT];
        int patches[COUNT] = {0}, regions[COUNT];
        for (int i = 0; i < COUNT; i++)
            mask[i] = stirry_random(seed, i) < (float)seed / 25 ? 128 : 127;
        g_autoptr(GBytes) bytes = g_bytes_new(mask, COUNT);
        g_autoptr(StirryObstacles) obstacles = stirry_obstacles_new(bytes, WIDTH, HEIGHT, FALSE);
        for (int i = 0; i < COUNT; i++) {
            if (!patches[i])
                flood(mask, patches, i % WIDTH, i / WIDTH, i + 1);
            regions[i] = stirry_obstacles_region_at(obstacles, i % WIDTH, i / WIDTH);
            g_assert_cmpint(stirry_region_is_obstacle(regions[i]), ==, mask[i] == 128);
            for (int j = 0; j < i; j++)
                g_assert_true((regions[i] == regions[j]) == (patches[i] == patches[j]));
        }
    }
}

static void one_pixel_covers_its_share_of_a_cell(void)
{
    guint8 mask[100 * 100] = {0};
    mask[35 * 100 + 72] = 255;
    g_autoptr(GBytes) bytes = g_bytes_new(mask, sizeof mask);
    g_autoptr(StirryObstacles) obstacles = stirry_obstacles_new(bytes, 100, 100, FALSE);
    g_autoptr(StirryGrid) shape = stirry_grid_new((StirryExtent){1, 1}, 10);
    g_autoptr(StirryGrid) coverage = stirry_obstacles_coverage(obstacles, shape);
    for (int i = 0; i < 100; i++)
        g_assert_cmpfloat_with_epsilon(coverage->values[i], i == 37 ? 0.01 : 0, 1e-7);
}

static void select_all_is_no_obstacle(void)
{
    g_autoptr(StirryPicture) picture = stirry_picture_new(WIDTH, HEIGHT, STIRRY_DEPTH_U8, NULL);
    picture->selection = g_bytes_new_take(memset(g_malloc(COUNT), 255, COUNT), COUNT);
    g_assert_null(stirry_picture_obstacles(picture, STIRRY_SELECTION_OBSTACLE));
    g_assert_null(stirry_picture_obstacles(picture, STIRRY_SELECTION_CONTAINER));
}

static void too_large_a_picture_is_refused(void)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(stirry_picture_new(500000, 500000, STIRRY_DEPTH_FLOAT, &error));
    g_assert_error(error, STIRRY_ERROR, STIRRY_ERROR_TOO_LARGE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/obstacles/regions-are-those-of-a-flood-fill",
                    regions_are_those_of_a_flood_fill);
    g_test_add_func("/obstacles/one-pixel-covers-its-share-of-a-cell",
                    one_pixel_covers_its_share_of_a_cell);
    g_test_add_func("/obstacles/select-all-is-no-obstacle", select_all_is_no_obstacle);
    g_test_add_func("/picture/too-large-is-refused", too_large_a_picture_is_refused);
    return g_test_run();
}
