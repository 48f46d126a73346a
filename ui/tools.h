/* Stir Paint's brushes, as the toolbox shows them. */
#pragma once

#include "solver/flow/gestures.h"

#include <gtk/gtk.h>

/* Labels and hints are marked for translation but not yet translated. */
typedef struct {
    StirryTool tool;
    const char *heading; /* of the part of the toolbox that it begins, or NULL */
    const char *label, *key, *hint;
    const char *icon; /* an SVG path, 24 units square */
} StirryToolEntry;

/* Ends with a NULL label. */
extern const StirryToolEntry stirry_tool_entries[];

/* Returns a radio button in the group of `sibling`, which may be NULL. */
GtkWidget *stirry_tool_button_new(const StirryToolEntry *entry, GtkWidget *sibling);
