/* The plan of a painting: where it is free to flow, its lights, and the current that is set going.
 * It never changes once made, and threads may share it. */
#pragma once

#include "solver/flow/gestures.h"
#include "solver/flow/start.h"
#include "solver/paint/lights.h"

typedef struct {
    StirryStart start;
    GArray *lights;

    /* On coarse cells. The last two are dyes, which the fluid carries with the picture. */
    StirryGrid *open;   /* 0 to 1: where strokes follow the current rather than the forms */
    StirryGrid *across; /* the distance below the middle of the current */
    StirryGrid *band;   /* 0 to 1: the pale band that the swirls wind up */
} StirryComposition;

/* Of the gestures, it reads those that mark a light, a swirl or a current. */
StirryComposition *stirry_composition_new(const StirryStudy *study, const StirrySettings *settings,
                                          const GPtrArray *gestures, const StirryJob *job);
StirryComposition *stirry_composition_ref(StirryComposition *composition);
void stirry_composition_unref(StirryComposition *composition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryComposition, stirry_composition_unref)
