#include "ui/viewport.h"

enum { MARGIN = 8 };

static const double zoom_steps[] = {1 / 256., 1 / 128., 1 / 64., 1 / 32., 1 / 16., 1 / 12., 1 / 8.,
                                    1 / 6.,   1 / 4.,   1 / 3.,  1 / 2.,  2 / 3.,  1,       2,
                                    3,        4,        6,       8,       12,      16,      32};

/* A small picture is enlarged by a whole number, to keep its pixels even. */
static double fitting_zoom(const StirryViewport *self)
{
    const double zoom = MIN((double)MAX(self->width - 2 * MARGIN, 1) / self->picture->width,
                            (double)MAX(self->height - 2 * MARGIN, 1) / self->picture->height);
    return zoom > 1 ? MIN(floor(zoom), zoom_steps[G_N_ELEMENTS(zoom_steps) - 1]) : zoom;
}

StirryRect stirry_viewport_bounds(const StirryViewport *viewport)
{
    const StirryRect whole = stirry_view_whole(viewport->picture, viewport->zoom).rect;
    return (StirryRect){viewport->left, viewport->top, whole.width, whole.height};
}

/* Centres what fits. What does not may be pulled a little way in, to bring a brush to its edge. */
static int confine(int start, int length, int room)
{
    return length <= room ? (room - length) / 2 : CLAMP(start, room - length - room / 4, room / 4);
}

void stirry_viewport_move_to(StirryViewport *viewport, int left, int top)
{
    const StirryRect bounds = stirry_viewport_bounds(viewport);
    viewport->left = confine(left, bounds.width, viewport->width);
    viewport->top = confine(top, bounds.height, viewport->height);
}

void stirry_viewport_fit(StirryViewport *viewport)
{
    viewport->fitting = TRUE;
    viewport->zoom = fitting_zoom(viewport);
    stirry_viewport_move_to(viewport, 0, 0);
}

void stirry_viewport_resize(StirryViewport *viewport, int width, int height)
{
    const int left = viewport->left + (width - viewport->width) / 2;
    const int top = viewport->top + (height - viewport->height) / 2;
    viewport->width = width;
    viewport->height = height;
    if (viewport->fitting)
        stirry_viewport_fit(viewport);
    else
        stirry_viewport_move_to(viewport, left, top);
}

void stirry_viewport_zoom(StirryViewport *viewport, double zoom, double x, double y)
{
    const double growth = zoom / viewport->zoom;
    viewport->fitting = FALSE;
    viewport->zoom = zoom;
    stirry_viewport_move_to(viewport, (int)lround(x - (x - viewport->left) * growth),
                            (int)lround(y - (y - viewport->top) * growth));
}

void stirry_viewport_step(StirryViewport *viewport, int direction, double x, double y)
{
    const int last = G_N_ELEMENTS(zoom_steps) - 1;
    int step = direction > 0 ? 0 : last;
    if (direction > 0)
        while (step < last && zoom_steps[step] < viewport->zoom * 1.05)
            step++;
    else
        while (step > 0 && zoom_steps[step] > viewport->zoom / 1.05)
            step--;
    const double fit = fitting_zoom(viewport);
    if (direction < 0 && fit <= 1 && (step == 0 || zoom_steps[step] <= fit))
        stirry_viewport_fit(viewport);
    else
        stirry_viewport_zoom(viewport, MAX(zoom_steps[step], MIN(fit, 1)), x, y);
}

StirryView stirry_viewport_view(const StirryViewport *viewport)
{
    const StirryView whole = stirry_view_whole(viewport->picture, MIN(viewport->zoom, 1));
    const double enlarged = MAX(viewport->zoom, 1);
    const int left = CLAMP((int)(-viewport->left / enlarged), 0, whole.rect.width - 1);
    const int top = CLAMP((int)(-viewport->top / enlarged), 0, whole.rect.height - 1);
    const int right = (int)ceil((viewport->width - viewport->left) / enlarged);
    const int bottom = (int)ceil((viewport->height - viewport->top) / enlarged);
    return (StirryView){{left, top, CLAMP(right, left + 1, whole.rect.width) - left,
                         CLAMP(bottom, top + 1, whole.rect.height) - top},
                        whole.scale};
}
