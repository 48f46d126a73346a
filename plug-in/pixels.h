/* Pixels in and out, for every host. */
#pragma once

#include "solver/scene.h"

#include <gegl.h>

/* A host's pixels, borrowed. GEGL cannot wrap more than 2 GiB of plain memory in a buffer. */
typedef struct {
    const Babl *format;
    int width, height;
    GeglBuffer *buffer; /* or, if that is NULL: */
    guint8 *rows;       /* with no padding */
} StirrySheet;

StirrySheet stirry_sheet_of_buffer(GeglBuffer *buffer);

/* Returns the whole of `sheet`, RGB or grey, as a picture in the sheet's own colour space, or
 * NULL with `error` set if it cannot be held. */
StirryPicture *stirry_picture_from_sheet(StirrySheet sheet, const StirryJob *job, GError **error);
/* Gives `picture` the part of `mask` that has its top left corner at x,y as its selection. */
gboolean stirry_picture_select(StirryPicture *picture, GeglBuffer *mask, int x, int y,
                               GError **error);
/* Returns the format of such a picture's pixels, which is also what its scenes render. */
const Babl *stirry_picture_format(const StirryPicture *picture);

/* Draws the picture's `scene` at full size over the whole of `target`, a band at a time. Pixels
 * that it leaves alone get their bytes from `source`, which the picture came from, if it has their
 * format. Only the calling thread touches the sheets. Returns FALSE if the job was cancelled. */
gboolean stirry_scene_to_sheet(const StirryScene *scene, const StirryPicture *picture,
                               StirrySheet source, StirrySheet target, const StirryJob *job);
