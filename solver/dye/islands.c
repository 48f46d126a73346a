#include "solver/dye/islands.h"

static int root_of(int *parents, int run)
{
    while (parents[run] != run)
        run = parents[run] = parents[parents[run]];
    return run;
}

int *stirry_islands(const StirryGrid *grid, float level, int *count)
{
    const int width = grid->width, cells = stirry_grid_count(grid);
    int *numbers = g_new0(int, cells), runs = 0;
    int *parents = g_new(int, cells + 1);
    for (int y = 0, i = 0; y < grid->height; y++)
        for (int x = 0, run = 0, joined = 0; x < width; x++, i++) {
            if (grid->values[i] <= level) {
                numbers[i] = run = joined = 0;
                continue;
            }
            if (!run) {
                run = ++runs;
                parents[run] = run;
            }
            numbers[i] = run;
            const int above = y > 0 ? numbers[i - width] : 0;
            if (above && above != joined) {
                const int a = root_of(parents, run), b = root_of(parents, joined = above);
                parents[MAX(a, b)] = MIN(a, b);
            }
        }
    /* A parent comes before its children, and so has its number by then. */
    *count = parents[0] = 0;
    for (int run = 1; run <= runs; run++)
        parents[run] = parents[run] == run ? ++*count : parents[parents[run]];
    for (int i = 0; i < cells; i++)
        numbers[i] = parents[numbers[i]];
    g_free(parents);
    return numbers;
}
