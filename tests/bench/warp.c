/* Liquify beside GEGL's warp, and a long sitting of stirring, all on a picture of 24 MP. */
#include "tests/solver/canvas.h"

#include <gegl.h>

enum { WIDTH = 6000, HEIGHT = 4000, DABS = 20, TICKS_A_MINUTE = 60 * STIRRY_TICKS_PER_SECOND };

/* It moves every pixel. */
static const char WARP[] =
    "push radius=2 0.5,0.5 0.51,0.51; twirl radius=0.6 0.4,0.5,0 0.4,0.5,0.5;"
    "bloat radius=0.3 0.7,0.4,0 0.7,0.4,0.5; push 0.2,0.2 0.3,0.3";

static const StirryView WHOLE = {{0, 0, WIDTH, HEIGHT}, 1};

static double milliseconds(void)
{
    return (double)g_get_monotonic_time() / 1000;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quantile(double *times, int count, double share)
{
    qsort(times, count, sizeof *times, ascending);
    return times[(int)(share * (count - 1))];
}

static void report(const char *work, double ours, const char *peer, double theirs)
{
    g_print("%-34s %7.2f ms   %-18s %8.2f ms   %5.1fx\n", work, ours, peer, theirs, theirs / ours);
}

static GeglBuffer *new_buffer(const Babl *format)
{
    return gegl_buffer_new(GEGL_RECTANGLE(0, 0, WIDTH, HEIGHT), format);
}

static const Babl *shift_format(void)
{
    return babl_format_n(babl_type("float"), 2);
}

/* Returns the simulation's displacements as GIMP's Warp tool would hold them. */
static GeglBuffer *shifts_of(StirryPicture *picture, StirrySimulation *simulation,
                             const StirryJob *job)
{
    const float unit = sqrtf(WIDTH * HEIGHT);
    g_autoptr(StirryMotion) motion = stirry_simulation_motion(simulation, job);
    g_autoptr(StirryGrid) xs = stirry_grid_new(picture->extent, unit);
    g_autoptr(StirryGrid) ys = stirry_grid_new_like(xs);
    stirry_motion_origins(motion, xs, ys, job);
    GeglBuffer *shifts = new_buffer(shift_format());
    for (int y = 0; y < HEIGHT; y++) {
        StirryPoint row[WIDTH];
        for (int x = 0; x < WIDTH; x++)
            row[x] = (StirryPoint){stirry_grid_row(xs, y)[x] * unit - (float)x - 0.5f,
                                   stirry_grid_row(ys, y)[x] * unit - (float)y - 0.5f};
        gegl_buffer_set(shifts, GEGL_RECTANGLE(0, y, WIDTH, 1), 0, NULL, row, GEGL_AUTO_ROWSTRIDE);
    }
    return shifts;
}

static GeglNode *source_node(GeglNode *graph, GeglBuffer *buffer)
{
    return gegl_node_new_child(graph, "operation", "gegl:buffer-source", "buffer", buffer, NULL);
}

static GeglNode *map_node(GeglNode *graph, GeglBuffer *source, GeglNode *shifts,
                          GeglSamplerType sampler)
{
    GeglNode *map =
        gegl_node_new_child(graph, "operation", "gegl:map-relative", "sampler-type", sampler, NULL);
    gegl_node_link(source_node(graph, source), map);
    gegl_node_connect(shifts, "output", map, "aux");
    return map;
}

/* From one of GEGL's buffers to another, as the peer works. */
static void apply_ours(GeglBuffer *source, const StirrySettings *settings, const StirryJob *job)
{
    g_autoptr(StirryPicture) picture = stirry_picture_new(WIDTH, HEIGHT, STIRRY_DEPTH_U8, NULL);
    gegl_buffer_get(source, NULL, 1, NULL, picture->pixels, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
    g_autoptr(StirrySimulation) simulation = canvas_play(picture, settings, WARP, job);
    g_autoptr(GeglBuffer) result = new_buffer(gegl_buffer_get_format(source));
    for (int top = 0; top < HEIGHT; top += 512) {
        const StirryView band = {{0, top, WIDTH, MIN(512, HEIGHT - top)}, 1};
        g_autofree guint8 *pixels =
            canvas_draw(picture, simulation, band, STIRRY_QUALITY_EXACT, job);
        gegl_buffer_set(result, GEGL_RECTANGLE(0, top, WIDTH, band.rect.height), 0, NULL, pixels,
                        GEGL_AUTO_ROWSTRIDE);
    }
}

static void time_applying(StirryPicture *picture, GeglBuffer *source,
                          const StirrySettings *settings, const StirryJob *job)
{
    g_autoptr(StirrySimulation) simulation = canvas_play(picture, settings, WARP, job);
    g_autoptr(GeglBuffer) shifts = shifts_of(picture, simulation, job);
    double ours[3], theirs[3];
    for (int i = 0; i < 3; i++) {
        g_autoptr(GeglNode) graph = gegl_node_new();
        g_autoptr(GeglBuffer) result = new_buffer(gegl_buffer_get_format(source));
        GeglNode *map = map_node(graph, source, source_node(graph, shifts), GEGL_SAMPLER_CUBIC);
        const double start = milliseconds();
        gegl_node_blit_buffer(map, result, NULL, 0, GEGL_ABYSS_NONE);
        theirs[i] = milliseconds() - start;
        apply_ours(source, settings, job);
        ours[i] = milliseconds() - start - theirs[i];
    }
    report("applying a warp", quantile(ours, 3, 0.5), "gegl:map-relative",
           quantile(theirs, 3, 0.5));
}

/* GIMP's tool dabs every tenth of the brush's size, and previews with the nearest pixel. */
static double time_their_dab(GeglBuffer *source, int size)
{
    g_autoptr(GeglNode) graph = gegl_node_new();
    g_autoptr(GeglBuffer) shifts = new_buffer(shift_format());
    GeglPath *path = gegl_path_new();
    GeglNode *warp = gegl_node_new_child(graph, "operation", "gegl:warp", "size", (double)size,
                                         "spacing", 0.1, "stroke", path, NULL);
    gegl_node_link(source_node(graph, shifts), warp);
    GeglNode *map = map_node(graph, source, warp, GEGL_SAMPLER_NEAREST);
    gegl_path_append(path, 'M', 1000.0, 2000.0);
    double times[DABS];
    for (int i = 0; i < DABS; i++) {
        const int x = 1000 + (i + 1) * size / 10;
        const GeglRectangle rect = {x - size / 2, 2000 - size / 2, size, size};
        g_autofree guint8 *pixels = g_malloc(4 * (size_t)size * size);
        const double start = milliseconds();
        gegl_path_append(path, 'L', x + 0.01, 2000.0);
        gegl_node_blit(map, 1, &rect, gegl_buffer_get_format(source), pixels, GEGL_AUTO_ROWSTRIDE,
                       GEGL_BLIT_DEFAULT);
        times[i] = milliseconds() - start;
    }
    g_object_unref(path);
    return quantile(times, DABS, 0.5);
}

static double time_our_dab(StirryPicture *picture, const StirrySettings *settings, int size,
                           StirryQuality quality, const StirryJob *job)
{
    g_autoptr(StirrySimulation) live = canvas_play(picture, settings, "", job);
    StirryBrush brush = stirry_brush_default(STIRRY_TOOL_PUSH);
    brush.radius = (float)size / 2 / HEIGHT;
    stirry_simulation_begin(live, brush, (StirryPoint){1000.f / WIDTH, 0.5f}, 1, job, NULL);
    stirry_simulation_take_damage(live);
    double times[DABS];
    for (int i = 0; i < DABS; i++) {
        const int x = 1000 + (i + 1) * size / 10;
        const double start = milliseconds();
        stirry_simulation_move(live, (StirryPoint){(float)x / WIDTH, 0.5f}, 1, job);
        g_free(canvas_draw(picture, live, (StirryView){stirry_simulation_take_damage(live), 1},
                           quality, job));
        times[i] = milliseconds() - start;
    }
    return quantile(times, DABS, 0.5);
}

static double resident_megabytes(void)
{
    g_autofree char *status = NULL;
    g_file_get_contents("/proc/self/status", &status, NULL, NULL);
    const char *line = status ? strstr(status, "VmRSS:") : NULL;
    return line ? g_ascii_strtod(line + strlen("VmRSS:"), NULL) / 1024 : NAN;
}

/* The hand stirs for two seconds in every three. Frames are drawn in the first and last minute. */
static void time_a_sitting(StirryPicture *picture, const StirrySettings *settings,
                           const StirryJob *job)
{
    const StirryView screen = {{0, 0, 1280, 800}, 1280.0 / WIDTH};
    g_autoptr(StirrySimulation) live = canvas_play(picture, settings, "", job);
    for (int minute = 1; minute <= 10; minute++) {
        const gboolean watched = minute == 1 || minute == 10;
        double frames[TICKS_A_MINUTE];
        for (int i = 0; i < TICKS_A_MINUTE; i++) {
            const float seconds = (float)(minute * TICKS_A_MINUTE + i) / STIRRY_TICKS_PER_SECOND;
            const StirryPoint hand = {0.5f + 0.4f * sinf(1.3f * seconds),
                                      0.5f + 0.4f * sinf(2.1f * seconds)};
            const double start = milliseconds();
            if (i % 180 == 0)
                stirry_simulation_begin(live, stirry_brush_default(STIRRY_TOOL_STIR), hand, 1, job,
                                        NULL);
            stirry_simulation_move(live, hand, 1, job);
            if (i % 180 == 120)
                stirry_simulation_end(live, job);
            stirry_simulation_advance(live, 1, job);
            if (watched)
                g_free(canvas_draw(picture, live, screen, STIRRY_QUALITY_DRAFT, job));
            frames[i] = milliseconds() - start;
        }
        if (!watched)
            continue;
        const double memory = resident_megabytes(), start = milliseconds();
        g_free(canvas_draw(picture, live, WHOLE, STIRRY_QUALITY_EXACT, job));
        const double applying = milliseconds() - start;
        g_print("minute %2d of stirring: a frame %.1f ms (99 in 100: %.1f, worst: %.1f), memory "
                "%.0f MB, "
                "applying %.0f ms\n",
                minute, quantile(frames, TICKS_A_MINUTE, 0.5),
                quantile(frames, TICKS_A_MINUTE, 0.99), quantile(frames, TICKS_A_MINUTE, 1), memory,
                applying);
    }
}

static void compare_with_gegl(StirryPicture *picture, const StirrySettings *settings,
                              const StirryJob *job)
{
    gegl_init(NULL, NULL);
    g_object_set(gegl_config(), "tile-cache-size", (guint64)4 << 30, NULL);
    GeglBuffer *source = new_buffer(babl_format("R'G'B'A u8"));
    gegl_buffer_set(source, NULL, 0, NULL, picture->pixels, GEGL_AUTO_ROWSTRIDE);
    time_applying(picture, source, settings, job);
    for (int size = 400; size <= 1000; size += 600) {
        const double theirs = time_their_dab(source, size);
        for (StirryQuality quality = STIRRY_QUALITY_EXACT; quality <= STIRRY_QUALITY_DRAFT;
             quality++) {
            g_autofree char *work =
                g_strdup_printf("dab of %d px and %s redraw", size,
                                quality == STIRRY_QUALITY_EXACT ? "exact" : "draft");
            report(work, time_our_dab(picture, settings, size, quality, job), "gegl:warp", theirs);
        }
    }
    g_object_unref(source);
    gegl_exit();
}

int main(int argc, char **argv)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryPicture) picture = canvas_noise(WIDTH, HEIGHT);
    g_autoptr(StirrySettings) settings = canvas_settings("");
    if (g_strcmp0(argv[1], "sitting") == 0)
        time_a_sitting(picture, settings, &job);
    else
        compare_with_gegl(picture, settings, &job);
    return 0;
}
