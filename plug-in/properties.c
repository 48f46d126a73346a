#include "plug-in/properties.h"

/* Returns the type that the property is read and written as. */
static GType value_type(GObject *object, const StirrySetting *setting)
{
    if (G_IS_PARAM_SPEC_STRING(
            g_object_class_find_property(G_OBJECT_GET_CLASS(object), setting->name)))
        return G_TYPE_STRING;
    return setting->type == STIRRY_SETTING_FLOAT ? G_TYPE_DOUBLE : G_TYPE_INT;
}

StirrySettings *stirry_settings_from_object(GObject *object, GError **error)
{
    g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_SWIRL);
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++) {
        if (!g_object_class_find_property(G_OBJECT_GET_CLASS(object), setting->name))
            continue;
        g_auto(GValue) value = G_VALUE_INIT;
        g_value_init(&value, value_type(object, setting));
        g_object_get_property(object, setting->name, &value);
        if (G_VALUE_HOLDS_DOUBLE(&value)) {
            stirry_settings_set_number(settings, setting, g_value_get_double(&value));
        } else if (G_VALUE_HOLDS_INT(&value)) {
            stirry_settings_set_number(settings, setting, g_value_get_int(&value));
        } else {
            const char *text = g_value_get_string(&value);
            if (!stirry_settings_set_text(settings, setting->name, text ? text : "", error))
                return NULL;
        }
    }
    return g_steal_pointer(&settings);
}

void stirry_settings_to_object(const StirrySettings *settings, GObject *object)
{
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++) {
        g_auto(GValue) value = G_VALUE_INIT;
        g_value_init(&value, value_type(object, setting));
        g_autofree char *text = stirry_settings_get_text(settings, setting);
        if (G_VALUE_HOLDS_STRING(&value))
            g_value_set_string(&value, text);
        else if (G_VALUE_HOLDS_INT(&value))
            g_value_set_int(&value, (int)stirry_settings_get_number(settings, setting));
        else /* through text, since a float at the end of a range may widen to just outside it */
            g_value_set_double(&value, g_ascii_strtod(text, NULL));
        g_object_set_property(object, setting->name, &value);
    }
}
