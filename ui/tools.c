#include "ui/tools.h"

enum { ICON_SIZE = 22 };

/* The keys are those of Photoshop's Liquify. */
const StirryToolEntry stirry_tool_entries[] = {
    {STIRRY_TOOL_STIR, N_("Wet paint"), N_("Stir"), "t",
     N_("Drag through the paint. It keeps swirling after you let go."),
     "M2 20C9 20 8 5 16 5C23 5 23 15 17 15C13 15 13 10 16.5 10M2 14C6 14 6 9 8 6M10 20.5"
     "C14 20.5 19 21 22 18.5"},
    {STIRRY_TOOL_PUSH, N_("Liquify"), N_("Push"), "w",
     N_("Drag to carry the paint along. Shift-click draws a line."),
     "M12 2C12 7 21 7 21 12S12 17 12 22M2 12H15M11.5 8.5L15 12L11.5 15.5"},
    {STIRRY_TOOL_PUSH_LEFT, NULL, N_("Push left"), "o",
     N_("Drag to move the paint to the left of your path; with Alt, to the right."),
     "M18 22V3M14.5 6.5L18 3L21.5 6.5M13 11H3M6 8L3 11L6 14M13 18H6"},
    {STIRRY_TOOL_TWIRL, NULL, N_("Twirl"), "c",
     N_("Hold or drag to turn the paint clockwise; with Alt, anticlockwise."),
     "M12 12A1.5 1.5 0 0 1 15 12A3.75 3.75 0 0 1 7.5 12A6 6 0 0 1 19.5 12"
     "A8.25 8.25 0 0 1 3 12A10.5 10.5 0 0 1 9 2.5"},
    {STIRRY_TOOL_PUCKER, NULL, N_("Pucker"), "s",
     N_("Hold or drag to shrink what is under the brush; with Alt, to swell it."),
     "M3 3L9 9M9 4.5V9H4.5M21 3L15 9M15 4.5V9H19.5M3 21L9 15M9 19.5V15H4.5"
     "M21 21L15 15M15 19.5V15H19.5"},
    {STIRRY_TOOL_BLOAT, NULL, N_("Bloat"), "b",
     N_("Hold or drag to swell what is under the brush; with Alt, to shrink it."),
     "M3 3L9 9M3 8V3H8M21 3L15 9M21 8V3H16M3 21L9 15M3 16V21H8M21 21L15 15M21 16V21H16"},
    {STIRRY_TOOL_SMOOTH, NULL, N_("Smooth"), "e", N_("Hold or drag to even out a distortion."),
     "M2 9L6 4L10 10L14 4L18 10L22 5M2 18C8 13 16 22 22 17"},
    {STIRRY_TOOL_RECONSTRUCT, NULL, N_("Reconstruct"), "r",
     N_("Hold or drag to bring the original back."),
     "M4.5 8A8.5 8.5 0 1 1 3.7 14M3.5 3V8.5H9M12 8V12.5L15 14.5"},
    {STIRRY_TOOL_FREEZE, N_("Obstacles"), N_("Freeze"), "f",
     N_("Paint over what must stand still; with Alt, thaw it."),
     "M12 2V22M3.3 7L20.7 17M3.3 17L20.7 7M9 3.5L12 6.5L15 3.5M9 20.5L12 17.5"
     "L15 20.5M3.1 10.3L7.2 9.2L6.1 5.1M20.9 13.7L16.8 14.8L17.9 18.9"
     "M3.1 13.7L7.2 14.8L6.1 18.9M20.9 10.3L16.8 9.2L17.9 5.1"},
    {STIRRY_TOOL_THAW, NULL, N_("Thaw"), "d",
     N_("Paint over an obstacle to let it flow again; with Alt, freeze."),
     "M12 2.5C9 7 5.5 10.5 5.5 15A6.5 6.5 0 0 0 18.5 15C18.5 10.5 15 7 12 2.5Z"
     "M9 15A3 3 0 0 0 12 18"},
    {STIRRY_TOOL_DYE, N_("Dyes"), N_("Dye"), "y",
     N_("Hold or drag to squirt in dye; with Alt, to wash the paint out."),
     "M14 6L18 10M16 8L20 4A1.4 1.4 0 0 1 22 6L18 10M15 7L6 16L5 19L8 18L17 9M3 21.5V22"},
    {STIRRY_TOOL_DROP, NULL, N_("Drop"), "i",
     N_("Click for a drop of ink that pushes the paint aside; drag for a row of them."),
     "M12 2.5A9.5 9.5 0 0 0 12 21.5A9.5 9.5 0 0 0 12 2.5M12 7.5A4.5 4.5 0 0 0 12 16.5A4.5 4.5 0 0 "
     "0 12 7.5"},
    {STIRRY_TOOL_COMB, NULL, N_("Comb"), "m",
     N_("Drag to pull a comb straight through the picture. Size sets its tines apart."),
     "M3 20V5H21V20M7.5 5V20M12 5V20M16.5 5V20"},
    {STIRRY_TOOL_SOURCE, NULL, N_("Source"), "u",
     N_("Click to place a spring of dye. Drag one to move it; Alt-click removes it."),
     "M12 2.5A9.5 9.5 0 0 0 12 21.5A9.5 9.5 0 0 0 12 2.5M7.5 12H16.5M12 7.5V16.5"},
    {STIRRY_TOOL_SINK, NULL, N_("Sink"), "n",
     N_("Click to place a drain that leaves bare paper. Drag one to move it; Alt-click removes "
        "it."),
     "M12 2.5A9.5 9.5 0 0 0 12 21.5A9.5 9.5 0 0 0 12 2.5M7.5 12H16.5"},
    {STIRRY_TOOL_JET, NULL, N_("Jet"), "j",
     N_("Drag to place and aim a steady current. Drag one to move it; Alt-click removes it."),
     "M7 7.5A4.5 4.5 0 0 0 7 16.5A4.5 4.5 0 0 0 7 7.5M7 12H22M18 8L22 12L18 16"},
    {0},
};

