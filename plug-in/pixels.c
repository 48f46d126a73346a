#include "plug-in/pixels.h"

/* A multiple of GIMP's tile height, so that no tile is fetched only to be overwritten. */
enum { BAND_ROWS = 128, BANDS_IN_FLIGHT = 3 };

static const char *const depth_types[] = {"u8", "u16", "float"};

static const Babl *rgb_format(const char *model, StirryDepth depth, const Babl *space)
{
    g_autofree char *encoding = g_strconcat(model, " ", depth_types[depth], NULL);
    return babl_format_with_space(encoding, space);
}

/* A profile's own curve may be a straight line, so a linear layer gets sRGB's curve instead. */
static const Babl *float_format_for(const Babl *format)
{
    const Babl *space = babl_format_get_space(format);
    const gboolean own_curve =
        space == babl_space("sRGB") || babl_get_model_flags(format) & BABL_MODEL_FLAG_NONLINEAR;
    return rgb_format(own_curve ? "R'G'B'A" : "R~G~B~A", STIRRY_DEPTH_FLOAT, space);
}

static StirryDepth depth_for(const Babl *format)
{
    const Babl *type = babl_format_get_type(format, 0);
    if (type == babl_type("u8") && !(babl_get_model_flags(format) & BABL_MODEL_FLAG_LINEAR))
        return STIRRY_DEPTH_U8;
    return type == babl_type("u8") || type == babl_type("u16") ? STIRRY_DEPTH_U16
                                                               : STIRRY_DEPTH_FLOAT;
}

const Babl *stirry_picture_format(const StirryPicture *picture)
{
    const Babl *floats = picture->convert_data;
    const gboolean own_curve = babl_get_model_flags(floats) & BABL_MODEL_FLAG_NONLINEAR;
    return rgb_format(own_curve ? "R'G'B'A" : "R~G~B~A", picture->depth,
                      babl_format_get_space(floats));
}

/* Returns TRUE if `format` is the picture's own integer format without the alpha. */
static gboolean is_picture_without_alpha(const StirryPicture *picture, const Babl *format)
{
    return picture->depth != STIRRY_DEPTH_FLOAT &&
           format ==
               rgb_format("R'G'B'", picture->depth, babl_format_get_space(picture->convert_data));
}

static void convert_in_place(const Babl *fish, float *pixels, int count)
{
    enum { CHUNK = 256 };
    _Alignas(16) float from[4 * CHUNK], to[4 * CHUNK]; /* as babl's matrix code assumes */
    for (int done = 0; done < count; done += CHUNK, pixels += 4 * CHUNK) {
        const int chunk = MIN(CHUNK, count - done);
        memcpy(from, pixels, 4 * sizeof(float) * chunk);
        babl_process(fish, from, to, chunk);
        memcpy(pixels, to, 4 * sizeof(float) * chunk);
    }
}

static void to_srgb(float *pixels, int count, const void *format)
{
    convert_in_place(babl_fish(format, "R'G'B'A float"), pixels, count);
}

static void from_srgb(float *pixels, int count, const void *format)
{
    convert_in_place(babl_fish("R'G'B'A float", format), pixels, count);
}

/* Rows that change format. Babl is several times slower at merely adding or dropping an alpha. */
typedef struct {
    const Babl *fish; /* NULL: only the alpha differs */
    int from_bytes, to_bytes, width;
    gboolean via_words; /* the fish takes 16 bits a component, not the 8 that come */
    const guint8 *from;
    guint8 *to;
} Conversion;

static Conversion conversion_new(const StirryPicture *picture, const Babl *from, const Babl *to)
{
    const gboolean only_alpha =
        is_picture_without_alpha(picture, from) || is_picture_without_alpha(picture, to);
    /* Once a fish from four bytes to four words has seen enough pixels, babl may give it a table,
     * which it then reads at the wrong place (_do_lut() in babl 0.1.114). */
    const gboolean via_words = from == babl_format_with_space("RGBA u8", from);
    const Babl *fed = via_words ? babl_format_with_space("RGBA u16", from) : from;
    return (Conversion){only_alpha ? NULL : babl_fish(fed, to),
                        babl_format_get_bytes_per_pixel(from), babl_format_get_bytes_per_pixel(to),
                        picture->width, via_words};
}

static inline void repack(const guint8 *restrict from, int from_bytes, guint8 *restrict to,
                          int to_bytes, int count)
{
    for (size_t i = 0; i < (size_t)count; i++)
        for (int byte = 0; byte < to_bytes; byte++)
            to[i * to_bytes + byte] = byte < from_bytes ? from[i * from_bytes + byte] : 0xff;
}

static inline void convert_via_words(const Babl *fish, const guint8 *from, guint8 *to, int count)
{
    g_autofree guint16 *words = g_new(guint16, 4 * (size_t)count);
    for (size_t i = 0; i < 4 * (size_t)count; i++)
        words[i] = from[i] * 257;
    babl_process(fish, words, to, count);
}

