#include "ui/window.h"

#include "ui/widgets.h"

#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

enum { RESPONSE_RESET = 1, PANEL_WIDTH = 280, MOST_WIDTH = 1760, MOST_HEIGHT = 1080 };

typedef struct {
    guint key;
    GdkModifierType modifiers;
    GtkWidget *button;
} Shortcut;

static StirryCanvas *canvas_of(const StirryWindow *self)
{
    return stirry_preview_canvas(self->preview);
}

/* --- Keys --- */

void stirry_window_add_shortcut(StirryWindow *window, GtkWidget *button, const char *keys)
{
    Shortcut shortcut = {.button = button};
    gtk_accelerator_parse(keys, &shortcut.key, &shortcut.modifiers);
    GArray *all = window->shortcuts;
    if (!all->len || g_array_index(all, Shortcut, all->len - 1).button != button) {
        g_autofree char *label = gtk_accelerator_get_label(shortcut.key, shortcut.modifiers);
        g_autofree char *tooltip = gtk_widget_get_tooltip_text(button);
        g_autofree char *text = g_strdup_printf("%s (%s)", tooltip, label);
        gtk_widget_set_tooltip_text(button, text);
    }
    g_array_append_val(all, shortcut);
}

gboolean stirry_window_is_typing(const StirryWindow *window)
{
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(window->dialog));
    return GTK_IS_ENTRY(focus) && !GTK_IS_SPIN_BUTTON(focus);
}

guint stirry_key_of(const GdkEventKey *event)
{
    const guint key = gdk_keyval_to_lower(event->keyval);
    const gunichar character = gdk_keyval_to_unicode(key);
    if (!g_unichar_isalpha(character) || g_unichar_get_script(character) == G_UNICODE_SCRIPT_LATIN)
        return key;
    g_autofree GdkKeymapKey *places = NULL;
    g_autofree guint *keys = NULL;
    int count = 0;
    gdk_keymap_get_entries_for_keycode(gdk_keymap_get_for_display(gdk_display_get_default()),
                                       event->hardware_keycode, &places, &keys, &count);
    for (int i = 0; i < count; i++)
        if (places[i].level == 0 && keys[i] <= GDK_KEY_asciitilde)
            return keys[i];
    return key;
}

/* Shift counts only with a letter, since on some keyboards it is needed to reach a digit or sign.
 */
static gboolean matches(const Shortcut *shortcut, const GdkEventKey *event)
{
    const guint key = stirry_key_of(event);
    const guint ignored = key == gdk_keyval_to_upper(key) ? GDK_SHIFT_MASK : 0;
    return key == shortcut->key && (event->state & gtk_accelerator_get_default_mod_mask() &
                                    ~ignored) == shortcut->modifiers;
}

static gboolean handle_key(StirryWindow *self, GdkEventKey *event)
{
    const gboolean down = event->type == GDK_KEY_PRESS;
    const guint key = stirry_key_of(event);
    if (stirry_window_is_typing(self))
        return GDK_EVENT_PROPAGATE;
    if (key == GDK_KEY_space)
        return stirry_canvas_set_panning(canvas_of(self), down);
    if (key == GDK_KEY_backslash || (key == GDK_KEY_p && !(down && event->state & GDK_MOD1_MASK))) {
        stirry_canvas_show_original(canvas_of(self), down);
        return GDK_EVENT_STOP;
    }
    for (guint i = 0; down && i < self->shortcuts->len; i++) {
        const Shortcut *shortcut = &g_array_index(self->shortcuts, Shortcut, i);
        if (matches(shortcut, event)) {
            gtk_button_clicked(GTK_BUTTON(shortcut->button));
            return GDK_EVENT_STOP;
        }
    }
    return GDK_EVENT_PROPAGATE;
}

/* Held keys are let go of in some other window. */
static gboolean lose_focus(StirryWindow *self)
{
    stirry_canvas_set_panning(canvas_of(self), FALSE);
    stirry_canvas_show_original(canvas_of(self), FALSE);
    return GDK_EVENT_PROPAGATE;
}

