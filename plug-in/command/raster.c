#include "plug-in/command/raster.h"

#include <gexiv2/gexiv2.h>

enum { LARGEST_SIDE = 524288 }; /* GIMP's own limit */

static const StirryCodec *const codecs[] = {&stirry_png, &stirry_jpeg, &stirry_tiff};

gboolean stirry_codec_fail(GError **error, const char *message)
{
    if (error && !*error)
        g_set_error_literal(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT, message);
    return FALSE;
}

const StirryCodec *stirry_codec_for(const char *path, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(codecs); i++)
        for (const char *const *suffix = codecs[i]->suffixes; *suffix; suffix++)
            if (g_str_has_suffix(lower, *suffix))
                return codecs[i];
    stirry_codec_fail(error, _("The name must end in .png, .jpg or .tif"));
    return NULL;
}

static const StirryCodec *codec_of(const char *contents, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(codecs); i++)
        for (const char *const *signature = codecs[i]->signatures; *signature; signature++)
            if (g_str_has_prefix(contents, *signature))
                return codecs[i];
    stirry_codec_fail(error, _("It is not a PNG, JPEG or TIFF file"));
    return NULL;
}

const char *stirry_raster_model(int channels)
{
    return (const char *[]){"Y'", "Y'A", "R'G'B'", "R'G'B'A"}[channels - 1];
}

/* A profile that babl cannot follow stays with the pixels, which are painted as if sRGB. */
static const Babl *format_in_profile(const char *model, const char *type, GBytes *profile)
{
    const char *problem = NULL;
    const Babl *space = profile ? babl_space_from_icc(g_bytes_get_data(profile, NULL),
                                                      (int)g_bytes_get_size(profile),
                                                      BABL_ICC_INTENT_DEFAULT, &problem)
                                : NULL;
    g_autoptr(GString) encoding = g_string_new(model);
    if (space && babl_space_is_cmyk(space) != (g_ascii_strncasecmp(model, "cmyk", 4) == 0))
        space = NULL;
    const Babl *curve = NULL;
    if (space && !babl_space_is_cmyk(space))
        babl_space_get(space, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, &curve, NULL, NULL);
    if (curve == babl_trc("linear")) /* as GIMP names it, so that it is painted alike */
        g_string_replace(encoding, "'", "", 0);
    g_string_append_printf(encoding, " %s", type);
    return babl_format_with_space(encoding->str, space);
}

gboolean stirry_raster_allocate(StirryRaster *raster, guint32 width, guint32 height,
                                const char *model, const char *type, GError **error)
{
    raster->format = format_in_profile(model, type, raster->profile);
    if (width < 1 || height < 1 || width > LARGEST_SIDE || height > LARGEST_SIDE) {
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_TOO_LARGE,
                    _("A picture of %u × %u pixels cannot be held: a side has from 1 to %d"), width,
                    height, LARGEST_SIDE);
        return FALSE;
    }
    raster->pixels = stirry_pixels_allocate((int)width, (int)height,
                                            (int)stirry_raster_pixel_bytes(raster), error);
    if (!raster->pixels)
        return FALSE;
    raster->width = (int)width;
    raster->height = (int)height;
    return TRUE;
}

static const char *type_of(const StirryRaster *raster)
{
    return babl_get_name(babl_format_get_type(raster->format, 0));
}

/* Returns a raster with the size and colour space of `source`, and pixels still to be written. */
static StirryRaster *derive(const StirryRaster *source, gboolean transposed, int channels,
                            const char *type, GError **error)
{
    const int size[] = {source->width, source->height};
    const gboolean inks = babl_get_model_flags(source->format) & BABL_MODEL_FLAG_CMYK;
    StirryRaster raster = {
        .profile = inks ? NULL : source->profile,
        .gamma = source->gamma,
        .dots_per_inch = {source->dots_per_inch[transposed], source->dots_per_inch[!transposed]}};
    if (!stirry_raster_allocate(&raster, size[transposed], size[!transposed],
                                stirry_raster_model(channels), type, error))
        return NULL;
    if (raster.profile)
        g_bytes_ref(raster.profile);
    return g_memdup2(&raster, sizeof raster);
}

static StirryRaster *converted(const StirryRaster *source, int channels, GError **error)
{
    StirryRaster *raster = derive(source, FALSE, channels, type_of(source), error);
    for (int y = 0; raster && y < raster->height; y++)
        babl_process(babl_fish(source->format, raster->format), stirry_raster_row(source, y),
                     stirry_raster_row(raster, y), raster->width);
    return raster;
}

/* EXIF numbers the eight orientations from 1, which is upright; from 5 on, rows are columns. */
static StirryRaster *turned(const StirryRaster *source, int orientation, GError **error)
{
    const gboolean transposed = orientation >= 5;
    const gboolean from_right = strchr("2378", '0' + orientation) != NULL;
    const gboolean from_bottom = strchr("3467", '0' + orientation) != NULL;
    StirryRaster *raster =
        derive(source, transposed, stirry_raster_channels(source), type_of(source), error);
    const size_t bytes = stirry_raster_pixel_bytes(source);
    for (int y = 0; raster && y < source->height; y++) {
        const guint8 *row = stirry_raster_row(source, from_bottom ? source->height - 1 - y : y);
        for (size_t x = 0; x < (size_t)source->width; x++) {
            const size_t to = transposed ? x * raster->width + y : (size_t)y * raster->width + x;
            memcpy(raster->pixels + to * bytes,
                   row + (from_right ? source->width - 1 - x : x) * bytes, bytes);
        }
    }
    return raster;
}

