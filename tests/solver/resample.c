#include "tests/solver/canvas.h"

#define MARBLED                                                                \
    "stir radius=0.15 strength=1 0.1,0.2,0 0.9,0.7,0.4 0.5,0.9,0.6 0.4,0.1,1;" \
    "wait seconds=1; push strength=1 0.2,0.6 0.8,0.4; twirl radius=0.3 0.5,0.5,0 0.5,0.5,0.5\n"

static void fill(StirryPicture *picture, const guint8 *(*colour)(int x, int y))
{
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++) {
            float floats[4];
            stirry_pixels_to_float(STIRRY_DEPTH_U8, colour(x, y), floats, 1);
            stirry_pixels_from_float(picture->depth, floats, stirry_picture_pixel(picture, x, y),
                                     1);
        }
}

static guint8 blob(int x, int y)
{
    return (guint8)CLAMP(400 - 10 * hypot(x - 200, y - 120), 0, 255);
}

static void threads_levels_and_tiles_change_nothing(void)
{
    g_autoptr(StirryPicture) picture = canvas_noise(403, 301);
    picture->has_alpha = TRUE;
    canvas_select(picture, blob);
    g_autoptr(StirrySettings) settings = canvas_settings("resolution=96");
    const StirryJob plain = {1, STIRRY_VECTOR_BASELINE};
    g_autoptr(StirrySimulation) first =
        canvas_play(picture, settings, MARBLED "smooth 0.3,0.3", &plain);
    for (StirryJob job = {2}; job.vector_level <= stirry_job_default(1).vector_level;
         job.vector_level++, job.threads++) {
        g_autoptr(StirrySimulation) other =
            canvas_play(picture, settings, MARBLED "smooth 0.3,0.3", &job);
        for (uint32_t i = 0; i < 24; i++) {
            const double scale = i & 1 ? 1 : 0.37;
            const StirryQuality quality = i & 2 ? STIRRY_QUALITY_EXACT : STIRRY_QUALITY_DRAFT;
            const int width = (int)(403 * scale), height = (int)(301 * scale);
            g_autofree guint8 *all = canvas_draw(
                picture, first, (StirryView){{0, 0, width, height}, scale}, quality, &plain);
            const int x = (int)(stirry_hash(i, 0) % width), y = (int)(stirry_hash(i, 1) % height);
            const StirryRect rect = {x, y, 1 + (int)(stirry_hash(i, 2) % (width - x)), height - y};
            g_autofree guint8 *part =
                canvas_draw(picture, other, (StirryView){rect, scale}, quality, &job);
            for (int row = 0; row < rect.height; row++)
                g_assert_cmpmem(part + 4 * row * rect.width, 4 * rect.width,
                                all + 4 * ((y + row) * width + x), 4 * rect.width);
        }
    }
}

/* A diagonal and an upright line, each one pixel wide, and a disc. */
static guint8 lines(int x, int y)
{
    return x == y + 1000 || x == 900 || hypot(x - 2900, y - 700) < 200 ? 255 : 0;
}

static const guint8 *colour_of_region(int x, int y)
{
    static const guint8 colours[][4] = {
        {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {90, 90, 90, 255}};
    return colours[lines(x, y) ? 0 : x < 900 ? 1 : x < y + 1000 ? 2 : 3];
}

static void no_colour_crosses_a_line_one_pixel_wide(void)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryPicture) picture = stirry_picture_new(4000, 2000, STIRRY_DEPTH_U8, NULL);
    fill(picture, colour_of_region);
    canvas_select(picture, lines);
    g_autoptr(StirrySettings) settings = canvas_settings("resolution=64 vorticity=20 drag=0");
    g_autoptr(StirrySimulation) simulation = canvas_play(
        picture, settings,
        MARBLED "wait seconds=3; pucker radius=0.005 0.226,0.5; bloat radius=0.3 0.7,0.4", &job);
    for (int shrink = 1; shrink <= 5; shrink += 4) {
        const StirryView view = {{0, 0, 4000 / shrink, 2000 / shrink}, 1.0 / shrink};
        g_autofree guint8 *pixels =
            canvas_draw(picture, simulation, view, STIRRY_QUALITY_EXACT, &job);
        for (int y = 0; y < view.rect.height; y++)
            for (int x = 0; x < view.rect.width; x++)
                g_assert_cmpmem(
                    pixels + 4 * (y * view.rect.width + x), 4,
                    stirry_picture_pixel(picture, x * shrink + shrink / 2, y * shrink + shrink / 2),
                    4);
    }
}

