#include "ui/controls.h"

#include "ui/palette.h"
#include "ui/widgets.h"

#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

enum { LOOP_FRAMES = 24 }; /* about a second */

typedef struct {
    StirryControls *controls;
    const StirrySetting *setting;
    GtkWidget *widget;
    int choice; /* of a radio button */
} Control;

struct StirryControls {
    StirrySettings *settings;
    StirryFilter filter;
    void (*changed)(void *owner, const StirrySetting *setting);
    void *owner;
    GPtrArray *all; /* of Control */
    GtkWidget *palette_chooser;
    gboolean refreshing;
};

static void show_value(const Control *control)
{
    const StirrySettings *settings = control->controls->settings;
    GtkWidget *widget = control->widget;
    if (control->setting->type == STIRRY_SETTING_TEXT) {
        g_autofree char *text = stirry_settings_get_text(settings, control->setting);
        gtk_entry_set_text(GTK_ENTRY(widget), text);
        return;
    }
    const double value = stirry_settings_get_number(settings, control->setting);
    if (GTK_IS_SPIN_BUTTON(widget))
        gtk_adjustment_set_value(gtk_spin_button_get_adjustment(GTK_SPIN_BUTTON(widget)), value);
    else if (GTK_IS_COMBO_BOX(widget))
        gtk_combo_box_set_active(GTK_COMBO_BOX(widget), (int)value);
    else
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(widget), value == control->choice);
}

/* Leaves alone the control that the user is working, if `working` is not NULL. */
static void refresh(StirryControls *self, const Control *working)
{
    self->refreshing = TRUE;
    for (guint i = 0; i < self->all->len; i++) {
        const Control *control = self->all->pdata[i];
        if (!working || control->setting != working->setting)
            show_value(control);
    }
    gtk_widget_set_visible(self->palette_chooser, self->settings->palette == STIRRY_PALETTE_CUSTOM);
    gtk_widget_queue_draw(self->palette_chooser);
    self->refreshing = FALSE;
}

static void palette_chosen(void *owner, const char *pigments)
{
    StirryControls *self = owner;
    stirry_settings_set_text(self->settings, "pigments", pigments, NULL);
    refresh(self, NULL);
    self->changed(self->owner, stirry_setting_find("pigments", NULL));
}

static void take_value(Control *control)
{
    StirryControls *self = control->controls;
    const StirrySetting *setting = control->setting;
    GtkWidget *widget = control->widget;
    if (self->refreshing)
        return;
    g_autoptr(StirrySettings) before = stirry_settings_copy(self->settings);
    if (setting->type == STIRRY_SETTING_TEXT)
        stirry_settings_set_text(self->settings, setting->name,
                                 gtk_entry_get_text(GTK_ENTRY(widget)), NULL);
    else if (GTK_IS_SPIN_BUTTON(widget))
        stirry_settings_set_number(self->settings, setting,
                                   gtk_spin_button_get_value(GTK_SPIN_BUTTON(widget)));
    else if (GTK_IS_COMBO_BOX(widget))
        stirry_settings_set_number(self->settings, setting,
                                   gtk_combo_box_get_active(GTK_COMBO_BOX(widget)));
    else if (gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(widget)))
        stirry_settings_set_number(self->settings, setting, control->choice);
    else if (setting->type == STIRRY_SETTING_BOOLEAN)
        stirry_settings_set_number(self->settings, setting, FALSE);
    if (stirry_settings_compare(before, self->settings) == STIRRY_STAGE_NONE)
        return;
    if (self->settings->palette == STIRRY_PALETTE_CUSTOM &&
        before->palette != STIRRY_PALETTE_CUSTOM && !*self->settings->pigments) {
        g_autofree char *pigments = stirry_palette_row_pigments(self->palette_chooser);
        stirry_settings_set_text(self->settings, "pigments", pigments, NULL);
    }
    if (self->settings->loop && !before->loop && self->settings->frames == 1)
        self->settings->frames = LOOP_FRAMES;
    refresh(self, control);
    self->changed(self->owner, setting);
}

