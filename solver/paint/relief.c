/* Light on the paint's relief. */
#include "solver/paint/surface.h"

typedef struct {
    const StirrySurface *surface;
    StirryPoint light;
    float *pixels;
} Lighting;

/* Copies one row of one of the blocks' planes, given as that plane of the first block. */
static inline void read_row(const StirrySurface *surface, const float *plane, int y, float *row)
{
    const float *from = plane + stirry_surface_row_offset(surface, y);
    for (int x = 0; x < surface->area.width; x += STIRRY_BLOCK_SIDE, from += STIRRY_BLOCK_FLOATS)
        memcpy(row + x, from, STIRRY_BLOCK_SIDE * sizeof(float));
}

STIRRY_KERNEL(light_rows, Lighting)
{
    const StirrySurface *surface = work->surface;
    const StirryPoint light = work->light;
    const float depth = stirry_length(light.x, light.y);
    float heights[3][STIRRY_SURFACE_SIDE] = {0}, colour[3][STIRRY_SURFACE_SIDE] = {0};
    read_row(surface, surface->blocks->height, begin, heights[begin % 3]);
    read_row(surface, surface->blocks->height, begin + 1, heights[(begin + 1) % 3]);
    for (int y = begin; y < end; y++) {
        read_row(surface, surface->blocks->height, y + 2, heights[(y + 2) % 3]);
        for (int c = 0; c < 3; c++)
            read_row(surface, surface->blocks->colour[c], y + 1, colour[c]);
        const float *above = heights[y % 3], *level = heights[(y + 1) % 3],
                    *below = heights[(y + 2) % 3];
        float *restrict out = work->pixels + (size_t)(y + 1) * 4 * STIRRY_SURFACE_SIDE;
#pragma omp simd
        for (int x = 1; x < surface->area.width - 1; x++) {
            const float east = 0.5f * (level[x + 1] - level[x - 1]);
            const float south = 0.5f * (below[x] - above[x]);
            const float steepness = (east * east + south * south) * depth * depth;
            const float upright = 1 / sqrtf(1 + steepness);
            const float facing = -(east * light.x + south * light.y) * upright;
            /* The lamp is broad: slopes toward it brighten and shine a little, those away from it
             * darken more, and any steep slope sees less of the room. */
            const float shadow = stirry_min(facing, 0), lit = stirry_max(facing, 0);
            const float diffuse = 1 + 0.2f * lit + 0.28f * shadow - 0.08f * (1 - upright);
            /* Little light reaches the crease where one stroke lies against another. */
            const float hollow = level[x + 1] + level[x - 1] + above[x] + below[x] - 4 * level[x];
            const float crease = 0.1f * stirry_clamp(depth * hollow - 0.15f, 0, 2);
            const float sheen = lit * (0.05f + 0.24f * lit);
            out[4 * x] = colour[0][x] * (diffuse - crease - 0.6f * sheen) + sheen;
            out[4 * x + 1] = colour[1][x] * (diffuse - crease - 0.6f * sheen) + sheen;
            out[4 * x + 2] = colour[2][x] * (diffuse - crease - 0.6f * sheen) + sheen;
            out[4 * x + 3] = 1;
        }
    }
}

void stirry_surface_light(const StirrySurface *surface, StirryPoint light, float *pixels,
                          const StirryJob *job)
{
    Lighting work = {.surface = surface, .light = light};
    work.pixels = pixels;
    stirry_run(job, &light_rows, &work, surface->area.height - 2, surface->area.height);
}