STIRRY_KERNEL(convert_rows, Conversion)
{
    const guint8 *from = work->from + (size_t)begin * work->width * work->from_bytes;
    guint8 *to = work->to + (size_t)begin * work->width * work->to_bytes;
    const int count = (end - begin) * work->width;
    if (work->via_words)
        convert_via_words(work->fish, from, to, count);
    else if (work->fish)
        babl_process(work->fish, from, to, count);
    else if (work->from_bytes == 3)
        repack(from, 3, to, 4, count);
    else if (work->from_bytes == 4)
        repack(from, 4, to, 3, count);
    else if (work->from_bytes == 6)
        repack(from, 6, to, 8, count);
    else
        repack(from, 8, to, 6, count);
}

static void convert(Conversion conversion, const void *from, void *to, int rows,
                    const StirryJob *job)
{
    conversion.from = from;
    conversion.to = to;
    stirry_run(job, &convert_rows, &conversion, rows, stirry_cheap_rows(conversion.width));
}

static gboolean is_opaque(const StirryPicture *picture, const void *pixels, int rows)
{
    const size_t count = (size_t)rows * picture->width;
    int opaque = TRUE;
    if (picture->depth == STIRRY_DEPTH_U8)
        for (size_t i = 0; i < count; i++)
            opaque &= ((const guint8 *)pixels)[4 * i + 3] == G_MAXUINT8;
    else if (picture->depth == STIRRY_DEPTH_U16)
        for (size_t i = 0; i < count; i++)
            opaque &= ((const guint16 *)pixels)[4 * i + 3] == G_MAXUINT16;
    else
        for (size_t i = 0; i < count; i++)
            opaque &= ((const float *)pixels)[4 * i + 3] == 1;
    return opaque;
}

StirrySheet stirry_sheet_of_buffer(GeglBuffer *buffer)
{
    return (StirrySheet){gegl_buffer_get_format(buffer), gegl_buffer_get_width(buffer),
                         gegl_buffer_get_height(buffer), buffer};
}

static int rows_in_band(int height, int top)
{
    return MIN(BAND_ROWS, height - top);
}

static GeglRectangle band_of(StirrySheet sheet, int top)
{
    const GeglRectangle *extent = gegl_buffer_get_extent(sheet.buffer);
    return (GeglRectangle){extent->x, extent->y + top, sheet.width,
                           rows_in_band(sheet.height, top)};
}

static void *band_new(const StirryPicture *picture, const Babl *format)
{
    return g_malloc_n((size_t)picture->width * MIN(BAND_ROWS, picture->height),
                      babl_format_get_bytes_per_pixel(format));
}

/* Returns where a band is read or written: in the sheet itself, or for a buffer in `room`. */
static guint8 *band_at(StirrySheet sheet, int top, guint8 *room)
{
    return sheet.buffer ? room
                        : sheet.rows + (size_t)top * sheet.width *
                                           babl_format_get_bytes_per_pixel(sheet.format);
}

