#include "ui/command-line.h"
#include "ui/controls.h"
#include "ui/dialogs.h"
#include "ui/dyeing.h"
#include "ui/stirring.h"
#include "ui/tools.h"
#include "ui/widgets.h"
#include "ui/window.h"

#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

typedef struct {
    const StirryPicture *picture;
    StirrySettings *settings;
    StirryStirring *stirring;
    StirryWindow *window;
    StirryControls *controls;
    StirryTool tool;
    double strengths[STIRRY_TOOLS]; /* each tool keeps its own, in per cent */
    GtkWidget *size, *strength, *hardness, *reverse, *pause, *settle;
    StirryDyeOptions dye_options;
    GBytes *fixtures; /* as last reported, or NULL */
    char *file;       /* of gestures, last saved or opened */
} Dialog;

static StirryCanvas *canvas_of(const Dialog *self)
{
    return stirry_preview_canvas(stirry_stirring_preview(self->stirring));
}

static double value_of(GtkWidget *slider)
{
    return gtk_spin_button_get_value(GTK_SPIN_BUTTON(slider));
}

static int shorter_side(const Dialog *self)
{
    return MIN(self->picture->width, self->picture->height);
}

/* --- The brush --- */

static StirryBrush brush_of(const Dialog *self)
{
    return (StirryBrush){self->tool, (float)(value_of(self->size) / 2 / shorter_side(self)),
                         (float)(value_of(self->strength) / 100),
                         (float)(value_of(self->hardness) / 100),
                         gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(self->reverse))};
}

static void brush_changed(Dialog *self)
{
    const StirryBrush brush = brush_of(self);
    self->strengths[self->tool] = value_of(self->strength);
    const gboolean graded = self->tool != STIRRY_TOOL_FREEZE && self->tool != STIRRY_TOOL_THAW;
    gtk_widget_set_sensitive(self->strength, graded);
    gtk_widget_set_sensitive(self->hardness, graded);
    stirry_canvas_set_brush(canvas_of(self), brush.radius, graded ? brush.hardness : 1);
}

static void touched(Dialog *self, const StirryTouch *touch)
{
    StirryBrush brush = brush_of(self);
    stirry_dye_options_read(&self->dye_options, &brush);
    brush.reverse ^= (touch->modifiers & GDK_MOD1_MASK) != 0;
    stirry_stirring_touch(self->stirring, brush, touch);
}

static gboolean size_by_key(Dialog *self, GdkEventKey *event)
{
    const guint key = stirry_key_of(event);
    const int direction = (key == GDK_KEY_bracketright) - (key == GDK_KEY_bracketleft);
    if (!direction || stirry_window_is_typing(self->window))
        return GDK_EVENT_PROPAGATE;
    const double size = value_of(self->size);
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(self->size),
                              direction > 0 ? ceil(size * 1.125) : floor(size / 1.125));
    return GDK_EVENT_STOP;
}

static void tool_toggled(GtkToggleButton *button, Dialog *self)
{
    if (!gtk_toggle_button_get_active(button))
        return;
    const StirryToolEntry *entry = g_object_get_data(G_OBJECT(button), "entry");
    self->tool = entry->tool;
    stirry_dye_options_show(&self->dye_options, self->tool);
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(self->strength), self->strengths[self->tool]);
    brush_changed(self);
    g_autofree char *hint = g_strconcat(_(entry->hint), "  ", _("[ ]: size.  Space: pan."), NULL);
    stirry_window_set_hint(self->window, hint);
}

