#include "plug-in/command/request.h"

#include "plug-in/command/raster.h"
#include "solver/flow/gestures.h"
#include "solver/presets.h"

enum { MOST_THREADS = 1024 };

GOptionEntry *stirry_request_options(StirryRequest *request)
{
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output,
         N_("The file to write, or a folder for any number of pictures"), N_("OUT")},
        {"mask", 0, 0, G_OPTION_ARG_FILENAME, &request->mask,
         N_("A picture of the same size, white where it is selected"), N_("FILE")},
        {"preset", 0, 0, G_OPTION_ARG_FILENAME, &request->preset,
         N_("Start from this preset; name=value overrides it"), N_("NAME-OR-FILE")},
        {"gestures", 0, 0, G_OPTION_ARG_FILENAME, &request->gestures,
         N_("Play the gestures in this file, before any in gestures=TEXT"), N_("FILE")},
        {"frame-range", 0, 0, G_OPTION_ARG_STRING, &request->frame_range,
         N_("Make only these of the frames, counted from 1; one number makes one"), "A-B"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &request->format,
         N_("What to write to a folder; each picture keeps its own unless given"), "png|jpg|tif"},
        {"quality", 0, 0, G_OPTION_ARG_INT, &request->quality,
         N_("Of JPEG files, from 1 to 100; 92 unless given"), "N"},
        {"threads", 0, 0, G_OPTION_ARG_INT, &request->threads,
         N_("One a core unless given; the result is the same"), "N"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &request->version, N_("Print the version")},
        {NULL},
    };
    return g_memdup2(options, sizeof options);
}

char *stirry_setting_describe_range(const StirrySetting *setting)
{
    if (setting->type == STIRRY_SETTING_TEXT)
        return g_strdup(_("text"));
    if (setting->type == STIRRY_SETTING_BOOLEAN)
        return g_strdup("true, false");
    GString *text = g_string_new(NULL);
    for (const StirryChoice *choice = setting->choices; choice && choice->name; choice++)
        g_string_append_printf(text, text->len ? ", %s" : "%s", choice->name);
    char low[G_ASCII_DTOSTR_BUF_SIZE], high[G_ASCII_DTOSTR_BUF_SIZE];
    if (!setting->choices)
        g_string_printf(text,
                        setting->type == STIRRY_SETTING_INT ? _("whole, %s to %s") : _("%s to %s"),
                        g_ascii_formatd(low, sizeof low, "%.10g", setting->minimum),
                        g_ascii_formatd(high, sizeof high, "%.10g", setting->maximum));
    return g_string_free(text, FALSE);
}

char *stirry_setting_describe_default(const StirrySetting *setting, StirryFilter filter)
{
    g_autoptr(StirrySettings) defaults = stirry_settings_new(filter);
    return stirry_settings_get_text(defaults, setting);
}

static char *describe_settings_and_presets(void)
{
    GString *text = g_string_new(_("Settings, with their defaults:\n"));
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++) {
        g_autofree char *range = stirry_setting_describe_range(setting);
        g_autofree char *value = stirry_setting_describe_default(setting, STIRRY_FILTER_SWIRL);
        g_string_append_printf(text, "  %s=%s  (%s)\n      %s\n", setting->name, value, range,
                               _(setting->help));
    }
    g_string_append(text, _("\nPresets:\n"));
    g_autofree char *folder = stirry_presets_folder();
    g_autoptr(GPtrArray) presets = stirry_presets_list(folder, NULL);
    for (guint i = 0; i < presets->len; i++) {
        const StirryPreset *preset = presets->pdata[i];
        g_string_append_printf(text, "  %-18s %s\n", preset->name, preset->description);
    }
    return g_string_free(text, FALSE);
}

G_GNUC_PRINTF(2, 3)
static gboolean refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error,
                      g_error_new_valist(STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT, format, arguments));
    va_end(arguments);
    return FALSE;
}

static gboolean apply_preset(StirryRequest *request, GError **error)
{
    g_autofree char *folder = stirry_presets_folder();
    g_autoptr(StirryPreset) preset = stirry_preset_find(request->preset, folder, error);
    if (preset)
        stirry_preset_apply(preset, request->settings);
    return preset != NULL;
}

