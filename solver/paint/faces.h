/* Faces, which must come out as that person. Those seen from the side are not found. */
#pragma once

#include "solver/base/grid.h"

typedef struct {
    StirryPoint centre; /* near the tip of the nose */
    StirryPoint right;  /* a unit vector along the line of the eyes */
    float size;         /* from brows to chin, in picture units */
} StirryFace;

/* Returns the StirryFaces in a fine grid of lightness. */
GArray *stirry_find_faces(const StirryGrid *lightness, StirryExtent extent, const StirryJob *job);
/* Returns how far out from the face's middle a point is: 1 is about its outline. */
float stirry_face_depth(const StirryFace *face, StirryPoint at);
