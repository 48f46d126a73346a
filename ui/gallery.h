/* The presets, as thumbnails of the user's own picture, with buttons to save and delete them. */
#pragma once

#include "solver/presets.h"
#include "ui/preview.h"

typedef struct StirryGallery StirryGallery;

/* Fills the column `box`. `settings`, which must outlive it, are those that it saves and compares.
 */
StirryGallery *stirry_gallery_new(GtkWidget *box, StirryPicture *picture, StirryPreview *preview,
                                  const StirrySettings *settings,
                                  void (*chosen)(void *owner, const StirryPreset *preset),
                                  void *owner);
/* Call it once the widgets have been destroyed and the worker has ended. */
void stirry_gallery_free(StirryGallery *gallery);

/* Highlights the preset that the settings now match, if any. */
void stirry_gallery_refresh(StirryGallery *gallery);
/* On the worker: makes a thumbnail, unless interrupted. Returns FALSE if none is left to make.
 * `previous`, which may be NULL, is a scene of the picture to keep work from. */
gboolean stirry_gallery_work(StirryGallery *gallery, const StirryScene *previous);
