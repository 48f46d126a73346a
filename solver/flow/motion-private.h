/* What a motion is made of, for solver/flow alone. */
#pragma once

#include "solver/flow/chain.h"
#include "solver/flow/motion.h"

struct StirryMotion {
    int width, height; /* of the picture */
    StirryChain chain;
    StirryMap *summary; /* of all but its newest map, for drafts; may be NULL */
    StirryGrid *velocity[2];
    StirryObstacles *obstacles;
    StirryObstacles *guard; /* what has stood still from the start; its regions bound all colour */
    StirryGrid *room;       /* the distance to held paint, where edges are open; may be NULL */
    struct StirryStain *stain; /* NULL if the picture has only moved */
};

/* Returns a motion that takes over all that `parts` holds. */
StirryMotion *stirry_motion_new(StirryMotion parts);
/* Shortens the displacements of those points that lead so far outside the picture that their
 * mirror image would be held paint. */
void stirry_motion_limit_mirror(const StirryMotion *motion, const StirryPoints *at, float *dx,
                                float *dy);

/* Paint from beyond the picture is its mirror image. Returns the position in the picture, negated
 * if the image there is reversed. */
static inline float stirry_wrapped(float position, float size)
{
    const float turns = stirry_clamp(position * (0.5f / size) + 0.5f, -1e6f, 1e6f);
    return position - 2 * size * (float)stirry_floor(turns);
}

static inline float stirry_mirrored(float position, float size)
{
    return stirry_clamp(fabsf(stirry_wrapped(position, size)), 0, size);
}

/* Returns how many pixels of a picture this large make one picture unit. */
static inline float stirry_pixels_per_unit(int width, int height)
{
    return (float)sqrt((double)width * height);
}

/* Returns the spacing of a map that stands for many: about a pixel of a screen. */
static inline float stirry_folded_spacing(int width, int height)
{
    return stirry_max(stirry_pixels_per_unit(width, height) / 1024, 1);
}
