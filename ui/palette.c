#include "ui/palette.h"

#include "ui/widgets.h"

#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

enum { MOST_PIGMENTS = 256 }; /* of a larger palette, an even spread is taken */

typedef struct {
    GtkWidget *row, *chooser;
    void (*chosen)(void *owner, const char *pigments);
    void *owner;
} Row;

char *stirry_palette_row_pigments(GtkWidget *row)
{
    const Row *self = g_object_get_data(G_OBJECT(row), "row");
    GeglColor **colours = gimp_palette_get_colors(
        GIMP_PALETTE(gimp_resource_chooser_get_resource(GIMP_RESOURCE_CHOOSER(self->chooser))));
    const int count = colours ? gimp_color_array_get_length(colours) : 0;
    const int taken = MIN(count, MOST_PIGMENTS);
    GString *text = g_string_new(NULL);
    for (int i = 0; i < taken; i++) {
        guint8 rgb[3];
        gegl_color_get_pixel(colours[(gint64)i * count / taken], babl_format("R'G'B' u8"), rgb);
        g_string_append_printf(text, "%s#%02x%02x%02x", i ? " " : "", rgb[0], rgb[1], rgb[2]);
    }
    g_clear_pointer(&colours, gimp_color_array_free);
    return g_string_free(text, FALSE);
}

static void palette_set(const Row *self)
{
    g_autofree char *pigments = stirry_palette_row_pigments(self->row);
    self->chosen(self->owner, pigments);
}

static gboolean draw_swatches(GtkWidget *area, cairo_t *cr, const StirrySettings *settings)
{
    g_auto(GStrv) words = g_regex_split_simple("[\\s,;]+", settings->pigments, 0, 0);
    const int count = (int)g_strv_length(words), width = gtk_widget_get_allocated_width(area);
    for (int i = 0; i < count; i++) {
        GdkRGBA colour;
        if (!gdk_rgba_parse(&colour, words[i]))
            continue;
        const int left = (int)((gint64)width * i / count);
        gdk_cairo_set_source_rgba(cr, &colour);
        cairo_rectangle(cr, left, 0, width - left, gtk_widget_get_allocated_height(area));
        cairo_fill(cr);
    }
    return GDK_EVENT_PROPAGATE;
}

/* GIMP starts out with the colour history, which is empty. */
static GimpPalette *first_palette(void)
{
    GimpPalette *palette = gimp_context_get_palette();
    if (gimp_palette_get_color_count(palette) > 1)
        return palette;
    g_autofree GimpPalette **all = gimp_palettes_get_list(NULL);
    for (GimpPalette **other = all; other && *other; other++)
        if (gimp_palette_get_color_count(*other) > 1)
            return *other;
    return palette;
}

GtkWidget *stirry_palette_row_new(const StirrySettings *settings,
                                  void (*chosen)(void *owner, const char *pigments), void *owner)
{
    Row *self = g_new(Row, 1);
    *self = (Row){gtk_box_new(GTK_ORIENTATION_HORIZONTAL, STIRRY_SPACING),
                  gimp_palette_chooser_new(_("Paint With a Palette"), NULL, first_palette()),
                  chosen, owner};
    g_object_set_data_full(G_OBJECT(self->row), "row", self, g_free);
    g_signal_connect_swapped(self->chooser, "resource-set", G_CALLBACK(palette_set), self);
    gtk_widget_set_tooltip_text(self->chooser, _("Takes the pigments from one of GIMP’s palettes"));
    GtkWidget *swatches = gtk_drawing_area_new();
    g_signal_connect(swatches, "draw", G_CALLBACK(draw_swatches), (void *)settings);
    gtk_widget_set_size_request(swatches, 60, -1);
    gtk_box_pack_start(GTK_BOX(self->row), swatches, TRUE, TRUE, 0);
    gtk_container_add(GTK_CONTAINER(self->row), self->chooser);
    return self->row;
}
