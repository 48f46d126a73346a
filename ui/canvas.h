/* The widget that shows frames of a picture, zooms and pans, and reports what the hand does on it.
 *
 * "view-changed" ()                         the view, the zoom or stirry_canvas_shows_original()
 * "shown" ()                                a new rendering of the result, or a patch, has come
 * "touched" (const StirryTouch *touch)      the first button went down, moved or came up */
#pragma once

#include "ui/rendering.h"

#include <gtk/gtk.h>

#define STIRRY_TYPE_CANVAS (stirry_canvas_get_type())
G_DECLARE_FINAL_TYPE(StirryCanvas, stirry_canvas, STIRRY, CANVAS, GtkDrawingArea)

typedef enum { STIRRY_TOUCH_DOWN, STIRRY_TOUCH_MOVE, STIRRY_TOUCH_UP } StirryTouchPhase;

typedef struct {
    StirryTouchPhase phase;
    StirryPoint at; /* in fractions of the picture's width and height */
    float pressure;
    GdkModifierType modifiers;
} StirryTouch;

/* `picture` must outlive the canvas. */
StirryCanvas *stirry_canvas_new(const StirryPicture *picture);

/* Returns what is in sight. Its scale is never above 1: beyond that the canvas enlarges pixels. */
StirryView stirry_canvas_view(StirryCanvas *canvas);
/* Returns screen pixels to one of the picture's. */
double stirry_canvas_zoom(StirryCanvas *canvas);
void stirry_canvas_set_zoom(StirryCanvas *canvas, double zoom);
/* Goes one step in, or if `direction` is negative, out. */
void stirry_canvas_step_zoom(StirryCanvas *canvas, int direction);
/* Shows the whole picture, and keeps doing so when the window is resized. */
void stirry_canvas_fit(StirryCanvas *canvas);
/* Returns where a point in fractions of the picture lies in the widget. */
StirryPoint stirry_canvas_locate(StirryCanvas *canvas, StirryPoint at);

/* Takes up a rendering of the original or of the result. */
void stirry_canvas_show(StirryCanvas *canvas, const StirryRendering *rendering, gboolean original);
/* Draws `patch` over the result's last rendering, which has the same scale. */
void stirry_canvas_patch(StirryCanvas *canvas, const StirryRendering *patch);
void stirry_canvas_show_original(StirryCanvas *canvas, gboolean original);
gboolean stirry_canvas_shows_original(StirryCanvas *canvas);
/* Shows a thin bar for work under way, or for a negative `fraction`, none. */
void stirry_canvas_set_progress(StirryCanvas *canvas, double fraction);

/* Outlines a brush around the pointer. `radius` is a fraction of the picture's shorter side. */
void stirry_canvas_set_brush(StirryCanvas *canvas, float radius, float hardness);
/* While this is on, the first button pans too. Returns TRUE if the pointer is over the canvas. */
gboolean stirry_canvas_set_panning(StirryCanvas *canvas, gboolean panning);
/* Sets the source to the yellow that marks progress and choice, in any theme. */
void stirry_set_accent(cairo_t *cr);
/* Strokes the path in light on dark, which shows on any paint. */
void stirry_stroke_outline(cairo_t *cr, double width, double opacity);
