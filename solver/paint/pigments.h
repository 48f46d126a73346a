/* The pigments of each palette. */
#pragma once

#include "solver/paint/oklab.h"
#include "solver/settings.h"

enum { STIRRY_MOST_PIGMENTS = 32 };

/* One array a property, so that all are weighed at once. */
typedef struct {
    int count;
    float lightness[STIRRY_MOST_PIGMENTS], chroma[STIRRY_MOST_PIGMENTS];
    float hue_a[STIRRY_MOST_PIGMENTS], hue_b[STIRRY_MOST_PIGMENTS]; /* a unit vector */
    float favour[STIRRY_MOST_PIGMENTS]; /* how readily it stands in for grey, 0 to 1 */
    float rule;                         /* 0: they only tinge the picture; 1: they replace it */
    float brightening;                  /* added to the middle tones */
} StirryPigments;

/* Returns FALSE, with `error` set, if the palette is custom and `pigments` is not a list of
 * colours. */
gboolean stirry_pigments_load(StirryPigments *pigments, const StirrySettings *settings,
                              GError **error);
