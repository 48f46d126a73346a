/* Reads extended planes at the ends of traces, a run of a row at a time, for inlining into kernels.
 *
 * Neighbouring values are first copied side by side and then blended in vector loops, which is
 * quicker than gather instructions. The few traces that come near a wall are redone one by one. */
#pragma once

#include "solver/fluid/state.h"

enum { STIRRY_RUN = 128 };

/* A trace that ends beside a wall, and the four values that it can see from there. */
typedef struct {
    int lane, taps[4];
} StirryWalledTrace;

typedef struct {
    _Alignas(64) int corner[STIRRY_RUN]; /* the index of the value above and left of the end */
    float right[STIRRY_RUN], down[STIRRY_RUN];
    StirryWalledTrace walled[STIRRY_RUN];
    int count; /* a multiple of STIRRY_LANES */
    int walled_count;
    ptrdiff_t pitch;
} StirryTraces;

/* A point on its way through the cells, along one axis. */
typedef struct {
    float from, to;
    int cell, last_cell;
} StirryWalk;

static inline StirryWalk stirry_walk_begin(float from, float to, int cells)
{
    return (StirryWalk){from, to, MIN((int)from, cells - 1), MIN((int)to, cells - 1)};
}

static inline float stirry_walk_to_next_cell(const StirryWalk *walk)
{
    return fabsf((float)(walk->cell + (walk->last_cell > walk->cell)) - walk->from);
}

/* Enters the next cell, or ends the movement along this axis at a wall. */
static inline void stirry_walk_on(StirryWalk *walk, const float **clearance, ptrdiff_t stride)
{
    const int side = walk->last_cell > walk->cell ? 1 : -1;
    if ((*clearance)[side * stride] > 0) {
        walk->cell += side;
        *clearance += side * stride;
    } else {
        walk->last_cell = walk->cell;
        walk->to = (float)walk->cell + 0.5f + (float)side * (31 / 64.f);
    }
}

/* Goes from cell to cell through faces only, so that a diagonal wall holds, and slides on walls. */
static inline void stirry_walk(const StirryFluid *fluid, StirryWalk *x, StirryWalk *y)
{
    const float *clearance = fluid->clearance + y->cell * fluid->layout.pitch + x->cell;
    const float width = fabsf(x->to - x->from), height = fabsf(y->to - y->from);
    if (*clearance > stirry_max(width, height) + 1) {
        x->cell = x->last_cell;
        y->cell = y->last_cell;
    }
    while (x->cell != x->last_cell || y->cell != y->last_cell)
        if (y->cell == y->last_cell ||
            (x->cell != x->last_cell &&
             stirry_walk_to_next_cell(x) * height < stirry_walk_to_next_cell(y) * width))
            stirry_walk_on(x, &clearance, 1);
        else
            stirry_walk_on(y, &clearance, fluid->layout.pitch);
}

/* Where a plane's first value lies in its cell. */
static inline StirryPoint stirry_origin_of(int place)
{
    return (StirryPoint){place == 0 ? 0 : 0.5f, place == 1 ? 0 : 0.5f};
}

