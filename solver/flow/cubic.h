/* Catmull–Rom interpolation, and the short vectors that maps and pixels are filtered in. */
#pragma once

#include "solver/base/maths.h"

typedef float StirryFloat2 __attribute__((vector_size(8), aligned(4), may_alias));
typedef float StirryFloat4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef float StirryFloat8 __attribute__((vector_size(32), aligned(4), may_alias));

#define STIRRY_SUM_OF_HALVES(eight)                          \
    (__builtin_shufflevector((eight), (eight), 0, 1, 2, 3) + \
     __builtin_shufflevector((eight), (eight), 4, 5, 6, 7))

/* Returns the weights of four samples in a row, for a point `t` of the way from the second to the
 * third. At 0 they are exactly 0, 1, 0, 0. */
static inline StirryFloat4 stirry_cubic_weights(float t)
{
    const StirryFloat4 cubes = {-0.5f, 1.5f, -1.5f, 0.5f}, squares = {1, -2.5f, 2, -0.5f};
    const StirryFloat4 slopes = {-0.5f, 0, 0.5f, 0}, constants = {0, 1, 0, 0};
    return ((cubes * t + squares) * t + slopes) * t + constants;
}
