/* What the two dialogs share: a column on either side of a preview, its toolbar and its keys. */
#pragma once

#include "ui/preview.h"

typedef struct {
    GtkWidget *dialog;
    GtkWidget *side, *panel; /* the columns, to be filled; the panel scrolls */
    GtkWidget *toolbar;
    GtkWidget *undo, *redo, *reset; /* buttons, to be connected */
    gboolean has_work;              /* if set, closing asks first */

    /* private */
    StirryPreview *preview;
    GtkWidget *hint, *problem, *problem_text, *zoom;
    GArray *shortcuts;
} StirryWindow;

StirryWindow *stirry_window_new(const char *title, StirryPreview *preview);
/* Runs until it is closed, then hides it. Returns TRUE for OK. */
gboolean stirry_window_run(StirryWindow *window);
/* Destroys every widget but the preview's canvas. */
void stirry_window_free(StirryWindow *window);

/* Has `keys`, such as "<Primary>z", click `button`. The first for a button goes in its tooltip. */
void stirry_window_add_shortcut(StirryWindow *window, GtkWidget *button, const char *keys);
void stirry_window_set_hint(StirryWindow *window, const char *text);
/* Shows `text` in the hint's place, until it is NULL. If it `blocks`, OK cannot be pressed. */
void stirry_window_set_problem(StirryWindow *window, const char *text, gboolean blocks);
/* Returns TRUE if the keys go to an entry for text. */
gboolean stirry_window_is_typing(const StirryWindow *window);
/* Returns the key in lower case. A letter of another script counts as what its key gives in a Latin
 * layout, as for GTK's own accelerators. */
guint stirry_key_of(const GdkEventKey *event);
