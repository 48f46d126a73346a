/* Where a picture lies in a window, and how large. All lengths are in the screen's own pixels. */
#pragma once

#include "ui/rendering.h"

typedef struct {
    const StirryPicture *picture;
    int width, height; /* of the window */
    double zoom;
    int left, top;    /* of the picture */
    gboolean fitting; /* the zoom follows the window's size */
} StirryViewport;

void stirry_viewport_resize(StirryViewport *viewport, int width, int height);
void stirry_viewport_fit(StirryViewport *viewport);
/* Keeps the paint at x,y in the window where it is. */
void stirry_viewport_zoom(StirryViewport *viewport, double zoom, double x, double y);
/* The same, one step in or, if `direction` is negative, out as far as the whole picture. */
void stirry_viewport_step(StirryViewport *viewport, int direction, double x, double y);
void stirry_viewport_move_to(StirryViewport *viewport, int left, int top);

/* Returns the picture's rectangle in the window, which may reach far outside it. */
StirryRect stirry_viewport_bounds(const StirryViewport *viewport);
/* Returns what must be rendered to fill the window, at a scale of at most 1. */
StirryView stirry_viewport_view(const StirryViewport *viewport);