/* The icon is a stencil for the theme's colour of text. */
static gboolean draw_icon(GtkWidget *widget, cairo_t *cr, const char *path)
{
    const int density = gtk_widget_get_scale_factor(widget);
    g_autofree char *svg = g_strdup_printf(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24' width='%d' height='%d'>"
        "<path d='%s' fill='none' stroke='black' stroke-width='1.6' stroke-linecap='round' "
        "stroke-linejoin='round'/></svg>",
        ICON_SIZE * density, ICON_SIZE * density, path);
    g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_data(svg, -1, NULL);
    g_autoptr(GdkPixbuf) pixbuf = gdk_pixbuf_new_from_stream(stream, NULL, NULL);
    if (!pixbuf)
        return GDK_EVENT_PROPAGATE;
    GdkRGBA colour;
    gtk_style_context_get_color(gtk_widget_get_style_context(widget),
                                gtk_widget_get_state_flags(widget), &colour);
    gdk_cairo_set_source_rgba(cr, &colour);
    cairo_surface_t *stencil = gdk_cairo_surface_create_from_pixbuf(pixbuf, density, NULL);
    cairo_mask_surface(cr, stencil, 0, 0);
    cairo_surface_destroy(stencil);
    return GDK_EVENT_PROPAGATE;
}

GtkWidget *stirry_tool_button_new(const StirryToolEntry *entry, GtkWidget *sibling)
{
    GtkWidget *button = gtk_radio_button_new_from_widget(GTK_RADIO_BUTTON(sibling));
    gtk_toggle_button_set_mode(GTK_TOGGLE_BUTTON(button), FALSE);
    gtk_button_set_relief(GTK_BUTTON(button), GTK_RELIEF_NONE);
    gtk_widget_set_focus_on_click(button, FALSE);
    /* So that every tool shows on a screen 768 pixels high. */
    g_autoptr(GtkCssProvider) compact = gtk_css_provider_new();
    gtk_css_provider_load_from_data(
        compact, "* { padding-top: 0; padding-bottom: 0; min-height: 0; }", -1, NULL);
    gtk_style_context_add_provider(gtk_widget_get_style_context(button),
                                   GTK_STYLE_PROVIDER(compact), GTK_STYLE_PROVIDER_PRIORITY_USER);
    gtk_widget_set_tooltip_text(button, _(entry->label));

    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8), *icon = gtk_image_new();
    gtk_widget_set_size_request(icon, ICON_SIZE, ICON_SIZE);
    gtk_widget_set_valign(icon, GTK_ALIGN_CENTER);
    g_signal_connect(icon, "draw", G_CALLBACK(draw_icon), (void *)entry->icon);
    g_object_set(row, "margin-start", 3, "margin-end", 3, NULL);
    gtk_container_add(GTK_CONTAINER(row), icon);
    gtk_container_add(GTK_CONTAINER(row), gtk_label_new(_(entry->label)));
    gtk_container_add(GTK_CONTAINER(button), row);
    return button;
}
