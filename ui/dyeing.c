#include "ui/dyeing.h"

#include "solver/flow/tools.h"
#include "ui/widgets.h"

#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

static GtkWidget *add_option(GtkWidget *section, GtkWidget *widget, const char *tooltip)
{
    gtk_widget_set_tooltip_text(widget, tooltip);
    gtk_container_add(GTK_CONTAINER(section), widget);
    gtk_widget_show_all(widget);
    gtk_widget_set_no_show_all(widget, TRUE);
    return widget;
}

StirryDyeOptions stirry_dye_options_add(GtkWidget *section)
{
    GeglColor *foreground = gimp_context_get_foreground();
    const StirryDyeOptions options = {
        gimp_color_button_new(_("Colour of the Dye"), 60, 18, foreground, GIMP_COLOR_AREA_FLAT),
        stirry_slider_new(_("Heat"), -100, 100, 0), stirry_slider_new(_("Tines"), 1, 50, 0)};
    g_object_unref(foreground);
    add_option(section, stirry_labelled_new(_("Colour"), options.colour),
               _("The colour of the dye"));
    add_option(section, options.heat, _("Warm dye rises, and cold dye sinks"));
    add_option(section, options.tines, _("How many tines the comb has"));
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(options.heat), 0);
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(options.tines),
                              stirry_brush_default(STIRRY_TOOL_COMB).tines);
    return options;
}

void stirry_dye_options_show(const StirryDyeOptions *options, StirryTool tool)
{
    const int takes = stirry_tool_syntax[tool].takes;
    gtk_widget_set_visible(gtk_widget_get_parent(options->colour), takes & STIRRY_TAKES_COLOUR);
    gtk_widget_set_visible(options->heat, takes & STIRRY_TAKES_HEAT);
    gtk_widget_set_visible(options->tines, takes & STIRRY_TAKES_TINES);
}

void stirry_dye_options_read(const StirryDyeOptions *options, StirryBrush *brush)
{
    GeglColor *colour = gimp_color_button_get_color(GIMP_COLOR_BUTTON(options->colour));
    guint8 rgb[3];
    gegl_color_get_pixel(colour, babl_format("R'G'B' u8"), rgb);
    g_object_unref(colour);
    brush->colour = (guint32)rgb[0] << 16 | (guint32)rgb[1] << 8 | rgb[2];
    brush->heat = (float)gtk_spin_button_get_value(GTK_SPIN_BUTTON(options->heat)) / 100;
    brush->tines = gtk_spin_button_get_value_as_int(GTK_SPIN_BUTTON(options->tines));
}

typedef struct {
    void (*chosen)(void *owner, const StirryPreset *preset);
    void *owner;
    const StirryPreset *preset;
} Choice;

static void choose(const Choice *choice)
{
    choice->chosen(choice->owner, choice->preset);
}

GtkWidget *stirry_flow_menu_new(void (*chosen)(void *owner, const StirryPreset *preset),
                                void *owner)
{
    g_autofree char *folder = stirry_presets_folder();
    GPtrArray *presets = stirry_presets_list(folder, NULL);
    GtkWidget *button = gtk_menu_button_new(), *menu = gtk_menu_new();
    g_object_set_data_full(G_OBJECT(button), "presets", presets, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < presets->len; i++) {
        StirryPreset *preset = presets->pdata[i];
        if (!stirry_preset_is_flow(preset))
            continue;
        GtkWidget *item =
            gtk_menu_item_new_with_label(preset->path ? preset->name : _(preset->name));
        gtk_widget_set_tooltip_text(item, preset->description);
        Choice *choice = g_memdup2(&(Choice){chosen, owner, preset}, sizeof *choice);
        g_object_set_data_full(G_OBJECT(item), "choice", choice, g_free);
        g_signal_connect_swapped(item, "activate", G_CALLBACK(choose), choice);
        gtk_menu_shell_append(GTK_MENU_SHELL(menu), item);
    }
    gtk_widget_show_all(menu);
    gtk_menu_button_set_popup(GTK_MENU_BUTTON(button), menu);
    gtk_button_set_label(GTK_BUTTON(button), _("Start a _flow…"));
    gtk_button_set_use_underline(GTK_BUTTON(button), TRUE);
    gtk_widget_set_tooltip_text(button,
                                _("Starts again from the original, with a flow’s settings"));
    return button;
}

static void trace_sign(cairo_t *cr, const StirryFixture *fixture, double radius)
{
    const double arm = MIN(radius / 2, 7);
    if (fixture->brush.tool == STIRRY_TOOL_JET) {
        const double tip = radius + 12;
        cairo_rotate(cr, atan2f(fixture->aim.y, fixture->aim.x));
        cairo_move_to(cr, 0, 0);
        cairo_line_to(cr, tip, 0);
        cairo_move_to(cr, tip - 7, -5);
        cairo_line_to(cr, tip, 0);
        cairo_line_to(cr, tip - 7, 5);
        return;
    }
    cairo_move_to(cr, -arm, 0);
    cairo_line_to(cr, arm, 0);
    if (fixture->brush.tool == STIRRY_TOOL_SOURCE) {
        cairo_move_to(cr, 0, -arm);
        cairo_line_to(cr, 0, arm);
    }
}

void stirry_fixtures_draw(StirryCanvas *canvas, cairo_t *cr, GBytes *fixtures, StirryExtent extent)
{
    size_t size;
    const StirryFixture *all = g_bytes_get_data(fixtures, &size);
    for (size_t i = 0; i < size / sizeof *all; i++) {
        const StirryPoint centre = {all[i].centre.x / extent.width,
                                    all[i].centre.y / extent.height};
        const float reach = stirry_brush_radius(&all[i].brush, extent) / extent.width;
        const StirryPoint at = stirry_canvas_locate(canvas, centre);
        const double radius =
            stirry_canvas_locate(canvas, (StirryPoint){centre.x + reach, centre.y}).x - at.x;
        cairo_save(cr);
        cairo_translate(cr, at.x, at.y);
        cairo_new_path(cr);
        cairo_arc(cr, 0, 0, MAX(radius, 4), 0, 2 * G_PI);
        trace_sign(cr, &all[i], radius);
        stirry_stroke_outline(cr, 1.5, 0.9);
        cairo_restore(cr);
    }
}
