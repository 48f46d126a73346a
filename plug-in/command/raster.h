/* A picture file's contents. GEGL's own loaders and savers will not do for a batch: they end the
 * process at a bad JPEG, and do not report a damaged TIFF or a full disk. */
#pragma once

#include "plug-in/pixels.h"

typedef struct {
    int width, height;
    const Babl *format; /* of `pixels`, whose rows have no padding */
    guint8 *pixels;
    GBytes *profile;         /* the file's ICC profile, or NULL */
    double gamma;            /* a PNG's, if it has no profile; or 0 */
    double dots_per_inch[2]; /* across and down, or 0 */
} StirryRaster;

typedef struct {
    const char *suffixes[3];   /* the usual one first; ends with NULL */
    const char *signatures[3]; /* how its files begin; ends with NULL */
    int most_bits;             /* of a sample */
    gboolean holds_alpha;
    /* Fills in an empty raster from the `contents` of the file at `path`. */
    gboolean (*decode)(const char *path, GBytes *contents, StirryRaster *raster, GError **error);
    /* Appends the file to `contents`. `quality` is JPEG's, from 1 to 100. */
    gboolean (*encode)(const StirryRaster *raster, int quality, GString *contents, GError **error);
} StirryCodec;

extern const StirryCodec stirry_png, stirry_jpeg, stirry_tiff;

/* Returns the codec that the ending of `path` stands for, or NULL with `error` set. */
const StirryCodec *stirry_codec_for(const char *path, GError **error);

/* Returns the picture in a file, upright, in RGB or grey, or NULL with `error` set. */
StirryRaster *stirry_raster_load(const char *path, GError **error);
/* Returns a raster like `source` as far as `codec` can hold it, with its pixels still to come.
 * With `alpha` it has that even if the source has none. */
StirryRaster *stirry_raster_new_like(const StirryRaster *source, const StirryCodec *codec,
                                     gboolean alpha, GError **error);
/* Writes the whole file or nothing. What a JPEG cannot hold transparent is laid over white. */
gboolean stirry_raster_save(const StirryRaster *raster, const StirryCodec *codec, int quality,
                            const char *path, GError **error);
StirrySheet stirry_raster_sheet(const StirryRaster *raster);
/* Returns a byte a pixel: how white it is, over black. */
GBytes *stirry_raster_whiteness(const StirryRaster *raster, GError **error);
void stirry_raster_free(StirryRaster *raster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryRaster, stirry_raster_free)

/* --- For codecs --- */

/* Returns babl's model for one to four channels. */
const char *stirry_raster_model(int channels);
/* Gives a raster that has its profile room for pixels of a babl `model` and `type`. */
gboolean stirry_raster_allocate(StirryRaster *raster, guint32 width, guint32 height,
                                const char *model, const char *type, GError **error);
/* Sets `error`, unless it is set already, to a library's message. Returns FALSE. */
gboolean stirry_codec_fail(GError **error, const char *message);

static inline int stirry_raster_channels(const StirryRaster *raster)
{
    return babl_format_get_n_components(raster->format);
}

static inline size_t stirry_raster_pixel_bytes(const StirryRaster *raster)
{
    return babl_format_get_bytes_per_pixel(raster->format);
}

static inline int stirry_raster_bits(const StirryRaster *raster)
{
    return 8 * (int)stirry_raster_pixel_bytes(raster) / stirry_raster_channels(raster);
}

static inline guint8 *stirry_raster_row(const StirryRaster *raster, size_t y)
{
    return raster->pixels + y * raster->width * stirry_raster_pixel_bytes(raster);
}