static void add_toolbox(Dialog *self)
{
    GtkWidget *scrolled = stirry_scroller_new(), *section = NULL, *button = NULL;
    GtkWidget *column = gtk_box_new(GTK_ORIENTATION_VERTICAL, STIRRY_SECTION_SPACING);
    gtk_container_add(GTK_CONTAINER(scrolled), column);
    gtk_container_add(GTK_CONTAINER(self->window->side), scrolled);
    for (const StirryToolEntry *entry = stirry_tool_entries; entry->label; entry++) {
        if (entry->heading)
            section = stirry_section_add(column, _(entry->heading));
        button = stirry_tool_button_new(entry, button);
        gtk_container_add(GTK_CONTAINER(section), button);
        stirry_window_add_shortcut(self->window, button, entry->key);
        g_object_set_data(G_OBJECT(button), "entry", (void *)entry);
        g_signal_connect(button, "toggled", G_CALLBACK(tool_toggled), self);
        self->strengths[entry->tool] = 100.0 * stirry_brush_default(entry->tool).strength;
        tool_toggled(GTK_TOGGLE_BUTTON(button), self);
    }
}

static GtkWidget *add_brush_slider(GtkWidget *section, const char *label, const char *tooltip,
                                   double minimum, double maximum, double value)
{
    GtkWidget *slider = stirry_slider_new(label, minimum, maximum, 0);
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(slider), value);
    gtk_widget_set_tooltip_text(slider, tooltip);
    gtk_container_add(GTK_CONTAINER(section), slider);
    return slider;
}

static void add_brush_section(Dialog *self)
{
    GtkWidget *section = stirry_section_add(self->window->panel, _("Brush"));
    const StirryBrush brush = stirry_brush_default(STIRRY_TOOL_STIR);
    const int side = shorter_side(self);
    self->size = add_brush_slider(section, _("Size"), _("The brush’s width in pixels ([ and ])"), 2,
                                  MAX(2 * side, 4), round(2.0 * brush.radius * side));
    gimp_spin_scale_set_scale_limits(GIMP_SPIN_SCALE(self->size), 2, MAX(side, 4));
    gimp_spin_scale_set_gamma(GIMP_SPIN_SCALE(self->size), 2);
    self->strength = add_brush_slider(section, _("Strength"), _("How much each stroke does"), 1,
                                      100, 100.0 * brush.strength);
    self->hardness =
        add_brush_slider(section, _("Hardness"), _("How much of the brush acts at full strength"),
                         0, 100, 100.0 * brush.hardness);
    self->dye_options = stirry_dye_options_add(section);
    self->reverse = gtk_check_button_new_with_mnemonic(_("Re_verse"));
    gtk_widget_set_tooltip_text(self->reverse, _("Does the opposite, as holding Alt does"));
    gtk_container_add(GTK_CONTAINER(section), self->reverse);
    g_signal_connect_swapped(self->size, "value-changed", G_CALLBACK(brush_changed), self);
    g_signal_connect_swapped(self->strength, "value-changed", G_CALLBACK(brush_changed), self);
    g_signal_connect_swapped(self->hardness, "value-changed", G_CALLBACK(brush_changed), self);
}

/* --- Files of gestures --- */

static gboolean choose_file(Dialog *self, GtkFileChooserAction action, const char *title)
{
    g_autoptr(GtkFileChooserNative) native =
        gtk_file_chooser_native_new(title, GTK_WINDOW(self->window->dialog), action, NULL, NULL);
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(native);
    gtk_file_chooser_set_do_overwrite_confirmation(chooser, TRUE);
    if (self->file)
        gtk_file_chooser_set_filename(chooser, self->file);
    else if (action == GTK_FILE_CHOOSER_ACTION_SAVE)
        gtk_file_chooser_set_current_name(chooser, _("gestures.txt"));
    if (gtk_native_dialog_run(GTK_NATIVE_DIALOG(native)) != GTK_RESPONSE_ACCEPT)
        return FALSE;
    g_free(self->file);
    self->file = gtk_file_chooser_get_filename(chooser);
    return self->file != NULL;
}

static void write_gestures(void *owner, void *text)
{
    const Dialog *self = owner;
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(self->file, text, -1, &error))
        stirry_complain(self->window->dialog, _("The gestures were not saved"), error->message);
}

static void save_gestures(Dialog *self)
{
    if (choose_file(self, GTK_FILE_CHOOSER_ACTION_SAVE, _("Save Gestures")))
        stirry_stirring_ask_for_text(self->stirring, write_gestures);
}

