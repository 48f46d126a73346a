/* Pictures to move paint on, and ways to see where it went. */
#pragma once

#include "solver/flow/resample.h"
#include "solver/flow/simulation.h"

/* Returns an opaque 8-bit picture in which no pixel resembles its neighbours. */
StirryPicture *canvas_noise(int width, int height);
/* Returns a float picture whose red and green are each pixel's own x and y. */
StirryPicture *canvas_ramp(int width, int height);
/* Selects each pixel as much as `amount` says. */
void canvas_select(StirryPicture *picture, guint8 (*amount)(int x, int y));

/* Returns Stir Paint's settings, changed by `changes`, such as "drag=0 resolution=64". */
StirrySettings *canvas_settings(const char *changes);
/* Returns a simulation of still paint that has played `gestures`. */
StirrySimulation *canvas_play(StirryPicture *picture, const StirrySettings *settings,
                              const char *gestures, const StirryJob *job);
/* Returns the pixels of a view, row after row, drawn on all of the job's threads. */
guint8 *canvas_draw(StirryPicture *picture, StirrySimulation *simulation, StirryView view,
                    StirryQuality quality, const StirryJob *job);
/* Returns the whole picture as it is now, at full size and exact quality. */
GBytes *canvas_pixels(StirryPicture *picture, StirrySimulation *simulation);
/* The same, after `gestures` on a coarse fluid. */
GBytes *canvas_after(StirryPicture *picture, const char *gestures);

/* Returns where the paint of a ramp's pixel began, in pixels. */
StirryPoint canvas_origin(const StirryPicture *ramp, GBytes *pixels, int x, int y);
/* Returns TRUE if a pixel has the same bytes in both. */
gboolean canvas_same_pixel(const StirryPicture *picture, GBytes *a, GBytes *b, int x, int y);
/* Returns the picture's own pixels, without copying them. */
GBytes *canvas_source(const StirryPicture *picture);