/* --- The toolbar --- */

static void zoom_in(StirryCanvas *canvas)
{
    stirry_canvas_step_zoom(canvas, 1);
}

static void zoom_out(StirryCanvas *canvas)
{
    stirry_canvas_step_zoom(canvas, -1);
}

static void zoom_to_pixels(StirryCanvas *canvas)
{
    stirry_canvas_set_zoom(canvas, 1);
}

static void show_zoom(StirryWindow *self)
{
    const double percent = 100 * stirry_canvas_zoom(canvas_of(self));
    g_autofree char *text = g_strdup_printf("%.*f%%", percent < 10, percent);
    if (!g_str_equal(text, gtk_label_get_text(GTK_LABEL(self->zoom))))
        gtk_label_set_text(GTK_LABEL(self->zoom), text);
}

static void follow_original_button(GtkWidget *button, GtkStateFlags old, StirryCanvas *canvas)
{
    const GtkStateFlags now = gtk_widget_get_state_flags(button);
    if ((now ^ old) & GTK_STATE_FLAG_ACTIVE)
        stirry_canvas_show_original(canvas, (now & GTK_STATE_FLAG_ACTIVE) != 0);
}

static void toggle_obstacles(GtkToggleButton *button, StirryPreview *preview)
{
    stirry_preview_mark_obstacles(preview, gtk_toggle_button_get_active(button));
}

static GtkWidget *zoom_buttons_new(StirryWindow *self)
{
    static const struct {
        const char *icon, *tooltip, *keys[3];
        void (*clicked)(StirryCanvas *canvas);
    } buttons[] = {
        {"zoom-out", N_("Zoom out"), {"<Primary>minus", "<Primary>KP_Subtract"}, zoom_out},
        {"zoom-in", N_("Zoom in"), {"<Primary>plus", "<Primary>equal", "<Primary>KP_Add"}, zoom_in},
        {"zoom-fit-best", N_("Show the whole picture"), {"<Primary>0"}, stirry_canvas_fit},
        {"zoom-original", N_("Show real pixels"), {"<Primary>1"}, zoom_to_pixels},
    };
    GtkWidget *row = stirry_linked_new();
    for (size_t i = 0; i < G_N_ELEMENTS(buttons); i++) {
        GtkWidget *button = stirry_button_add(row, buttons[i].icon, NULL, _(buttons[i].tooltip),
                                              G_CALLBACK(buttons[i].clicked), canvas_of(self));
        for (size_t k = 0; k < G_N_ELEMENTS(buttons[i].keys) && buttons[i].keys[k]; k++)
            stirry_window_add_shortcut(self, button, buttons[i].keys[k]);
    }
    return row;
}

static void fill_toolbar(StirryWindow *self)
{
    GtkWidget *history = stirry_linked_new();
    gtk_container_add(GTK_CONTAINER(self->toolbar), history);
    self->undo = stirry_button_add(history, "edit-undo", NULL, _("Undo"), NULL, NULL);
    stirry_window_add_shortcut(self, self->undo, "<Primary>z");
    self->redo = stirry_button_add(history, "edit-redo", NULL, _("Redo"), NULL, NULL);
    stirry_window_add_shortcut(self, self->redo, "<Primary>y");
    stirry_window_add_shortcut(self, self->redo, "<Primary><Shift>z");
    gtk_widget_set_sensitive(self->undo, FALSE);
    gtk_widget_set_sensitive(self->redo, FALSE);

    GtkWidget *views = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2 * STIRRY_SPACING);
    gtk_box_pack_end(GTK_BOX(self->toolbar), views, FALSE, FALSE, 0);
    GtkWidget *obstacles = gtk_check_button_new_with_mnemonic(_("S_how obstacles"));
    gtk_widget_set_tooltip_text(obstacles, _("Marks what stands still, in this window only"));
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(obstacles), TRUE);
    g_signal_connect(obstacles, "toggled", G_CALLBACK(toggle_obstacles), self->preview);
    gtk_container_add(GTK_CONTAINER(views), obstacles);
    GtkWidget *original =
        stirry_button_add(views, GIMP_ICON_VISIBLE, _("Original"),
                          _("Hold this, or the P key, to see the original"), NULL, NULL);
    g_signal_connect_object(original, "state-flags-changed", G_CALLBACK(follow_original_button),
                            canvas_of(self), 0);
    self->zoom = gtk_label_new(NULL);
    gtk_label_set_width_chars(GTK_LABEL(self->zoom), 6);
    gtk_label_set_xalign(GTK_LABEL(self->zoom), 1);
    gtk_container_add(GTK_CONTAINER(views), self->zoom);
    gtk_container_add(GTK_CONTAINER(views), zoom_buttons_new(self));
    g_signal_connect_swapped(canvas_of(self), "view-changed", G_CALLBACK(show_zoom), self);
}

