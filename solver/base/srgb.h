/* sRGB's curve. It is the solver's own because babl's differs in the last bits from one processor
 * to the next, and a last bit can move a stroke. */
#pragma once

#include "solver/base/maths.h"

/* For `x` from 0 up. A third of the exponent's bits is the first guess, and Newton does the rest.
 */
static inline float stirry_cube_root(float x)
{
    int32_t bits;
    x = stirry_max(x, 1e-9f);
    memcpy(&bits, &x, sizeof bits);
    float inverse = stirry_float_from_bits(0x54A2FA8Cu - (uint32_t)(int32_t)((float)bits / 3));
    inverse *= 4 / 3.f - x * (1 / 3.f) * inverse * inverse * inverse;
    inverse *= 4 / 3.f - x * (1 / 3.f) * inverse * inverse * inverse;
    inverse *= 4 / 3.f - x * (1 / 3.f) * inverse * inverse * inverse;
    return x * inverse * inverse;
}

static inline float stirry_linear_from_srgb(float value)
{
    /* A least-squares fit of the curve's x^0.4 in fourth roots, good to 1e-4. */
    const float x = (stirry_unit(value) + 0.055f) * (1 / 1.055f), root = sqrtf(x);
    const float curve = x * x * (-0.0964982f + 0.5908589f * sqrtf(root) + 0.5056714f * root);
    return value < 0.04045f ? stirry_max(value, 0) * (1 / 12.92f) : curve;
}

static inline float stirry_srgb_from_linear(float value)
{
    const float x = stirry_unit(value), third = stirry_cube_root(x);
    return x < 0.0031308f ? 12.92f * x : 1.055f * third * sqrtf(sqrtf(third)) - 0.055f;
}
