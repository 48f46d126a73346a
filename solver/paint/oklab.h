/* The painter thinks in Oklab (Ottosson, 2020). Like sRGB's curve, it must round alike everywhere.
 */
#pragma once

#include "solver/base/srgb.h"

typedef struct {
    float l, a, b;
} StirryLab;

typedef struct {
    float r, g, b; /* sRGB, perceptual */
} StirryRgb;

/* Colours outside sRGB are clipped to it, both ways. */
static inline StirryLab stirry_lab_from_rgb(StirryRgb colour)
{
    const float r = stirry_linear_from_srgb(colour.r), g = stirry_linear_from_srgb(colour.g),
                b = stirry_linear_from_srgb(colour.b);
    const float l = stirry_cube_root(0.41222147f * r + 0.53633254f * g + 0.05144599f * b);
    const float m = stirry_cube_root(0.21190350f * r + 0.68069955f * g + 0.10739696f * b);
    const float s = stirry_cube_root(0.08830246f * r + 0.28171884f * g + 0.62997870f * b);
    return (StirryLab){0.21045426f * l + 0.79361779f * m - 0.00407205f * s,
                       1.97799850f * l - 2.42859221f * m + 0.45059371f * s,
                       0.02590404f * l + 0.78277177f * m - 0.80867577f * s};
}

static inline StirryRgb stirry_rgb_from_lab(StirryLab colour)
{
    float l = colour.l + 0.39633778f * colour.a + 0.21580376f * colour.b;
    float m = colour.l - 0.10556135f * colour.a - 0.06385417f * colour.b;
    float s = colour.l - 0.08948418f * colour.a - 1.29148555f * colour.b;
    l *= l * l, m *= m * m, s *= s * s;
    return (StirryRgb){
        stirry_srgb_from_linear(4.07674166f * l - 3.30771159f * m + 0.23096993f * s),
        stirry_srgb_from_linear(-1.26843800f * l + 2.60975740f * m - 0.34131940f * s),
        stirry_srgb_from_linear(-0.00419609f * l - 0.70341861f * m + 1.70761470f * s)};
}

static inline StirryLab stirry_lab_mix(StirryLab from, StirryLab to, float share)
{
    return (StirryLab){stirry_mix(from.l, to.l, share), stirry_mix(from.a, to.a, share),
                       stirry_mix(from.b, to.b, share)};
}

/* Hue counts for more than it does in plain Oklab, as it does to a painter. */
static inline float stirry_lab_distance(StirryLab x, StirryLab y)
{
    const float l = x.l - y.l, a = x.a - y.a, b = x.b - y.b;
    return sqrtf(l * l + 2.25f * (a * a + b * b));
}

/* From 0 to 1. Skin of every shade lies in one narrow fan of hues. */
static inline float stirry_lab_skin_likeness(StirryLab colour)
{
    const float chroma = stirry_length(colour.a, colour.b) + 1e-6f;
    const float saturation = chroma / (colour.l + 0.05f);
    const float toward_orange = (0.62f * colour.a + 0.785f * colour.b) / chroma;
    return stirry_ramp(toward_orange, 0.72f, 0.88f) * stirry_ramp(saturation, 0.015f, 0.035f) *
           stirry_ramp(saturation, 0.23f, 0.17f) * stirry_ramp(colour.l, 0.16f, 0.28f);
}
