#include "ui/widgets.h"

#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>
#include <math.h>

GtkWidget *stirry_section_add(GtkWidget *panel, const char *heading)
{
    GtkWidget *section = gtk_box_new(GTK_ORIENTATION_VERTICAL, STIRRY_SPACING);
    GtkWidget *label = gtk_label_new(heading);
    gtk_label_set_xalign(GTK_LABEL(label), 0);
    gimp_label_set_attributes(GTK_LABEL(label), PANGO_ATTR_WEIGHT, PANGO_WEIGHT_BOLD, -1);
    gtk_container_add(GTK_CONTAINER(section), label);
    gtk_container_add(GTK_CONTAINER(panel), section);
    return section;
}

GtkWidget *stirry_scroller_new(void)
{
    GtkWidget *scrolled = gtk_scrolled_window_new(NULL, NULL);
    gtk_scrolled_window_set_policy(GTK_SCROLLED_WINDOW(scrolled), GTK_POLICY_NEVER,
                                   GTK_POLICY_AUTOMATIC);
    gtk_scrolled_window_set_overlay_scrolling(GTK_SCROLLED_WINDOW(scrolled), FALSE);
    gtk_widget_set_vexpand(scrolled, TRUE);
    return scrolled;
}

GtkWidget *stirry_linked_new(void)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_style_context_add_class(gtk_widget_get_style_context(row), GTK_STYLE_CLASS_LINKED);
    return row;
}

GtkWidget *stirry_labelled_new(const char *label, GtkWidget *widget)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2 * STIRRY_SPACING);
    GtkWidget *caption = gtk_label_new(label);
    gtk_label_set_mnemonic_widget(GTK_LABEL(caption), widget);
    gtk_label_set_width_chars(GTK_LABEL(caption), 8);
    gtk_label_set_xalign(GTK_LABEL(caption), 0);
    gtk_container_add(GTK_CONTAINER(row), caption);
    gtk_box_pack_start(GTK_BOX(row), widget, TRUE, TRUE, 0);
    return row;
}

GtkWidget *stirry_note_new(const char *text)
{
    GtkWidget *label = gtk_label_new(text);
    gtk_label_set_xalign(GTK_LABEL(label), 0);
    gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_END);
    gtk_widget_set_opacity(label, 0.7);
    return label;
}

GtkWidget *stirry_slider_new(const char *label, double minimum, double maximum, int digits)
{
    const double step = pow(10, -digits);
    GtkWidget *slider = gimp_spin_scale_new(
        gtk_adjustment_new(minimum, minimum, maximum, step, 10 * step, 0), label, digits);
    gimp_spin_scale_set_constrain_drag(GIMP_SPIN_SCALE(slider), digits == 0);
    atk_object_set_name(gtk_widget_get_accessible(slider), label);
    stirry_widget_leave_wheel_to_panel(slider);
    return slider;
}

GtkWidget *stirry_button_add(GtkWidget *box, const char *icon, const char *mnemonic,
                             const char *tooltip, GCallback clicked, void *owner)
{
    GtkWidget *button = mnemonic ? gtk_button_new_with_mnemonic(mnemonic) : gtk_button_new();
    if (icon) {
        gtk_button_set_image(GTK_BUTTON(button),
                             gtk_image_new_from_icon_name(icon, GTK_ICON_SIZE_BUTTON));
        gtk_button_set_always_show_image(GTK_BUTTON(button), TRUE);
    }
    if (!mnemonic)
        atk_object_set_name(gtk_widget_get_accessible(button), tooltip);
    gtk_widget_set_tooltip_text(button, tooltip);
    gtk_widget_set_focus_on_click(button, FALSE);
    if (clicked)
        g_signal_connect_swapped(button, "clicked", clicked, owner);
    gtk_container_add(GTK_CONTAINER(box), button);
    return button;
}

static gboolean pass_wheel_on(GtkWidget *widget)
{
    g_signal_stop_emission_by_name(widget, "scroll-event");
    return GDK_EVENT_PROPAGATE;
}

void stirry_widget_leave_wheel_to_panel(GtkWidget *widget)
{
    g_signal_connect(widget, "scroll-event", G_CALLBACK(pass_wheel_on), NULL);
}

static GtkWidget *message_new(GtkWidget *near, GtkMessageType type, const char *text,
                              const char *detail)
{
    GtkWidget *dialog = gtk_message_dialog_new(
        GTK_WINDOW(gtk_widget_get_toplevel(near)),
        GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT, type,
        type == GTK_MESSAGE_ERROR ? GTK_BUTTONS_CLOSE : GTK_BUTTONS_NONE, "%s", text);
    gtk_message_dialog_format_secondary_text(GTK_MESSAGE_DIALOG(dialog), "%s", detail);
    gtk_window_set_title(GTK_WINDOW(dialog), "Stirry");
    gtk_container_set_border_width(GTK_CONTAINER(dialog), 2 * STIRRY_SPACING);
    return dialog;
}

gboolean stirry_confirm(GtkWidget *near, const char *question, const char *detail,
                        const char *refusal, const char *action)
{
    GtkWidget *dialog = message_new(near, GTK_MESSAGE_QUESTION, question, detail);
    gtk_dialog_add_buttons(GTK_DIALOG(dialog), refusal, GTK_RESPONSE_CANCEL, action,
                           GTK_RESPONSE_ACCEPT, NULL);
    gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_CANCEL);
    const int response = gtk_dialog_run(GTK_DIALOG(dialog));
    gtk_widget_destroy(dialog);
    return response == GTK_RESPONSE_ACCEPT;
}

void stirry_complain(GtkWidget *near, const char *what, const char *why)
{
    GtkWidget *dialog = message_new(near, GTK_MESSAGE_ERROR, what, why);
    g_signal_connect(dialog, "response", G_CALLBACK(gtk_widget_destroy), NULL);
    gtk_widget_show(dialog);
}
