#include "solver/paint/pigments.h"

typedef struct {
    guint32 rgb;
    float favour;
} Tube;

/* Roughly the colours that Van Gogh used, each as it looks with a little white. */
enum {
    PRUSSIAN_BLUE = 0x12294d,
    ULTRAMARINE = 0x2540a8,
    COBALT_BLUE = 0x3f74c9,
    CERULEAN = 0x7db8d8,
    PALE_TURQUOISE = 0xa5dcc8,
    VIRIDIAN = 0x14584a,
    EMERALD = 0x3f9e63,
    SAP_GREEN = 0x5c7a1e,
    YELLOW_GREEN = 0xb5c845,
    LEMON = 0xf5ec7c,
    CREAM = 0xfaf0c8,
    CHROME_YELLOW = 0xf5c21b,
    OCHRE = 0xc8922e,
    CHROME_ORANGE = 0xee8222,
    VERMILION = 0xdc3b1f,
    SIENNA = 0x8e4520,
    UMBER = 0x40261a,
    CARMINE = 0x9c1c3c,
    PINK = 0xeaa0a0,
    VIOLET = 0x5b4399,
    LILAC = 0xa7a3de,
};

/* clang-format off */
static const Tube every_tube[] = {
    {PRUSSIAN_BLUE, 1}, {ULTRAMARINE, 0.9f}, {COBALT_BLUE, 0.9f}, {CERULEAN, 0.9f},
    {PALE_TURQUOISE, 0.9f}, {VIRIDIAN, 0.7f}, {EMERALD, 0.1f}, {SAP_GREEN, 0.2f},
    {YELLOW_GREEN, 0.2f}, {LEMON, 0.7f}, {CREAM, 1}, {CHROME_YELLOW, 0.5f}, {OCHRE, 0.9f},
    {CHROME_ORANGE, 0.1f}, {VERMILION, 0}, {SIENNA, 0.4f}, {UMBER, 0.6f}, {CARMINE, 0}, {PINK, 0},
    {VIOLET, -0.7f}, {LILAC, -0.3f}, {0}};
static const Tube starry_night[] = {
    {0x14245e, 1}, {ULTRAMARINE, 1.2f}, {COBALT_BLUE, 1.1f}, {CERULEAN, 1}, {0x1d4038, 0.7f},
    {0x4f8a96, 0.5f}, {0xd6e39a, 0.7f}, {LEMON, 0.7f}, {CHROME_YELLOW, 0.2f}, {UMBER, -1}, {0}};
static const Tube wheat_field[] = {
    {0x16352a, 1}, {0x5580c8, 0.8f}, {0xa0bce6, 0.8f}, {0x93d2c8, 1.3f}, {0xf6f1dc, 1},
    {0xf8e06a, 0.3f}, {0xeab818, 0.8f}, {0xc08a10, 0.6f}, {0x7fa65a, 0.4f}, {0x4c6e28, 0.6f}, {VERMILION, -0.6f}, {0}};
static const Tube sunflowers[] = {
    {0x54300a, 1}, {0xa85c0c, 1}, {0xd49412, 1}, {0xeaa616, 1}, {CHROME_YELLOW, 1}, {LEMON, 1},
    {0x77802a, 0.4f}, {0xb4d8a8, -1.6f}, {0}};
static const Tube irises[] = {
    {0x1e2358, 1}, {0x4347a8, 1}, {0x8088dc, 0.9f}, {0x1f6b5c, 0.6f}, {0x6db89a, 0.8f},
    {0xbfe3c4, 0.8f}, {0xf5f2e4, 0.9f}, {0xf6dc62, 0.2f}, {0xe8a028, 0}, {0xa8552e, -0.5f}, {0}};
/* clang-format on */

static const struct {
    const Tube *tubes;
    float rule, brightening;
} palettes[] = {
    [STIRRY_PALETTE_PHOTOGRAPH] = {every_tube, 0, 0},
    [STIRRY_PALETTE_STARRY_NIGHT] = {starry_night, 0.95f, -0.06f},
    [STIRRY_PALETTE_WHEAT_FIELD] = {wheat_field, 0.92f, 0.13f},
    [STIRRY_PALETTE_SUNFLOWERS] = {sunflowers, 1, 0.2f},
    [STIRRY_PALETTE_IRISES] = {irises, 0.92f, 0.03f},
    [STIRRY_PALETTE_CUSTOM] = {NULL, 1, 0},
};

static StirryLab lab_of(guint32 rgb)
{
    return stirry_lab_from_rgb((StirryRgb){(float)(rgb >> 16) / 255, (float)(rgb >> 8 & 255) / 255,
                                           (float)(rgb & 255) / 255});
}

static void add_pigment(StirryPigments *pigments, StirryLab colour, float favour)
{
    const int i = pigments->count++;
    const float chroma = stirry_length(colour.a, colour.b);
    pigments->lightness[i] = colour.l;
    pigments->chroma[i] = chroma;
    pigments->hue_a[i] = colour.a / (chroma + 0.002f);
    pigments->hue_b[i] = colour.b / (chroma + 0.002f);
    pigments->favour[i] = favour;
}

/* Of a long list, takes colours that lie far apart, which between them can mix the rest. */
static void add_most_different(StirryPigments *pigments, const StirryLab *colours, guint count)
{
    g_autofree float *gaps = g_new(float, count);
    for (guint next = 0; pigments->count < (int)MIN(count, STIRRY_MOST_PIGMENTS);) {
        const StirryLab added = colours[next];
        add_pigment(pigments, added, stirry_ramp(stirry_length(added.a, added.b), 0.2f, 0));
        for (guint i = 0; i < count; i++) {
            const float gap = stirry_lab_distance(colours[i], added);
            gaps[i] = pigments->count == 1 ? gap : stirry_min(gaps[i], gap);
        }
        for (guint i = 0; i < count; i++)
            next = gaps[i] > gaps[next] ? i : next;
    }
}

static gboolean parse_pigments(StirryPigments *pigments, const char *text, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(text, " \t\r\n,;", -1);
    g_autoptr(GArray) colours = g_array_new(FALSE, FALSE, sizeof(StirryLab));
    for (char **word = words; *word; word++) {
        if (!**word)
            continue;
        guint32 rgb;
        if (!stirry_parse_colour("pigments", *word, &rgb, error))
            return FALSE;
        const StirryLab colour = lab_of(rgb);
        g_array_append_val(colours, colour);
    }
    if (!colours->len) {
        g_set_error_literal(error, STIRRY_ERROR, STIRRY_ERROR_BAD_SETTING,
                            _("The custom palette needs at least one colour in pigments"));
        return FALSE;
    }
    add_most_different(pigments, (StirryLab *)colours->data, colours->len);
    return TRUE;
}

gboolean stirry_pigments_load(StirryPigments *pigments, const StirrySettings *settings,
                              GError **error)
{
    *pigments = (StirryPigments){.rule = palettes[settings->palette].rule,
                                 .brightening = palettes[settings->palette].brightening};
    const Tube *tube = palettes[settings->palette].tubes;
    if (!tube)
        return parse_pigments(pigments, settings->pigments, error);
    for (; tube->rgb; tube++)
        add_pigment(pigments, lab_of(tube->rgb), tube->favour);
    return TRUE;
}
