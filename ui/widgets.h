/* The small pieces that both dialogs are built from. */
#pragma once

#include <gtk/gtk.h>

enum { STIRRY_SPACING = 4, STIRRY_SECTION_SPACING = 14 };

/* Adds to `panel` a column that begins with a heading, and returns it. */
GtkWidget *stirry_section_add(GtkWidget *panel, const char *heading);
/* Returns a window that scrolls up and down, with a bar that covers nothing. */
GtkWidget *stirry_scroller_new(void);
/* Returns a row whose buttons join. */
GtkWidget *stirry_linked_new(void);
/* Returns a row with `label` before `widget`. */
GtkWidget *stirry_labelled_new(const char *label, GtkWidget *widget);
/* Returns a line of quiet text. */
GtkWidget *stirry_note_new(const char *text);
/* Returns a GimpSpinScale. */
GtkWidget *stirry_slider_new(const char *label, double minimum, double maximum, int digits);
/* Adds a button to `box`, and returns it. Either of `icon` and `mnemonic` may be NULL. Clicking it
 * calls `clicked`, unless that is NULL, with `owner`. */
GtkWidget *stirry_button_add(GtkWidget *box, const char *icon, const char *mnemonic,
                             const char *tooltip, GCallback clicked, void *owner);
/* Has the wheel over `widget` scroll its panel, rather than change a value in passing. */
void stirry_widget_leave_wheel_to_panel(GtkWidget *widget);

/* Asks before something is lost. Returns TRUE if the user chooses `action` over `refusal`. */
gboolean stirry_confirm(GtkWidget *near, const char *question, const char *detail,
                        const char *refusal, const char *action);
/* Shows an error without waiting. */
void stirry_complain(GtkWidget *near, const char *what, const char *why);
