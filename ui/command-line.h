/* "Copy as command": a dialog's settings, for the stirry command. */
#pragma once

#include "solver/settings.h"

#include <gtk/gtk.h>

/* Puts on the clipboard a command for a POSIX shell that paints photo.png with `settings`, and with
 * mask.png as its selection if it has one. It names only settings that are not the defaults. */
void stirry_command_line_copy(const StirrySettings *settings, gboolean has_selection);
/* Adds the button to `toolbar`, and returns it. It calls `clicked` with `owner`. */
GtkWidget *stirry_command_line_button_add(GtkWidget *toolbar, GCallback clicked, void *owner);
