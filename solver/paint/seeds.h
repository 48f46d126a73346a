/* Where the strokes of a layer start. */
#pragma once

#include "solver/paint/guide.h"

typedef enum {
    STIRRY_EVERYWHERE,
    STIRRY_ACCENTS,       /* scattered, and not on faces */
    STIRRY_RINGS,         /* around lights */
    STIRRY_CONTOURS,      /* along strong edges */
    STIRRY_WHERE_MISSING, /* where the layers so far differ from the picture */
} StirryPlacing;

typedef struct {
    StirryPlacing placing;
    float radius;    /* in picture units */
    float length;    /* half of it, in radii */
    float spacing;   /* in radii */
    float tolerance; /* of colour along a stroke */
    float variety, dryness, thickness;
    float missing; /* the error that calls for a stroke */
    gboolean narrow;
} StirryLayer;

/* A layer has at most one seed in each square of a lattice. Its random numbers come from the
 * square, so a change in one part of the picture changes no stroke elsewhere. */
typedef struct {
    const StirryGuide *guide;
    const StirrySettings *settings;
    const StirryLayer *layer;
    const StirryGrid *error; /* for STIRRY_WHERE_MISSING */
    uint32_t key;
    float pitch;
    int columns, rows;
} StirryLattice;

typedef struct {
    StirryPoint at;
    uint32_t key;
} StirrySeed;

/* Writes the seeds of one row of squares, and returns how many. */
int stirry_find_seeds(const StirryLattice *lattice, int row, StirrySeed *seeds);
