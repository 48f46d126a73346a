/* A colour as dyes, which fade, and as a paint, which mixes. */
#pragma once

#include "solver/base/srgb.h"
#include "solver/settings.h"

/* In linear light, and not multiplied by alpha. */
typedef struct {
    float r, g, b, a;
} StirryLinear;

static inline StirryLinear stirry_linear_of(const float *pixel)
{
    return (StirryLinear){stirry_linear_from_srgb(pixel[0]), stirry_linear_from_srgb(pixel[1]),
                          stirry_linear_from_srgb(pixel[2]), stirry_unit(pixel[3])};
}

static inline float stirry_luminance(StirryLinear colour)
{
    return 0.2126f * colour.r + 0.7152f * colour.g + 0.0722f * colour.b;
}

static inline StirryLinear stirry_linear_mix(StirryLinear from, StirryLinear to, float share)
{
    return (StirryLinear){stirry_mix(from.r, to.r, share), stirry_mix(from.g, to.g, share),
                          stirry_mix(from.b, to.b, share), stirry_mix(from.a, to.a, share)};
}

static inline StirryLinear stirry_linear_over(StirryLinear top, StirryLinear bottom)
{
    const float alpha = top.a + (1 - top.a) * bottom.a;
    const StirryLinear mixed = stirry_linear_mix(bottom, top, top.a / (alpha + 1e-20f));
    return (StirryLinear){mixed.r, mixed.g, mixed.b, alpha};
}

/* --- Dyes --- */

/* White is what the three channels have in common, and each other dye is what one has left over.
 * Black is the lack of dye. */
typedef struct {
    float red, green, blue, white, black;
} StirryDyeAmounts;

static inline StirryDyeAmounts stirry_separate(StirryLinear colour)
{
    const float white = stirry_min(colour.r, stirry_min(colour.g, colour.b));
    return (StirryDyeAmounts){colour.r - white, colour.g - white, colour.b - white, white,
                              1 - stirry_max(colour.r, stirry_max(colour.g, colour.b))};
}

/* Returns the mean of `values`, weighted by how much of each dye there is. */
static inline float stirry_dye_mean(StirryDyeAmounts dyes, StirryDyeAmounts values)
{
    return (dyes.red * values.red + dyes.green * values.green + dyes.blue * values.blue +
            dyes.white * values.white + dyes.black * values.black) /
           (dyes.red + dyes.green + dyes.blue + dyes.white + dyes.black);
}

/* Returns the colour with each dye multiplied by a factor of its own. */
static inline StirryLinear stirry_dyes_scaled(StirryLinear colour, StirryDyeAmounts factors)
{
    const StirryDyeAmounts dyes = stirry_separate(colour);
    const float white = dyes.white * factors.white;
    return (StirryLinear){white + dyes.red * factors.red, white + dyes.green * factors.green,
                          white + dyes.blue * factors.blue, colour.a};
}

typedef struct {
    StirryDyeAmounts left; /* the share of each dye */
    StirryLinear paper;    /* what takes its place; its alpha is 1 or 0 */
} StirryFading;

static inline StirryLinear stirry_faded(StirryLinear colour, const StirryFading *fading)
{
    const float left = stirry_dye_mean(stirry_separate(colour), fading->left);
    const float bare = (1 - left) * fading->paper.a, scale = 1 / (left + bare + 1e-20f);
    const StirryLinear kept = stirry_dyes_scaled(colour, fading->left);
    return (StirryLinear){stirry_unit((kept.r + bare * fading->paper.r) * scale),
                          stirry_unit((kept.g + bare * fading->paper.g) * scale),
                          stirry_unit((kept.b + bare * fading->paper.b) * scale),
                          colour.a * (left + bare)};
}

/* --- Mixing --- */

/* Quantities that add up when paints are mixed, all multiplied by alpha. As light, they are its
 * three channels. As pigment, they are Kubelka and Munk's absorption in three broad, overlapping
 * bands of the spectrum, and their scattering, which is greater in pale paint. */
enum { STIRRY_PAINT_SCATTERING = 3, STIRRY_PAINT_ALPHA, STIRRY_PAINT_PARTS };

typedef struct {
    float of[STIRRY_PAINT_PARTS];
} StirryPaint;

/* No real paint reflects less than this, or absorbs less. */
#define STIRRY_LEAST_REFLECTED 0.02f

static inline float stirry_absorption(float band)
{
    const float reflected = STIRRY_LEAST_REFLECTED + (1 - 2 * STIRRY_LEAST_REFLECTED) * band;
    return (1 - reflected) * (1 - reflected) / (2 * reflected);
}

/* The inverse of the above. */
static inline float stirry_band(float absorption)
{
    const float q = stirry_max(absorption, 0), reflected = 1 / (1 + q + sqrtf(q * (q + 2)));
    return (reflected - STIRRY_LEAST_REFLECTED) * (1 / (1 - 2 * STIRRY_LEAST_REFLECTED));
}

static inline StirryPaint stirry_paint_of(StirryLinear c, StirryMixing mixing)
{
    if (mixing == STIRRY_MIXING_LIGHT)
        return (StirryPaint){{c.a * c.r, c.a * c.g, c.a * c.b, 0, c.a}};
    const float scattering = c.a * sqrtf(stirry_luminance(c) + STIRRY_LEAST_REFLECTED);
    return (StirryPaint){{scattering * stirry_absorption(0.95f * c.r + 0.03f * c.g + 0.02f * c.b),
                          scattering * stirry_absorption(0.01f * c.r + 0.74f * c.g + 0.25f * c.b),
                          scattering * stirry_absorption(0.02f * c.r + 0.05f * c.g + 0.93f * c.b),
                          scattering, c.a}};
}

/* The inverse of the above, for any amount of paint. */
static inline StirryLinear stirry_colour_of(StirryPaint paint, StirryMixing mixing)
{
    const float alpha = paint.of[STIRRY_PAINT_ALPHA];
    const float body = mixing == STIRRY_MIXING_LIGHT ? alpha : paint.of[STIRRY_PAINT_SCATTERING];
    const float scale = 1 / stirry_max(body, 1e-12f);
    const float r = paint.of[0] * scale, g = paint.of[1] * scale, b = paint.of[2] * scale;
    if (mixing == STIRRY_MIXING_LIGHT)
        return (StirryLinear){stirry_unit(r), stirry_unit(g), stirry_unit(b), alpha};
    const float red = stirry_band(r), green = stirry_band(g), blue = stirry_band(b);
    return (StirryLinear){stirry_unit(1.0533125f * red - 0.0419330f * green - 0.0113796f * blue),
                          stirry_unit(-0.0067030f * red + 1.3766173f * green - 0.3699143f * blue),
                          stirry_unit(-0.0222915f * red - 0.0731099f * green + 1.0954014f * blue),
                          alpha};
}