/* Redoes a trace that began at value `x`,`y` and may have met a wall. */
static inline void stirry_traces_heed_walls(StirryTraces *traces, const StirryFluid *fluid,
                                            int place, int lane, int x, int y, StirryPoint end)
{
    const StirryPoint origin = stirry_origin_of(place);
    const int pitch = fluid->layout.pitch;
    StirryWalk across =
        stirry_walk_begin((float)x + origin.x, end.x + origin.x, fluid->layout.width);
    StirryWalk down =
        stirry_walk_begin((float)y + origin.y, end.y + origin.y, fluid->layout.height);
    stirry_walk(fluid, &across, &down);
    const int left = (int)(across.to - origin.x), top = (int)(down.to - origin.y);
    const int corner = traces->corner[lane] = top * pitch + left;
    traces->right[lane] = across.to - origin.x - (float)left;
    traces->down[lane] = down.to - origin.y - (float)top;
    const float *clearance = fluid->clearance + down.cell * pitch + across.cell;
    if (*clearance > 2)
        return;

    /* Both faces of the end's own cell are always in sight. A value out of sight is replaced by
     * the one on this side of the wall. Taps are numbered 0 1 above 2 3. */
    const int own_x = across.cell > left, own_y = down.cell > top, own = own_x + 2 * own_y;
    const int beside = own_x ? -1 : 1, beyond = own_y ? -pitch : pitch;
    const gboolean sees_beside = place == 0 || clearance[beside] > 0;
    const gboolean sees_beyond = place == 1 || clearance[beyond] > 0;
    const int to_side = sees_beside ? beside : 0, to_end = sees_beyond ? beyond : 0;
    const gboolean sees_corner = place != STIRRY_CENTRES || clearance[to_side + to_end] > 0;
    const int here = corner + own_x + own_y * pitch;
    StirryWalledTrace *walled = &traces->walled[traces->walled_count++];
    walled->lane = lane;
    walled->taps[own] = here;
    walled->taps[own ^ 1] = here + to_side;
    walled->taps[own ^ 2] = here + to_end;
    walled->taps[own ^ 3] = sees_corner ? here + to_side + to_end : here;
}

/* Traces from `count` values of a `place`, from `x`,`y` on, by `scale` times the offsets at
 * centres. Traces stop at the edges, where open ones bring in what is there. */
static inline void stirry_traces_find(StirryTraces *traces, const StirryFluid *fluid, int place,
                                      int x, int y, int count, float *const offsets[2], float scale)
{
    const StirryLayout lattice = stirry_fluid_lattice(fluid, place);
    const int first = y * lattice.pitch + x, lanes = stirry_round_up(count, STIRRY_LANES);
    const ptrdiff_t other = place == STIRRY_CENTRES ? 0 : -stirry_fluid_stride(fluid, place);
    const float *dx = offsets[0] + first, *dy = offsets[1] + first, half = scale / 2;
    const float *clearance = fluid->clearance + first;
    _Alignas(64) float end_x[STIRRY_RUN], end_y[STIRRY_RUN];
    _Alignas(64) int near_wall[STIRRY_RUN];
    int any_near_wall = 0;
#pragma omp simd reduction(| : any_near_wall)
    for (int i = 0; i < lanes; i++) {
        const float by_x = half * (dx[i] + dx[i + other]), by_y = half * (dy[i] + dy[i + other]);
        end_x[i] = stirry_clamp((float)(x + i) + by_x, 0, (float)(lattice.width - 1));
        end_y[i] = stirry_clamp((float)y + by_y, 0, (float)(lattice.height - 1));
        const int left = (int)end_x[i], top = (int)end_y[i];
        traces->corner[i] = top * lattice.pitch + left;
        traces->right[i] = end_x[i] - (float)left;
        traces->down[i] = end_y[i] - (float)top;
        const float reach = stirry_max(fabsf(by_x), fabsf(by_y)) + (other ? 3 : 2.5f);
        near_wall[i] = (clearance[i] > 0) & (clearance[i] <= reach);
        any_near_wall |= near_wall[i];
    }
    traces->count = lanes;
    traces->pitch = lattice.pitch;
    traces->walled_count = 0;
    for (int i = 0; any_near_wall && i < count; i++)
        if (near_wall[i])
            stirry_traces_heed_walls(traces, fluid, place, i, x + i, y,
                                     (StirryPoint){end_x[i], end_y[i]});
}

/* The two values above the end of each trace, and the two below. */
typedef struct {
    _Alignas(64) float above[2 * STIRRY_RUN], below[2 * STIRRY_RUN];
} StirryQuads;

static inline void stirry_traces_gather(const StirryTraces *traces, const float *plane,
                                        StirryQuads *quads)
{
    const float *next_row = plane + traces->pitch;
    const int count = traces->count;
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < count; i++) {
        const int corner = traces->corner[i];
        memcpy(quads->above + 2 * i, plane + corner, 2 * sizeof(float));
        memcpy(quads->below + 2 * i, next_row + corner, 2 * sizeof(float));
    }
    for (int i = 0; i < traces->walled_count; i++) {
        const StirryWalledTrace *walled = &traces->walled[i];
        for (int side = 0; side < 2; side++) {
            quads->above[2 * walled->lane + side] = plane[walled->taps[side]];
            quads->below[2 * walled->lane + side] = plane[walled->taps[2 + side]];
        }
    }
}