static GtkWidget *connect_control(StirryControls *self, const StirrySetting *setting,
                                  GtkWidget *widget, const char *signal, int choice)
{
    Control *control = g_new(Control, 1);
    *control = (Control){self, setting, widget, choice};
    g_ptr_array_add(self->all, control);
    self->refreshing = TRUE;
    show_value(control);
    self->refreshing = FALSE;
    g_signal_connect_swapped(widget, signal, G_CALLBACK(take_value), control);
    gtk_widget_set_tooltip_text(widget, _(setting->help));
    return widget;
}

static GtkWidget *number_control(StirryControls *self, const StirrySetting *setting)
{
    const gboolean narrowed = setting->slider_maximum > setting->slider_minimum;
    const double low = narrowed ? setting->slider_minimum : setting->minimum;
    const double high = narrowed ? setting->slider_maximum : setting->maximum;
    if (high - low > G_MAXINT) { /* a name, more than an amount */
        GtkWidget *spin = gimp_spin_button_new_with_range(low, high, 1);
        stirry_widget_leave_wheel_to_panel(spin);
        return stirry_labelled_new(_(setting->label),
                                   connect_control(self, setting, spin, "value-changed", 0));
    }
    const int digits = setting->type == STIRRY_SETTING_INT || high - low >= 100 ? 0
                       : low > 0 && low < 0.01                                  ? 4
                                                                                : 2;
    GtkWidget *slider =
        stirry_slider_new(_(setting->label), setting->minimum, setting->maximum, digits);
    gimp_spin_scale_set_scale_limits(GIMP_SPIN_SCALE(slider), low, high);
    return connect_control(self, setting, slider, "value-changed", 0);
}

static GtkWidget *radio_control(StirryControls *self, const StirrySetting *setting)
{
    GtkWidget *row = stirry_linked_new(), *button = NULL;
    for (int i = 0; setting->choices[i].name; i++) {
        button = gtk_radio_button_new_with_label_from_widget(GTK_RADIO_BUTTON(button),
                                                             _(setting->choices[i].label));
        gtk_toggle_button_set_mode(GTK_TOGGLE_BUTTON(button), FALSE);
        gtk_box_pack_start(GTK_BOX(row), connect_control(self, setting, button, "toggled", i), TRUE,
                           TRUE, 0);
    }
    return row;
}

static GtkWidget *combo_control(StirryControls *self, const StirrySetting *setting)
{
    GtkWidget *combo = gtk_combo_box_text_new();
    for (const StirryChoice *choice = setting->choices; choice->name; choice++)
        gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(combo), _(choice->label));
    stirry_widget_leave_wheel_to_panel(combo);
    return stirry_labelled_new(_(setting->label),
                               connect_control(self, setting, combo, "changed", 0));
}

/* The only text that is typed is colours. */
static GtkWidget *colour_control(StirryControls *self, const StirrySetting *setting)
{
    GtkWidget *entry = gtk_entry_new();
    gtk_entry_set_placeholder_text(GTK_ENTRY(entry), "#rrggbb");
    return stirry_labelled_new(_(setting->label),
                               connect_control(self, setting, entry, "changed", 0));
}

static GtkWidget *control_new(StirryControls *self, const StirrySetting *setting)
{
    switch (setting->type) {
    case STIRRY_SETTING_BOOLEAN:
        return connect_control(self, setting, gtk_check_button_new_with_label(_(setting->label)),
                               "toggled", TRUE);
    case STIRRY_SETTING_CHOICE:
        return (setting->group == STIRRY_GROUP_SELECTION ? radio_control : combo_control)(self,
                                                                                          setting);
    case STIRRY_SETTING_TEXT:
        return colour_control(self, setting);
    default:
        return number_control(self, setting);
    }
}

