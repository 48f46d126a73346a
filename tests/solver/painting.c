/* What a painted scene promises, whatever it looks like. */
#include "tests/solver/canvas.h"
#include "tests/solver/scenery.h"

enum { WIDTH = 600, HEIGHT = 400, BYTES = 4 * WIDTH * HEIGHT };
static const StirryView whole = {{0, 0, WIDTH, HEIGHT}, 1};

static guint8 soft_disc(int x, int y)
{
    return (guint8)(255 * stirry_ramp(stirry_length((float)x - 300, (float)y - 170), 80, 60));
}

static StirryPicture *landscape_with_selection(void)
{
    StirryPicture *picture = scenery_picture(scenery_landscape, WIDTH, HEIGHT);
    canvas_select(picture, soft_disc);
    return picture;
}

static void same_bytes_on_any_threads_and_vector_level(void)
{
    g_autoptr(StirryPicture) picture = landscape_with_selection();
    const char *changes = "|light 0.2,0.2";
    g_autofree guint8 *expected = scenery_paint(picture, changes);
    for (int level = 0; level <= (int)stirry_job_default(0).vector_level; level++) {
        const StirryJob job = {.threads = 1 + 2 * level, .vector_level = level};
        g_autoptr(StirryScene) scene = scenery_scene(picture, changes, NULL, &job);
        g_autofree guint8 *pixels = scenery_draw(scene, whole, &job);
        g_assert_cmpmem(pixels, BYTES, expected, BYTES);
    }
}

static void a_pixel_is_the_same_in_any_rectangle(void)
{
    static const char *const cases[] = {"stroke-size=3", "brushwork=0.6", "paint-obstacles=false"};
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryPicture) picture = landscape_with_selection();
    for (uint32_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(StirryScene) scene = scenery_scene(picture, cases[i], NULL, &job);
        g_autofree guint8 *expected = scenery_draw(scene, whole, &job);
        for (uint32_t draw = 0; draw < 120; draw += 4) {
            const int x = (int)(stirry_hash(i, draw) % WIDTH),
                      y = (int)(stirry_hash(i, draw + 1) % HEIGHT);
            const StirryRect rect = {x, y, 1 + (int)(stirry_hash(i, draw + 2) % (WIDTH - x)),
                                     1 + (int)(stirry_hash(i, draw + 3) % (HEIGHT - y))};
            g_autofree guint8 *pixels = scenery_draw(scene, (StirryView){rect, 1}, &job);
            for (int row = 0; row < rect.height; row++)
                g_assert_cmpmem(pixels + 4 * row * rect.width, 4 * rect.width,
                                expected + 4 * ((y + row) * WIDTH + x), 4 * rect.width);
        }
    }
}

static void kept_stages_give_what_fresh_ones_do(void)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryPicture) picture = landscape_with_selection();
    g_autoptr(StirryScene) first = scenery_scene(picture, "", NULL, &job);
    g_autofree guint8 *before = scenery_draw(first, whole, &job);
    static const char *const changes[] = {"seed=5",
                                          "duration=0.5",
                                          "swirl-size=0.5",
                                          "hold=0.1",
                                          "vorticity=4",
                                          "viscosity=0.5",
                                          "selection=container",
                                          "paint-obstacles=false",
                                          "brushwork=0.5",
                                          "stroke-size=2",
                                          "stroke-length=0.4",
                                          "detail=1",
                                          "contours=0",
                                          "ribbons=0",
                                          "palette=irises",
                                          "colour-boost=0",
                                          "colour-variety=0",
                                          "relief=0",
                                          "canvas=1",
                                          "light-angle=300",
                                          "|swirl 0.8,0.8",
                                          "|current 0.1,0.9 0.9,0.8"};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_test_message("%s", changes[i]);
        g_autoptr(StirryScene) scene = scenery_scene(picture, changes[i], first, &job);
        g_autofree guint8 *kept = scenery_draw(scene, whole, &job);
        g_autofree guint8 *fresh = scenery_paint(picture, changes[i]);
        g_assert_cmpmem(kept, BYTES, fresh, BYTES);
        g_assert_cmpint(memcmp(kept, before, BYTES), !=, 0);
    }
}

