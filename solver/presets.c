#include "solver/presets.h"

#include "solver/presets/built-in.h"

#include <errno.h>
#include <glib/gstdio.h>

enum { VERSION = 1 };
static const char about_group[] = "Preset", settings_group[] = "Settings", suffix[] = ".stirry";

void stirry_preset_free(StirryPreset *preset)
{
    g_free(preset->name);
    g_free(preset->description);
    g_free(preset->path);
    g_key_file_unref(preset->file);
    g_free(preset);
}

char *stirry_presets_folder(void)
{
    return g_build_filename(g_get_user_config_dir(), "stirry", "presets", NULL);
}

static gboolean belongs_in_preset(const StirrySetting *setting)
{
    return !setting->per_picture && setting->offset != offsetof(StirrySettings, seed);
}

/* Returns the defaults overlaid with the file's values. */
static StirrySettings *read_settings(GKeyFile *file, GError **error)
{
    g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_SWIRL);
    g_auto(GStrv) names = g_key_file_get_keys(file, settings_group, NULL, error);
    if (!names)
        return NULL;
    for (char **name = names; *name; name++) {
        g_autofree char *text = g_key_file_get_string(file, settings_group, *name, error);
        if (!text || !stirry_settings_set_text(settings, *name, text, error))
            return NULL;
        if (!belongs_in_preset(stirry_setting_find(*name, NULL))) {
            g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_SETTING,
                        _("%s belongs to one picture, and cannot be in a preset"), *name);
            return NULL;
        }
    }
    return g_steal_pointer(&settings);
}

/* GKeyFile minds letter case, and would pass over a “version” or a “[settings]” in silence. */
static gboolean check_names(GKeyFile *file, GError **error)
{
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++)
        if (!g_str_equal(*group, about_group) && !g_str_equal(*group, settings_group)) {
            g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                        _("The groups are [Preset] and [Settings], and not [%s]"), *group);
            return FALSE;
        }
    g_auto(GStrv) keys = g_key_file_get_keys(file, about_group, NULL, NULL);
    static const char *const known[] = {"Version", "Name", "Description", "Group", NULL};
    for (char **key = keys; key && *key; key++) {
        g_autofree char *untranslated = g_strndup(*key, strcspn(*key, "["));
        if (!g_strv_contains(known, untranslated)) {
            g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                        _("[Preset] may have Version, Name, Description and Group, but not “%s”"),
                        *key);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean check_version(GKeyFile *file, GError **error)
{
    g_autofree char *version = g_key_file_get_value(file, about_group, "Version", NULL);
    if (!version || g_ascii_string_to_unsigned(g_strstrip(version), 10, 1, VERSION, NULL, NULL))
        return TRUE;
    g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                _("It is in version “%s”, which needs a newer Stirry; this one reads up to %d"),
                version, VERSION);
    return FALSE;
}

StirryPreset *stirry_preset_parse(const char *text, size_t length, const char *path, GError **error)
{
    if (!g_utf8_validate_len(text, length, NULL)) {
        g_set_error_literal(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT, _("It is not UTF-8 text"));
        return NULL;
    }
    g_autoptr(GKeyFile) file = g_key_file_new();
    const char *byte_order_mark = "\xEF\xBB\xBF"; /* Notepad writes one, and GKeyFile refuses it */
    text += g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    if (!g_key_file_load_from_data(file, text, -1, G_KEY_FILE_NONE, error) ||
        !check_version(file, error) || !check_names(file, error))
        return NULL;
    g_autoptr(StirrySettings) checked = read_settings(file, error);
    if (!checked)
        return NULL;

    char *name = g_key_file_get_locale_string(file, about_group, "Name", NULL, NULL);
    char *description = g_key_file_get_locale_string(file, about_group, "Description", NULL, NULL);
    StirryPreset *preset = g_new(StirryPreset, 1);
    *preset = (StirryPreset){name ? g_strstrip(name) : g_filename_display_basename(path),
                             description ? description : g_strdup(""), g_strdup(path),
                             g_steal_pointer(&file)};
    return preset;
}

static StirryPreset *load(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &text, &length, error))
        return NULL;
    StirryPreset *preset = stirry_preset_parse(text, length, path, error);
    if (!preset) {
        g_autofree char *shown = g_filename_display_name(path);
        g_prefix_error(error, _("Preset “%s”: "), shown);
    }
    return preset;
}

static int by_name(const void *a, const void *b)
{
    return g_utf8_collate((*(StirryPreset *const *)a)->name, (*(StirryPreset *const *)b)->name);
}

