#include "solver/dye/stain.h"
#include "solver/flow/motion-private.h"

StirryMotion *stirry_motion_new(StirryMotion parts)
{
    return g_atomic_rc_box_dup(sizeof parts, &parts);
}

StirryMotion *stirry_motion_ref(StirryMotion *motion)
{
    return g_atomic_rc_box_acquire(motion);
}

static void clear(void *data)
{
    StirryMotion *motion = data;
    stirry_chain_clear(&motion->chain);
    g_clear_pointer(&motion->summary, stirry_map_unref);
    stirry_grid_free(motion->velocity[0]);
    stirry_grid_free(motion->velocity[1]);
    stirry_grid_free(motion->room);
    stirry_stain_free(motion->stain);
    g_clear_pointer(&motion->obstacles, stirry_obstacles_unref);
    g_clear_pointer(&motion->guard, stirry_obstacles_unref);
}

void stirry_motion_unref(StirryMotion *motion)
{
    g_atomic_rc_box_release_full(motion, clear);
}

const StirryGrid *stirry_motion_velocity(const StirryMotion *motion, int axis)
{
    return motion->velocity[axis];
}

gboolean stirry_motion_is_dyed(const StirryMotion *motion)
{
    return motion->stain != NULL;
}

StirryObstacles *stirry_motion_obstacles(const StirryMotion *motion)
{
    return motion->obstacles;
}

void stirry_motion_limit_mirror(const StirryMotion *motion, const StirryPoints *at, float *dx,
                                float *dy)
{
    const float width = (float)motion->width, height = (float)motion->height;
    const float unit = stirry_pixels_per_unit(motion->width, motion->height);
    for (int i = 0; motion->room && i < at->count; i++) {
        const float x = at->x[i] + dx[i], y = at->y[i] + dy[i];
        if (x >= 0 && x <= width && y >= 0 && y <= height)
            continue;
        const StirryPoint edge = {stirry_clamp(x, 0, width), stirry_clamp(y, 0, height)};
        const float room =
            0.7f * unit * stirry_grid_at(motion->room, (StirryPoint){edge.x / unit, edge.y / unit});
        /* As deep as asked at first, and then ever closer to all the room there is. */
        const float excess =
            1 - room / (stirry_length(room, stirry_length(x - edge.x, y - edge.y)) + 1e-9f);
        dx[i] -= excess * (x - edge.x);
        dy[i] -= excess * (y - edge.y);
    }
}

typedef struct {
    const StirryMotion *motion;
    StirryGrid *x, *y;
    StirryVectorLevel level;
} Origins;

STIRRY_KERNEL(origin_rows, Origins)
{
    const StirryMotion *motion = work->motion;
    const StirryGrid *shape = work->x;
    const float unit = stirry_pixels_per_unit(motion->width, motion->height);
    const StirryExtent extent = stirry_extent_of_pixels(motion->width, motion->height);
    for (int row = begin; row < end; row++)
        for (int first = 0; first < shape->width; first += STIRRY_BATCH) {
            float *restrict x = stirry_grid_row(work->x, row) + first;
            float *restrict y = stirry_grid_row(work->y, row) + first;
            StirryPoints at;
            at.count = MIN(STIRRY_BATCH, shape->width - first);
            for (int i = 0; i < at.count; i++) {
                const StirryPoint centre = stirry_grid_centre(shape, first + i, row);
                x[i] = centre.x;
                y[i] = centre.y;
                at.x[i] = centre.x * unit;
                at.y[i] = centre.y * unit;
            }
            float dx[STIRRY_BATCH], dy[STIRRY_BATCH];
            stirry_chain_trace(&motion->chain, motion->chain.count, (StirryReading){0, work->level},
                               &at, dx, dy);
            stirry_motion_limit_mirror(motion, &at, dx, dy);
#pragma omp simd
            for (int i = 0; i < at.count; i++) {
                x[i] = stirry_mirrored(x[i] + dx[i] * (1 / unit), extent.width);
                y[i] = stirry_mirrored(y[i] + dy[i] * (1 / unit), extent.height);
            }
        }
}

void stirry_motion_origins(const StirryMotion *motion, StirryGrid *x, StirryGrid *y,
                           const StirryJob *job)
{
    const Origins work = {motion, x, y, job->vector_level};
    stirry_run(job, &origin_rows, &work, x->height, stirry_cheap_rows(4 * x->width));
}
