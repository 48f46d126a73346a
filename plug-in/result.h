/* The layer that a filter makes. */
#pragma once

#include "plug-in/source.h"

/* Draws `scene` on a new layer that covers the source, and puts that directly above `under`, which
 * is the source's layer or an earlier result, in one undo step. Returns NULL with `error` set, and
 * the image as it was, if either layer has gone. If the settings ask for several frames, the
 * layer is a group of them. */
GimpLayer *stirry_result_add(const StirrySource *source, GimpLayer *under, const StirryScene *scene,
                             const StirrySettings *settings, const char *name, const StirryJob *job,
                             GError **error);
