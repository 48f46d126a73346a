#include "solver/dye/marbling.h"

#include "solver/flow/freedom.h"

static const float NODES_PER_UNIT = 512;
/* In nodes: how far from an obstacle the paint is fully free. */
static const float FADE = 40;

typedef struct {
    float unit;
    const StirryGrid *freedom; /* may be NULL */
    const StirryComb *comb;
    const StirryDrop *drops;
    int count;
    const StirryPoints *at;
    StirryMapValues *values;
} Marbling;

/* The sum over all tines of exp(−distance / falloff), as two geometric series. */
static inline float pull_of_tines(const StirryComb *comb, float aside)
{
    const float tines = (float)comb->tines, rate = comb->spacing / comb->falloff;
    const float at = stirry_clamp(aside / comb->spacing + (tines - 1) / 2, -1e6f, 1e6f);
    const float behind = stirry_clamp((float)stirry_floor(at) + 1, 0, tines);
    return (stirry_exp(-rate * fabsf(at - behind + 1)) * (1 - stirry_exp(-rate * behind)) +
            stirry_exp(-rate * fabsf(behind - at)) * (1 - stirry_exp(-rate * (tines - behind)))) /
           (1 - stirry_exp(-rate));
}

STIRRY_KERNEL(comb_nodes, Marbling)
{
    const StirryComb comb = *work->comb;
    const float *xs = work->at->x, *ys = work->at->y, unit = work->unit;
    float *dx = work->values->of[STIRRY_SHIFT_X], *dy = work->values->of[STIRRY_SHIFT_Y];
#pragma omp simd
    for (int i = 0; i < end; i++)
        dx[i] = (ys[i] / unit - comb.origin.y) * comb.way.x -
                (xs[i] / unit - comb.origin.x) * comb.way.y;
    const int tined = comb.tines > 0 ? end : 0;
#pragma omp simd
    for (int i = 0; i < tined; i++)
        dx[i] = pull_of_tines(&comb, dx[i]);
#pragma omp simd
    for (int i = tined; i < end; i++)
        dx[i] = stirry_sin(2 * STIRRY_PI * dx[i] / comb.spacing);
#pragma omp simd
    for (int i = 0; i < end; i++) {
        const float back = -unit * comb.shift * (dx[i] + comb.drift);
        dx[i] = back * comb.way.x;
        dy[i] = back * comb.way.y;
    }
}

STIRRY_KERNEL(drop_nodes, Marbling)
{
    const float *xs = work->at->x, *ys = work->at->y, unit = work->unit;
    float *dx = work->values->of[STIRRY_SHIFT_X], *dy = work->values->of[STIRRY_SHIFT_Y];
    for (int i = 0; i < end; i++)
        dx[i] = dy[i] = 0;
    for (int n = work->count - 1; n >= 0; n--) {
        const StirryPoint centre = {unit * work->drops[n].centre.x, unit * work->drops[n].centre.y};
        const float radius = unit * work->drops[n].radius;
#pragma omp simd
        for (int i = 0; i < end; i++) {
            const float x = xs[i] + dx[i] - centre.x, y = ys[i] + dy[i] - centre.y;
            const float kept = sqrtf(stirry_max(1 - radius * radius / (x * x + y * y + 1e-9f), 0));
            dx[i] += (kept - 1) * x;
            dy[i] += (kept - 1) * y;
        }
    }
}

static void node_values(const void *data, StirryReading reading, const StirryPoints *at,
                        StirryMapValues *values)
{
    Marbling work = *(const Marbling *)data;
    work.at = at;
    work.values = values;
    (work.comb ? comb_nodes : drop_nodes).at_level[reading.level](&work, 0, at->count);
    for (int i = 0; work.freedom && i < at->count; i++) {
        const StirryPoint node = {at->x[i] / work.unit, at->y[i] / work.unit};
        const float factor = work.freedom->values[stirry_grid_index(work.freedom, node)];
        values->of[STIRRY_SHIFT_X][i] *= factor;
        values->of[STIRRY_SHIFT_Y][i] *= factor;
    }
}

static StirryMap *make_map(const StirryPicture *picture, const StirryObstacles *obstacles,
                           Marbling work, const StirryJob *job)
{
    const StirryGrid nodes = stirry_grid_shape(picture->extent, NODES_PER_UNIT);
    const StirryRect all = {0, 0, picture->width, picture->height};
    g_autoptr(StirryGrid) freedom =
        obstacles ? stirry_freedom(obstacles, all, &nodes, FADE, job) : NULL;
    work.unit = stirry_pixels_per_unit(all.width, all.height);
    work.freedom = freedom;
    const StirryRewrite rewrite = {
        .box = STIRRY_EVERYWHERE,
        .spacing = {(float)all.width / (float)nodes.width, (float)all.height / (float)nodes.height},
        .channels = STIRRY_SHIFT_CHANNELS,
        .values = node_values,
        .data = &work};
    g_autoptr(StirryMap) still = stirry_map_new(all.width, all.height);
    return stirry_map_rewritten(still, &rewrite, job);
}

StirryMap *stirry_comb_map(const StirryPicture *picture, const StirryObstacles *obstacles,
                           const StirryComb *comb, const StirryJob *job)
{
    return make_map(picture, obstacles, (Marbling){.comb = comb}, job);
}

StirryMap *stirry_drops_map(const StirryPicture *picture, const StirryObstacles *obstacles,
                            const StirryDrop *drops, int count, const StirryJob *job)
{
    return make_map(picture, obstacles, (Marbling){.drops = drops, .count = count}, job);
}