static void obstacles_keep_their_bytes_while_the_rest_moves(void)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryPicture) picture = canvas_noise(400, 300);
    g_autoptr(GBytes) source = canvas_source(picture);
    canvas_select(picture, blob);
    for (int inside = 0; inside < 2; inside++) {
        g_autoptr(StirrySettings) settings = canvas_settings(inside ? "selection=container" : "");
        g_autoptr(StirrySimulation) simulation = canvas_play(picture, settings, MARBLED, &job);
        g_autoptr(GBytes) pixels = canvas_pixels(picture, simulation);
        int free = 0, moved = 0;
        for (int i = 0; i < 400 * 300; i++) {
            const gboolean same = canvas_same_pixel(picture, pixels, source, i % 400, i / 400);
            const gboolean held = (blob(i % 400, i / 400) >= 128) != inside;
            g_assert_true(same || !held);
            free += !held;
            moved += !same;
        }
        g_assert_cmpint(moved, >, free / 2);
    }
}

static const guint8 *hidden_red(int x, int y)
{
    static const guint8 colours[][4] = {{255, 0, 0, 0}, {0, 200, 100, 255}};
    return colours[(x / 7 + y / 5) % 2];
}

static void hidden_colour_never_appears(void)
{
    for (StirryDepth depth = STIRRY_DEPTH_U8; depth <= STIRRY_DEPTH_FLOAT; depth++) {
        g_autoptr(StirryPicture) picture = stirry_picture_new(301, 203, depth, NULL);
        picture->has_alpha = TRUE;
        fill(picture, hidden_red);
        g_autoptr(GBytes) pixels = canvas_after(picture, MARBLED);
        g_autofree float *floats = g_new(float, 4 * 301 * 203);
        stirry_pixels_to_float(depth, g_bytes_get_data(pixels, NULL), floats, 301 * 203);
        double alpha = 0;
        for (const float *pixel = floats; pixel < floats + 4 * 301 * 203; pixel += 4) {
            g_assert_true(pixel[3] == 0 ||
                          (pixel[0] == 0 && fabsf(pixel[1] - 200 / 255.f) < 0.01f));
            alpha += pixel[3];
        }
        g_assert_cmpfloat_with_epsilon(alpha / (301 * 203), 0.5, 0.03);
    }
}

static void opaque_stays_opaque_and_nan_does_not_spread(void)
{
    g_autoptr(StirryPicture) ramp = canvas_ramp(200, 150);
    ramp->has_alpha = TRUE;
    *(float *)stirry_picture_pixel(ramp, 100, 75) = NAN;
    g_autoptr(GBytes) pixels = canvas_after(ramp, MARBLED);
    const float *floats = g_bytes_get_data(pixels, NULL);
    for (int i = 0; i < 4 * 200 * 150; i++)
        g_assert_true(i % 4 == 3 ? floats[i] == 1 : floats[i] >= 0);
}

/* Noise has a deviation of 74 levels. A filter over n pixels leaves 74 / √n of it. */
static void squeezed_paint_does_not_glitter(void)
{
    g_autoptr(StirryPicture) picture = canvas_noise(1000, 1000);
    g_autoptr(GBytes) pixels =
        canvas_after(picture, "pucker radius=0.5 hardness=1 strength=1 0.5,0.5,0 0.5,0.5,1.5");
    const guint8 *bytes = g_bytes_get_data(pixels, NULL);
    double squares = 0;
    for (int y = 480; y < 520; y++)
        for (int x = 480; x < 520; x++)
            squares += pow(bytes[4 * (y * 1000 + x)] - 127.5, 2);
    const double expected = 74 / exp(1.2 * 1.5);
    g_assert_cmpfloat(sqrt(squares / (40 * 40)), <, 1.1 * expected);
    g_assert_cmpfloat(sqrt(squares / (40 * 40)), >, 0.5 * expected);
}