GPtrArray *stirry_presets_list(const char *folder, GString *problems)
{
    GPtrArray *presets = g_ptr_array_new_with_free_func((GDestroyNotify)stirry_preset_free);
    for (size_t i = 0; i < G_N_ELEMENTS(built_in_presets); i++) {
        StirryPreset *preset =
            stirry_preset_parse(built_in_presets[i], strlen(built_in_presets[i]), NULL, NULL);
        g_autofree char *english = preset->description;
        preset->description = g_strdup(_(english));
        g_ptr_array_add(presets, preset);
    }

    GPtrArray *own = g_ptr_array_new();
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *file; files && (file = g_dir_read_name(files));) {
        if (!g_str_has_suffix(file, suffix))
            continue;
        g_autofree char *path = g_build_filename(folder, file, NULL);
        g_autoptr(GError) error = NULL;
        StirryPreset *preset = load(path, &error);
        if (preset)
            g_ptr_array_add(own, preset);
        else if (problems)
            g_string_append_printf(problems, "%s\n", error->message);
    }
    g_ptr_array_sort(own, by_name);
    g_ptr_array_extend_and_steal(presets, own);
    return presets;
}

/* Returns the form in which two names that mean the same preset are equal. */
static char *name_key(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(g_strstrip(valid), -1);
    return g_strdelimit(g_utf8_normalize(folded, -1, G_NORMALIZE_NFC), " ", '-');
}

/* The user's own comes before a built-in one of the same name. */
static StirryPreset *take_named(GPtrArray *presets, const char *name)
{
    g_autofree char *wanted = name_key(name);
    for (guint i = presets->len; i-- > 0;) {
        g_autofree char *key = name_key(((StirryPreset *)presets->pdata[i])->name);
        if (g_str_equal(key, wanted))
            return g_ptr_array_steal_index(presets, i);
    }
    return NULL;
}

StirryPreset *stirry_preset_find(const char *name_or_path, const char *folder, GError **error)
{
    g_autoptr(GString) problems = g_string_new(NULL);
    g_autoptr(GPtrArray) presets = stirry_presets_list(folder, problems);
    StirryPreset *preset = take_named(presets, name_or_path);
    if (preset)
        return preset;
    if (g_file_test(name_or_path, G_FILE_TEST_EXISTS))
        return load(name_or_path, error);

    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < presets->len; i++)
        g_string_append_printf(names, i ? ", %s" : "%s", ((StirryPreset *)presets->pdata[i])->name);
    g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                _("“%s” is neither a file nor one of the presets: %s%s%s"), name_or_path,
                names->str, problems->len ? "\n" : "", g_strchomp(problems->str));
    return NULL;
}

gboolean stirry_preset_is_flow(const StirryPreset *preset)
{
    g_autofree char *group = g_key_file_get_string(preset->file, about_group, "Group", NULL);
    return g_strcmp0(group, "Flows") == 0;
}

void stirry_preset_apply(const StirryPreset *preset, StirrySettings *settings)
{
    g_autoptr(StirrySettings) values = read_settings(preset->file, NULL);
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++) {
        g_autofree char *text = stirry_settings_get_text(values, setting);
        if (belongs_in_preset(setting))
            stirry_settings_set_text(settings, setting->name, text, NULL);
    }
}

/* A name may hold anything, so the file's is made of its plain letters and a hash of the whole. */
static char *path_for(const char *name, const char *folder)
{
    g_autoptr(GPtrArray) presets = stirry_presets_list(folder, NULL);
    g_autoptr(StirryPreset) namesake = take_named(presets, name);
    if (namesake && namesake->path)
        return g_strdup(namesake->path);
    g_autofree char *key = name_key(name);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    g_autofree char *file = g_strdup_printf(
        "%.40s-%.8s%s", g_strcanon(key, G_CSET_a_2_z G_CSET_DIGITS, '-'), hash, suffix);
    return g_build_filename(folder, file, NULL);
}

static gboolean fail_with_errno(const char *path, GError **error)
{
    const int code = errno;
    g_autofree char *shown = g_filename_display_name(path);
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), "%s: %s", shown,
                g_strerror(code));
    return FALSE;
}

StirryPreset *stirry_preset_save(const char *name, const StirrySettings *settings,
                                 const char *folder, GError **error)
{
    g_autofree char *tidy = g_strstrip(g_utf8_make_valid(name, -1));
    if (!*tidy) {
        g_set_error_literal(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                            _("A preset needs a name"));
        return NULL;
    }
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_set_integer(file, about_group, "Version", VERSION);
    g_key_file_set_string(file, about_group, "Name", tidy);
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++) {
        g_autofree char *text = stirry_settings_get_text(settings, setting);
        if (belongs_in_preset(setting))
            g_key_file_set_string(file, settings_group, setting->name, text);
    }
    if (g_mkdir_with_parents(folder, 0755) != 0) {
        fail_with_errno(folder, error);
        return NULL;
    }
    g_autofree char *path = path_for(tidy, folder);
    return g_key_file_save_to_file(file, path, error) ? load(path, error) : NULL;
}

gboolean stirry_preset_delete(const StirryPreset *preset, GError **error)
{
    g_return_val_if_fail(preset->path, FALSE);
    return g_remove(preset->path) == 0 || fail_with_errno(preset->path, error);
}
