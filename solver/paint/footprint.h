/* Where a stroke falls on a surface whose pixels are kept in blocks of 4 × 4. A block is one vector
 * or a few, and suits a thin mark at any angle far better than a row does. */
#pragma once

#include "solver/paint/stroke.h"
#include "solver/picture/obstacles.h"

enum { STIRRY_BLOCK_SIDE = 4, STIRRY_LANES = 16 };

static inline int stirry_lane(int x, int y)
{
    return y % STIRRY_BLOCK_SIDE * STIRRY_BLOCK_SIDE + x % STIRRY_BLOCK_SIDE;
}

/* A stroke's shape in the pixels of a view. */
typedef struct {
    StirryPoint centre, axis;
    float half_length, inverse_half_length, bend[3], radius, taper;
    StirryBox box;
} StirryFootprint;

/* A pixel's place in a stroke, in pixels. */
typedef struct {
    float along;  /* from the start */
    float across; /* to the right of the middle line */
} StirryPlace;

static inline StirryFootprint stirry_footprint(const StirryStroke *stroke, float pixels_per_unit)
{
    const float k = pixels_per_unit, *bend = stroke->bend;
    const StirryBox box = stirry_stroke_box(stroke);
    return (StirryFootprint){
        {stroke->centre.x * k, stroke->centre.y * k},
        stroke->axis,
        stroke->half_length * k,
        1 / (stroke->half_length * k),
        {bend[0] * k, bend[1] * k, bend[2] * k},
        stroke->radius * k,
        stroke->taper,
        {box.left * k - 1, box.top * k - 1, box.right * k + 1, box.bottom * k + 1}};
}

static inline StirryPlace stirry_footprint_place(const StirryFootprint *shape, float x, float y)
{
    const float dx = x - shape->centre.x, dy = y - shape->centre.y, *bend = shape->bend;
    const float forward = dx * shape->axis.x + dy * shape->axis.y;
    const float right = dy * shape->axis.x - dx * shape->axis.y;
    const float t = stirry_clamp(forward * shape->inverse_half_length, -1, 1), hump = 1 - t * t;
    const float factor = bend[0] + t * (bend[1] + t * bend[2]);
    const float slope =
        (hump * (bend[1] + 2 * t * bend[2]) - 2 * t * factor) * shape->inverse_half_length;
    const float above = right - hump * factor - slope * (forward - t * shape->half_length);
    const float cosine = 1 / sqrtf(1 + slope * slope), across = above * cosine;
    return (StirryPlace){forward + across * slope * cosine + shape->half_length, across};
}

/* The same, for one lane of the block whose top left pixel is x,y. */
static inline StirryPlace stirry_footprint_lane(const StirryFootprint *shape, int x, int y,
                                                int lane)
{
    const int column = x + (lane & 3), row = y + (lane >> 2);
    return stirry_footprint_place(shape, (float)column + 0.5f, (float)row + 0.5f);
}

/* Writes the indices, row after row, of the blocks of `area` that the stroke may mark, and returns
 * how many. The area is a whole number of blocks; `blocks` has room for all of them. */
static inline int stirry_footprint_blocks(const StirryFootprint *shape, StirryRect area,
                                          int *blocks)
{
    const float side = STIRRY_BLOCK_SIDE, x0 = (float)area.x, y0 = (float)area.y;
    const int columns = area.width / STIRRY_BLOCK_SIDE, rows = area.height / STIRRY_BLOCK_SIDE;
    const int left = MAX(0, stirry_floor((shape->box.left - x0) / side));
    const int top = MAX(0, stirry_floor((shape->box.top - y0) / side));
    const int wide = MIN(columns, stirry_floor((shape->box.right - x0) / side) + 1) - left;
    const int tall = MIN(rows, stirry_floor((shape->box.bottom - y0) / side) + 1) - top;
    if (wide <= 0 || tall <= 0)
        return 0;

    /* A block's pixels are up to 2.2 from its centre, and a stroke's soft edge adds half of one. */
    const float reach = STIRRY_STROKE_REACH * shape->radius, slack = 3, per_row = 1 / (float)wide;
    const float per_length = 1 / (2 * shape->half_length + 1.6f * shape->radius);
    int count = 0;
    for (int first = 0; first < wide * tall; first += STIRRY_LANES) {
        int found[STIRRY_LANES];
#pragma omp simd
        for (int lane = 0; lane < STIRRY_LANES; lane++) {
            const int row = (int)(((float)(first + lane) + 0.5f) * per_row);
            const int column = first + lane - row * wide;
            const StirryPlace place =
                stirry_footprint_place(shape, x0 + side * ((float)(left + column) + 0.5f),
                                       y0 + side * ((float)(top + row) + 0.5f));
            const float done =
                stirry_unit((place.along + 0.8f * shape->radius - slack) * per_length);
            const int near =
                (row < tall) &
                (fabsf(place.across) < reach * (1 - shape->taper * done * done) + slack) &
                (fabsf(place.along - shape->half_length) < shape->half_length + reach + slack);
            found[lane] = near ? (top + row) * columns + left + column : -1;
        }
        for (int lane = 0; lane < STIRRY_LANES; lane++) {
            blocks[count] = found[lane];
            count += found[lane] >= 0;
        }
    }
    return count;
}
