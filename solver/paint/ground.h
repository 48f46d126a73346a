/* What lies under the strokes: woven canvas, with a thin wash of the picture's colours. */
#pragma once

#include "solver/paint/mixer.h"
#include "solver/paint/surface.h"

typedef struct StirryGround StirryGround;

/* How far the wash spreads a colour, in picture units. */
#define STIRRY_GROUND_REACH 0.01f

StirryGround *stirry_ground_new(const StirryMixer *mixer, const StirryJob *job);
void stirry_ground_free(StirryGround *ground);

typedef struct {
    float bareness; /* the `canvas` setting */
    float opacity;  /* below 1, the photograph shows through */
    /* The photograph, in the part of the surface that is shown, as rows of R'G'B'A
     * STIRRY_SURFACE_SIDE pixels apart. It is needed if it shows through, and where regions are
     * mixed. */
    const float *photograph;
} StirryPriming;

/* Covers a surface whose area and regions are set. */
void stirry_ground_prime(const StirryGround *ground, const StirryPriming *priming,
                         StirrySurface *surface, const StirryJob *job);