static void copy_with_gestures(void *owner, void *text)
{
    const Dialog *self = owner;
    StirrySettings recorded = *self->settings;
    recorded.gestures = text;
    recorded.duration = 0;
    stirry_command_line_copy(&recorded, self->picture->selection != NULL);
}

static void copy_as_command(Dialog *self)
{
    stirry_stirring_ask_for_text(self->stirring, copy_with_gestures);
}

static void open_gestures(Dialog *self)
{
    if (!choose_file(self, GTK_FILE_CHOOSER_ACTION_OPEN, _("Open Gestures")))
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    size_t length = 0;
    if (g_file_get_contents(self->file, &text, &length, &error) &&
        !g_utf8_validate_len(text, length, NULL))
        g_set_error_literal(&error, STIRRY_ERROR, STIRRY_ERROR_BAD_GESTURE,
                            _("The file is not text in UTF-8"));
    g_autoptr(GPtrArray) gestures = error ? NULL : stirry_gestures_parse(text, &error);
    if (gestures)
        stirry_stirring_start_over(self->stirring, text);
    else
        stirry_complain(self->window->dialog, _("The gestures were not opened"), error->message);
}

/* --- The paint --- */

static void send_action(GtkWidget *button, StirryStirring *stirring)
{
    stirry_stirring_act(stirring, GPOINTER_TO_INT(g_object_get_data(G_OBJECT(button), "action")));
}

static void connect_action(Dialog *self, GtkWidget *button, StirryAction action)
{
    g_object_set_data(G_OBJECT(button), "action", GINT_TO_POINTER(action));
    g_signal_connect(button, "clicked", G_CALLBACK(send_action), self->stirring);
}

static void reset(Dialog *self)
{
    stirry_stirring_start_over(self->stirring, "");
}

static void setting_changed(void *owner, const StirrySetting *setting)
{
    const Dialog *self = owner;
    stirry_stirring_set_settings(self->stirring, self->settings);
}

static void flow_chosen(void *owner, const StirryPreset *preset)
{
    Dialog *self = owner;
    g_autoptr(StirrySettings) settings = stirry_settings_copy(self->settings);
    stirry_preset_apply(preset, settings);
    settings->dye_resolution = self->settings->dye_resolution; /* a preset's is too slow to watch */
    stirry_controls_load(self->controls, settings);
    reset(self);
    setting_changed(self, NULL);
}

static gboolean draw_fixtures(StirryCanvas *canvas, cairo_t *cr, const Dialog *self)
{
    if (self->fixtures && !stirry_canvas_shows_original(canvas))
        stirry_fixtures_draw(canvas, cr, self->fixtures, self->picture->extent);
    return GDK_EVENT_PROPAGATE;
}

static void state_changed(void *owner, const StirryStirringState *state)
{
    Dialog *self = owner;
    if (self->fixtures && !g_bytes_equal(self->fixtures, state->fixtures))
        gtk_widget_queue_draw(GTK_WIDGET(canvas_of(self)));
    g_bytes_unref(self->fixtures);
    self->fixtures = g_bytes_ref(state->fixtures);
    gtk_widget_set_sensitive(self->window->undo, state->can_undo);
    gtk_widget_set_sensitive(self->window->redo, state->can_redo);
    gtk_widget_set_sensitive(self->pause, state->moving);
    gtk_widget_set_sensitive(self->settle, state->moving);
    gtk_button_set_label(GTK_BUTTON(self->pause), state->paused ? _("Resume") : _("Pause"));
    gtk_image_set_from_icon_name(GTK_IMAGE(gtk_button_get_image(GTK_BUTTON(self->pause))),
                                 state->paused ? "media-playback-start" : "media-playback-pause",
                                 GTK_ICON_SIZE_BUTTON);
    self->window->has_work = state->has_work;
    stirry_window_set_problem(self->window, state->problem, state->blocked);
}

