/* Mixing the paint for a stroke: the picture's colour, heightened and broken into pigments. */
#pragma once

#include "solver/paint/guide.h"
#include "solver/paint/pigments.h"

typedef struct {
    const StirryGuide *guide;
    const StirrySettings *settings;
    const StirryPicture *picture;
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

/* Writes the first or the `second` of the two colours that each dip picks up, as R'G'B'A in the
 * picture's space. */
void stirry_mix_paints(const StirryMixer *mixer, const StirryDip *dips, int count, gboolean second,
                       float (*paints)[4], const StirryJob *job);
