/* Pictures in linear light, for measuring what dyes do. */
#pragma once

#include "solver/dye/colour.h"
#include "tests/solver/canvas.h"

enum { VAT_SIDE = 200 };

/* Runs the statement that follows for each pixel of a vat. */
#define EACH_PIXEL                     \
    for (int y = 0; y < VAT_SIDE; y++) \
        for (int x = 0; x < VAT_SIDE; x++)

/* Returns a square float picture. `colour` gives sRGB, 0xrrggbb, at fractions of its side. */
StirryPicture *vat_new(guint32 (*colour)(float x, float y));
/* Returns the pixels after `gestures`, with Stir Paint's settings changed by `changes`. */
GBytes *vat_after(StirryPicture *picture, const char *changes, const char *gestures);
StirryLinear vat_at(GBytes *pixels, int x, int y);
/* Returns the mean of the red channel over some columns. */
double vat_red(GBytes *pixels, int left, int right);
guint32 vat_black(float x, float y);
