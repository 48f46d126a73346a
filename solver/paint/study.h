/* What the painter sees in a picture before any paint moves. No setting but `selection` changes it.
 * It never changes once made, and threads may share it. */
#pragma once

#include "solver/paint/form.h"

typedef struct {
    StirryExtent extent;

    float faintness; /* 1, or more for fog: how much its edges must be strengthened to count */
    StirryColours fine, middle, coarse;

    /* On coarse cells. */
    StirryGrid *busy;    /* the energy of the detail; that of clouds counts for less */
    StirryGrid *line;    /* the energy of long edges, however faint */
    StirryGrid *skin;    /* 0 to 1, by colour alone */
    StirryGrid *figure;  /* 1 on a face, 0.6 on its body, and up to 0.45 on a figure without one */
    StirryGrid *tender;  /* 0 to 1: how gently a face, its hair and bare skin are to be painted */
    StirryGrid *keen;    /* 0 to 1: the same, and less for clothes, and for what may be a hand */
    StirryGrid *covered; /* the share that obstacles cover; NULL if there are none */
} StirryStudy;

/* `obstacles` may be NULL. */
StirryStudy *stirry_study_new(const StirryPicture *picture, const StirryObstacles *obstacles,
                              const StirryJob *job);
StirryStudy *stirry_study_ref(StirryStudy *study);
void stirry_study_unref(StirryStudy *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryStudy, stirry_study_unref)
