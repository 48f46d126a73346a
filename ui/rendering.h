/* Part of a scene, in the screen's colours. Any thread may draw one. */
#pragma once

#include "solver/scene.h"

#include <babl/babl.h>
#include <cairo.h>

typedef struct {
    StirryView view;
    cairo_surface_t *surface; /* an image as large as the view */
} StirryRendering;

/* How a picture's pixels become the screen's. */
typedef struct {
    const Babl *picture_format;
    const Babl *screen_space; /* NULL: sRGB */
} StirryColouring;

/* Writes how firmly each pixel of `view` is held, from 0 to 255, `stride` bytes a row. The
 * view may reach beyond the picture. It may return FALSE instead if nothing is held anywhere. */
typedef gboolean (*StirryHoldFunc)(void *data, StirryView view, guint8 *hold, size_t stride);

/* Returns the view of all of a picture at `scale`. */
StirryView stirry_view_whole(const StirryPicture *picture, double scale);

/* Returns NULL if the job is cancelled. */
StirryRendering *stirry_rendering_new(const StirryScene *scene, StirryView view,
                                      StirryQuality quality, StirryColouring colouring,
                                      const StirryJob *job);
/* Outlines what is held, and lays a red of opacity `tint`, from 0 to 1, over it. */
void stirry_rendering_mark_obstacles(StirryRendering *rendering, StirryHoldFunc hold, void *data,
                                     float tint, const StirryJob *job);
/* Accepts NULL. */
void stirry_rendering_free(StirryRendering *rendering);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryRendering, stirry_rendering_free)
