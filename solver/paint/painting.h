/* A ground and the strokes on it, ready to draw at any size. It never changes once made, and
 * threads may share it. */
#pragma once

#include "solver/paint/ground.h"

typedef struct StirryPainting {
    StirryGround *ground;
    GArray *strokes;             /* with colours in the picture's space */
    StirryBox *boxes;            /* one a stroke, apart so that a search reads little */
    struct StirryPainting *base; /* the owner of the ground, or NULL if this one is */
} StirryPainting;

/* Returns NULL with `error` set if the palette is wrong or the job is cancelled. */
StirryPainting *stirry_painting_new(const StirryGuide *guide, const StirryPicture *picture,
                                    const StirrySettings *settings, const StirryJob *job,
                                    GError **error);
/* Returns a painting that has `strokes`, which it takes over, on the ground of `base`. */
StirryPainting *stirry_painting_with_strokes(StirryPainting *base, GArray *strokes);
StirryPainting *stirry_painting_ref(StirryPainting *painting);
void stirry_painting_unref(StirryPainting *painting);

/* Writes the indices of the strokes that may mark `box`, and returns how many. It looks among the
 * `count` indices in `among`, or at every stroke if that is NULL. */
int stirry_painting_find(const StirryPainting *painting, StirryBox box, const int *among, int count,
                         int *found);
