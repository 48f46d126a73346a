/* The marbler's two tools, as maps (Lu, Jaffer, Jin, Zhao and Mao, 2012). Lengths are in picture
 * units. */
#pragma once

#include "solver/dye/coat.h"

typedef struct {
    StirryPoint origin; /* on the line of the middle tine */
    StirryPoint way;    /* a unit vector */
    float shift;        /* of the paint on a lone tine's line */
    float falloff;      /* the distance from it at which the shift is 1/e of that */
    float spacing;
    int tines;   /* 0: the paint sways in a sine wave of this spacing instead */
    float drift; /* is added to the shift everywhere, in shares of it */
} StirryComb;

/* Returns the map of one stroke of a comb. `obstacles`, which may be NULL, stand still. */
StirryMap *stirry_comb_map(const StirryPicture *picture, const StirryObstacles *obstacles,
                           const StirryComb *comb, const StirryJob *job);
/* Returns the map by which `count` drops, one after another, push the paint aside. */
StirryMap *stirry_drops_map(const StirryPicture *picture, const StirryObstacles *obstacles,
                            const StirryDrop *drops, int count, const StirryJob *job);