static void unpainted_pixels_keep_their_bytes(void)
{
    g_autoptr(StirryPicture) picture = canvas_noise(WIDTH, HEIGHT);
    canvas_select(picture, soft_disc);
    g_autofree guint8 *around = scenery_paint(picture, "paint-obstacles=false");
    g_autofree guint8 *inside = scenery_paint(picture, "selection=container");
    int painted = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const gboolean selected = soft_disc(i % WIDTH, i / WIDTH) >= 128;
        g_assert_cmpmem((selected ? around : inside) + 4 * i, 4, picture->pixels + 4 * i, 4);
        painted += memcmp((selected ? inside : around) + 4 * i, picture->pixels + 4 * i, 4) != 0;
    }
    g_assert_cmpint(painted, >, 0.99 * WIDTH * HEIGHT);
}

static int side_of_diagonal(int x, int y)
{
    return x - y - 1500;
}

static int side_of_upright(int x, int y)
{
    return x - 2001;
}

static guint8 diagonal(int x, int y)
{
    return side_of_diagonal(x, y) ? 0 : 255;
}

static guint8 upright(int x, int y)
{
    return side_of_upright(x, y) ? 0 : 255;
}

/* With the colour treatments off, paint on a flat colour is that colour, so one level shows. */
static void check_wall(guint8 (*wall)(int, int), int (*side)(int, int), const char *changes)
{
    static const guint8 colours[3][4] = {
        {200, 30, 30, 255}, {30, 200, 30, 255}, {30, 30, 200, 255}};
    g_autoptr(StirryPicture) picture = stirry_picture_new(4000, 1000, STIRRY_DEPTH_U8, NULL);
    canvas_select(picture, wall);
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            memcpy(stirry_picture_pixel(picture, x, y), colours[1 + CLAMP(side(x, y), -1, 1)], 4);
    g_autofree char *all = g_strconcat(
        "colour-boost=0 colour-variety=0 ribbons=0 contours=0 relief=0 canvas=0 ", changes, NULL);
    g_autofree guint8 *pixels = scenery_paint(picture, all);
    for (int i = 0; i < picture->width * picture->height; i++) {
        const guint8 *own = picture->pixels + 4 * i;
        for (int c = 0; c < 3; c++)
            g_assert_cmpint(abs(pixels[4 * i + c] - own[c]), <=, 1);
    }
}

static void no_colour_crosses_a_line_one_pixel_wide(void)
{
    check_wall(diagonal, side_of_diagonal, "hold=0");
    check_wall(diagonal, side_of_diagonal, "paint-obstacles=false");
    check_wall(upright, side_of_upright, "hold=0 paint-obstacles=false stroke-size=3");
    check_wall(diagonal, side_of_diagonal, "hold=0 brushwork=0");
}

/* Returns the picture's lightness at 48 × 32, where single strokes no longer show. */
static StirryGrid *from_afar(int width, const char *changes)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryPicture) picture = scenery_picture(scenery_landscape, width, width * 2 / 3);
    g_autofree guint8 *pixels = scenery_paint(picture, changes);
    g_autoptr(StirryGrid) full =
        stirry_grid_new_like(&(StirryGrid){picture->width, picture->height});
    for (int i = 0; i < stirry_grid_count(full); i++)
        full->values[i] = pixels[4 * i + 1];
    return stirry_grid_resized(full, &(StirryGrid){48, 32}, &job);
}

static double mean_difference(const StirryGrid *a, const StirryGrid *b)
{
    double sum = 0;
    for (int i = 0; i < stirry_grid_count(a); i++)
        sum += fabsf(a->values[i] - b->values[i]);
    return sum / stirry_grid_count(a);
}

