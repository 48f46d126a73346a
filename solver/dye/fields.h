/* What the parts of the dyes share. */
#pragma once

#include "solver/dye/dyes.h"

typedef enum {
    /* The paint that lies on the grid, and the share of the sharp picture that it replaces. */
    STIRRY_FIELD_PAINT,
    STIRRY_FIELD_COVER = STIRRY_CELL_COVER,
    /* A blurred copy of the rest, which diffusion moves onto the grid bit by bit. */
    STIRRY_FIELD_SHARP,
    STIRRY_FIELD_DARKNESS = STIRRY_FIELD_SHARP + STIRRY_PAINT_PARTS,
    STIRRY_FIELD_LOAD,
    STIRRY_FIELD_HEAT,
    STIRRY_FIELD_OIL,
    STIRRY_FIELDS
} StirryField;

typedef struct {
    StirryOilLook look;
    double area;          /* in cells */
    StirryGrid *force[2]; /* of a surface tension of 1 unit³ a second²; NULL at first */
} StirryOil;

struct StirryDyes {
    StirryPicture *picture;
    StirrySettings settings; /* without their texts */
    StirryLook look;
    StirryGrid shape;                  /* without values */
    StirryGrid *fields[STIRRY_FIELDS]; /* NULL while off */
    float sharp_left;                  /* no cell has more than this share of the sharp picture */
    StirryOil oil;
    GArray *fixtures;
    StirryChain detour; /* maps that the fields have yet to follow */
    int tick;

    StirryObstacles *obstacles, *guard;
    GBytes *regions;      /* as in a stain; made with the first field */
    StirryFluid *carrier; /* on the fields' cells; made when needed, and not copied */
};

#define STIRRY_TICK (1.f / STIRRY_TICKS_PER_SECOND)

/* Turns on `count` fields, as zeros, unless they are on. */
void stirry_dyes_turn_on(StirryDyes *dyes, StirryField first, int count);
/* Writes the values of `count` fields. */
void stirry_dyes_values(const StirryDyes *dyes, StirryField first, int count, float **values);
StirryFluid *stirry_dyes_carrier(StirryDyes *dyes);
/* Moves the fields along the detour, and empties it. */
void stirry_dyes_catch_up(StirryDyes *dyes, const StirryJob *job);

/* One tick each. */
void stirry_dyes_bleed(StirryDyes *dyes, const StirryJob *job);
void stirry_dyes_fade(StirryDyes *dyes, const StirryJob *job);
void stirry_dyes_run_fixtures(StirryDyes *dyes, const StirryJob *job);
void stirry_oil_gather(StirryDyes *dyes, const StirryJob *job);

/* Makes oil of the palest part of the picture, whose `colours` are given cell by cell. */
void stirry_oil_pour(StirryDyes *dyes, const StirryLinear *colours, const StirryJob *job);
/* Writes the oil's parts of a stain. */
void stirry_oil_show(const StirryDyes *dyes, StirryStain *stain, const StirryJob *job);

static inline gboolean stirry_dyes_bleed_at_all(const StirrySettings *settings)
{
    const float *own = settings->dye_diffusion;
    return settings->diffusion + own[0] + own[1] + own[2] + own[3] > 0 ||
           settings->advection != STIRRY_ADVECTION_MAPS;
}

static inline float stirry_lightness(StirryLinear colour)
{
    return sqrtf(stirry_luminance(colour));
}

/* `values` are those of the parts' fields. */
static inline StirryPaint stirry_paint_at(float *const *values, int i)
{
    return (StirryPaint){{values[0][i], values[1][i], values[2][i], values[3][i], values[4][i]}};
}

/* Makes a cell's paint `kept` of itself and `share` of `paint`. */
static inline void stirry_paint_blend(float *const *values, int i, float kept, float share,
                                      StirryPaint paint)
{
#pragma GCC unroll 5
    for (int part = 0; part < STIRRY_PAINT_PARTS; part++)
        values[part][i] = kept * values[part][i] + share * paint.of[part];
}
