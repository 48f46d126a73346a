/* The frames that a canvas has of a picture, drawn as well as they allow until a better one comes.
 */
#pragma once

#include "ui/viewport.h"

/* It starts as zeros. */
typedef struct {
    StirryRendering latest;
    StirryRendering whole; /* the last of all the picture, for what a pan uncovers */
} StirryDisplay;

void stirry_display_show(StirryDisplay *display, const StirryRendering *rendering,
                         const StirryPicture *picture);
/* Draws `patch` over the latest rendering, which has the same scale. */
void stirry_display_patch(StirryDisplay *display, const StirryRendering *patch);
/* Fills the viewport, in the screen's own pixels, with checks of this size behind transparency. */
void stirry_display_draw(const StirryDisplay *display, const StirryViewport *viewport,
                         int check_size, cairo_t *cr);
void stirry_display_clear(StirryDisplay *display);
