/* Mixing the paint for a stroke: the picture's colour, heightened and broken into pigments. */
#pragma once

#include "solver/paint/guide.h"
#include "solver/paint/pigments.h"

typedef struct {
    const StirryGuide *guide;
    const StirrySettings *settings;
    StirryPigments pigments;
    uint32_t key;
} StirryMixer;

/* One dip of the brush. */
typedef struct {
    StirryPoint at;
    StirryLab seen; /* the picture's colour there */
    float variety;  /* 0 mixes the same paint each time, 1 strays as an accent does */
    gboolean ink;   /* for a contour */
    uint32_t key;
} StirryDip;

/* Writes the two colours that the brush picks up. */
void stirry_mix_paint(const StirryMixer *mixer, const StirryDip *dip, StirryRgb paint[2]);