/* --- The window --- */

static GtkWidget *status_line_new(StirryWindow *self)
{
    GtkWidget *stack = gtk_stack_new();
    self->hint = stirry_note_new(NULL);
    self->problem = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, STIRRY_SPACING);
    self->problem_text = stirry_note_new(NULL);
    gtk_widget_set_opacity(self->problem_text, 1);
    gimp_label_set_attributes(GTK_LABEL(self->problem_text), PANGO_ATTR_WEIGHT, PANGO_WEIGHT_BOLD,
                              -1);
    gtk_container_add(GTK_CONTAINER(self->problem),
                      gtk_image_new_from_icon_name("dialog-warning", GTK_ICON_SIZE_MENU));
    gtk_container_add(GTK_CONTAINER(self->problem), self->problem_text);
    gtk_container_add(GTK_CONTAINER(stack), self->hint);
    gtk_container_add(GTK_CONTAINER(stack), self->problem);
    return stack;
}

static GtkWidget *middle_new(StirryWindow *self)
{
    GtkWidget *column = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    GtkWidget *canvas = GTK_WIDGET(canvas_of(self));
    self->toolbar = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2 * STIRRY_SPACING);
    fill_toolbar(self);
    gtk_widget_set_size_request(canvas, 320, 240);
    atk_object_set_name(gtk_widget_get_accessible(canvas), _("Preview"));
    gtk_container_add(GTK_CONTAINER(column), self->toolbar);
    gtk_box_pack_start(GTK_BOX(column), canvas, TRUE, TRUE, 0);
    gtk_container_add(GTK_CONTAINER(column), status_line_new(self));
    return column;
}

static GtkWidget *scrolled_panel_new(StirryWindow *self)
{
    GtkWidget *scrolled = stirry_scroller_new();
    gtk_widget_set_size_request(scrolled, PANEL_WIDTH, -1);
    self->panel = gtk_box_new(GTK_ORIENTATION_VERTICAL, STIRRY_SECTION_SPACING);
    gtk_widget_set_margin_end(self->panel, STIRRY_SPACING);
    gtk_container_add(GTK_CONTAINER(scrolled), self->panel);
    gtk_container_set_focus_vadjustment(
        GTK_CONTAINER(self->panel),
        gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scrolled)));
    return scrolled;
}

static void follow_monitor(GtkWidget *dialog, StirryWindow *self)
{
    g_autoptr(GimpColorConfig) config = gimp_get_color_configuration();
    stirry_preview_set_screen_space(self->preview, gimp_widget_get_render_space(dialog, config));
}

static void fill_most_of_screen(GtkWindow *window)
{
    GdkRectangle room;
    gdk_monitor_get_workarea(gimp_get_monitor_at_pointer(), &room);
    gtk_window_set_default_size(window, MIN(room.width * 94 / 100, MOST_WIDTH),
                                MIN(room.height * 90 / 100, MOST_HEIGHT));
}

