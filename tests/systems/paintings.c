/* `paintings RGBA-FILE` prints a checksum for each of many paintings of that photograph, to be
 * compared between systems. */
#include "solver/animation.h"
#include "solver/presets.h"
#include "tests/solver/canvas.h"

enum { WIDTH = 480, HEIGHT = 320 };

static guint8 soft_disc(int x, int y)
{
    return (guint8)(255 * stirry_ramp(stirry_length((float)x - 200, (float)y - 150), 60, 40));
}

static StirryPicture *photograph(const char *rgba, StirryDepth depth)
{
    StirryPicture *picture = stirry_picture_new(WIDTH, HEIGHT, depth, NULL);
    for (int y = 0; y < HEIGHT; y++) {
        float row[4 * WIDTH];
        stirry_pixels_to_float(STIRRY_DEPTH_U8, rgba + (size_t)y * 4 * WIDTH, row, WIDTH);
        stirry_pixels_from_float(depth, row, stirry_picture_pixel(picture, 0, y), WIDTH);
    }
    return picture;
}

static void print_checksum(StirryPicture *picture, const StirrySettings *settings, const char *name)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(GError) error = NULL;
    g_autoptr(StirryScene) scene = stirry_scene_new(picture, settings, NULL, &job, &error);
    g_assert_no_error(error);
    g_autoptr(StirryAnimation) animation = stirry_animation_new(scene, settings, &job, &error);
    g_assert_no_error(error);
    g_autoptr(StirryScene) frame =
        stirry_animation_frame(animation, settings->frames / 2, &job, NULL);

    const size_t stride = (size_t)WIDTH * stirry_depth_pixel_bytes(picture->depth);
    g_autofree guint8 *pixels = g_malloc(stride * HEIGHT);
    g_assert_true(stirry_scene_render(frame, (StirryView){{0, 0, WIDTH, HEIGHT}, 1},
                                      STIRRY_QUALITY_EXACT, pixels, stride, &job));
    g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, pixels, stride * HEIGHT);
    g_print("%s %s\n", sum, name);
}

static void paint_with(StirryPicture *picture, StirryFilter filter, const char *name,
                       const char *value)
{
    g_autoptr(StirrySettings) settings = stirry_settings_new(filter);
    settings->resolution = 96; /* emulators are slow */
    settings->loop = g_str_equal(name, "frames");
    g_assert_true(stirry_settings_set_text(settings, name, value, NULL));
    g_autofree char *label = g_strdup_printf("%s=%s", name, value);
    print_checksum(picture, settings, label);
}

static void paint_presets(StirryPicture *picture)
{
    g_autoptr(GPtrArray) presets = stirry_presets_list("no-such-folder", NULL);
    for (guint i = 0; i < presets->len; i++) {
        const StirryPreset *preset = presets->pdata[i];
        g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_SWIRL);
        stirry_preset_apply(preset, settings);
        settings->resolution = 96;
        print_checksum(picture, settings, preset->name);
    }
}

static void paint_choices(StirryPicture *picture, const char *name)
{
    for (const StirryChoice *choice = stirry_setting_find(name, NULL)->choices; choice->name;
         choice++)
        paint_with(picture, STIRRY_FILTER_SWIRL, name, choice->name);
}

int main(int argc, char **argv)
{
    g_autofree char *rgba = NULL;
    gsize size = 0;
    g_assert_true(argc == 2 && g_file_get_contents(argv[1], &rgba, &size, NULL));
    g_assert_cmpuint(size, ==, (size_t)4 * WIDTH * HEIGHT);

    /* Floats show a difference in the last bit. */
    g_autoptr(StirryPicture) picture = photograph(rgba, STIRRY_DEPTH_FLOAT);
    paint_presets(picture);
    paint_choices(picture, "flow");
    paint_with(picture, STIRRY_FILTER_SWIRL, "engine", "warp");
    paint_with(picture, STIRRY_FILTER_SWIRL, "frames", "4");
    paint_with(picture, STIRRY_FILTER_STIR, "gestures",
               "freeze 0.1,0.1 0.2,0.2; thaw 0.2,0.2; stir 0.2,0.5 0.5,0.4 0.8,0.5; "
               "push 0.4,0.5 0.5,0.6; push-left 0.3,0.3 0.4,0.3; twirl 0.5,0.5; pucker 0.7,0.7; "
               "bloat 0.2,0.7; smooth 0.5,0.5; reconstruct 0.4,0.5; dye color=#ffd400 0.3,0.3; "
               "drop 0.6,0.3; comb 0.2,0.2 0.8,0.3");
    for (StirryDepth depth = STIRRY_DEPTH_U8; depth <= STIRRY_DEPTH_U16; depth++) {
        g_autoptr(StirryPicture) selected = photograph(rgba, depth);
        canvas_select(selected, soft_disc);
        paint_with(selected, STIRRY_FILTER_SWIRL, "selection",
                   depth == STIRRY_DEPTH_U8 ? "obstacle" : "container");
    }
    return 0;
}
