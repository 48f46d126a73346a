#include "solver/flow/tools.h"

enum { MAX_SECONDS = STIRRY_MAX_BEATS / STIRRY_BEATS_PER_SECOND, QUOTED_CHARACTERS = 40 };
enum { MOST_GESTURES = 100000, MOST_MEGABYTES = 50 };

/* A line, as far as it has been read. */
typedef struct {
    StirryBrush brush;
    double seconds;
    StirrySettings material;
    GArray *points;
    guint timed_points;
} Line;

G_GNUC_PRINTF(2, 3) static gboolean fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(STIRRY_ERROR, STIRRY_ERROR_BAD_GESTURE, format, arguments));
    va_end(arguments);
    return FALSE;
}

/* Fails with a message whose one %s is the beginning of `word`. */
static gboolean fail_at(GError **error, const char *format, const char *word)
{
    g_autofree char *start =
        g_utf8_substring(word, 0, MIN(g_utf8_strlen(word, -1), QUOTED_CHARACTERS));
    return fail(error, format, start);
}

static gboolean read_number(const char *name, const char *text, double low, double high,
                            double *value, GError **error)
{
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    if (end != text && !*end && *value >= low && *value <= high)
        return TRUE;
    char from[G_ASCII_DTOSTR_BUF_SIZE], to[G_ASCII_DTOSTR_BUF_SIZE];
    return fail(error, _("%s cannot be “%s”: it is a number from %s to %s, with a decimal point"),
                name, text, g_ascii_formatd(from, sizeof from, "%g", low),
                g_ascii_formatd(to, sizeof to, "%g", high));
}

static gboolean read_float(const char *name, const char *text, double low, double high,
                           float *value, GError **error)
{
    double wide = 0;
    if (!read_number(name, text, low, high, &wide, error))
        return FALSE;
    *value = (float)wide;
    return TRUE;
}

static gboolean read_option(Line *line, const char *word, const char *value, GError **error)
{
    g_autofree char *name = g_ascii_strdown(word, -1);
    StirryBrush *brush = &line->brush;
    const int takes = stirry_tool_syntax[brush->tool].takes;
    if (takes & STIRRY_TAKES_RADIUS && g_str_equal(name, "radius"))
        return read_float(name, value, STIRRY_MIN_RADIUS, STIRRY_MAX_RADIUS, &brush->radius, error);
    if (takes & STIRRY_TAKES_STRENGTH && g_str_equal(name, "strength"))
        return read_float(name, value, 0, 1, &brush->strength, error);
    if (takes & STIRRY_TAKES_HARDNESS && g_str_equal(name, "hardness"))
        return read_float(name, value, 0, 1, &brush->hardness, error);
    if (takes & STIRRY_TAKES_COLOUR && (g_str_equal(name, "color") || g_str_equal(name, "colour")))
        return stirry_parse_colour(name, value, &brush->colour, error);
    if (takes & STIRRY_TAKES_HEAT && g_str_equal(name, "heat"))
        return read_float(name, value, -1, 1, &brush->heat, error);
    if (takes & STIRRY_TAKES_TINES && g_str_equal(name, "tines")) {
        guint64 tines = 0;
        const gboolean whole =
            g_ascii_string_to_unsigned(value, 10, 1, STIRRY_MAX_TINES, &tines, NULL);
        brush->tines = (int)tines;
        return whole || fail(error, _("tines cannot be “%s”: it is a whole number from 1 to %d"),
                             value, STIRRY_MAX_TINES);
    }
    if (takes & STIRRY_TAKES_SECONDS && g_str_equal(name, "seconds"))
        return read_number(name, value, 0, MAX_SECONDS, &line->seconds, error);
    if (takes & STIRRY_TAKES_MATERIAL && g_strv_contains(stirry_material_names, name))
        return stirry_settings_set_text(&line->material, name, value, error);
    if (takes & STIRRY_TAKES_REVERSE && g_str_equal(name, "reverse")) {
        brush->reverse = g_ascii_strcasecmp(value, "true") == 0;
        return brush->reverse || g_ascii_strcasecmp(value, "false") == 0 ||
               fail_at(error, _("reverse cannot be “%s”: it is true or false"), value);
    }
    return fail(error, _("%s has no option “%s”"), stirry_tool_name(brush->tool), word);
}

