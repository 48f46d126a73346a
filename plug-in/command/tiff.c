#include "plug-in/command/raster.h"

#include <tiffio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TIFF, TIFFClose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TIFFOpenOptions, TIFFOpenOptionsFree)

static const struct {
    const char *name; /* babl's */
    guint16 bits, format;
} types[] = {
    {"u8", 8, SAMPLEFORMAT_UINT},       {"u16", 16, SAMPLEFORMAT_UINT},
    {"u32", 32, SAMPLEFORMAT_UINT},     {"half", 16, SAMPLEFORMAT_IEEEFP},
    {"float", 32, SAMPLEFORMAT_IEEEFP}, {"double", 64, SAMPLEFORMAT_IEEEFP},
};

G_GNUC_PRINTF(4, 0)
static int note(TIFF *tiff, void *error, const char *module, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    stirry_codec_fail(error, message);
    return TRUE;
}

static TIFFOpenOptions *reporting_to(GError **error)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, note, (void *)error);
    TIFFOpenOptionsSetWarningHandlerExtR(options, note, NULL);
    return options;
}

static guint16 short_field(TIFF *tiff, guint32 tag)
{
    guint16 value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static guint32 long_field(TIFF *tiff, guint32 tag)
{
    guint32 value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/* A tile or a strip, of all samples or of one plane. */
typedef struct {
    guint32 left, top, width, height;
    size_t pixel_bytes, row_bytes;
    guint8 *bytes;
} Piece;

static void place(const Piece *piece, size_t offset, size_t bytes, StirryRaster *raster)
{
    const size_t step = stirry_raster_pixel_bytes(raster);
    const size_t columns = MIN(piece->width, raster->width - piece->left);
    for (size_t y = 0; y < MIN(piece->height, raster->height - piece->top); y++) {
        guint8 *to = stirry_raster_row(raster, piece->top + y) + piece->left * step + offset;
        for (size_t x = 0; x < columns; x++)
            memcpy(to + x * step, piece->bytes + y * piece->row_bytes + x * piece->pixel_bytes,
                   bytes);
    }
}

static gboolean read_samples(TIFF *tiff, StirryRaster *raster)
{
    const gboolean tiled = TIFFIsTiled(tiff);
    const gboolean planar = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const size_t sample = stirry_raster_bits(raster) / 8;
    g_autofree guint8 *bytes = g_try_malloc0(tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff));
    Piece piece = {.width = long_field(tiff, tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH),
                   .height = long_field(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP),
                   .pixel_bytes =
                       sample * (planar ? 1 : short_field(tiff, TIFFTAG_SAMPLESPERPIXEL)),
                   .row_bytes = tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff),
                   .bytes = bytes};
    if (!bytes || !piece.width || !piece.height)
        return FALSE; /* NOLINT(clang-analyzer-unix.Malloc): it overlooks g_autofree */
    for (int plane = 0; plane < (planar ? stirry_raster_channels(raster) : 1); plane++)
        for (guint64 top = 0; top < (guint64)raster->height; top += piece.height)
            for (guint64 left = 0; left < (guint64)raster->width; left += piece.width) {
                piece.left = left;
                piece.top = top;
                if ((tiled ? TIFFReadTile(tiff, bytes, left, top, 0, plane)
                           : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), bytes,
                                                  -1)) < 0)
                    return FALSE;
                place(&piece, plane * sample, planar ? sample : stirry_raster_pixel_bytes(raster),
                      raster);
            }
    return TRUE;
}

/* Palettes, inks, YCbCr and fewer bits than eight, which the library turns into 8-bit RGBA. */
static gboolean read_as_rgba(TIFF *tiff, StirryRaster *raster)
{
    const size_t count = (size_t)raster->width * raster->height;
    const int channels = stirry_raster_channels(raster);
    guint32 *pixels = g_try_new(guint32, count);
    /* Asking for the file's own orientation leaves the turning to the caller. */
    const gboolean done =
        pixels && TIFFReadRGBAImageOriented(tiff, raster->width, raster->height, pixels,
                                            short_field(tiff, TIFFTAG_ORIENTATION), TRUE);
    for (size_t i = 0; done && i < count; i++)
        for (int c = 0; c < channels; c++)
            raster->pixels[i * channels + c] = pixels[i] >> (channels == 2 ? 24 : 8) * c;
    g_free(pixels);
    return done;
}

static const char *sample_type(TIFF *tiff)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (types[i].bits == short_field(tiff, TIFFTAG_BITSPERSAMPLE) &&
            types[i].format == short_field(tiff, TIFFTAG_SAMPLEFORMAT))
            return types[i].name;
    return NULL;
}

static void read_resolution(TIFF *tiff, StirryRaster *raster)
{
    const int unit = short_field(tiff, TIFFTAG_RESOLUTIONUNIT);
    float dots[2];
    if (TIFFGetField(tiff, TIFFTAG_XRESOLUTION, dots) &&
        TIFFGetField(tiff, TIFFTAG_YRESOLUTION, dots + 1))
        for (int i = 0; i < 2; i++)
            raster->dots_per_inch[i] =
                dots[i] * (unit == RESUNIT_CENTIMETER ? 2.54 : unit == RESUNIT_INCH);
}

