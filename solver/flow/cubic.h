/* Catmull–Rom interpolation. */
#pragma once

#include "solver/base/maths.h"

/* The weights of four samples in a row, for a point `t` of the way from the second to the third,
 * are ((a t + b) t + c) t + d. At 0 they are exactly 0, 1, 0, 0. */
static const float stirry_cubic_terms[4][4] = {
    {-0.5f, 1.5f, -1.5f, 0.5f}, {1, -2.5f, 2, -0.5f}, {-0.5f, 0, 0.5f, 0}, {0, 1, 0, 0}};

static inline StirryFloat4 stirry_cubic_weights(float t)
{
    const StirryFloat4 *terms = (const StirryFloat4 *)stirry_cubic_terms;
    return ((terms[0] * t + terms[1]) * t + terms[2]) * t + terms[3];
}

/* One of them, for a loop that is vectorised over points. */
static inline float stirry_cubic_weight(int sample, float t)
{
    const float(*terms)[4] = stirry_cubic_terms;
    return ((terms[0][sample] * t + terms[1][sample]) * t + terms[2][sample]) * t +
           terms[3][sample];
}
