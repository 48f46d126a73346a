#include "plug-in/recipe.h"

#include <gio/gio.h>

enum { VERSION = 1 };

static const char head[] = "Stirry", body[] = "Settings";

static char *deflate_to_base64(GBytes *bytes)
{
    g_autoptr(GZlibCompressor) zlib = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 1);
    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    g_autoptr(GOutputStream) stream = g_converter_output_stream_new(memory, G_CONVERTER(zlib));
    g_output_stream_write_all(stream, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL,
                              NULL, NULL);
    g_output_stream_close(stream, NULL, NULL);
    return g_base64_encode(g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(memory)),
                           g_memory_output_stream_get_data_size(G_MEMORY_OUTPUT_STREAM(memory)));
}

char *stirry_recipe_write(const StirrySettings *settings, const StirryOrigin *origin,
                          GBytes *selection)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_set_integer(file, head, "Version", VERSION);
    g_key_file_set_string(file, head, "Source", origin->name);
    g_key_file_set_uint64(file, head, "Tattoo", origin->tattoo);
    g_key_file_set_integer(file, head, "Width", origin->width);
    g_key_file_set_integer(file, head, "Height", origin->height);
    if (selection) {
        g_autofree char *text = deflate_to_base64(selection);
        g_key_file_set_value(file, head, "Selection", text);
    }
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++) {
        g_autofree char *text = stirry_settings_get_text(settings, setting);
        g_key_file_set_string(file, body, setting->name, text);
    }
    return g_key_file_to_data(file, NULL, NULL);
}

static gboolean read_count(GKeyFile *file, const char *key, guint64 most, guint64 *count,
                           GError **error)
{
    g_autofree char *text = g_key_file_get_string(file, head, key, error);
    return text && g_ascii_string_to_unsigned(text, 10, 1, most, count, error);
}

static gboolean read_settings(GKeyFile *file, StirrySettings *settings, GError **error)
{
    g_auto(GStrv) names = g_key_file_get_keys(file, body, NULL, error);
    for (char **name = names; name && *name; name++) {
        g_autofree char *text = g_key_file_get_string(file, body, *name, error);
        if (!text || !stirry_settings_set_text(settings, *name, text, error))
            return FALSE;
    }
    return names != NULL;
}

StirryRecipe *stirry_recipe_read(const char *text, size_t length, GError **error)
{
    if (!g_utf8_validate_len(text, length, NULL)) {
        g_set_error_literal(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                            _("What was saved with the layer is damaged"));
        return NULL;
    }
    g_autoptr(GKeyFile) file = g_key_file_new();
    guint64 version = 0, tattoo = 0, width = 0, height = 0;
    if (!g_key_file_load_from_data(file, text ? text : "", length, G_KEY_FILE_NONE, error) ||
        !read_count(file, "Version", G_MAXINT, &version, error))
        return NULL;
    if (version > VERSION) {
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                    _("It was saved by a newer Stirry, in version %d; this one reads up to %d"),
                    (int)version, VERSION);
        return NULL;
    }
    g_autoptr(StirryRecipe) recipe = g_new0(StirryRecipe, 1);
    recipe->settings = stirry_settings_new(STIRRY_FILTER_SWIRL);
    recipe->origin.name = g_key_file_get_string(file, head, "Source", error);
    if (!recipe->origin.name || !read_count(file, "Tattoo", G_MAXUINT, &tattoo, error) ||
        !read_count(file, "Width", G_MAXINT, &width, error) ||
        !read_count(file, "Height", G_MAXINT, &height, error) ||
        !read_settings(file, recipe->settings, error))
        return NULL;
    recipe->origin.tattoo = (guint)tattoo;
    recipe->origin.width = (int)width;
    recipe->origin.height = (int)height;
    g_autofree char *selection = g_key_file_get_value(file, head, "Selection", NULL);
    if (selection) {
        size_t size = 0;
        guchar *deflated = g_base64_decode(selection, &size);
        recipe->deflated_selection = g_bytes_new_take(deflated, size);
    }
    return g_steal_pointer(&recipe);
}

GBytes *stirry_recipe_selection(const StirryRecipe *recipe, GError **error)
{
    g_autoptr(GZlibDecompressor) zlib = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
    const size_t size = (size_t)recipe->origin.width * recipe->origin.height;
    size_t deflated_size = 0, read = 0, written = 0;
    const void *deflated = g_bytes_get_data(recipe->deflated_selection, &deflated_size);
    guint8 *bytes = g_try_malloc(size);
    if (bytes && deflated &&
        g_converter_convert(G_CONVERTER(zlib), deflated, deflated_size, bytes, size,
                            G_CONVERTER_INPUT_AT_END, &read, &written,
                            NULL) == G_CONVERTER_FINISHED &&
        written == size)
        return g_bytes_new_take(bytes, size);
    g_set_error_literal(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                        bytes ? _("The selection that was saved with the layer is damaged")
                              : _("There is not enough memory to hold the selection"));
    g_free(bytes);
    return NULL;
}

void stirry_recipe_free(StirryRecipe *recipe)
{
    g_clear_pointer(&recipe->deflated_selection, g_bytes_unref);
    stirry_settings_free(recipe->settings);
    g_free(recipe->origin.name);
    g_free(recipe);
}