static gboolean read_picture(TIFF *tiff, StirryRaster *raster, GError **error)
{
    const int meaning = short_field(tiff, TIFFTAG_PHOTOMETRIC);
    guint32 size = 0;
    void *profile = NULL;
    const gboolean inks = meaning == PHOTOMETRIC_SEPARATED;
    const gboolean profiled = TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &size, &profile);
    const int samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    const int colours = meaning <= PHOTOMETRIC_MINISBLACK ? 1 : 3;
    const char *type = sample_type(tiff);
    const gboolean direct =
        type && (inks ? profiled && samples == 4
                      : samples >= colours &&
                            (meaning == PHOTOMETRIC_MINISBLACK || meaning == PHOTOMETRIC_RGB));
    guint16 extras = 0, *kinds = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    const gboolean alpha = extras && kinds[0] != EXTRASAMPLE_UNSPECIFIED && samples > colours;
    const char *model = stirry_raster_model(colours + alpha);
    if (inks && direct)
        model = "CMYK";
    else if (alpha && (!direct || kinds[0] == EXTRASAMPLE_ASSOCALPHA))
        model = colours == 1 ? "Y'aA" : "R'aG'aB'aA";
    if (profiled && (direct || !inks))
        raster->profile = g_bytes_new(profile, size);
    read_resolution(tiff, raster);
    return stirry_raster_allocate(raster, long_field(tiff, TIFFTAG_IMAGEWIDTH),
                                  long_field(tiff, TIFFTAG_IMAGELENGTH), model,
                                  direct ? type : "u8", error) &&
           (direct ? read_samples : read_as_rgba)(tiff, raster);
}

/* The library also reports errors that it recovers from, so its message waits for a failure. */
static gboolean conclude(gboolean done, const GError *problem, GError **error)
{
    return done ||
           stirry_codec_fail(error, problem ? problem->message : _("The TIFF data is damaged"));
}

static gboolean decode(const char *path, GBytes *contents, StirryRaster *raster, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(TIFFOpenOptions) options = reporting_to(&problem);
    g_autoptr(TIFF) tiff = TIFFOpenExt(path, "r", options);
    const gboolean done = tiff && read_picture(tiff, raster, error);
    return conclude(done, problem, error);
}

/* A file in memory. */
typedef struct {
    GString *contents;
    size_t position;
} Sheet;

static tmsize_t put(thandle_t handle, void *bytes, tmsize_t count)
{
    Sheet *sheet = handle;
    while (sheet->contents->len < sheet->position)
        g_string_append_c(sheet->contents, 0);
    g_string_overwrite_len(sheet->contents, sheet->position, bytes, count);
    sheet->position += count;
    return count;
}

static toff_t length(thandle_t handle)
{
    return ((Sheet *)handle)->contents->len;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    Sheet *sheet = handle;
    if (whence != SEEK_SET)
        offset += whence == SEEK_CUR ? sheet->position : length(sheet);
    return sheet->position = offset;
}

static tmsize_t take_nothing(thandle_t handle, void *bytes, tmsize_t count)
{
    return 0;
}

static int leave_open(thandle_t handle)
{
    return 0;
}

static void describe(TIFF *tiff, const StirryRaster *raster)
{
    const int channels = stirry_raster_channels(raster);
    size_t type = 0;
    while (babl_type(types[type].name) != babl_format_get_type(raster->format, 0))
        type++;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, raster->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, raster->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, types[type].bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, types[type].format);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    if (babl_format_has_alpha(raster->format))
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (guint16[]){EXTRASAMPLE_UNASSALPHA});
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 1);
    if (types[type].format == SAMPLEFORMAT_UINT)
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 64);
    if (raster->profile)
        TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (guint32)g_bytes_get_size(raster->profile),
                     g_bytes_get_data(raster->profile, NULL));
    if (raster->dots_per_inch[0] > 0) {
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, raster->dots_per_inch[0]);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, raster->dots_per_inch[1]);
        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    }
}

static gboolean write_picture(TIFF *tiff, const StirryRaster *raster)
{
    describe(tiff, raster);
    const int rows = (int)long_field(tiff, TIFFTAG_ROWSPERSTRIP);
    for (int top = 0; top < raster->height; top += rows) {
        const tmsize_t size = TIFFVStripSize(tiff, MIN(rows, raster->height - top));
        g_autofree void *strip =
            g_memdup2(stirry_raster_row(raster, top), size); /* it is altered */
        if (TIFFWriteEncodedStrip(tiff, top / rows, strip, size) < 0)
            return FALSE;
    }
    return TIFFFlush(tiff);
}

static gboolean encode(const StirryRaster *raster, int quality, GString *contents, GError **error)
{
    const gboolean big = stirry_raster_row(raster, raster->height) - raster->pixels > G_MAXINT32;
    Sheet sheet = {contents};
    g_autoptr(GError) problem = NULL;
    g_autoptr(TIFFOpenOptions) options = reporting_to(&problem);
    g_autoptr(TIFF) tiff = TIFFClientOpenExt("TIFF", big ? "w8" : "w", &sheet, take_nothing, put,
                                             seek, leave_open, length, NULL, NULL, options);
    const gboolean done = tiff && write_picture(tiff, raster);
    return conclude(done, problem, error);
}

const StirryCodec stirry_tiff = {{".tif", ".tiff"}, {"II", "MM"}, 64, TRUE, decode, encode};
