#include "solver/paint/patches.h"

#include "solver/picture/obstacles.h"

StirryPatches stirry_patches_find(const StirryGrid *grid, float level, const StirryGrid *weights)
{
    const int count = stirry_grid_count(grid);
    guint8 *marks = g_malloc(count);
    for (int i = 0; i < count; i++)
        marks[i] = grid->values[i] >= level ? 255 : 0;
    g_autoptr(GBytes) mask = g_bytes_new_take(marks, count);
    g_autoptr(StirryObstacles) regions =
        stirry_obstacles_new(mask, grid->width, grid->height, FALSE);

    const StirryPatches found = {g_array_new(FALSE, TRUE, sizeof(StirryPatch)), g_new(int, count)};
    guint *number_of_region = g_new0(guint, count);
    for (int i = 0; i < count; i++) {
        found.of_cell[i] = -1;
        if (!marks[i])
            continue;
        const int x = i % grid->width, y = i / grid->width;
        guint *number = &number_of_region[stirry_obstacles_region_at(regions, x, y) / 2];
        if (!*number)
            *number = g_array_set_size(found.patches, found.patches->len + 1)->len;
        found.of_cell[i] = (int)*number - 1;

        StirryPatch *patch = &g_array_index(found.patches, StirryPatch, found.of_cell[i]);
        const StirryPoint at = stirry_grid_centre(grid, x, y);
        const float share = 1 / (float)++patch->cells;
        patch->edge_cells += MIN(MIN(x, grid->width - 1 - x), MIN(y, grid->height - 1 - y)) == 4;
        patch->centre.x = stirry_mix(patch->centre.x, at.x, share);
        patch->centre.y = stirry_mix(patch->centre.y, at.y, share);
        patch->weight = stirry_mix(patch->weight, weights->values[i], share);
    }
    g_free(number_of_region);
    return found;
}

void stirry_patches_clear(StirryPatches *patches)
{
    g_array_unref(patches->patches);
    g_free(patches->of_cell);
}