static const guint8 *read_band(StirrySheet sheet, int top, guint8 *room)
{
    if (sheet.buffer) {
        const GeglRectangle band = band_of(sheet, top);
        gegl_buffer_get(sheet.buffer, &band, 1, NULL, room, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
    }
    return band_at(sheet, top, room);
}

static void commit_band(StirrySheet sheet, int top, const guint8 *room)
{
    if (sheet.buffer) {
        const GeglRectangle band = band_of(sheet, top);
        gegl_buffer_set(sheet.buffer, &band, 0, sheet.format, room, GEGL_AUTO_ROWSTRIDE);
        gegl_buffer_flush(sheet.buffer);
    }
}

StirryPicture *stirry_picture_from_sheet(StirrySheet sheet, const StirryJob *job, GError **error)
{
    const Babl *format = sheet.format;
    const gboolean grey = (babl_get_model_flags(format) & BABL_MODEL_FLAG_GRAY) != 0;
    StirryPicture *picture =
        stirry_picture_new_stored(sheet.width, sheet.height, depth_for(format),
                                  grey ? 1 + !!babl_format_has_alpha(format) : 4, error);
    if (!picture)
        return NULL;
    picture->convert_data = float_format_for(format);
    if (picture->convert_data != babl_format("R'G'B'A float")) {
        picture->to_srgb = to_srgb;
        picture->from_srgb = from_srgb;
    }
    const Conversion widen = conversion_new(picture, format, stirry_picture_format(picture));
    g_autofree guint8 *room = band_new(picture, format);
    g_autofree void *wide_grey = grey ? band_new(picture, stirry_picture_format(picture)) : NULL;
    for (int top = 0; top < picture->height; top += BAND_ROWS) {
        const int rows = rows_in_band(picture->height, top);
        void *wide = grey ? wide_grey : stirry_picture_pixel(picture, 0, top);
        convert(widen, read_band(sheet, top, room), wide, rows, job);
        if (grey)
            stirry_picture_set(picture, 0, top, rows * picture->width, wide);
        if (babl_format_has_alpha(format) && !picture->has_alpha)
            picture->has_alpha = !is_opaque(picture, wide, rows);
        stirry_job_report(job, (double)(top + rows) / picture->height);
    }
    return picture;
}

gboolean stirry_picture_select(StirryPicture *picture, GeglBuffer *mask, int x, int y,
                               GError **error)
{
    const size_t size = (size_t)picture->width * picture->height;
    guint8 *bytes = g_try_malloc(size);
    if (!bytes) {
        g_set_error_literal(error, STIRRY_ERROR, STIRRY_ERROR_TOO_LARGE,
                            _("There is not enough memory to hold the selection"));
        return FALSE;
    }
    /* A mask's numbers are shares, whichever curve its format names. */
    const Babl *own = gegl_buffer_get_format(mask);
    const gboolean linear = babl_get_model_flags(own) & BABL_MODEL_FLAG_LINEAR;
    gegl_buffer_get(mask, GEGL_RECTANGLE(x, y, picture->width, picture->height), 1,
                    babl_format_with_space(linear ? "Y u8" : "Y' u8", own), bytes,
                    GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
    picture->selection = g_bytes_new_take(bytes, size);
    return TRUE;
}

/* Handing a band to GIMP is mostly waiting, so another thread renders the next ones meanwhile. */
typedef struct {
    const StirryScene *scene;
    const StirryPicture *picture;
    StirryJob job;
    GAsyncQueue *empty, *drawn;
} Bands;

static void *render_bands(void *data)
{
    const Bands *bands = data;
    const StirryPicture *picture = bands->picture;
    for (int top = 0; top < picture->height; top += BAND_ROWS) {
        const StirryView view = {{0, top, picture->width, rows_in_band(picture->height, top)}, 1};
        void *band = g_async_queue_pop(bands->empty);
        stirry_scene_render(bands->scene, view, STIRRY_QUALITY_EXACT, band,
                            (size_t)picture->width * stirry_depth_pixel_bytes(picture->depth),
                            &bands->job);
        g_async_queue_push(bands->drawn, band);
    }
    return NULL;
}

/* Copies from `own` to `result` each pixel of a band for which `drawn` has the picture's bytes. */
static void keep_own_bytes(const guint8 *drawn, const StirryPicture *picture, int top, int rows,
                           const guint8 *own, guint8 *result, const Conversion *sizes)
{
    const size_t wide = sizes->from_bytes, narrow = sizes->to_bytes;
    g_autofree guint8 *original = g_malloc_n(picture->width, wide);
    for (size_t y = 0, i = 0; y < (size_t)rows; y++) {
        stirry_picture_get(picture, 0, top + (int)y, picture->width, original);
        for (int x = 0; x < picture->width; x++, i++)
            if (memcmp(drawn + i * wide, original + x * wide, wide) == 0)
                memcpy(result + i * narrow, own + i * narrow, narrow);
    }
}

gboolean stirry_scene_to_sheet(const StirryScene *scene, const StirryPicture *picture,
                               StirrySheet source, StirrySheet target, const StirryJob *job)
{
    const Babl *drawn_format = stirry_picture_format(picture);
    const Babl *format = target.format;
    const Conversion narrow = conversion_new(picture, drawn_format, format);
    const gboolean lossy = source.format == format && format != drawn_format && narrow.fish;
    g_autofree guint8 *room = band_new(picture, format);
    g_autofree guint8 *own = lossy ? band_new(picture, format) : NULL;

    g_autoptr(GAsyncQueue) empty = g_async_queue_new_full(g_free), drawn = g_async_queue_new();
    for (int i = 0; i < (job->threads > 1 ? BANDS_IN_FLIGHT : 1); i++)
        g_async_queue_push(empty, band_new(picture, drawn_format));
    Bands bands = {scene, picture, *job, empty, drawn};
    bands.job.progress = NULL;
    StirryJob alone = *job;
    alone.threads = 1;

    GThread *renderer = g_thread_new("render", render_bands, &bands);
    for (int top = 0; top < picture->height; top += BAND_ROWS) {
        const int rows = rows_in_band(picture->height, top);
        guint8 *band = g_async_queue_pop(drawn), *result = band_at(target, top, room);
        if (!stirry_job_cancelled(job, NULL)) {
            convert(narrow, band, result, rows, &alone);
            if (lossy)
                keep_own_bytes(band, picture, top, rows, read_band(source, top, own), result,
                               &narrow);
            commit_band(target, top, room);
            stirry_job_report(job, (double)(top + rows) / picture->height);
        }
        g_async_queue_push(empty, band);
    }
    g_thread_join(renderer);
    return !stirry_job_cancelled(job, NULL);
}
