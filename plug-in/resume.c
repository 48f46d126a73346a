#include "plug-in/resume.h"

#include "plug-in/recipe.h"

#include <libgimp/gimpui.h>

enum { RESPONSE_AFRESH = 1, RESPONSE_RESUME };

static StirrySource *source_of(GimpLayer *layer, const StirryRecipe *recipe, const StirryJob *job,
                               GError **error)
{
    GimpImage *image = gimp_item_get_image(GIMP_ITEM(layer));
    GimpLayer *origin = gimp_image_get_layer_by_name(image, recipe->origin.name);
    if (!origin || origin == layer)
        origin = gimp_image_get_layer_by_tattoo(image, recipe->origin.tattoo);
    if (!origin || origin == layer) {
        g_set_error_literal(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                            _("The layer that it was made from is not in this image"));
        return NULL;
    }
    g_autoptr(StirrySource) source = stirry_source_read(origin, job, error);
    if (!source)
        return NULL;
    StirryPicture *picture = source->picture;
    const gboolean covered = picture->width == gimp_drawable_get_width(GIMP_DRAWABLE(layer)) &&
                             picture->height == gimp_drawable_get_height(GIMP_DRAWABLE(layer));
    const gboolean as_then =
        picture->width == recipe->origin.width && picture->height == recipe->origin.height;
    if (!covered || (recipe->deflated_selection && !as_then)) {
        g_set_error_literal(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                            _("It, or the layer that it was made from, has changed size"));
        return NULL;
    }
    if (recipe->deflated_selection &&
        !(picture->selection = stirry_recipe_selection(recipe, error)))
        return NULL;
    return g_steal_pointer(&source);
}

/* `source` is NULL if `error` says why there is none. */
static int ask(const char *title, const StirrySource *source, int likely, const GError *error)
{
    GtkWidget *dialog = gtk_message_dialog_new(
        NULL, 0, source ? GTK_MESSAGE_QUESTION : GTK_MESSAGE_WARNING, GTK_BUTTONS_NONE, "%s",
        source ? _("Go on editing this layer?")
               : _("Stirry made this layer, but cannot edit it again"));
    gtk_dialog_add_buttons(GTK_DIALOG(dialog), _("_Cancel"), GTK_RESPONSE_CANCEL,
                           _("_Start Afresh on It"), RESPONSE_AFRESH, NULL);
    if (source) {
        g_autofree char *name = gimp_item_get_name(GIMP_ITEM(source->layer));
        gtk_message_dialog_format_secondary_text(
            GTK_MESSAGE_DIALOG(dialog),
            _("Stirry made it from “%s”, and remembers its settings, gestures and obstacles. Going "
              "on from there loses no sharpness. Starting afresh takes this layer as it looks now, "
              "brush strokes and all. Either way, the result is added above it."),
            name);
        gtk_dialog_add_button(GTK_DIALOG(dialog), _("_Go On Editing"), RESPONSE_RESUME);
    } else {
        gtk_message_dialog_format_secondary_text(GTK_MESSAGE_DIALOG(dialog), "%s", error->message);
    }
    gtk_dialog_set_default_response(GTK_DIALOG(dialog), likely);
    g_autofree char *heading = g_strdup_printf(_("%s: Edit Again"), title);
    gtk_window_set_title(GTK_WINDOW(dialog), heading);
    gtk_container_set_border_width(GTK_CONTAINER(dialog), 8);
    gtk_window_set_skip_taskbar_hint(GTK_WINDOW(dialog), FALSE);
    gimp_window_set_transient(GTK_WINDOW(dialog));
    const int response = gtk_dialog_run(GTK_DIALOG(dialog));
    gtk_widget_destroy(dialog);
    return response;
}

gboolean stirry_offer_to_resume(GimpLayer *layer, StirryFilter filter, const char *title,
                                StirrySource **source, StirrySettings **settings,
                                const StirryJob *job)
{
    GimpParasite *parasite = gimp_item_get_parasite(GIMP_ITEM(layer), STIRRY_RECIPE_PARASITE);
    if (!parasite)
        return TRUE;
    g_autoptr(GError) error = NULL;
    g_autoptr(StirryRecipe) recipe = stirry_recipe_read(parasite->data, parasite->size, &error);
    gimp_parasite_free(parasite);
    g_autoptr(StirrySource) origin = recipe ? source_of(layer, recipe, job, &error) : NULL;
    /* Who stirs a Van Gogh painting expects its strokes to move, not its swirls to run on. */
    const gboolean afresh =
        !origin || (filter == STIRRY_FILTER_STIR && recipe->settings->flow == STIRRY_FLOW_SWIRLS);
    const int response = ask(title, origin, afresh ? RESPONSE_AFRESH : RESPONSE_RESUME, error);
    if (recipe && response == RESPONSE_RESUME) {
        *source = g_steal_pointer(&origin);
        stirry_settings_free(*settings);
        *settings = g_steal_pointer(&recipe->settings);
    }
    return response == RESPONSE_RESUME || response == RESPONSE_AFRESH;
}
