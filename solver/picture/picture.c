#include "solver/picture/picture.h"

StirryPicture *stirry_picture_new(int width, int height, StirryDepth depth, GError **error)
{
    if (width < 1 || height < 1) {
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                    _("A picture of %d × %d pixels is empty"), width, height);
        return NULL;
    }
    const size_t stride = (size_t)width * stirry_depth_pixel_bytes(depth);
    /* Pixels are counted in an int, and so is twice the number of a selection's runs. */
    guint8 *pixels = (gint64)width * height <= G_MAXINT / 2 ? g_try_malloc_n(height, stride) : NULL;
    if (!pixels) {
        g_autofree char *size = g_format_size((guint64)stride * height);
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_TOO_LARGE,
                    _("A picture of %d × %d pixels is too large to hold: it needs %s of memory"),
                    width, height, size);
        return NULL;
    }
    StirryPicture *picture = g_atomic_rc_box_new(StirryPicture);
    *picture = (StirryPicture){.width = width,
                               .height = height,
                               .extent = stirry_extent_of_pixels(width, height),
                               .depth = depth,
                               .pixels = pixels,
                               .stride = stride};
    g_mutex_init(&picture->lock);
    return picture;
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
