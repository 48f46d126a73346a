#include "tests/solver/scenery.h"

StirryRgb scenery_landscape(float x, float y)
{
    const float rough = 0.15f * stirry_noise_2d(1, 90 * x, 70 * y);
    if (y > 0.65f)
        return (StirryRgb){0.45f + rough, 0.4f + rough, 0.16f};
    return (StirryRgb){0.25f + 0.4f * y, 0.45f + 0.35f * y, 0.8f};
}

StirryPicture *scenery_picture(Scenery scenery, int width, int height)
{
    StirryPicture *picture = stirry_picture_new(width, height, STIRRY_DEPTH_U8, NULL);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const StirryRgb colour =
                scenery(((float)x + 0.5f) / (float)width, ((float)y + 0.5f) / (float)height);
            stirry_pixels_from_float(STIRRY_DEPTH_U8, (float[]){colour.r, colour.g, colour.b, 1},
                                     stirry_picture_pixel(picture, x, y), 1);
        }
    return picture;
}

StirryScene *scenery_scene(StirryPicture *picture, const char *changes, const StirryScene *previous,
                           const StirryJob *job)
{
    g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_SWIRL);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) parts = g_strsplit(changes, "|", 2);
    g_auto(GStrv) words = g_strsplit_set(parts[0] ? g_strstrip(parts[0]) : "", " =", -1);
    for (char **word = words; *word; word += 2)
        g_assert_true(stirry_settings_set_text(settings, word[0], word[1], NULL));
    if (parts[0] && parts[1])
        stirry_settings_set_text(settings, "gestures", parts[1], NULL);
    StirryScene *scene = stirry_scene_new(picture, settings, previous, job, &error);
    g_assert_no_error(error);
    return scene;
}

guint8 *scenery_draw(const StirryScene *scene, StirryView view, const StirryJob *job)
{
    guint8 *pixels = g_malloc_n(view.rect.height, 4 * (size_t)view.rect.width);
    g_assert_true(stirry_scene_render(scene, view, STIRRY_QUALITY_EXACT, pixels,
                                      4 * (size_t)view.rect.width, job));
    return pixels;
}

guint8 *scenery_paint(StirryPicture *picture, const char *changes)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryScene) scene = scenery_scene(picture, changes, NULL, &job);
    return scenery_draw(scene, (StirryView){{0, 0, picture->width, picture->height}, 1}, &job);
}
