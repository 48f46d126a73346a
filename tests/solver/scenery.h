/* Pictures drawn from formulas, so that they are the same picture at any size. */
#pragma once

#include "solver/paint/oklab.h"
#include "solver/scene.h"

/* `x` and `y` are fractions of the width and the height. */
typedef StirryRgb (*Scenery)(float x, float y);

/* A clear sky over rough ground, which meet at a height of 0.65. */
StirryRgb scenery_landscape(float x, float y);
/* Returns an opaque 8-bit picture. */
StirryPicture *scenery_picture(Scenery scenery, int width, int height);
/* Returns Van Gogh Swirl's scene, with `changes` such as "seed=2 hold=0". Lines of gestures may
 * follow a "|". */
StirryScene *scenery_scene(StirryPicture *picture, const char *changes, const StirryScene *previous,
                           const StirryJob *job);
/* Returns the pixels of a view of an 8-bit picture, row after row. */
guint8 *scenery_draw(const StirryScene *scene, StirryView view, const StirryJob *job);
/* Returns the whole picture, painted at its own size. */
guint8 *scenery_paint(StirryPicture *picture, const char *changes);
