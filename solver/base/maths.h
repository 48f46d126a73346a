/* Small arithmetic that vectorises and gives the same bits everywhere, as libm's does not. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define STIRRY_PI 3.14159265f

typedef struct {
    float x, y;
} StirryPoint;

typedef struct {
    float left, top, right, bottom;
} StirryBox;

/* With may_alias last, GCC 14 for AArch64 crashes on a function that returns one. */
typedef float StirryFloat4 __attribute__((vector_size(16), may_alias, aligned(4)));

/* Of a NaN `a` and a number `b`, these two return `b`. */
static inline float stirry_min(float a, float b)
{
    return a < b ? a : b;
}

static inline float stirry_max(float a, float b)
{
    return a > b ? a : b;
}

/* A NaN becomes `low`. */
static inline float stirry_clamp(float x, float low, float high)
{
    return stirry_min(stirry_max(x, low), high);
}

static inline float stirry_unit(float x)
{
    return stirry_clamp(x, 0, 1);
}

static inline float stirry_mix(float a, float b, float share_of_b)
{
    return a + (b - a) * share_of_b;
}

/* Rises smoothly from 0 at `from` to 1 at `to`; `from` may be the larger. */
static inline float stirry_ramp(float x, float from, float to)
{
    const float t = stirry_unit((x - from) * (1 / (to - from)));
    return t * t * (3 - 2 * t);
}

static inline float stirry_length(float x, float y)
{
    return sqrtf(x * x + y * y);
}

static inline float stirry_distance(StirryPoint a, StirryPoint b)
{
    return stirry_length(a.x - b.x, a.y - b.y);
}

static inline int stirry_floor(float x)
{
    const int truncated = (int)x;
    return truncated - ((float)truncated > x);
}

static inline float stirry_float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* For a value stored over `a` or `b`. GCC would make `?:` a masked store, which NEON lacks. */
static inline float stirry_choose(gboolean take_a, float a, float b)
{
    const uint32_t mask = -(uint32_t)(take_a != 0);
    uint32_t a_bits, b_bits;
    memcpy(&a_bits, &a, sizeof a);
    memcpy(&b_bits, &b, sizeof b);
    return stirry_float_from_bits((a_bits & mask) | (b_bits & ~mask));
}

/* Good to a relative 1e-5. */
static inline float stirry_exp(float x)
{
    const float octaves = stirry_clamp(x, -80, 80) * 1.44269504f;
    const int whole = stirry_floor(octaves + 0.5f);
    const float f = (octaves - (float)whole) * 0.693147181f;
    const float high_terms = 1 / 24.f + f * (1 / 120.f + f * (1 / 720.f));
    const float series = 1 + f * (1 + f * (0.5f + f * (1 / 6.f + f * high_terms)));
    return series * stirry_float_from_bits((uint32_t)(whole + 127) << 23);
}

/* Good to 1e-6 within a few turns of zero. */
static inline float stirry_sin(float radians)
{
    const int half_turns = stirry_floor(radians * (1 / STIRRY_PI) + 0.5f);
    const float x = radians - (float)half_turns * STIRRY_PI, square = x * x;
    const float high_terms = -1 / 5040.f + square * (1 / 362880.f - square * (1 / 39916800.f));
    const float series = x * (1 + square * (-1 / 6.f + square * (1 / 120.f + square * high_terms)));
    return half_turns & 1 ? -series : series;
}

static inline float stirry_cos(float radians)
{
    return stirry_sin(radians + STIRRY_PI / 2);
}

/* Random numbers are hashes of where they are used, so that one more draw changes no other. */
static inline uint32_t stirry_hash(uint32_t a, uint32_t b)
{
    uint32_t h = a * 0x9E3779B1u + b;
    h = (h ^ h >> 16) * 0x7FEB352Du;
    h = (h ^ h >> 15) * 0x846CA68Bu;
    return h ^ h >> 16;
}

/* From 0 up to 1. */
static inline float stirry_random(uint32_t key, uint32_t draw)
{
    return (float)(int32_t)(stirry_hash(key, draw) >> 8) * 0x1p-24f;
}

/* From -1 up to 1. */
static inline float stirry_random_signed(uint32_t key, uint32_t draw)
{
    return 2 * stirry_random(key, draw) - 1;
}

/* Smooth noise from -1 to 1, with a new value at each whole `x`. */
static inline float stirry_noise(uint32_t key, float x)
{
    const int whole = stirry_floor(x);
    return stirry_mix(stirry_random_signed(key, (uint32_t)whole),
                      stirry_random_signed(key, (uint32_t)whole + 1),
                      stirry_ramp(x - (float)whole, 0, 1));
}

static inline float stirry_noise_2d(uint32_t key, float x, float y)
{
    const int row = stirry_floor(y);
    const uint32_t row_key = key + (uint32_t)row * 0x632BE5ABu;
    return stirry_mix(stirry_noise(row_key, x), stirry_noise(row_key + 0x632BE5ABu, x),
                      stirry_ramp(y - (float)row, 0, 1));
}
