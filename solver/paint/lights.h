/* The sun, the moon, lamps and stars, which get rings. */
#pragma once

#include "solver/paint/study.h"

typedef struct {
    StirryPoint centre; /* in picture units, as is the radius */
    float radius;       /* of the outermost ring */
} StirryLight;

/* Returns the picture's lights, largest first. `open` is its open space. */
GArray *stirry_find_lights(const StirryStudy *study, const StirryGrid *open);
/* Returns, on the cells of `lightness`, how much of a light's rings shows: none outside them, and
 * none on what stands in front of them. */
StirryGrid *stirry_lights_halo(const GArray *lights, const StirryGrid *lightness,
                               const StirryGrid *figure);
/* Returns the light whose rings `at` is deepest in, and sets `depth` to its distance from the
 * centre in radii. There must be a light. */
const StirryLight *stirry_lights_nearest(const GArray *lights, StirryPoint at, float *depth);
