#include "tests/solver/canvas.h"

StirryPicture *canvas_noise(int width, int height)
{
    StirryPicture *picture = stirry_picture_new(width, height, STIRRY_DEPTH_U8, NULL);
    for (int i = 0; i < 4 * width * height; i++)
        picture->pixels[i] = i % 4 == 3 ? 255 : (guint8)stirry_hash(1, i);
    return picture;
}

StirryPicture *canvas_ramp(int width, int height)
{
    StirryPicture *picture = stirry_picture_new(width, height, STIRRY_DEPTH_FLOAT, NULL);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            memcpy(stirry_picture_pixel(picture, x, y), (float[]){(float)x, (float)y, 0, 1}, 16);
    return picture;
}

void canvas_select(StirryPicture *picture, guint8 (*amount)(int x, int y))
{
    const int count = picture->width * picture->height;
    guint8 *mask = g_malloc(count);
    for (int i = 0; i < count; i++)
        mask[i] = amount(i % picture->width, i / picture->width);
    picture->selection = g_bytes_new_take(mask, count);
}

StirrySettings *canvas_settings(const char *changes)
{
    StirrySettings *settings = stirry_settings_new(STIRRY_FILTER_STIR);
    g_auto(GStrv) words = g_strsplit_set(changes, " =", -1);
    for (char **word = words; *word; word += 2)
        g_assert_true(stirry_settings_set_text(settings, word[0], word[1], NULL));
    return settings;
}

StirrySimulation *canvas_play(StirryPicture *picture, const StirrySettings *settings,
                              const char *gestures, const StirryJob *job)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) lines = stirry_gestures_parse(gestures, &error);
    g_assert_no_error(error);
    StirrySimulation *simulation = stirry_simulation_new(picture, settings, NULL, job, &error);
    g_assert_no_error(error);
    stirry_simulation_replay(simulation, lines, 0, job, &error);
    g_assert_no_error(error);
    return simulation;
}

enum { BAND = 64 };

typedef struct {
    StirryPicture *picture;
    const StirryMotion *motion;
    StirryView view;
    StirryQuality quality;
    guint8 *pixels;
    size_t stride;
    const StirryJob *job;
} Drawing;

STIRRY_KERNEL(draw_band, Drawing)
{
    StirryView band = work->view;
    band.rect.y += begin;
    band.rect.height = end - begin;
    stirry_resample(work->picture, work->motion, band, work->quality,
                    work->pixels + begin * work->stride, work->stride, work->job);
}

guint8 *canvas_draw(StirryPicture *picture, StirrySimulation *simulation, StirryView view,
                    StirryQuality quality, const StirryJob *job)
{
    g_autoptr(StirryMotion) motion = stirry_simulation_motion(simulation, job);
    const size_t stride = (size_t)view.rect.width * stirry_depth_pixel_bytes(picture->depth);
    guint8 *pixels = g_malloc(stride * view.rect.height);
    const Drawing work = {picture, motion, view, quality, pixels, stride, job};
    stirry_run(job, &draw_band, &work, view.rect.height, BAND);
    return pixels;
}

GBytes *canvas_pixels(StirryPicture *picture, StirrySimulation *simulation)
{
    const StirryJob job = stirry_job_default(0);
    const StirryView all = {{0, 0, picture->width, picture->height}, 1};
    return g_bytes_new_take(canvas_draw(picture, simulation, all, STIRRY_QUALITY_EXACT, &job),
                            picture->stride * picture->height);
}

GBytes *canvas_after(StirryPicture *picture, const char *gestures)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirrySettings) settings = canvas_settings("resolution=96");
    g_autoptr(StirrySimulation) simulation = canvas_play(picture, settings, gestures, &job);
    return canvas_pixels(picture, simulation);
}

static const void *pixel_in(const StirryPicture *picture, GBytes *pixels, int x, int y)
{
    return (const guint8 *)g_bytes_get_data(pixels, NULL) +
           (stirry_picture_pixel(picture, x, y) - picture->pixels);
}

StirryPoint canvas_origin(const StirryPicture *ramp, GBytes *pixels, int x, int y)
{
    return *(const StirryPoint *)pixel_in(ramp, pixels, x, y);
}

gboolean canvas_same_pixel(const StirryPicture *picture, GBytes *a, GBytes *b, int x, int y)
{
    return memcmp(pixel_in(picture, a, x, y), pixel_in(picture, b, x, y),
                  stirry_depth_pixel_bytes(picture->depth)) == 0;
}

GBytes *canvas_source(const StirryPicture *picture)
{
    return g_bytes_new_static(picture->pixels, picture->stride * picture->height);
}