static inline float stirry_traces_blend(const StirryTraces *traces, ptrdiff_t lane, float top_left,
                                        float top_right, float bottom_left, float bottom_right)
{
    return stirry_mix(stirry_mix(top_left, top_right, traces->right[lane]),
                      stirry_mix(bottom_left, bottom_right, traces->right[lane]),
                      traces->down[lane]);
}

static inline void stirry_traces_read_linear(const StirryTraces *traces, const float *plane,
                                             float *out)
{
    StirryQuads quads;
    const int count = traces->count;
    stirry_traces_gather(traces, plane, &quads);
#pragma omp simd
    for (ptrdiff_t i = 0; i < count; i++)
        out[i] = stirry_traces_blend(traces, i, quads.above[2 * i], quads.above[2 * i + 1],
                                     quads.below[2 * i], quads.below[2 * i + 1]);
}

/* Keeps each of `values` within the range of the four around its trace's end. */
static inline void stirry_traces_clamp(const StirryTraces *traces, const float *plane,
                                       float *values)
{
    StirryQuads quads;
    stirry_traces_gather(traces, plane, &quads);
#pragma omp simd
    for (ptrdiff_t i = 0; i < traces->count; i++) {
        const float a = quads.above[2 * i], b = quads.above[2 * i + 1];
        const float c = quads.below[2 * i], d = quads.below[2 * i + 1];
        values[i] = stirry_clamp(values[i], stirry_min(stirry_min(a, b), stirry_min(c, d)),
                                 stirry_max(stirry_max(a, b), stirry_max(c, d)));
    }
}

/* From `b` to `c`, with slopes limited so that it never turns back (Fritsch and Carlson, 1980). */
static inline float stirry_monotonic_cubic(float a, float b, float c, float d, float t)
{
    const float rise = c - b, low = stirry_min(3 * rise, 0), high = stirry_max(3 * rise, 0);
    const float leaving = stirry_clamp(0.5f * (c - a), low, high) - rise;
    const float arriving = stirry_clamp(0.5f * (d - b), low, high) - rise;
    return b + t * (rise + (1 - t) * (leaving - t * (leaving + arriving)));
}

/* Linear beside walls, since sixteen values would reach through a thin one. */
static inline void stirry_traces_read_cubic(const StirryTraces *traces, const float *plane,
                                            float *out)
{
    _Alignas(64) float rows[4][4 * STIRRY_RUN], across[4][STIRRY_RUN];
    const ptrdiff_t count = traces->count, pitch = traces->pitch;
    for (ptrdiff_t i = 0; i < count; i++) {
        const float *first = plane + traces->corner[i] - pitch - 1;
        for (int row = 0; row < 4; row++)
            memcpy(rows[row] + 4 * i, first + row * pitch, 4 * sizeof(float));
    }
    for (int row = 0; row < 4; row++) {
#pragma omp simd
        for (ptrdiff_t i = 0; i < count; i++)
            across[row][i] =
                stirry_monotonic_cubic(rows[row][4 * i], rows[row][4 * i + 1], rows[row][4 * i + 2],
                                       rows[row][4 * i + 3], traces->right[i]);
    }
#pragma omp simd
    for (ptrdiff_t i = 0; i < count; i++)
        out[i] = stirry_monotonic_cubic(across[0][i], across[1][i], across[2][i], across[3][i],
                                        traces->down[i]);
    for (int i = 0; i < traces->walled_count; i++) {
        const int lane = traces->walled[i].lane, *taps = traces->walled[i].taps;
        out[lane] = stirry_traces_blend(traces, lane, plane[taps[0]], plane[taps[1]],
                                        plane[taps[2]], plane[taps[3]]);
    }
}