static void another_size_gets_the_same_swirls(void)
{
    g_autoptr(StirryGrid) small = from_afar(1000, ""), large = from_afar(4000, "");
    g_autoptr(StirryGrid) other_swirls = from_afar(1000, "seed=1");
    g_assert_cmpfloat(mean_difference(small, large), <, mean_difference(small, other_swirls) / 4);
}

static void hidden_colour_never_shows(void)
{
    guint8 *results[2];
    for (int hidden = 0; hidden < 2; hidden++) {
        g_autoptr(StirryPicture) picture = scenery_picture(scenery_landscape, WIDTH, HEIGHT);
        picture->has_alpha = TRUE;
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            if (!(picture->pixels[4 * i + 3] = soft_disc(i % WIDTH, i / WIDTH)))
                memset(picture->pixels + 4 * i, 255 * hidden, 3);
        results[hidden] = scenery_paint(picture, "");
    }
    int visible = 0;
    for (int i = 0; i < BYTES; i += 4)
        if (results[0][i + 3] || results[1][i + 3]) {
            g_assert_cmpmem(results[0] + i, 4, results[1] + i, 4);
            visible++;
        }
    g_assert_cmpfloat_with_epsilon(visible / (STIRRY_PI * 80 * 80), 1, 0.3);
    g_free(results[0]);
    g_free(results[1]);
}

static void any_shape_and_settings_give_an_opaque_painting(void)
{
    static const int shapes[][2] = {{1, 1}, {1, 5000}, {600, 20}, {3, 2}, {127, 131}, {251, 125}};
    const StirryJob job = stirry_job_default(0);
    for (uint32_t round = 0; round < 2 * G_N_ELEMENTS(shapes); round++) {
        const int *shape = shapes[round / 2];
        g_autoptr(StirryPicture) picture = scenery_picture(scenery_landscape, shape[0], shape[1]);
        g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_SWIRL);
        for (const StirrySetting *setting = stirry_setting_table; round % 2 && setting->name;
             setting++)
            if (setting->type == STIRRY_SETTING_FLOAT &&
                (setting->group != STIRRY_GROUP_FLOW ? setting->group <= STIRRY_GROUP_SURFACE
                                                     : setting->maximum <= 3))
                stirry_settings_set_number(
                    settings, setting,
                    stirry_mix((float)setting->minimum, (float)setting->maximum,
                               1.4f * stirry_random(round, setting->offset) - 0.2f));
        g_autoptr(StirryScene) scene = stirry_scene_new(picture, settings, NULL, &job, NULL);
        g_autofree guint8 *pixels =
            scenery_draw(scene, (StirryView){{0, 0, shape[0], shape[1]}, 1}, &job);
        double sum = 0;
        for (int i = 0; i < shape[0] * shape[1]; i++) {
            g_assert_cmpint(pixels[4 * i + 3], ==, 255);
            sum += pixels[4 * i + 1];
        }
        g_assert_cmpfloat_with_epsilon(sum / (shape[0] * shape[1]), 145, 85); /* a NaN would be 0 */
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/painting/same-bytes-on-any-threads-and-vector-level",
                    same_bytes_on_any_threads_and_vector_level);
    g_test_add_func("/painting/a-pixel-is-the-same-in-any-rectangle",
                    a_pixel_is_the_same_in_any_rectangle);
    g_test_add_func("/painting/kept-stages-give-what-fresh-ones-do",
                    kept_stages_give_what_fresh_ones_do);
    g_test_add_func("/painting/unpainted-pixels-keep-their-bytes",
                    unpainted_pixels_keep_their_bytes);
    g_test_add_func("/painting/no-colour-crosses-a-line-one-pixel-wide",
                    no_colour_crosses_a_line_one_pixel_wide);
    g_test_add_func("/painting/another-size-gets-the-same-swirls",
                    another_size_gets_the_same_swirls);
    g_test_add_func("/painting/hidden-colour-never-shows", hidden_colour_never_shows);
    g_test_add_func("/painting/any-shape-and-settings-give-an-opaque-painting",
                    any_shape_and_settings_give_an_opaque_painting);
    return g_test_run();
}
