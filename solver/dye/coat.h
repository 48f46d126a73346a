/* Ink that was laid on the paint at one moment, as a formula. Like the picture it is read once,
 * through the maps that came after it, so its edges are crisp at any size. It never changes. */
#pragma once

#include "solver/dye/colour.h"
#include "solver/flow/origins.h"

enum { STIRRY_COAT_SHADES = 4096, STIRRY_COAT_MOST_DROPS = 200 };

/* In picture units. It pushes the earlier drops of its coat aside. */
typedef struct {
    StirryPoint centre;
    float radius;
    StirryLinear colour;
    int region; /* of the obstacles; the ink shows in no other */
} StirryDrop;

struct StirryCoat {
    int tick; /* at which it was laid */

    /* A pattern: each point has a level from 0 to 1, and each level a colour. */
    StirryGrid *levels; /* NULL if it has drops instead */
    float (*sums)[4];   /* running sums of the colours, multiplied by alpha */

    int count;
    StirryDrop drops[];
};

/* Returns a pattern. It takes over `levels`; `shades` has STIRRY_COAT_SHADES colours. */
StirryCoat *stirry_coat_new_pattern(StirryGrid *levels, const StirryLinear *shades);
/* Returns a coat with the drops of `coat`, which may be NULL, and one more. */
StirryCoat *stirry_coat_with_drop(const StirryCoat *coat, StirryDrop drop, int tick);

/* Where the centres of a row of pixels lay when a coat was laid, with one more pixel at the end. */
typedef struct {
    float x[STIRRY_ORIGINS_WIDTH + 1], y[STIRRY_ORIGINS_WIDTH + 1];
} StirryPlaces;

typedef struct {
    float r[STIRRY_ORIGINS_WIDTH], g[STIRRY_ORIGINS_WIDTH], b[STIRRY_ORIGINS_WIDTH],
        a[STIRRY_ORIGINS_WIDTH];
} StirryLinearRow;

static inline StirryLinear stirry_row_get(const StirryLinearRow *row, int i)
{
    return (StirryLinear){row->r[i], row->g[i], row->b[i], row->a[i]};
}

static inline void stirry_row_set(StirryLinearRow *row, int i, StirryLinear colour)
{
    row->r[i] = colour.r;
    row->g[i] = colour.g;
    row->b[i] = colour.b;
    row->a[i] = colour.a;
}

/* Writes the ink on `count` pixels, which lie in `regions`. `below` is the next row. */
void stirry_coat_read(const StirryCoat *coat, const StirryPlaces *row, const StirryPlaces *below,
                      const int *regions, int count, StirryLinearRow *ink, StirryVectorLevel level);
