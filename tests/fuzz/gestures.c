/* Any text is either refused with a message, or is gestures that are written back unchanged and
 * can be played. */
#include "solver/scene.h"
#include "tests/fuzz/fuzz.h"

static char *written(const GPtrArray *gestures)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < gestures->len; i++)
        stirry_gesture_write(gestures->pdata[i], text);
    return g_string_free(text, FALSE);
}

/* Playing takes as long as the text asks for, and the fuzzer must not mistake that for a hang. */
static gboolean is_brief(const GPtrArray *gestures)
{
    double work = 0;
    for (guint i = 0; i < gestures->len; i++) {
        const StirryGesture *gesture = gestures->pdata[i];
        if (gesture->brush.tool == STIRRY_TOOL_SWIRL || gesture->brush.tool == STIRRY_TOOL_CURRENT)
            return FALSE; /* these have the picture studied first */
        const guint points = gesture->points->len;
        work += ((double)gesture->radii + points) *
                    (gesture->brush.tool == STIRRY_TOOL_COMB ? gesture->brush.tines : 1) +
                gesture->wait_ticks;
        work += points ? stirry_gesture_point(gesture, points - 1).beat / 16. : 0;
    }
    return work < 150;
}

static void play(const char *text)
{
    enum { WIDTH = 23, HEIGHT = 17 };
    g_autoptr(StirryPicture) picture = stirry_picture_new(WIDTH, HEIGHT, STIRRY_DEPTH_FLOAT, NULL);
    float *pixels = (float *)picture->pixels, result[4 * WIDTH * HEIGHT];
    for (uint32_t i = 0; i < G_N_ELEMENTS(result); i++)
        pixels[i] = i % 4 == 3 ? 1 : stirry_random(0, i);
    g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_STIR);
    stirry_settings_set_text(settings, "gestures", text, NULL);
    settings->resolution = 32;
    settings->duration = 0.05f;
    const StirryJob job = stirry_job_default(1);
    g_autoptr(GError) error = NULL;
    g_autoptr(StirryScene) scene = stirry_scene_new(picture, settings, NULL, &job, &error);
    if (!scene) {
        check_refusal(error);
        return;
    }
    stirry_scene_render(scene, (StirryView){{0, 0, WIDTH, HEIGHT}, 1}, STIRRY_QUALITY_EXACT, result,
                        picture->stride, &job);
    for (size_t i = 0; i < G_N_ELEMENTS(result); i++)
        g_assert_true(isfinite(result[i]));
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) gestures = stirry_gestures_parse(text, &error);
    if (!gestures)
        return check_refusal(error);
    g_autofree char *first = written(gestures);
    g_autoptr(GPtrArray) again = stirry_gestures_parse(first, &error);
    g_assert_no_error(error);
    g_autofree char *second = written(again);
    g_assert_cmpstr(first, ==, second);
    /* Playing is thousands of times slower than reading, so it is done for a sample. */
    if (g_str_hash(text) % 2048 == 0 && is_brief(gestures))
        play(text);
    return 0;
}