static int orientation_of(GBytes *contents)
{
    gexiv2_log_set_level(GEXIV2_LOG_LEVEL_MUTE);
    g_autoptr(GObject) metadata = G_OBJECT(gexiv2_metadata_new());
    g_autoptr(GError) unreadable = NULL; /* metadata is not needed to paint */
    return gexiv2_metadata_open_buf(GEXIV2_METADATA(metadata), g_bytes_get_data(contents, NULL),
                                    (glong)g_bytes_get_size(contents), &unreadable)
               ? (int)gexiv2_metadata_try_get_orientation(GEXIV2_METADATA(metadata), &unreadable)
               : 1;
}

static StirryRaster *replace(StirryRaster *old, StirryRaster *new)
{
    stirry_raster_free(old);
    return new;
}

StirryRaster *stirry_raster_load(const char *path, GError **error)
{
    char *text = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    g_autoptr(GBytes) contents = g_bytes_new_take(text, size);
    const StirryCodec *codec = codec_of(text, error);
    StirryRaster *raster = g_new0(StirryRaster, 1);
    if (!codec || !codec->decode(path, contents, raster, error))
        return replace(raster, NULL);

    const BablModelFlag flags = babl_get_model_flags(raster->format);
    if (flags & (BABL_MODEL_FLAG_CMYK | BABL_MODEL_FLAG_ASSOCIATED)) {
        const int channels =
            stirry_raster_channels(raster) - (flags & BABL_MODEL_FLAG_CMYK ? 1 : 0);
        raster = replace(raster, converted(raster, channels, error));
    }
    const int orientation = orientation_of(contents);
    if (raster && orientation > 1 && orientation <= 8)
        raster = replace(raster, turned(raster, orientation, error));
    return raster;
}

StirryRaster *stirry_raster_new_like(const StirryRaster *source, const StirryCodec *codec,
                                     gboolean alpha, GError **error)
{
    const char *type = type_of(source);
    if (codec->most_bits == 8)
        type = "u8";
    else if (codec->most_bits == 16 && stirry_raster_bits(source) > 8)
        type = "u16";
    const int channels = stirry_raster_channels(source);
    return derive(source, FALSE, channels + (alpha ? channels % 2 : 0), type, error);
}

static StirryRaster *laid_over_white(const StirryRaster *source, GError **error)
{
    const int colours = stirry_raster_channels(source) - 1;
    StirryRaster *raster = derive(source, FALSE, colours, "u8", error);
    for (size_t i = 0; raster && i < (size_t)source->width * source->height; i++) {
        const guint8 *pixel = source->pixels + i * (colours + 1);
        for (int c = 0; c < colours; c++)
            raster->pixels[i * colours + c] = 255 - ((255 - pixel[c]) * pixel[colours] + 127) / 255;
    }
    return raster;
}

gboolean stirry_raster_save(const StirryRaster *raster, const StirryCodec *codec, int quality,
                            const char *path, GError **error)
{
    if (babl_format_has_alpha(raster->format) && !codec->holds_alpha) {
        g_autoptr(StirryRaster) opaque = laid_over_white(raster, error);
        return opaque && stirry_raster_save(opaque, codec, quality, path, error);
    }
    g_autoptr(GString) contents = g_string_new(NULL);
    return codec->encode(raster, quality, contents, error) &&
           g_file_set_contents(path, contents->str, (gssize)contents->len, error);
}

StirrySheet stirry_raster_sheet(const StirryRaster *raster)
{
    return (StirrySheet){raster->format, raster->width, raster->height, .rows = raster->pixels};
}

GBytes *stirry_raster_whiteness(const StirryRaster *raster, GError **error)
{
    g_autoptr(StirryRaster) grey = derive(raster, FALSE, 1, "u8", error);
    if (!grey)
        return NULL;
    const Babl *fish = babl_fish(raster->format, babl_format_with_space("Y'A u8", raster->format));
    g_autofree guint8 *pairs = g_malloc_n(raster->width, 2);
    for (int y = 0; y < raster->height; y++) {
        babl_process(fish, stirry_raster_row(raster, y), pairs, raster->width);
        guint8 *row = stirry_raster_row(grey, y);
        for (int x = 0; x < raster->width; x++)
            row[x] = (pairs[2 * x] * pairs[2 * x + 1] + 127) / 255;
    }
    return g_bytes_new_take(g_steal_pointer(&grey->pixels), (size_t)grey->width * grey->height);
}

void stirry_raster_free(StirryRaster *raster)
{
    g_clear_pointer(&raster->profile, g_bytes_unref);
    g_free(raster->pixels);
    g_free(raster);
}
