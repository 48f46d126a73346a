/* The source: a layer's pixels and its selection. A host fills it in; after that it never changes,
 * and threads may share it. */
#pragma once

#include "solver/picture/obstacles.h"
#include "solver/settings.h"

/* Pixels are four components, R'G'B'A: perceptual, and not multiplied by alpha. A grey picture
 * stores only Y' or Y'A. */
typedef enum { STIRRY_DEPTH_U8, STIRRY_DEPTH_U16, STIRRY_DEPTH_FLOAT } StirryDepth;

/* Converts `count` float R'G'B'A pixels in place, unbounded. Called from any thread. */
typedef void (*StirryConvertFunc)(float *pixels, int count, const void *data);

typedef struct StirryPicture {
    int width, height;
    StirryExtent extent;
    StirryDepth depth;
    int components; /* that are stored: 4, or for grey 1 or 2 */
    guint8 *pixels;
    size_t stride;      /* bytes a row */
    gboolean has_alpha; /* some pixel is not opaque; if FALSE, every alpha must be full */
    GBytes *selection;  /* a byte a pixel, owned; NULL if nothing is selected */

    /* Between the picture's colour space and sRGB. Both NULL if it is sRGB. */
    StirryConvertFunc to_srgb, from_srgb;
    const void *convert_data;

    /* private: made when first asked for */
    GMutex lock;
    StirryObstacles *obstacles[2];
    struct StirryPicture *half;
} StirryPicture;

/* A rectangle of the picture as drawn at `scale` output pixels to one of its own. */
typedef struct {
    StirryRect rect;
    double scale;
} StirryView;

/* Returns memory for pixels, or NULL with `error` set unless the work on them will fit as well:
 * that is allocated where there is no way to fail. */
void *stirry_pixels_allocate(int width, int height, int pixel_bytes, GError **error);

/* Returns an opaque sRGB picture whose pixels are still to be written, or NULL with `error` set if
 * it cannot be held. */
StirryPicture *stirry_picture_new(int width, int height, StirryDepth depth, GError **error);
/* The same, storing this many components. */
StirryPicture *stirry_picture_new_stored(int width, int height, StirryDepth depth, int components,
                                         GError **error);
/* Returns a picture like this one but of half its size, whose pixels are still to be written. */
StirryPicture *stirry_picture_new_half(const StirryPicture *picture);
StirryPicture *stirry_picture_ref(StirryPicture *picture);
void stirry_picture_unref(StirryPicture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryPicture, stirry_picture_unref)

/* Returns the obstacles that the selection makes, which the picture owns, or NULL if none. */
StirryObstacles *stirry_picture_obstacles(StirryPicture *picture, StirrySelectionRole role);

/* Returns FALSE if all that is made of the picture with these settings is opaque. */
static inline gboolean stirry_result_has_alpha(const StirryPicture *picture,
                                               const StirrySettings *settings)
{
    return picture->has_alpha || settings->fade_to == STIRRY_FADE_TO_TRANSPARENCY;
}

static inline int stirry_depth_pixel_bytes(StirryDepth depth)
{
    return 4 << depth;
}

static inline int stirry_picture_pixel_bytes(const StirryPicture *picture)
{
    return picture->components << picture->depth;
}

/* The usual kind, for which there are quicker ways. */
static inline gboolean stirry_picture_is_opaque_bytes(const StirryPicture *picture)
{
    return picture->depth == STIRRY_DEPTH_U8 && picture->components == 4 && !picture->has_alpha;
}

/* Returns a pixel as it is stored. */
static inline guint8 *stirry_picture_pixel(const StirryPicture *picture, int x, int y)
{
    return picture->pixels + y * picture->stride + (size_t)x * stirry_picture_pixel_bytes(picture);
}

/* Copies `count` pixels, in reading order, out of the picture or into it, as four components. */
void stirry_picture_get(const StirryPicture *picture, int x, int y, int count, void *pixels);
void stirry_picture_set(StirryPicture *picture, int x, int y, int count, const void *pixels);

/* Returns the source's row or column, of `size`, that lies under the centre of the view's `index`.
 */
static inline int stirry_view_source_pixel(StirryView view, int index, int size)
{
    return (int)CLAMP((index + 0.5) / view.scale, 0, size - 1);
}

/* Infinity becomes white, and not a number so large that it would outshine all that it is mixed
 * with. NaN becomes black. */
static inline float stirry_finite(float value)
{
    return fabsf(value) < INFINITY ? stirry_clamp(value, -65504, 65504) : value > 0 ? 1 : 0;
}

/* Widens `count` pixels to finite floats. */
static inline void stirry_pixels_to_float(StirryDepth depth, const void *restrict pixels,
                                          float *restrict floats, int count)
{
    const guint8 *bytes = pixels;
    const guint16 *words = pixels;
    const float *wide = pixels;
    if (depth == STIRRY_DEPTH_U8)
        for (int i = 0; i < 4 * count; i++)
            floats[i] = (float)bytes[i] * (1 / 255.f);
    else if (depth == STIRRY_DEPTH_U16)
        for (int i = 0; i < 4 * count; i++)
            floats[i] = (float)words[i] * (1 / 65535.f);
    else
        for (int i = 0; i < 4 * count; i++)
            floats[i] = stirry_finite(wide[i]);
}

/* Widens `count` pixels of a row of the picture likewise. */
static inline void stirry_picture_get_floats(const StirryPicture *picture, int x, int y, int count,
                                             float *restrict floats)
{
    enum { BATCH = 64 };
    if (picture->components == 4) {
        stirry_pixels_to_float(picture->depth, stirry_picture_pixel(picture, x, y), floats, count);
        return;
    }
    for (int done = 0; done < count; done += BATCH) {
        float batch[4 * BATCH];
        stirry_picture_get(picture, x + done, y, MIN(BATCH, count - done), batch);
        stirry_pixels_to_float(picture->depth, batch, floats + 4 * done, MIN(BATCH, count - done));
    }
}

/* Narrows `count` pixels from floats. */
static inline void stirry_pixels_from_float(StirryDepth depth, const float *restrict floats,
                                            void *restrict pixels, int count)
{
    guint8 *bytes = pixels;
    guint16 *words = pixels;
    if (depth == STIRRY_DEPTH_U8)
        for (int i = 0; i < 4 * count; i++)
            bytes[i] = (guint8)(int)stirry_clamp(floats[i] * 255 + 0.5f, 0, 255);
    else if (depth == STIRRY_DEPTH_U16)
        for (int i = 0; i < 4 * count; i++)
            words[i] = (guint16)(int)stirry_clamp(floats[i] * 65535 + 0.5f, 0, 65535);
    else
        memcpy(pixels, floats, 4 * sizeof(float) * count);
}
