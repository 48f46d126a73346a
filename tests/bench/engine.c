/* Times the engine from pixels in memory to pixels in memory: by stage, by threads and vector
 * level, and over every flow, preset, size, depth and kind of selection. Argument: PHOTOGRAPH. */
#include "solver/presets.h"
#include "solver/scene.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

enum { BAND_ROWS = 496 };

typedef struct {
    double scene, render; /* milliseconds */
} Times;

static gint64 shareable_us;
static _Thread_local int nesting;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names */
void __real_stirry_run(const StirryJob *job, const StirryKernel *kernel, const void *work,
                       int count, int grain);
void __wrap_stirry_run(const StirryJob *job, const StirryKernel *kernel, const void *work,
                       int count, int grain);

/* Notes how much of each run's time sixteen threads would save. */
void __wrap_stirry_run(const StirryJob *job, const StirryKernel *kernel, const void *work,
                       int count, int grain)
{
    const int pieces = count > 0 ? MIN(16, (count + grain - 1) / grain) : 0;
    if (pieces < 2 || nesting || !job->progress_data) {
        __real_stirry_run(job, kernel, work, count, grain);
        return;
    }
    const gint64 start = g_get_monotonic_time();
    nesting++;
    __real_stirry_run(job, kernel, work, count, grain);
    nesting--;
    shareable_us += (g_get_monotonic_time() - start) * (pieces - 1) * 16 / pieces / 15;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static StirryPicture *load(const char *path, int width, int height, StirryDepth depth)
{
    g_autoptr(GdkPixbuf) rgb = gdk_pixbuf_new_from_file_at_scale(path, width, height, FALSE, NULL);
    g_autoptr(GdkPixbuf) rgba = gdk_pixbuf_add_alpha(rgb, FALSE, 0, 0, 0);
    StirryPicture *picture = stirry_picture_new(width, height, depth, NULL);
    g_autofree float *row = g_new(float, 4 * (size_t)width);
    for (int y = 0; y < height; y++) {
        stirry_pixels_to_float(STIRRY_DEPTH_U8,
                               gdk_pixbuf_read_pixels(rgba) + (size_t)y * width * 4, row, width);
        stirry_pixels_from_float(depth, row, stirry_picture_pixel(picture, 0, y), width);
    }
    return picture;
}

/* Wavy lines, three pixels wide, that cross all over the picture. */
static void select_line_art(StirryPicture *picture)
{
    const int width = picture->width, height = picture->height, pitch = height / 9;
    guint8 *mask = g_malloc0_n(height, width);
    for (int along = 0; along < width; along++) {
        const int wave =
            (int)((float)pitch * 0.15f * (1 + stirry_sin((float)along / (float)pitch * 4)));
        for (int across = wave; across < width - 3; across += pitch)
            for (int i = across; i < across + 3; i++) {
                if (i < height)
                    mask[(size_t)i * width + along] = 255;
                if (along < height)
                    mask[(size_t)along * width + i] = 255;
            }
    }
    picture->selection = g_bytes_new_take(mask, (size_t)width * height);
}

/* A picture keeps its mips and obstacles, so each run gets a new one. */
static StirryPicture *afresh(const StirryPicture *picture)
{
    StirryPicture *copy = stirry_picture_new(picture->width, picture->height, picture->depth, NULL);
    memcpy(copy->pixels, picture->pixels, picture->stride * picture->height);
    copy->selection = picture->selection ? g_bytes_ref(picture->selection) : NULL;
    return copy;
}

static Times run_once(const StirryPicture *original, const StirrySettings *settings, StirryJob job)
{
    g_autoptr(StirryPicture) picture = afresh(original);
    guint8 *band = g_malloc(picture->stride * BAND_ROWS);
    g_autoptr(GError) error = NULL;
    const gint64 start = g_get_monotonic_time();
    g_autoptr(StirryScene) scene = stirry_scene_new(picture, settings, NULL, &job, &error);
    g_assert_no_error(error);
    const gint64 planned = g_get_monotonic_time();
    for (int top = 0; top < picture->height; top += BAND_ROWS)
        stirry_scene_render(
            scene, (StirryView){{0, top, picture->width, MIN(BAND_ROWS, picture->height - top)}, 1},
            STIRRY_QUALITY_EXACT, band, picture->stride, &job);
    const Times times = {(double)(planned - start) / 1000,
                         (double)(g_get_monotonic_time() - planned) / 1000};
    g_free(band);
    return times;
}

/* Prints and returns the best of a few runs, with its ratio to `usual` if that is not 0. */
static double report(const char *name, const StirryPicture *picture, const StirrySettings *settings,
                     StirryJob job, int runs, double usual)
{
    Times best = {INFINITY};
    for (int run = 0; run < runs; run++) {
        const Times times = run_once(picture, settings, job);
        best = times.scene + times.render < best.scene + best.render ? times : best;
    }
    const double total = best.scene + best.render;
    g_print("  %-30s scene %5.0f ms, render %5.0f ms", name, best.scene, best.render);
    if (usual > 0)
        g_print(", %.2f of the default's time", total / usual);
    g_print("\n");
    return total;
}

static void compare_processors(const StirryPicture *picture, const StirrySettings *settings,
                               double usual)
{
    static const char *const levels[] = {"baseline vectors", "AVX2"};
    const StirryJob best = stirry_job_default(2);
    for (int level = 0; level < MIN((int)best.vector_level, (int)G_N_ELEMENTS(levels)); level++)
        report(levels[level], picture, settings, (StirryJob){2, level}, 2, usual);
    const double alone = report("one thread", picture, settings, stirry_job_default(1), 3, usual);
    StirryJob counted = stirry_job_default(1);
    counted.progress_data = &shareable_us;
    const Times times = run_once(picture, settings, counted);
    g_print("  two threads are %.2f times as fast as one; %.1f%% of one thread's time cannot be "
            "shared\n",
            alone / usual, 100 - (double)shareable_us / 10 / (times.scene + times.render));
}

static void compare_settings(const StirryPicture *picture, double usual)
{
    const StirryJob job = stirry_job_default(2);
    g_autoptr(GPtrArray) presets = stirry_presets_list("", NULL);
    for (guint i = 1; i < presets->len; i++) {
        g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_SWIRL);
        stirry_preset_apply(presets->pdata[i], settings);
        g_autofree char *name =
            g_strconcat("preset ", ((StirryPreset *)presets->pdata[i])->name, NULL);
        report(name, picture, settings, job, 1, usual);
    }
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++)
        for (int i = 0; setting->choices && setting->stage == STIRRY_STAGE_MOTION &&
                        !setting->per_picture && setting->choices[i].name;
             i++) {
            g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_SWIRL);
            stirry_settings_set_number(settings, setting, i);
            g_autofree char *name = g_strconcat(setting->name, "=", setting->choices[i].name, NULL);
            if (i != (int)setting->defaults[STIRRY_FILTER_SWIRL])
                report(name, picture, settings, job, 1, usual);
        }
    for (int tool = 0; tool < STIRRY_TOOLS; tool++) {
        g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_STIR);
        g_autofree char *line =
            g_strconcat(stirry_tool_name(tool), " 0.2,0.3 0.5,0.6 0.8,0.4", NULL);
        g_autoptr(GPtrArray) parsed = stirry_gestures_parse(line, NULL);
        stirry_settings_set_text(settings, "gestures", line, NULL);
        g_autofree char *name = g_strconcat("Stir Paint, ", stirry_tool_name(tool), NULL);
        if (parsed)
            report(name, picture, settings, job, 1, usual);
    }
}