StirryWindow *stirry_window_new(const char *title, StirryPreview *preview)
{
    StirryWindow *self = g_new0(StirryWindow, 1);
    self->preview = preview;
    self->shortcuts = g_array_new(FALSE, FALSE, sizeof(Shortcut));
    self->dialog =
        gimp_dialog_new(title, "stirry", NULL, 0, NULL, NULL, _("_Reset"), RESPONSE_RESET,
                        _("_Cancel"), GTK_RESPONSE_CANCEL, _("_OK"), GTK_RESPONSE_OK, NULL);
    GtkDialog *dialog = GTK_DIALOG(self->dialog);
    gimp_dialog_set_alternative_button_order(dialog, RESPONSE_RESET, GTK_RESPONSE_OK,
                                             GTK_RESPONSE_CANCEL, -1);
    self->reset = gtk_dialog_get_widget_for_response(dialog, RESPONSE_RESET);
    gimp_window_set_transient(GTK_WINDOW(dialog));
    fill_most_of_screen(GTK_WINDOW(dialog));

    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    gtk_container_set_border_width(GTK_CONTAINER(row), 8);
    self->side = gtk_box_new(GTK_ORIENTATION_VERTICAL, STIRRY_SECTION_SPACING);
    gtk_container_add(GTK_CONTAINER(row), self->side);
    gtk_box_pack_start(GTK_BOX(row), middle_new(self), TRUE, TRUE, 0);
    gtk_container_add(GTK_CONTAINER(row), scrolled_panel_new(self));
    gtk_box_pack_start(GTK_BOX(gtk_dialog_get_content_area(dialog)), row, TRUE, TRUE, 0);

    g_signal_connect_swapped(dialog, "key-press-event", G_CALLBACK(handle_key), self);
    g_signal_connect_swapped(dialog, "key-release-event", G_CALLBACK(handle_key), self);
    g_signal_connect_swapped(dialog, "focus-out-event", G_CALLBACK(lose_focus), self);
    g_signal_connect(dialog, "realize", G_CALLBACK(follow_monitor), self);
    gimp_widget_track_monitor(self->dialog, G_CALLBACK(follow_monitor), self, NULL);
    return self;
}

gboolean stirry_window_run(StirryWindow *window)
{
    gtk_widget_show_all(gtk_dialog_get_content_area(GTK_DIALOG(window->dialog)));
    gtk_widget_grab_focus(GTK_WIDGET(canvas_of(window)));
    int response;
    do
        response = gimp_dialog_run(GIMP_DIALOG(window->dialog));
    while (response == RESPONSE_RESET ||
           (response != GTK_RESPONSE_OK && window->has_work &&
            !stirry_confirm(window->dialog, _("Close without applying?"),
                            _("What you did in this window will be lost."), _("_Keep Working"),
                            _("_Discard"))));
    gtk_window_set_focus(GTK_WINDOW(window->dialog), NULL); /* commits a number just typed */
    gtk_widget_hide(window->dialog);
    gdk_display_flush(gtk_widget_get_display(window->dialog));
    return response == GTK_RESPONSE_OK;
}

void stirry_window_free(StirryWindow *window)
{
    GtkWidget *canvas = GTK_WIDGET(canvas_of(window));
    g_signal_handlers_disconnect_by_data(canvas, window);
    g_signal_handlers_disconnect_by_data(window->dialog, window);
    gtk_container_remove(GTK_CONTAINER(gtk_widget_get_parent(canvas)), canvas);
    gtk_widget_destroy(window->dialog);
    g_array_unref(window->shortcuts);
    g_free(window);
}

void stirry_window_set_hint(StirryWindow *window, const char *text)
{
    gtk_label_set_text(GTK_LABEL(window->hint), text);
}

void stirry_window_set_problem(StirryWindow *window, const char *text, gboolean blocks)
{
    gtk_label_set_text(GTK_LABEL(window->problem_text), text ? text : "");
    gtk_widget_set_tooltip_text(window->problem, text);
    gtk_stack_set_visible_child(GTK_STACK(gtk_widget_get_parent(window->hint)),
                                text ? window->problem : window->hint);
    gtk_dialog_set_response_sensitive(GTK_DIALOG(window->dialog), GTK_RESPONSE_OK, !blocks);
}