static void add_palette_chooser(StirryControls *self, GtkWidget *box)
{
    GtkWidget *chooser = stirry_palette_row_new(self->settings, palette_chosen, self);
    gtk_widget_show_all(chooser);
    gtk_widget_set_no_show_all(chooser, TRUE);
    gtk_widget_set_visible(chooser, self->settings->palette == STIRRY_PALETTE_CUSTOM);
    gtk_container_add(GTK_CONTAINER(box), chooser);
    self->palette_chooser = chooser;
}

/* The hand makes the gestures, and in Stir Paint it also decides how long the paint runs. */
static gboolean belongs(const StirryControls *self, const StirrySetting *setting, StirryGroup group,
                        gboolean prominent)
{
    return setting->group == group && setting->prominent[self->filter] == prominent &&
           setting->offset != offsetof(StirrySettings, gestures) &&
           (self->filter != STIRRY_FILTER_STIR ||
            setting->offset != offsetof(StirrySettings, duration));
}

static int add_settings(StirryControls *self, GtkWidget *box, StirryGroup group, gboolean prominent)
{
    int count = 0;
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++) {
        if (!belongs(self, setting, group, prominent))
            continue;
        gtk_container_add(GTK_CONTAINER(box), control_new(self, setting));
        if (setting->offset == offsetof(StirrySettings, palette))
            add_palette_chooser(self, box);
        count++;
    }
    return count;
}

void stirry_controls_add_group(StirryControls *controls, GtkWidget *box, StirryGroup group)
{
    add_settings(controls, box, group, TRUE);
}

void stirry_controls_add_selection(StirryControls *controls, GtkWidget *panel,
                                   gboolean has_selection)
{
    GtkWidget *section = stirry_section_add(panel, _(stirry_group_labels[STIRRY_GROUP_SELECTION]));
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, STIRRY_SPACING);
    stirry_controls_add_group(controls, box, STIRRY_GROUP_SELECTION);
    gtk_widget_set_sensitive(box, has_selection);
    gtk_container_add(GTK_CONTAINER(section), box);
    if (!has_selection)
        gtk_container_add(GTK_CONTAINER(section),
                          stirry_note_new(_("Select something first, and it stands still.")));
}

/* Adds an expander to `panel`, and returns the box in it. */
static GtkWidget *add_folded(GtkWidget *panel, const char *label)
{
    GtkWidget *expander = gtk_expander_new_with_mnemonic(label);
    gimp_label_set_attributes(GTK_LABEL(gtk_expander_get_label_widget(GTK_EXPANDER(expander))),
                              PANGO_ATTR_WEIGHT, PANGO_WEIGHT_BOLD, -1);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, STIRRY_SPACING);
    gtk_widget_set_margin_top(box, STIRRY_SPACING);
    gtk_container_add(GTK_CONTAINER(expander), box);
    gtk_container_add(GTK_CONTAINER(panel), expander);
    return box;
}

void stirry_controls_add_advanced(StirryControls *controls, GtkWidget *panel)
{
    GtkWidget *box = add_folded(panel, _("_Advanced"));
    gtk_widget_set_margin_start(box, STIRRY_SECTION_SPACING);
    for (StirryGroup group = 0; group < STIRRY_GROUPS; group++) {
        GtkWidget *section = add_folded(box, _(stirry_group_labels[group]));
        if (!add_settings(controls, section, group, FALSE))
            gtk_widget_destroy(gtk_widget_get_parent(section));
    }
}

void stirry_controls_load(StirryControls *controls, const StirrySettings *values)
{
    StirrySettings *other = stirry_settings_copy(values);
    const StirrySettings old = *controls->settings;
    *controls->settings = *other;
    *other = old;
    stirry_settings_free(other);
    refresh(controls, NULL);
}

StirryControls *stirry_controls_new(StirrySettings *settings, StirryFilter filter,
                                    void (*changed)(void *owner, const StirrySetting *setting),
                                    void *owner)
{
    StirryControls *self = g_new(StirryControls, 1);
    *self =
        (StirryControls){settings, filter, changed, owner, g_ptr_array_new_with_free_func(g_free)};
    return self;
}

void stirry_controls_free(StirryControls *controls)
{
    g_ptr_array_unref(controls->all);
    g_free(controls);
}
