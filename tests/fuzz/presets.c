/* Any file is either refused with a message, or is a preset that can be shown and applied. */
#include "solver/presets.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    g_autoptr(GError) error = NULL;
    g_autoptr(StirryPreset) preset = stirry_preset_parse(text->str, size, "a.stirry", &error);
    if (!preset)
        return check_refusal(error);
    g_assert_true(g_utf8_validate(preset->name, -1, NULL));
    g_assert_true(g_utf8_validate(preset->description, -1, NULL));
    g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_STIR);
    stirry_preset_apply(preset, settings);
    g_assert_cmpstr(settings->gestures, ==, "");
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++) {
        g_autofree char *value = stirry_settings_get_text(settings, setting);
        g_assert_true(stirry_settings_set_text(settings, setting->name, value, NULL));
    }
    return 0;
}
