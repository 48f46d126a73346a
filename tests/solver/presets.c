#include "solver/presets.h"

#include <glib/gstdio.h>

static StirryPreset *from_text(const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(g_get_user_cache_dir(), "typed.stirry", NULL);
    g_mkdir_with_parents(g_get_user_cache_dir(), 0700);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    return stirry_preset_find(path, "none", error);
}

static StirrySettings *applied(const StirryPreset *preset)
{
    StirrySettings *settings = stirry_settings_new(STIRRY_FILTER_SWIRL);
    stirry_preset_apply(preset, settings);
    return settings;
}

static void built_in_ones_all_differ(void)
{
    g_autoptr(GPtrArray) presets = stirry_presets_list("none", NULL);
    g_assert_cmpuint(presets->len, >=, 8);
    for (guint i = 0; i < presets->len; i++)
        for (guint j = 0; j < i; j++) {
            g_autoptr(StirrySettings) a = applied(presets->pdata[i]),
                                      b = applied(presets->pdata[j]);
            g_assert_cmpint(stirry_settings_compare(a, b), !=, STIRRY_STAGE_NONE);
        }
}

static void any_name_saves_loads_and_deletes(void)
{
    static const char *const names[] = {"Mine",   "../up",    "a/b",      "a:b",
                                        "星月夜", "<b>&amp;", "x\ny=[z]", "Irises"};
    g_autofree char *folder = stirry_presets_folder();
    g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_SWIRL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        settings->relief = 0.1f * (float)i;
        g_autoptr(StirryPreset) saved = stirry_preset_save(names[i], settings, folder, NULL);
        g_autofree char *parent = g_path_get_dirname(saved->path);
        g_assert_cmpstr(parent, ==, folder);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(StirryPreset) found = stirry_preset_find(names[i], folder, NULL);
        g_autoptr(StirrySettings) read = applied(found);
        settings->relief = 0.1f * (float)i;
        g_assert_cmpstr(found->name, ==, names[i]);
        g_assert_cmpint(stirry_settings_compare(read, settings), ==, STIRRY_STAGE_NONE);
        g_assert_true(stirry_preset_delete(found, NULL));
    }
    g_assert_cmpint(g_rmdir(folder), ==, 0);
}

static void version_1_opens_as_windows_saves_it(void)
{
    g_autoptr(StirryPreset) preset =
        from_text("\xEF\xBB\xBF[Preset]\r\nVersion=1\r\nName=Dusk\r\n\r\n[Settings]\r\n"
                  " Palette = IRISES \r\nrelief=0.25\r\n",
                  NULL);
    g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_SWIRL);
    settings->seed = 7;
    settings->stroke_size = 3;
    stirry_preset_apply(preset, settings);
    g_assert_cmpint(settings->palette, ==, STIRRY_PALETTE_IRISES);
    g_assert_cmpfloat(settings->relief, ==, 0.25f);
    g_assert_cmpfloat(settings->stroke_size, ==, 1);
    g_assert_cmpint(settings->seed, ==, 7);
}

static void wrong_files_are_refused_with_the_cause(void)
{
    static const char *const cases[][2] = {{"[Settings]\nreleif=1", "releif"},
                                           {"[Settings]\nrelief=0,5", "0,5"},
                                           {"[Preset]\nVersion=2\n[Settings]", "newer"},
                                           {"[Preset]\nVersion=1.5\n[Settings]", "1.5"},
                                           {"[Preset]\nversion=2\n[Settings]", "“version”"},
                                           {"[Settings]\n[settings]\nrelief=0", "[settings]"},
                                           {"\xFF\xFE[", "UTF-8"},
                                           {"[Preset]\nName=x", "Settings"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(from_text(cases[i][0], &error));
        g_assert_nonnull(strstr(error->message, cases[i][1]));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/presets/built-in-ones-all-differ", built_in_ones_all_differ);
    g_test_add_func("/presets/any-name-saves-loads-and-deletes", any_name_saves_loads_and_deletes);
    g_test_add_func("/presets/version-1-opens-as-windows-saves-it",
                    version_1_opens_as_windows_saves_it);
    g_test_add_func("/presets/wrong-files-are-refused-with-the-cause",
                    wrong_files_are_refused_with_the_cause);
    return g_test_run();
}
