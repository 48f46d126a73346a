#include "solver/settings.h"

#include <math.h>

#define FIELD(Type, settings, setting) G_STRUCT_MEMBER(Type, settings, (setting)->offset)

const StirrySetting *stirry_setting_find(const char *name, GError **error)
{
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++)
        if (g_ascii_strcasecmp(setting->name, name) == 0)
            return setting;
    g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_SETTING, _("There is no setting “%s”"), name);
    return NULL;
}

StirrySettings *stirry_settings_new(StirryFilter filter)
{
    StirrySettings *settings = g_new0(StirrySettings, 1);
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++)
        if (setting->type == STIRRY_SETTING_TEXT)
            FIELD(char *, settings, setting) = g_strdup("");
        else
            stirry_settings_set_number(settings, setting, setting->defaults[filter]);
    return settings;
}

StirrySettings *stirry_settings_copy(const StirrySettings *settings)
{
    StirrySettings *copy = g_memdup2(settings, sizeof *settings);
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++)
        if (setting->type == STIRRY_SETTING_TEXT)
            FIELD(char *, copy, setting) = stirry_settings_get_text(settings, setting);
    return copy;
}

void stirry_settings_free(StirrySettings *settings)
{
    for (const StirrySetting *setting = stirry_setting_table; settings && setting->name; setting++)
        if (setting->type == STIRRY_SETTING_TEXT)
            g_free(FIELD(char *, settings, setting));
    g_free(settings);
}

double stirry_settings_get_number(const StirrySettings *settings, const StirrySetting *setting)
{
    g_assert(setting->type != STIRRY_SETTING_TEXT);
    if (setting->type == STIRRY_SETTING_FLOAT)
        return FIELD(float, settings, setting);
    return FIELD(int, settings, setting);
}

void stirry_settings_set_number(StirrySettings *settings, const StirrySetting *setting,
                                double value)
{
    g_assert(setting->type != STIRRY_SETTING_TEXT);
    value = fmin(fmax(value, setting->minimum), setting->maximum);
    if (setting->type == STIRRY_SETTING_FLOAT)
        FIELD(float, settings, setting) = (float)value;
    else
        FIELD(int, settings, setting) = (int)lround(value);
}

/* Returns the fewest digits that read back as the same float. */
static char *format_float(float value)
{
    static const char *const formats[] = {"%.6g", "%.7g", "%.8g", "%.9g"};
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if ((float)g_ascii_strtod(g_ascii_formatd(text, sizeof text, formats[i], value), NULL) ==
            value)
            break;
    return g_strdup(text);
}

char *stirry_settings_get_text(const StirrySettings *settings, const StirrySetting *setting)
{
    switch (setting->type) {
    case STIRRY_SETTING_INT:
        return g_strdup_printf("%d", FIELD(int, settings, setting));
    case STIRRY_SETTING_FLOAT:
        return format_float(FIELD(float, settings, setting));
    case STIRRY_SETTING_BOOLEAN:
        return g_strdup(FIELD(gboolean, settings, setting) ? "true" : "false");
    case STIRRY_SETTING_CHOICE:
        return g_strdup(setting->choices[FIELD(int, settings, setting)].name);
    default:
        return g_strdup(FIELD(char *, settings, setting));
    }
}

static gboolean parse_choice(const StirrySetting *setting, const char *text, double *value,
                             GError **error)
{
    static const StirryChoice booleans[] = {{"false"}, {"true"}, {NULL}};
    const StirryChoice *choices = setting->choices ? setting->choices : booleans;
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; choices[i].name; i++) {
        if (g_ascii_strcasecmp(choices[i].name, text) == 0) {
            *value = i;
            return TRUE;
        }
        g_string_append_printf(names, i ? ", %s" : "%s", choices[i].name);
    }
    g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_SETTING,
                _("%s cannot be “%s”: it is one of %s"), setting->name, text, names->str);
    return FALSE;
}

static gboolean parse_number(const StirrySetting *setting, const char *text, double *value,
                             GError **error)
{
    const gboolean whole = setting->type == STIRRY_SETTING_INT;
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    if (end != text && !*end && *value >= setting->minimum && *value <= setting->maximum &&
        (!whole || *value == floor(*value)))
        return TRUE;
    char low[G_ASCII_DTOSTR_BUF_SIZE], high[G_ASCII_DTOSTR_BUF_SIZE];
    g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_SETTING,
                whole ? _("%s cannot be “%s”: it is a whole number from %s to %s")
                      : _("%s cannot be “%s”: it is a number from %s to %s, with a decimal point"),
                setting->name, text, g_ascii_formatd(low, sizeof low, "%.10g", setting->minimum),
                g_ascii_formatd(high, sizeof high, "%.10g", setting->maximum));
    return FALSE;
}

gboolean stirry_parse_colour(const char *name, const char *text, guint32 *rgb, GError **error)
{
    const char *digits = text + (*text == '#');
    guint64 value;
    if (strlen(digits) != 6 || !g_ascii_string_to_unsigned(digits, 16, 0, 0xffffff, &value, NULL)) {
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_SETTING,
                    _("%s cannot hold “%s”: write each colour like #1b2f7a"), name, text);
        return FALSE;
    }
    *rgb = (guint32)value;
    return TRUE;
}

gboolean stirry_settings_set_text(StirrySettings *settings, const char *name, const char *text,
                                  GError **error)
{
    const StirrySetting *setting = stirry_setting_find(name, error);
    if (!setting)
        return FALSE;
    if (setting->type == STIRRY_SETTING_TEXT) {
        g_autofree char *old = FIELD(char *, settings, setting);
        FIELD(char *, settings, setting) = g_strdup(text);
        return TRUE;
    }
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    const gboolean numeric =
        setting->type == STIRRY_SETTING_INT || setting->type == STIRRY_SETTING_FLOAT;
    double value = 0;
    if (!(numeric ? parse_number : parse_choice)(setting, trimmed, &value, error))
        return FALSE;
    stirry_settings_set_number(settings, setting, value);
    return TRUE;
}

StirryStage stirry_settings_compare(const StirrySettings *a, const StirrySettings *b)
{
    StirryStage first = STIRRY_STAGE_NONE;
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++) {
        const gboolean same =
            setting->type == STIRRY_SETTING_TEXT
                ? g_str_equal(FIELD(char *, a, setting), FIELD(char *, b, setting))
                : stirry_settings_get_number(a, setting) == stirry_settings_get_number(b, setting);
        if (!same)
            first = MIN(first, setting->stage);
    }
    return first;
}