static int by_path(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static gboolean take_folder(StirryRequest *request, const char *path, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return FALSE;
    GPtrArray *pictures = g_ptr_array_new();
    for (const char *name; (name = g_dir_read_name(folder));)
        if (name[0] != '.' && stirry_codec_for(name, NULL))
            g_ptr_array_add(pictures, g_build_filename(path, name, NULL));
    const guint count = pictures->len;
    g_ptr_array_sort(pictures, by_path);
    g_ptr_array_extend_and_steal(request->inputs, pictures);
    request->from_folder = TRUE;
    g_autofree char *shown = g_filename_display_name(path);
    return count || refuse(error, _("The folder “%s” has no PNG, JPEG or TIFF pictures"), shown);
}

static gboolean take_word(StirryRequest *request, const char *word, GError **error)
{
    if (g_file_test(word, G_FILE_TEST_IS_DIR))
        return take_folder(request, word, error);
    const size_t length = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");
    if (word[length] != '=' || g_file_test(word, G_FILE_TEST_EXISTS)) {
        g_ptr_array_add(request->inputs, g_strdup(word));
        return TRUE;
    }
    g_autofree char *name = g_strndup(word, length);
    return stirry_settings_set_text(request->settings, name, word + length + 1, error);
}

static gboolean check_gestures(const char *text, const char *origin, GError **error)
{
    g_autoptr(GPtrArray) gestures = stirry_gestures_parse(text, error);
    g_autofree char *shown = g_filename_display_name(origin);
    g_prefix_error(error, "%s: ", shown);
    return gestures != NULL;
}

static gboolean prepend_gestures(StirryRequest *request, GError **error)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!g_file_get_contents(request->gestures, &text, &size, error))
        return FALSE;
    if (strlen(text) != size)
        return refuse(error, _("--gestures needs a text file in UTF-8"));
    g_autofree char *all = g_strconcat(text, "\n", request->settings->gestures, NULL);
    return check_gestures(text, request->gestures, error) &&
           stirry_settings_set_text(request->settings, "gestures", all, error);
}

static gboolean check_options(const StirryRequest *request, GError **error)
{
    if (!request->inputs->len)
        return refuse(error, _("Name a picture to paint; --help tells how"));
    if (!request->output || !*request->output)
        return refuse(error, _("Say where the result goes, with -o"));
    if (request->quality < 1 || request->quality > 100)
        return refuse(error, _("--quality cannot be %d: it is from 1 to 100"), request->quality);
    if (request->threads < 1 || request->threads > MOST_THREADS)
        return refuse(error, _("--threads cannot be %d: it is from 1 to %d"), request->threads,
                      MOST_THREADS);
    g_autofree char *suffix = g_strconcat(".", request->format, NULL);
    if (request->format && (strpbrk(request->format, "./") || !stirry_codec_for(suffix, NULL)))
        return refuse(error, _("--format cannot be “%s”: it is png, jpg or tif"), request->format);
    return TRUE;
}

static gboolean read_frame_range(StirryRequest *request, GError **error)
{
    const int frames = request->settings->frames;
    guint64 first = 1, last = frames;
    g_auto(GStrv) ends = request->frame_range ? g_strsplit(request->frame_range, "-", 2) : NULL;
    if (ends &&
        !(ends[0] && g_ascii_string_to_unsigned(ends[0], 10, 1, frames, &first, NULL) &&
          g_ascii_string_to_unsigned(ends[ends[1] != NULL], 10, first, frames, &last, NULL)))
        return refuse(error,
                      _("--frame-range cannot be “%s”: with frames=%d it is A-B within 1-%d"),
                      request->frame_range, frames, frames);
    request->first_frame = (int)first;
    request->last_frame = (int)last;
    return TRUE;
}

StirryRequest *stirry_request_parse(char ***arguments, GError **error)
{
    g_autoptr(StirryRequest) request = g_new(StirryRequest, 1);
    *request = (StirryRequest){.inputs = g_ptr_array_new_with_free_func(g_free),
                               .quality = 92,
                               .threads = MIN((int)g_get_num_processors(), MOST_THREADS),
                               .settings = stirry_settings_new(STIRRY_FILTER_SWIRL)};
    g_autofree GOptionEntry *options = stirry_request_options(request);
    g_autofree char *description = describe_settings_and_presets();
    g_autoptr(GOptionContext) context = g_option_context_new(_("IN... -o OUT [name=value ...]"));
    g_option_context_set_summary(context,
                                 _("Paints PNG, JPEG and TIFF pictures in swirling oils."));
    g_option_context_set_description(context, description);
    g_option_context_add_main_entries(context, options, GETTEXT_PACKAGE);
    if (!g_option_context_parse_strv(context, arguments, error))
        return NULL;
    if (request->version)
        return g_steal_pointer(&request);

    if (request->preset && !apply_preset(request, error))
        return NULL;
    for (char **word = *arguments + 1; *word; word++)
        if (!g_str_equal(*word, "--") && !take_word(request, *word, error))
            return NULL;
    if (!check_gestures(request->settings->gestures, "gestures", error) ||
        (request->gestures && !prepend_gestures(request, error)) ||
        !check_options(request, error) || !read_frame_range(request, error))
        return NULL;
    return g_steal_pointer(&request);
}

void stirry_request_free(StirryRequest *request)
{
    g_ptr_array_unref(request->inputs);
    g_free(request->output);
    g_free(request->mask);
    g_free(request->preset);
    g_free(request->gestures);
    g_free(request->format);
    g_free(request->frame_range);
    stirry_settings_free(request->settings);
    g_free(request);
}
