/* What the strokes go by: the picture after the paint has moved, and fields drawn from it. */
#pragma once

#include "solver/flow/motion.h"
#include "solver/paint/composition.h"

/* A field of directions without a sign; see stirry_axis(). */
typedef struct {
    StirryGrid *x, *y;
} StirryAxes;

typedef struct {
    StirryExtent extent;
    float faintness;            /* the study's */
    StirryObstacles *obstacles; /* may be NULL */
    GArray *lights;

    StirryColours fine; /* regions are kept apart, so this alone gives paint its colour */

    /* On middle cells. */
    StirryColours soft;       /* the masses, at whose edges broad strokes stop */
    StirryAxes broad, narrow; /* the way that broad brushes run, and fine ones */
    StirryGrid *free;         /* 0 to 1: how far it is current rather than form */
    StirryGrid *band;         /* 0 to 1: the composition's pale band */
    StirryGrid *ribbons;      /* about -1 to 1: light and dark streaks along the current */
    StirryGrid *halo;         /* 0 to 1: where rings show */
    StirryGrid *tender;       /* 0 to 1: how gently and closely it is to be painted */
    StirryGrid *straight;     /* 0 to 1: on a clean line, such as a mast */
    StirryGrid *edge;         /* above 1 on edges that deserve a contour */

    /* On coarse cells. */
    StirryGrid *key;     /* the lightness of the neighbourhood */
    StirryGrid *texture; /* 0 to 1: detail all over, such as grass, so to be simplified */
} StirryGuide;

/* `selected` are the obstacles that the study was made with. */
StirryGuide *stirry_guide_new(const StirryStudy *study, const StirryObstacles *selected,
                              const StirryComposition *composition, StirryPicture *picture,
                              const StirryMotion *motion, int seed, const StirryJob *job);
StirryGuide *stirry_guide_ref(StirryGuide *guide);
void stirry_guide_unref(StirryGuide *guide);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryGuide, stirry_guide_unref)

/* Returns the region that the colour of a fine cell comes from. */
static inline int stirry_guide_region(const StirryGuide *guide, int fine_index)
{
    return guide->obstacles
               ? stirry_obstacles_region_of(guide->obstacles,
                                            stirry_grid_centre_of(guide->fine.l, fine_index))
               : 0;
}