static void add_paint_section(Dialog *self)
{
    GtkWidget *section = stirry_section_add(self->window->panel, _("Wet paint"));
    stirry_controls_add_group(self->controls, section, STIRRY_GROUP_FLOW);
    GtkWidget *row = stirry_linked_new();
    gtk_box_set_homogeneous(GTK_BOX(row), TRUE);
    gtk_container_add(GTK_CONTAINER(section), row);
    self->pause = stirry_button_add(row, "media-playback-pause", _("Pause"),
                                    _("Holds the moving paint, or lets it go on"), NULL, NULL);
    self->settle = stirry_button_add(row, "media-skip-forward", _("Settle now"),
                                     _("Stops the paint where it is"), NULL, NULL);
    stirry_window_add_shortcut(self->window, self->pause, "k");
    stirry_window_add_shortcut(self->window, self->settle, "x");
    connect_action(self, self->pause, STIRRY_ACTION_PAUSE_OR_RESUME);
    connect_action(self, self->settle, STIRRY_ACTION_SETTLE);
    gtk_container_add(GTK_CONTAINER(section), stirry_flow_menu_new(flow_chosen, self));
    gtk_widget_set_sensitive(self->pause, FALSE);
    gtk_widget_set_sensitive(self->settle, FALSE);
}

static void fill_window(Dialog *self)
{
    StirryWindow *window = self->window;
    add_brush_section(self);
    add_toolbox(self);
    add_paint_section(self);
    GtkWidget *finish = stirry_section_add(window->panel, _("Paint it afterwards"));
    for (StirryGroup group = STIRRY_GROUP_STROKES; group < STIRRY_GROUPS; group++)
        stirry_controls_add_group(self->controls, finish, group);
    stirry_controls_add_selection(self->controls, window->panel, self->picture->selection != NULL);
    stirry_controls_add_advanced(self->controls, window->panel);

    GtkWidget *files = stirry_linked_new();
    gtk_container_add(GTK_CONTAINER(window->toolbar), files);
    stirry_window_add_shortcut(window,
                               stirry_button_add(files, "document-open", NULL, _("Open gestures"),
                                                 G_CALLBACK(open_gestures), self),
                               "<Primary>o");
    stirry_window_add_shortcut(window,
                               stirry_button_add(files, "document-save", NULL, _("Save gestures"),
                                                 G_CALLBACK(save_gestures), self),
                               "<Primary>s");
    stirry_window_add_shortcut(
        window, stirry_command_line_button_add(window->toolbar, G_CALLBACK(copy_as_command), self),
        "<Primary><Shift>c");
    connect_action(self, window->undo, STIRRY_ACTION_UNDO);
    connect_action(self, window->redo, STIRRY_ACTION_REDO);
    gtk_widget_set_tooltip_text(window->reset, _("Takes back every gesture; this can be undone"));
    g_signal_connect_swapped(window->reset, "clicked", G_CALLBACK(reset), self);
    g_signal_connect_swapped(window->dialog, "key-press-event", G_CALLBACK(size_by_key), self);
    g_signal_connect_swapped(canvas_of(self), "touched", G_CALLBACK(touched), self);
    g_signal_connect_after(canvas_of(self), "draw", G_CALLBACK(draw_fixtures), self);
}

StirryScene *stirry_stir_dialog_run(const StirrySubject *subject, StirrySettings **settings,
                                    const StirryJob *job, GError **error)
{
    Dialog self = {subject->picture, *settings};
    self.stirring = stirry_stirring_new(subject, *settings, state_changed, &self);
    self.window = stirry_window_new(_("Stir Paint"), stirry_stirring_preview(self.stirring));
    self.controls = stirry_controls_new(*settings, STIRRY_FILTER_STIR, setting_changed, &self);
    fill_window(&self);
    const gboolean accepted = stirry_window_run(self.window);
    g_signal_handlers_disconnect_by_data(canvas_of(&self), &self);
    stirry_window_free(self.window);
    stirry_controls_free(self.controls);
    g_free(self.file);
    g_bytes_unref(self.fixtures);
    if (accepted)
        return stirry_stirring_finish(self.stirring, settings, job, error);
    stirry_stirring_free(self.stirring);
    return NULL;
}
