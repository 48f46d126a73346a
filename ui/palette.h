/* The custom palette's pigments as swatches, beside a button that takes them from a GIMP palette.
 */
#pragma once

#include "solver/settings.h"

#include <gtk/gtk.h>

/* It shows the pigments of `settings`, which must outlive it, and hands new ones to `chosen`. */
GtkWidget *stirry_palette_row_new(const StirrySettings *settings,
                                  void (*chosen)(void *owner, const char *pigments), void *owner);
/* Returns the colours of the palette that the button names, as the setting `pigments`. */
char *stirry_palette_row_pigments(GtkWidget *row);