static void compare_pictures(const char *path, StirryPicture *picture, double usual)
{
    const StirryJob job = stirry_job_default(2);
    g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_SWIRL);
    for (StirryDepth depth = STIRRY_DEPTH_U16; depth <= STIRRY_DEPTH_FLOAT; depth++) {
        g_autoptr(StirryPicture) deep = load(path, picture->width, picture->height, depth);
        report(depth == STIRRY_DEPTH_U16 ? "16-bit" : "float", deep, settings, job, 1, usual);
    }
    settings->brushwork = 0.5f;
    report("brushwork=0.5", picture, settings, job, 1, usual);
    settings->brushwork = 1;
    select_line_art(picture);
    report("line art selected", picture, settings, job, 1, usual);
    settings->brushwork = 0;
    report("line art, brushwork=0", picture, settings, job, 1, usual);
}

int main(int argc, char **argv)
{
    static const int sizes[][2] = {{640, 480}, {1920, 1080}, {6000, 4000}, {12240, 8160}};
    g_autoptr(StirrySettings) defaults = stirry_settings_new(STIRRY_FILTER_SWIRL);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(StirryPicture) picture = load(argv[1], sizes[i][0], sizes[i][1], STIRRY_DEPTH_U8);
        g_print("%dx%d, two threads:\n", picture->width, picture->height);
        const double usual = report("default", picture, defaults, stirry_job_default(2), 3, 0);
        if (picture->width == 6000)
            compare_processors(picture, defaults, usual);
        if (picture->width == 1920 || picture->width == 6000)
            compare_settings(picture, usual);
        compare_pictures(argv[1], picture, usual);
    }
    return 0;
}
