/* One stroke of the brush, in picture units. */
#pragma once

#include "solver/base/maths.h"

/* Its middle line is a curve over the chord from its start to its end. With t from -1 to 1 along
 * the chord, it lies (1 - t²)(bend[0] + bend[1] t + bend[2] t²) to the right of it. One formula
 * for the whole stroke is what lets sixteen pixels be painted at once. */
typedef struct {
    StirryPoint centre, axis; /* the chord's middle, and its direction as a unit vector */
    float half_length, bend[3];
    float radius;
    float taper;     /* the share of its width that it has lost at its end */
    float dryness;   /* 0 leaves a clean mark; at 1 the brush runs dry well before the end */
    float thickness; /* of the paint; 1 is a well-loaded brush */
    float opacity;
    float colours[2][3]; /* the brush carries two, in streaks */
    uint32_t key;        /* for its random numbers */
    int region;          /* it paints no other */
} StirryStroke;

/* How many radii from its middle line a stroke can mark the canvas, before it tapers. */
#define STIRRY_STROKE_REACH 1.12f

static inline StirryBox stirry_stroke_box(const StirryStroke *stroke)
{
    const float reach = STIRRY_STROKE_REACH * stroke->radius, *bend = stroke->bend;
    const float wobble = 0.385f * fabsf(bend[1]) + 0.25f * fabsf(bend[2]);
    const float along = stroke->half_length + reach, across = fabsf(bend[0]) / 2 + wobble + reach;
    const StirryPoint axis = stroke->axis;
    const float x = stroke->centre.x - axis.y * bend[0] / 2;
    const float y = stroke->centre.y + axis.x * bend[0] / 2;
    const float wide = fabsf(axis.x) * along + fabsf(axis.y) * across;
    const float tall = fabsf(axis.y) * along + fabsf(axis.x) * across;
    return (StirryBox){x - wide, y - tall, x + wide, y + tall};
}