static const guint8 *red_near_the_left(int x, int y)
{
    static const guint8 colours[][4] = {{0, 0, 255, 255}, {255, 0, 0, 255}};
    return colours[hypot(x - 70, y - 150) < 20];
}

static void held_paint_neither_moves_nor_is_mirrored(void)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryPicture) picture = stirry_picture_new(300, 300, STIRRY_DEPTH_U8, NULL);
    fill(picture, red_near_the_left);
    g_autoptr(StirrySettings) settings = canvas_settings("resolution=100 drag=0");
    g_autoptr(StirryGrid) v = stirry_grid_new(picture->extent, 100);
    g_autoptr(StirryGrid) u = stirry_grid_new_like(v);
    g_autoptr(StirryGrid) mobility = stirry_grid_new_like(v);
    for (int i = 0; i < 100 * 100; i++) {
        const StirryPoint at = stirry_grid_centre(u, i % 100, i / 100);
        u->values[i] = 0.4f;
        mobility->values[i] =
            0.01f + 0.99f * stirry_ramp(stirry_length(300 * at.x - 70, 300 * at.y - 150), 28, 40);
    }
    g_autoptr(StirrySimulation) simulation =
        stirry_simulation_new(picture, settings, &(StirryStart){mobility, u, v, TRUE}, &job, NULL);
    g_assert_true(stirry_simulation_replay(simulation, NULL, 1.5f, &job, NULL));
    g_autoptr(GBytes) pixels = canvas_pixels(picture, simulation);
    g_autoptr(GBytes) source = canvas_source(picture);
    const guint8 *bytes = g_bytes_get_data(pixels, NULL);
    for (int i = 0; i < 300 * 300; i++)
        g_assert_true(picture->pixels[4 * i]
                          ? canvas_same_pixel(picture, pixels, source, i % 300, i / 300)
                          : bytes[4 * i] < 64);
    g_autoptr(StirryMotion) motion = stirry_simulation_motion(simulation, &job);
    stirry_motion_origins(motion, u, v, &job);
    g_assert_cmpfloat(u->values[10 * 100 + 90], <, 0.6);
}

static void tiny_and_thin_pictures_survive(void)
{
    static const int sizes[][2] = {{1, 1}, {2, 3}, {1, 700}, {700, 1}, {257, 129}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(StirryPicture) ramp = canvas_ramp(sizes[i][0], sizes[i][1]);
        g_autoptr(GBytes) pixels = canvas_after(
            ramp,
            "freeze 0,0;" MARBLED
            "smooth radius=10 -5,-5 6,6; thaw radius=0.0001 -1,0 2,1; bloat radius=0.00001 1,1");
        for (int j = 0; j < ramp->width * ramp->height; j++) {
            const StirryPoint origin =
                canvas_origin(ramp, pixels, j % ramp->width, j / ramp->width);
            g_assert_true(origin.x >= 0 && origin.x < ramp->width && origin.y >= 0 &&
                          origin.y < ramp->height);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/resample/threads-levels-and-tiles-change-nothing",
                    threads_levels_and_tiles_change_nothing);
    g_test_add_func("/resample/no-colour-crosses-a-line-one-pixel-wide",
                    no_colour_crosses_a_line_one_pixel_wide);
    g_test_add_func("/resample/obstacles-keep-their-bytes-while-the-rest-moves",
                    obstacles_keep_their_bytes_while_the_rest_moves);
    g_test_add_func("/resample/hidden-colour-never-appears", hidden_colour_never_appears);
    g_test_add_func("/resample/opaque-stays-opaque-and-nan-does-not-spread",
                    opaque_stays_opaque_and_nan_does_not_spread);
    g_test_add_func("/resample/squeezed-paint-does-not-glitter", squeezed_paint_does_not_glitter);
    g_test_add_func("/resample/held-paint-neither-moves-nor-is-mirrored",
                    held_paint_neither_moves_nor_is_mirrored);
    g_test_add_func("/resample/tiny-and-thin-pictures-survive", tiny_and_thin_pictures_survive);
    return g_test_run();
}