static gboolean read_point(Line *line, const char *word, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(word, ",", 5);
    const guint count = g_strv_length(parts);
    if (count < 2 || count > 4)
        return fail_at(error,
                       _("“%s” is neither an option, name=value, nor a point, "
                         "x,y[,seconds[,pressure]]"),
                       word);
    StirryGesturePoint point = {.pressure = 1};
    double seconds = 0;
    if (!read_float("x", parts[0], -STIRRY_MAX_OUTSIDE, 1 + STIRRY_MAX_OUTSIDE, &point.x, error) ||
        !read_float("y", parts[1], -STIRRY_MAX_OUTSIDE, 1 + STIRRY_MAX_OUTSIDE, &point.y, error) ||
        (count > 2 && !read_number("seconds", parts[2], 0, MAX_SECONDS, &seconds, error)) ||
        (count > 3 && !read_float("pressure", parts[3], 0, 1, &point.pressure, error))) {
        g_prefix_error(error, _("in the point “%s”, "), word);
        return FALSE;
    }
    point.beat = (int)lround(seconds * STIRRY_BEATS_PER_SECOND);
    const guint before = line->points->len;
    line->timed_points += count > 2;
    if (line->timed_points != 0 && line->timed_points != before + 1)
        return fail_at(error, _("at “%s”: either every point has a time, or none has"), word);
    if (before > 0 && point.beat < g_array_index(line->points, StirryGesturePoint, before - 1).beat)
        return fail_at(error, _("the point “%s” is earlier than the one before it"), word);
    g_array_append_val(line->points, point);
    return TRUE;
}

static gboolean read_tool(const char *word, StirryTool *tool, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (*tool = 0; *tool < STIRRY_TOOLS; ++*tool) {
        if (g_ascii_strcasecmp(word, stirry_tool_name(*tool)) == 0)
            return TRUE;
        g_string_append_printf(names, names->len ? ", %s" : "%s", stirry_tool_name(*tool));
    }
    g_autofree char *format =
        g_strconcat(_("there is no tool “%s”; the tools are "), names->str, NULL);
    return fail_at(error, format, word);
}

static gboolean check_complete(const Line *line, GError **error)
{
    const StirryToolSyntax *syntax = &stirry_tool_syntax[line->brush.tool];
    const StirrySettings *material = &line->material;
    if (line->points->len < syntax->min_points)
        return fail(error,
                    syntax->min_points == 1 ? _("%s needs a point, such as 0.5,0.5")
                                            : _("%s needs two points or more"),
                    syntax->name);
    if (line->points->len > syntax->max_points)
        return fail(error,
                    syntax->max_points ? _("%s takes only one point") : _("%s takes no points"),
                    syntax->name);
    if (syntax->takes & STIRRY_TAKES_SECONDS && isnan(line->seconds))
        return fail(error, _("wait needs a time, such as seconds=2"));
    if (syntax->takes & STIRRY_TAKES_MATERIAL && isnan(material->viscosity) &&
        isnan(material->vorticity) && isnan(material->drag))
        return fail(error,
                    _("set needs a viscosity, a vorticity or a drag, such as viscosity=0.5"));
    return TRUE;
}

/* Points without times are spread over one second, for which a lone one stands still. */
static void spread_times(GArray *points)
{
    if (points->len == 1) {
        const StirryGesturePoint only = g_array_index(points, StirryGesturePoint, 0);
        g_array_append_val(points, only);
    }
    for (guint i = 0; i < points->len; i++)
        g_array_index(points, StirryGesturePoint, i).beat =
            (int)lround((double)STIRRY_BEATS_PER_SECOND * i / (points->len - 1));
}

