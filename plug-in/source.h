/* The layer that a filter reads. */
#pragma once

#include "plug-in/pixels.h"

#include <libgimp/gimp.h>

typedef struct {
    GimpLayer *layer;
    int layer_width, layer_height; /* when it was read */
    int x, y;                      /* of the picture in the layer, which its effects may overflow */
    gboolean has_effects;
    StirryPicture *picture; /* what the layer shows, before its mask, opacity and mode */
} StirrySource;

/* Returns an empty image of the size, mode, precision and profile of `image`, to be deleted. */
GimpImage *stirry_scratch_image_like(GimpImage *image);

/* Returns the layer that the user means by `drawables`, or NULL with `error` saying why none. */
GimpLayer *stirry_layer_chosen(GimpDrawable **drawables, GError **error);
/* Reads `layer`, without a selection. Returns NULL with `error` set if it cannot be held. */
StirrySource *stirry_source_read(GimpLayer *layer, const StirryJob *job, GError **error);
/* Gives the source's picture the image's selection. */
gboolean stirry_source_read_selection(StirrySource *source, GError **error);
/* Returns FALSE with `error` set if the layer has gone, or is no longer the shape that was read. */
gboolean stirry_source_check(const StirrySource *source, GError **error);
void stirry_source_free(StirrySource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirrySource, stirry_source_free)
