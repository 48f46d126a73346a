/* All that is not transport, at one moment, as it is drawn over the sharp picture. It never changes
 * once made, and belongs to a motion. */
#pragma once

#include "solver/dye/look.h"
#include "solver/flow/resample.h"

/* What a cell holds. The first are the parts of the paint that lies on the grid. */
enum {
    STIRRY_CELL_COVER = STIRRY_PAINT_PARTS, /* the share of the sharp picture that this replaces */
    STIRRY_CELL_OIL,                        /* the depth into the oil, in picture units */
    STIRRY_CELL_FACING,                     /* -1 to 1: how the oil's edge faces the light */
    STIRRY_CELL_PARTS
};

typedef struct {
    float amount; /* 0 to 1 */
    StirryLinear oil, water;
} StirryOilLook;

typedef struct StirryStain {
    StirryLook look;
    int tick;
    StirryGrid shape;                  /* without values */
    float (*cells)[STIRRY_CELL_PARTS]; /* NULL if there is neither paint nor oil */
    GBytes *regions; /* an int a cell, STIRRY_REGION_MIXED at an obstacle; NULL if there are none */
    gboolean has_paint;
    StirryOilLook oil;
} StirryStain;

/* Accepts NULL. */
void stirry_stain_free(StirryStain *stain);

/* Returns TRUE if it makes an opaque picture transparent. */
static inline gboolean stirry_stain_is_translucent(const StirryStain *stain)
{
    return stain->look.paper.a == 0;
}

/* Draws the motion's stain and coats over `pixels`, which hold the moved picture. The view is no
 * larger than origins are found for at once. Pixels that no dye reaches keep their bytes. */
void stirry_stain_draw(const StirryPicture *picture, const StirryMotion *motion, StirryView view,
                       StirryQuality quality, guint8 *pixels, size_t stride, const StirryJob *job);
