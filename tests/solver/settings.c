#include "solver/settings.h"
#include "solver/base/maths.h"

static void any_value_survives_as_text(void)
{
    for (uint32_t seed = 0; seed < 200; seed++) {
        g_autoptr(StirrySettings) written = stirry_settings_new(STIRRY_FILTER_SWIRL);
        g_autoptr(StirrySettings) read = stirry_settings_new(STIRRY_FILTER_STIR);
        for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++) {
            const double share = seed < 2 ? seed : stirry_random(seed, setting->offset);
            if (setting->type != STIRRY_SETTING_TEXT)
                stirry_settings_set_number(written, setting,
                                           setting->minimum +
                                               share * (setting->maximum - setting->minimum));
            g_autofree char *text = stirry_settings_get_text(written, setting);
            g_assert_true(stirry_settings_set_text(read, setting->name, text, NULL));
        }
        g_assert_cmpint(stirry_settings_compare(written, read), ==, STIRRY_STAGE_NONE);
    }
}

static void wrong_values_are_refused_by_name(void)
{
    static const char *const cases[][2] = {
        {"brushwork", "1.5"}, {"brushwork", "0,5"}, {"brushwork", "nan"},     {"brushwork", ""},
        {"seed", "1.5"},      {"flow", "swirl"},    {"paint-obstacles", "2"}, {"brushwrok", "1"},
    };
    g_autoptr(StirrySettings) defaults = stirry_settings_new(STIRRY_FILTER_SWIRL);
    g_autoptr(StirrySettings) settings = stirry_settings_copy(defaults);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(stirry_settings_set_text(settings, cases[i][0], cases[i][1], &error));
        g_assert_nonnull(strstr(error->message, cases[i][0]));
    }
    g_assert_cmpint(stirry_settings_compare(settings, defaults), ==, STIRRY_STAGE_NONE);
}

/* The dialogs pass on only the changes that a comparison shows. */
static void a_change_to_any_setting_is_noticed(void)
{
    g_autoptr(StirrySettings) defaults = stirry_settings_new(STIRRY_FILTER_SWIRL);
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++) {
        g_autoptr(StirrySettings) changed = stirry_settings_copy(defaults);
        if (setting->type == STIRRY_SETTING_TEXT)
            stirry_settings_set_text(changed, setting->name, "other", NULL);
        else if (stirry_settings_get_number(defaults, setting) == setting->minimum)
            stirry_settings_set_number(changed, setting, setting->maximum);
        else
            stirry_settings_set_number(changed, setting, setting->minimum);
        g_assert_cmpint(stirry_settings_compare(changed, defaults), !=, STIRRY_STAGE_NONE);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/settings/any-value-survives-as-text", any_value_survives_as_text);
    g_test_add_func("/settings/wrong-values-are-refused-by-name", wrong_values_are_refused_by_name);
    g_test_add_func("/settings/a-change-to-any-setting-is-noticed",
                    a_change_to_any_setting_is_noticed);
    return g_test_run();
}
