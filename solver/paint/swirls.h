/* The `swirls` flow: a shear layer across the open space, with the eddies that roll it up. */
#pragma once

#include "solver/base/grid.h"

typedef struct {
    StirryPoint centre;
    float radius;
    float spin;        /* 1 is the usual speed, clockwise */
    gboolean on_layer; /* the layer runs through it; otherwise it has a short band of its own */
} StirryEddy;

typedef struct {
    GArray *eddies;
    uint32_t key;
    float shear; /* 1 runs rightward above the layer and leftward below it; 0 is no layer */
    float tilt;
} StirrySwirls;

StirrySwirls stirry_swirls_new(int seed);
void stirry_swirls_clear(StirrySwirls *swirls);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StirrySwirls, stirry_swirls_clear)

/* Returns the largest radius that an eddy has at a `swirl-size` of `size`. */
float stirry_swirls_radius(float size);
/* Lays the layer, and adds eddies where they fit. `room` is each cell's distance from what holds.
 */
void stirry_swirls_place(StirrySwirls *swirls, const StirryGrid *room, StirryExtent extent,
                         float size);
/* Fills `across` with each cell's distance below the layer. */
void stirry_swirls_across(const StirrySwirls *swirls, StirryGrid *across);
/* Fills `stream` with the stream function, whose curl is the velocity in units a second. */
void stirry_swirls_stream(const StirrySwirls *swirls, const StirryGrid *across, StirryGrid *stream);
/* Fills `band` with the dye that shows the layer: 1 is pale, and below 0 is dark. */
void stirry_swirls_band(const StirrySwirls *swirls, const StirryGrid *across, StirryGrid *band);
