/* The widgets for settings, made from the table. */
#pragma once

#include "solver/settings.h"

#include <gtk/gtk.h>

typedef struct StirryControls StirryControls;

/* The widgets write to `settings`, which must outlive them, and then call `changed`. */
StirryControls *stirry_controls_new(StirrySettings *settings, StirryFilter filter,
                                    void (*changed)(void *owner, const StirrySetting *setting),
                                    void *owner);
/* Call it once the widgets have been destroyed. */
void stirry_controls_free(StirryControls *controls);

/* Adds the filter's prominent settings of one group to `box`. */
void stirry_controls_add_group(StirryControls *controls, GtkWidget *box, StirryGroup group);
/* Adds to `panel` a section with those of the selection, which is greyed out if there is none. */
void stirry_controls_add_selection(StirryControls *controls, GtkWidget *panel,
                                   gboolean has_selection);
/* Adds to `panel` an expander with all other settings but the gestures, group by group. */
void stirry_controls_add_advanced(StirryControls *controls, GtkWidget *panel);
/* Copies `values` into the settings and shows them, without calling `changed`. */
void stirry_controls_load(StirryControls *controls, const StirrySettings *values);
