/* Pixels in and out of GEGL buffers, for every host. */
#pragma once

#include "solver/scene.h"

#include <gegl.h>

/* Returns the whole of `buffer`, RGB or grey, as a picture in the buffer's own colour space, or
 * NULL with `error` set if it cannot be held. */
StirryPicture *stirry_picture_from_buffer(GeglBuffer *buffer, const StirryJob *job, GError **error);
/* Gives `picture` the part of `mask` that has its top left corner at x,y as its selection. */
gboolean stirry_picture_select(StirryPicture *picture, GeglBuffer *mask, int x, int y,
                               GError **error);
/* Returns the format of such a picture's pixels, which is also what its scenes render. */
const Babl *stirry_picture_format(const StirryPicture *picture);

/* Draws the picture's `scene` at full size over the whole of `target`, a band at a time. Pixels
 * that it leaves alone get their bytes from `source`, the buffer that the picture came from, if
 * that is not NULL. Only the calling thread touches the buffers. Returns FALSE if the job was
 * cancelled. */
gboolean stirry_scene_to_buffer(const StirryScene *scene, const StirryPicture *picture,
                                GeglBuffer *source, GeglBuffer *target, const StirryJob *job);
