#include "solver/picture/picture.h"

/* Pixels are counted in an int, and so is twice the number of a selection's runs. */
enum { MOST_MEGAPIXELS = 1000 };

void *stirry_pixels_allocate(int width, int height, int pixel_bytes, GError **error)
{
    if ((gint64)width * height > MOST_MEGAPIXELS * 1000000) {
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_TOO_LARGE,
                    _("A picture of %d × %d pixels is too large: the limit is %d megapixels"),
                    width, height, MOST_MEGAPIXELS);
        return NULL;
    }
    const guint64 count = (guint64)width * height, size = count * pixel_bytes;
    const guint64 mips = size / 3, selection = count, work = 256 << 20;
    const guint64 needed = size + mips + selection + work;
    void *room = needed <= G_MAXSIZE ? g_try_malloc(needed) : NULL;
    g_free(room);
    void *pixels = room ? g_try_malloc(size) : NULL;
    if (!pixels) {
        g_autofree char *shown = g_format_size(needed);
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_TOO_LARGE,
                    _("There is not enough memory: a picture of %d × %d pixels needs %s"), width,
                    height, shown);
    }
    return pixels;
}

StirryPicture *stirry_picture_new(int width, int height, StirryDepth depth, GError **error)
{
    return stirry_picture_new_stored(width, height, depth, 4, error);
}

static StirryPicture *around(void *pixels, int width, int height, StirryDepth depth, int components)
{
    StirryPicture *picture = g_atomic_rc_box_new(StirryPicture);
    *picture = (StirryPicture){.width = width,
                               .height = height,
                               .extent = stirry_extent_of_pixels(width, height),
                               .depth = depth,
                               .components = components,
                               .pixels = pixels,
                               .stride = (size_t)width * components << depth};
    g_mutex_init(&picture->lock);
    return picture;
}

StirryPicture *stirry_picture_new_stored(int width, int height, StirryDepth depth, int components,
                                         GError **error)
{
    if (width < 1 || height < 1) {
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                    _("A picture of %d × %d pixels is empty"), width, height);
        return NULL;
    }
    guint8 *pixels = stirry_pixels_allocate(width, height, components << depth, error);
    return pixels ? around(pixels, width, height, depth, components) : NULL;
}

StirryPicture *stirry_picture_new_half(const StirryPicture *picture)
{
    const int width = (picture->width + 1) / 2, height = (picture->height + 1) / 2;
    StirryPicture *half =
        around(g_malloc_n((size_t)width * height, stirry_picture_pixel_bytes(picture)), width,
               height, picture->depth, picture->components);
    half->has_alpha = picture->has_alpha;
    return half;
}

/* `size` is a component's, and constant. */
static inline void spread_grey(size_t size, const void *opaque, int components,
                               const guint8 *restrict from, guint8 *restrict to, int count)
{
    for (int i = 0; i < count; i++, from += components * size, to += 4 * size) {
        for (int c = 0; c < 3; c++)
            memcpy(to + c * size, from, size);
        memcpy(to + 3 * size, components == 2 ? from + size : opaque, size);
    }
}

void stirry_picture_get(const StirryPicture *picture, int x, int y, int count, void *pixels)
{
    const guint8 *stored = stirry_picture_pixel(picture, x, y);
    if (picture->components == 4)
        memcpy(pixels, stored, (size_t)count * stirry_picture_pixel_bytes(picture));
    else if (picture->depth == STIRRY_DEPTH_U8)
        spread_grey(1, &(guint8){G_MAXUINT8}, picture->components, stored, pixels, count);
    else if (picture->depth == STIRRY_DEPTH_U16)
        spread_grey(2, &(guint16){G_MAXUINT16}, picture->components, stored, pixels, count);
    else
        spread_grey(4, &(float){1}, picture->components, stored, pixels, count);
}

static inline void gather_grey(size_t size, int components, const guint8 *restrict from,
                               guint8 *restrict to, int count)
{
    for (int i = 0; i < count; i++, from += 4 * size, to += components * size) {
        memcpy(to, from, size);
        if (components == 2)
            memcpy(to + size, from + 3 * size, size);
    }
}

void stirry_picture_set(StirryPicture *picture, int x, int y, int count, const void *pixels)
{
    guint8 *stored = stirry_picture_pixel(picture, x, y);
    if (picture->components == 4)
        memcpy(stored, pixels, (size_t)count * stirry_picture_pixel_bytes(picture));
    else if (picture->depth == STIRRY_DEPTH_U8)
        gather_grey(1, picture->components, pixels, stored, count);
    else if (picture->depth == STIRRY_DEPTH_U16)
        gather_grey(2, picture->components, pixels, stored, count);
    else
        gather_grey(4, picture->components, pixels, stored, count);
}

StirryPicture *stirry_picture_ref(StirryPicture *picture)
{
    return g_atomic_rc_box_acquire(picture);
}

static void clear(void *data)
{
    StirryPicture *picture = data;
    for (size_t i = 0; i < G_N_ELEMENTS(picture->obstacles); i++)
        g_clear_pointer(&picture->obstacles[i], stirry_obstacles_unref);
    g_clear_pointer(&picture->half, stirry_picture_unref);
    g_clear_pointer(&picture->selection, g_bytes_unref);
    g_mutex_clear(&picture->lock);
    g_free(picture->pixels);
}

void stirry_picture_unref(StirryPicture *picture)
{
    g_atomic_rc_box_release_full(picture, clear);
}

StirryObstacles *stirry_picture_obstacles(StirryPicture *picture, StirrySelectionRole role)
{
    if (!picture->selection || role == STIRRY_SELECTION_IGNORE)
        return NULL;
    const gboolean inverted = role == STIRRY_SELECTION_CONTAINER;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&picture->lock);
    if (!picture->obstacles[inverted])
        picture->obstacles[inverted] =
            stirry_obstacles_new(picture->selection, picture->width, picture->height, inverted);
    StirryObstacles *obstacles = picture->obstacles[inverted];

    /* Select All means no obstacle, as no selection does. */
    const int filling = stirry_obstacles_region_filling(
        obstacles, (StirryRect){0, 0, picture->width, picture->height});
    const gboolean uniform = filling != STIRRY_REGION_MIXED;
    return uniform && !(inverted && stirry_region_is_obstacle(filling)) ? NULL : obstacles;
}
