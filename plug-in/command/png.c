#include "plug-in/command/raster.h"

#include <gio/gio.h>
#include <math.h>
#include <png.h>
#include <zlib.h>

static const double inches_per_metre = 1 / 0.0254;

static void fail(png_structp png, const char *message)
{
    stirry_codec_fail(png_get_error_ptr(png), message);
    png_longjmp(png, 1);
}

static void ignore(png_structp png, const char *message)
{
}

static void take(png_structp png, png_bytep bytes, size_t count)
{
    if (g_input_stream_read(png_get_io_ptr(png), bytes, count, NULL, NULL) != (gssize)count)
        png_error(png, _("The file is cut short"));
}

static void put(png_structp png, png_bytep bytes, size_t count)
{
    g_string_append_len(png_get_io_ptr(png), (const char *)bytes, (gssize)count);
}

static void flush(png_structp png)
{
}

/* A gamma and primaries become a profile, unless they only approximate sRGB. */
static void read_colour_space(png_structp png, png_infop info, StirryRaster *raster)
{
    char *name = NULL;
    png_bytep profile = NULL;
    png_uint_32 size = 0;
    if (png_get_iCCP(png, info, &name, NULL, &profile, &size)) {
        raster->profile = g_bytes_new(profile, size);
        return;
    }
    if (png_get_valid(png, info, PNG_INFO_sRGB) || !png_get_gAMA(png, info, &raster->gamma) ||
        !(png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR))
        return;
    static const double srgb[8] = {0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};
    double xy[8], difference = fabs(raster->gamma - 1 / 2.2);
    memcpy(xy, srgb, sizeof xy);
    png_get_cHRM(png, info, xy, xy + 1, xy + 2, xy + 3, xy + 4, xy + 5, xy + 6, xy + 7);
    for (int i = 0; i < 8; i++)
        difference += fabs(xy[i] - srgb[i]);
    if (difference < 0.01)
        return;
    const Babl *curve = babl_trc_gamma(1 / raster->gamma);
    int length = 0;
    const char *made = babl_space_get_icc(
        babl_space_from_chromaticities(NULL, xy[0], xy[1], xy[2], xy[3], xy[4], xy[5], xy[6], xy[7],
                                       curve, curve, curve, BABL_SPACE_FLAG_EQUALIZE),
        &length);
    raster->profile = g_bytes_new(made, length);
}

static gboolean read_picture(png_structp png, png_infop info, StirryRaster *raster, GError **error)
{
    if (setjmp(png_jmpbuf(png)))
        return FALSE;
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_read_info(png, info);
    read_colour_space(png, info, raster);
    raster->dots_per_inch[0] = png_get_x_pixels_per_meter(png, info) / inches_per_metre;
    raster->dots_per_inch[1] = png_get_y_pixels_per_meter(png, info) / inches_per_metre;
    png_set_expand(png);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (!stirry_raster_allocate(raster, png_get_image_width(png, info),
                                png_get_image_height(png, info),
                                stirry_raster_model(png_get_channels(png, info)),
                                png_get_bit_depth(png, info) == 16 ? "u16" : "u8", error))
        return FALSE;
    for (int row = 0; row < passes * raster->height; row++)
        png_read_row(png, stirry_raster_row(raster, row % raster->height), NULL);
    return TRUE;
}

static gboolean decode(const char *path, GBytes *contents, StirryRaster *raster, GError **error)
{
    g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(contents);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, (void *)error, fail, ignore);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, stream, take);
    const gboolean done = read_picture(png, info, raster, error);
    png_destroy_read_struct(&png, &info, NULL);
    return done;
}

static gboolean write_picture(png_structp png, png_infop info, const StirryRaster *raster)
{
    if (setjmp(png_jmpbuf(png)))
        return FALSE;
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGB_ALPHA};
    png_set_IHDR(png, info, raster->width, raster->height, stirry_raster_bits(raster),
                 types[stirry_raster_channels(raster) - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_benign_errors(png, TRUE); /* a profile that does not fit the pixels is left out */
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    if (raster->profile)
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                     g_bytes_get_data(raster->profile, NULL), g_bytes_get_size(raster->profile));
    else if (raster->gamma > 0)
        png_set_gAMA(png, info, raster->gamma);
    if (raster->dots_per_inch[0] > 0)
        png_set_pHYs(png, info, lround(raster->dots_per_inch[0] * inches_per_metre),
                     lround(raster->dots_per_inch[1] * inches_per_metre), PNG_RESOLUTION_METER);
    /* Paint repeats nowhere, so searching for repeats costs much and saves little. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_swap(png);
    for (int y = 0; y < raster->height; y++)
        png_write_row(png, stirry_raster_row(raster, y));
    png_write_end(png, info);
    return TRUE;
}

static gboolean encode(const StirryRaster *raster, int quality, GString *contents, GError **error)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, (void *)error, fail, ignore);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, contents, put, flush);
    const gboolean done = write_picture(png, info, raster);
    png_destroy_write_struct(&png, &info);
    return done;
}

const StirryCodec stirry_png = {{".png"}, {"\x89PNG"}, 16, TRUE, decode, encode};
