/* The colour of a row of pixels, each filtered over the patch of the source that it covers. */
#pragma once

#include "solver/flow/origins.h"

/* In source pixels. A footprint is an ellipse, to which probes of one mip level are fitted. */
typedef struct {
    int count;
    float x[STIRRY_ORIGINS_WIDTH], y[STIRRY_ORIGINS_WIDTH];         /* its centre, in the picture */
    float major[STIRRY_ORIGINS_WIDTH], minor[STIRRY_ORIGINS_WIDTH]; /* its diameters */
    float along_x[STIRRY_ORIGINS_WIDTH], along_y[STIRRY_ORIGINS_WIDTH]; /* of the major, unit */
    int region[STIRRY_ORIGINS_WIDTH];  /* that of the centre, if there is a guard */
    guint8 skip[STIRRY_ORIGINS_WIDTH]; /* the caller has its own use for the pixel */
} StirryFootprints;

/* Writes a pixel in the picture's depth for each footprint. If `guard` is given, which a draft
 * does not allow, each takes colour only from its own region. */
void stirry_filter(StirryPicture *picture, const StirryObstacles *guard,
                   const StirryFootprints *footprints, StirryQuality quality, void *pixels,
                   const StirryJob *job);
