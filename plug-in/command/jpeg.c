#include "plug-in/command/raster.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h> /* needs stdio.h */

#include <jerror.h>

enum { PER_INCH = 1, PER_CENTIMETRE = 2, ICC_MARKER = JPEG_APP0 + 2 };

typedef struct {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    GError **error;
} Trap;

static void fail(j_common_ptr jpeg)
{
    Trap *trap = (Trap *)jpeg->err;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    stirry_codec_fail(trap->error, message);
    longjmp(trap->escape, 1);
}

/* The library would go on, and make up the pixels that are missing. */
static void fail_if_damaged(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_MUST_RESYNC)
        fail(jpeg);
}

static struct jpeg_error_mgr *set_trap(Trap *trap, GError **error)
{
    jpeg_std_error(&trap->manager);
    trap->manager.error_exit = fail;
    trap->manager.emit_message = fail_if_damaged;
    trap->error = error;
    return &trap->manager;
}

/* For inks without a profile, which babl would make far too pale. JPEG stores them inverted. */
static void mix_inks(StirryRaster *raster)
{
    guint8 *pixels = raster->pixels;
    for (size_t i = 0; i < (size_t)raster->width * raster->height; i++)
        for (int c = 0; c < 3; c++)
            pixels[3 * i + c] = (pixels[4 * i + c] * pixels[4 * i + 3] + 127) / 255;
    raster->format = babl_format("R'G'B' u8");
    g_clear_pointer(&raster->profile, g_bytes_unref);
}

static gboolean read_picture(j_decompress_ptr jpeg, GBytes *contents, StirryRaster *raster,
                             GError **error)
{
    if (setjmp(((Trap *)jpeg->err)->escape))
        return FALSE;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents));
    jpeg_save_markers(jpeg, ICC_MARKER, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    JOCTET *profile = NULL;
    unsigned size = 0;
    if (jpeg_read_icc_profile(jpeg, &profile, &size))
        raster->profile = g_bytes_new_with_free_func(profile, size, free, profile);
    const double scale =
        jpeg->density_unit == PER_CENTIMETRE ? 2.54 : jpeg->density_unit == PER_INCH;
    raster->dots_per_inch[0] = jpeg->X_density * scale;
    raster->dots_per_inch[1] = jpeg->Y_density * scale;
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return stirry_codec_fail(error, _("Its colours are not grey, RGB or CMYK"));
    jpeg_start_decompress(jpeg);
    const char *model =
        jpeg->out_color_space == JCS_CMYK ? "cmyk" : stirry_raster_model(jpeg->output_components);
    if (!stirry_raster_allocate(raster, jpeg->output_width, jpeg->output_height, model, "u8",
                                error))
        return FALSE;
    for (int y = 0; y < raster->height; y++)
        jpeg_read_scanlines(jpeg, (JSAMPROW[]){stirry_raster_row(raster, y)}, 1);
    if (jpeg->out_color_space == JCS_CMYK &&
        !babl_space_is_cmyk(babl_format_get_space(raster->format)))
        mix_inks(raster);
    return TRUE;
}

static gboolean decode(const char *path, GBytes *contents, StirryRaster *raster, GError **error)
{
    Trap trap;
    struct jpeg_decompress_struct jpeg = {.err = set_trap(&trap, error)};
    const gboolean done = read_picture(&jpeg, contents, raster, error);
    jpeg_destroy_decompress(&jpeg);
    return done;
}

static gboolean write_picture(j_compress_ptr jpeg, const StirryRaster *raster, int quality,
                              unsigned char **bytes, unsigned long *size)
{
    if (setjmp(((Trap *)jpeg->err)->escape))
        return FALSE;
    jpeg_create_compress(jpeg);
    jpeg_mem_dest(jpeg, bytes, size);
    jpeg->image_width = raster->width;
    jpeg->image_height = raster->height;
    jpeg->input_components = stirry_raster_channels(raster);
    jpeg->in_color_space = jpeg->input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, quality, TRUE);
    /* Colour changes from one stroke to the next, so it is kept at full size. */
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    if (raster->dots_per_inch[0] > 0) {
        jpeg->density_unit = PER_INCH;
        jpeg->X_density = (UINT16)fmin(round(raster->dots_per_inch[0]), G_MAXUINT16);
        jpeg->Y_density = (UINT16)fmin(round(raster->dots_per_inch[1]), G_MAXUINT16);
    }
    jpeg_start_compress(jpeg, TRUE);
    if (raster->profile)
        jpeg_write_icc_profile(jpeg, g_bytes_get_data(raster->profile, NULL),
                               g_bytes_get_size(raster->profile));
    for (int y = 0; y < raster->height; y++)
        jpeg_write_scanlines(jpeg, (JSAMPROW[]){stirry_raster_row(raster, y)}, 1);
    jpeg_finish_compress(jpeg);
    return TRUE;
}

static gboolean encode(const StirryRaster *raster, int quality, GString *contents, GError **error)
{
    Trap trap;
    struct jpeg_compress_struct jpeg = {.err = set_trap(&trap, error)};
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    const gboolean done = write_picture(&jpeg, raster, quality, &bytes, &size);
    if (done)
        g_string_append_len(contents, (const char *)bytes, (gssize)size);
    else if (jpeg.dest) /* only now does the library say where its memory has moved to */
        jpeg.dest->term_destination(&jpeg);
    jpeg_destroy_compress(&jpeg);
    free(bytes);
    return done;
}

const StirryCodec stirry_jpeg = {{".jpg", ".jpeg"}, {"\xff\xd8\xff"}, 8, FALSE, decode, encode};
