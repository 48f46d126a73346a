/* People, who must come out as themselves. Two of MediaPipe's networks find them. */
#pragma once

#include "solver/paint/copy.h"

typedef struct {
    StirryPoint centre;      /* near the tip of the nose */
    StirryPoint right;       /* a unit vector, square to the way from the eyes to the mouth */
    float size;              /* from brows to chin, in picture units */
    StirryPoint features[4]; /* the eyes, the tip of the nose and the mouth */
} StirryFace;

/* Returns how surely each cell shows a person, from 0 to 1. Many animals count too. */
StirryGrid *stirry_find_figures(const StirryColours *colours, StirryExtent extent,
                                const StirryJob *job);
/* Returns the StirryFaces. A doubtful one counts if it is on one of `figures`. */
GArray *stirry_find_faces(const StirryColours *colours, const StirryGrid *figures,
                          StirryExtent extent, const StirryJob *job);
/* Returns how far out from the face's middle a point is: 1 is about its outline. */
float stirry_face_depth(const StirryFace *face, StirryPoint at);