static StirryGesture *read_gesture(char **words, GError **error)
{
    StirryTool tool = STIRRY_TOOLS;
    if (!read_tool(words[0], &tool, error))
        return NULL;
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(StirryGesturePoint));
    Line line = {
        stirry_brush_default(tool), NAN, {.viscosity = NAN, .vorticity = NAN, .drag = NAN}, points};
    for (char **word = words + 1; *word; word++) {
        char *equals = strchr(*word, '=');
        if (equals)
            *equals = '\0';
        if (equals ? !read_option(&line, *word, equals + 1, error)
                   : !read_point(&line, *word, error))
            return NULL;
    }
    if (!check_complete(&line, error))
        return NULL;
    if (stirry_tool_is_brush(tool) && line.timed_points == 0)
        spread_times(points);

    g_autoptr(StirryGesture) gesture = stirry_gesture_new(line.brush);
    gesture->material = stirry_material_of(&line.material);
    gesture->wait_ticks = tool == STIRRY_TOOL_WAIT ? stirry_ticks_of(line.seconds) : 0;
    for (guint i = 0; i < points->len; i++)
        if (!stirry_gesture_add_point(gesture, g_array_index(points, StirryGesturePoint, i))) {
            fail(error, _("the path is longer than %d times the brush’s radius"), STIRRY_MAX_RADII);
            return NULL;
        }
    return g_steal_pointer(&gesture);
}

static char **split_words(const char *text)
{
    char **words = g_strsplit_set(text, " \t", -1), **kept = words;
    for (char **word = words; *word; word++)
        if (**word)
            *kept++ = *word;
        else
            g_free(*word);
    *kept = NULL;
    return words;
}

static gboolean read_statement(const char *text, int line, GPtrArray *gestures, GError **error)
{
    g_auto(GStrv) words = split_words(text);
    if (!words[0])
        return TRUE;
    if (g_ascii_strcasecmp(words[0], "version") == 0)
        return (g_strcmp0(words[1], "1") == 0 && !words[2]) ||
               fail_at(error, _("this Stirry reads “version 1”, and not “%s”"), text);
    if (gestures->len == MOST_GESTURES)
        return fail(error, _("the limit is %d gestures"), MOST_GESTURES);
    StirryGesture *gesture = read_gesture(words, error);
    if (!gesture)
        return FALSE;
    gesture->line = line;
    g_ptr_array_add(gestures, gesture);
    return TRUE;
}

static gboolean read_line(const char *text, size_t length, int number, GPtrArray *gestures,
                          GError **error)
{
    g_autofree char *line = g_strchug(g_strndup(text, length));
    if (line[0] == '#')
        return TRUE;
    if (!g_utf8_validate(line, -1, NULL))
        return fail(error, _("this is not UTF-8 text"));
    /* Normalising turns no-break spaces, which come with pasted text, into plain ones. */
    g_autofree char *plain = g_utf8_normalize(line, -1, G_NORMALIZE_NFKC);
    g_auto(GStrv) statements = g_strsplit(plain, ";", -1);
    for (char **statement = statements; *statement; statement++)
        if (!read_statement(*statement, number, gestures, error))
            return FALSE;
    return TRUE;
}

GPtrArray *stirry_gestures_parse(const char *text, GError **error)
{
    if (strlen(text) > (size_t)MOST_MEGABYTES * 1000000) {
        fail(error, _("The gestures are too long: the limit is %d MB of text"), MOST_MEGABYTES);
        return NULL;
    }
    g_autoptr(GPtrArray) gestures =
        g_ptr_array_new_with_free_func((GDestroyNotify)stirry_gesture_free);
    if (strncmp(text, "\uFEFF", strlen("\uFEFF")) == 0)
        text += strlen("\uFEFF");
    for (int number = 1; *text; number++) {
        const size_t length = strcspn(text, "\r\n");
        if (!read_line(text, length, number, gestures, error)) {
            g_prefix_error(error, _("Gestures, line %d: "), number);
            if (error)
                (*error)->code = STIRRY_ERROR_BAD_GESTURE;
            return NULL;
        }
        text += length;
        text += *text == '\r';
        text += *text == '\n';
    }
    return g_steal_pointer(&gestures);
}
