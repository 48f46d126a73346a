/* What the painter sees in a picture: colours, faces, lights and open space. */
#include "solver/paint/lights.h"
#include "solver/scene-private.h"
#include "solver/sight/people.h"
#include "tests/solver/scenery.h"

enum { WIDTH = 900, HEIGHT = 600, FACE_SIDE = 112 };

static void oklab_has_its_published_values(void)
{
    /* From CSS Color Module Level 4. */
    const StirryLab red = stirry_lab_from_rgb((StirryRgb){1, 0, 0});
    g_assert_cmpfloat(stirry_lab_distance(red, (StirryLab){0.62796f, 0.22486f, 0.12585f}), <, 2e-4);
    for (uint32_t i = 0; i < 1000; i++) {
        const StirryRgb colour = {stirry_random(i, 0), stirry_random(i, 1), stirry_random(i, 2)};
        const StirryRgb back = stirry_rgb_from_lab(stirry_lab_from_rgb(colour));
        g_assert_cmpfloat(fabsf(back.r - colour.r) + fabsf(back.g - colour.g) +
                              fabsf(back.b - colour.b),
                          <, 2e-3);
    }
}

/* face.pgm is from NASA's portrait of Eileen Collins, which is in the public domain. */
static void finds_a_face_at_any_size_and_tilt(void)
{
    g_autofree char *file = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(
        g_test_get_filename(G_TEST_DIST, "..", "data", "face.pgm", NULL), &file, &size, NULL));
    g_autoptr(StirryGrid) portrait = stirry_grid_new((StirryExtent){1, 1}, FACE_SIDE);
    for (int i = 0; i < FACE_SIDE * FACE_SIDE; i++)
        portrait->values[i] = (float)(guint8)file[size - FACE_SIDE * FACE_SIDE + i] / 255;

    const StirryJob job = stirry_job_default(0);
    const StirryExtent extent = stirry_extent_of_pixels(WIDTH, HEIGHT);
    static const struct {
        float size, tilt, exposure;
    } cases[] = {
        {0.2f, 0, 1}, {0.75f, 0, 1}, {0.45f, 0.45f, 1}, {0.45f, -0.45f, 1}, {0.45f, 0, 0.45f}};
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        const StirryGrid shape = stirry_grid_shape(extent, STIRRY_MIDDLE_CELLS);
        g_auto(StirryColours) colours = stirry_colours_new_like(&shape);
        const float cosine = cosf(cases[k].tilt), sine = sinf(cases[k].tilt);
        for (int i = 0; i < stirry_grid_count(&shape); i++) {
            const StirryPoint at = stirry_grid_centre_of(&shape, i);
            const float x = (at.x - 0.7f) / cases[k].size, y = (at.y - 0.4f) / cases[k].size;
            const float grey =
                cases[k].exposure *
                stirry_grid_at(portrait, (StirryPoint){0.5f + x * cosine + y * sine,
                                                       0.5f + y * cosine - x * sine});
            stirry_colours_set(&colours, i,
                               stirry_lab_from_rgb((StirryRgb){grey, 0.85f * grey, 0.75f * grey}));
        }
        g_autoptr(StirryGrid) figures = stirry_find_figures(&colours, extent, &job);
        g_autoptr(GArray) faces = stirry_find_faces(&colours, figures, extent, &job);
        g_assert_cmpuint(faces->len, ==, 1);
        const StirryFace *face = &g_array_index(faces, StirryFace, 0);
        g_assert_cmpfloat(stirry_face_depth(face, (StirryPoint){0.7f, 0.4f}), <, 0.35);
        if (cases[k].size > 0.4f) {
            g_assert_cmpfloat_with_epsilon(face->right.y, sine, 0.2);
            g_assert_cmpfloat(stirry_grid_at(figures, face->centre), >, 0.9);
            g_assert_cmpfloat(stirry_grid_at(figures, (StirryPoint){0.1f, 0.1f}), <, 0.1);
        }
    }
}

static float from_spot(float x, float y, float spot_x, float spot_y)
{
    return stirry_length(1.5f * (x - spot_x), y - spot_y);
}

static StirryRgb setting_sun(float x, float y)
{
    const StirryRgb ground = scenery_landscape(x, y);
    const float glow = y < 0.65f ? 1.5f * stirry_exp(-from_spot(x, y, 0.4f, 0.52f) / 0.09f) : 0;
    return (StirryRgb){ground.r + 1.2f * glow, ground.g + 0.9f * glow,
                       ground.b + glow * (2 * glow - 1)};
}

static StirryRgb cloud_and_glint(float x, float y)
{
    const StirryRgb ground = scenery_landscape(x, y);
    const float billow = 0.05f * stirry_noise_2d(2, 25 * x, 20 * y);
    const float white = stirry_ramp(from_spot(x, y, 0.4f, 0.3f) + billow, 0.14f, 0.07f) +
                        (from_spot(x, y, 0.7f, 0.8f) < 0.012f ? 1.f : 0);
    return (StirryRgb){stirry_mix(ground.r, 1, white), stirry_mix(ground.g, 1, white),
                       stirry_mix(ground.b, 1, white)};
}

static StirryRgb moon_and_star(float x, float y)
{
    const StirryRgb day = scenery_landscape(x, y);
    const float light =
        from_spot(x, y, 0.75f, 0.2f) < 0.04f || from_spot(x, y, 0.2f, 0.3f) < 0.008f ? 0.8f : 0;
    return (StirryRgb){day.r / 5 + light, day.g / 5 + light, day.b / 5 + light};
}

/* The sky is black but for banding of a level or two. */
static StirryRgb cloud_at_night(float x, float y)
{
    const StirryRgb day = scenery_landscape(x, y);
    const float sky = floorf(1.5f + 1.5f * stirry_noise_2d(3, 30 * x, 30 * y)) / 255 +
                      0.8f * stirry_ramp(from_spot(x / 1.8f, y, 0.4f / 1.8f, 0.25f), 0.05f, 0.04f);
    return y < 0.6f ? (StirryRgb){sky, sky, sky} : (StirryRgb){day.r / 5, day.g / 5, day.b / 5};
}

/* A block of lit windows at night, and one lamp apart from it. */
static StirryRgb windows_and_lamp(float x, float y)
{
    const gboolean in_block = x > 0.1f && x < 0.4f && y > 0.6f && y < 0.9f;
    const float away = in_block ? from_spot(fmodf(x, 0.03f), fmodf(y, 0.04f), 0.015f, 0.02f)
                                : from_spot(x, y, 0.75f, 0.8f);
    const float glow = 1.8f * stirry_exp(-away / 0.009f);
    return (StirryRgb){0.05f + glow, 0.05f + 0.8f * glow, 0.08f + 0.4f * glow};
}

static StirryScene *look_at(Scenery scenery, const char *changes)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryPicture) picture = scenery_picture(scenery, WIDTH, HEIGHT);
    return scenery_scene(picture, changes, NULL, &job);
}

static StirryPoint place(const StirryScene *scene, float x, float y)
{
    return (StirryPoint){x * scene->picture->extent.width, y * scene->picture->extent.height};
}

static void check_lights(Scenery scenery, const char *changes, int expected, float x, float y)
{
    g_autoptr(StirryScene) scene = look_at(scenery, changes);
    int count;
    const StirryLight *lights = stirry_scene_lights(scene, &count);
    g_assert_cmpint(count, ==, expected);
    if (count) {
        g_assert_cmpfloat_with_epsilon(lights->centre.x, place(scene, x, y).x, 0.01);
        g_assert_cmpfloat_with_epsilon(lights->centre.y, place(scene, x, y).y, 0.01);
    }
}

static void only_lights_get_rings(void)
{
    check_lights(setting_sun, "", 1, 0.4f, 0.52f);
    check_lights(moon_and_star, "", 2, 0.75f, 0.2f);
    check_lights(cloud_and_glint, "", 0, 0, 0);
    check_lights(cloud_at_night, "", 0, 0, 0);
    check_lights(windows_and_lamp, "", 1, 0.75f, 0.8f);
}

static void a_landscape_has_no_figure(void)
{
    static const Scenery sceneries[] = {scenery_landscape, setting_sun, moon_and_star};
    for (size_t k = 0; k < G_N_ELEMENTS(sceneries); k++) {
        g_autoptr(StirryScene) scene = look_at(sceneries[k], "");
        for (int i = 0; i < stirry_grid_count(scene->study->figure); i++)
            g_assert_cmpfloat(scene->study->figure->values[i], <, 0.1);
    }
}

static void gestures_add_and_remove_lights(void)
{
    check_lights(cloud_and_glint, "|light 0.8,0.3", 1, 0.8f, 0.3f);
    check_lights(moon_and_star, "|light reverse=true 0.76,0.21", 1, 0.2f, 0.3f);
    check_lights(moon_and_star, "lights=0", 0, 0, 0);
}

static void rings_pass_behind_the_horizon(void)
{
    g_autoptr(StirryScene) scene = look_at(setting_sun, "");
    g_assert_cmpfloat(stirry_grid_at(scene->guide->halo, place(scene, 0.4f, 0.37f)), >, 0.8);
    g_assert_cmpfloat(stirry_grid_at(scene->guide->halo, place(scene, 0.4f, 0.67f)), <, 0.1);
}

static void rings_pass_behind_a_person(void)
{
    const StirryGrid shape = stirry_grid_shape((StirryExtent){1, 1}, 100);
    g_autoptr(StirryGrid) lightness = stirry_grid_new_filled(&shape, 0.7f),
                          figure = stirry_grid_new_like(&shape);
    for (int i = 0; i < stirry_grid_count(figure); i++)
        figure->values[i] = stirry_grid_centre_of(figure, i).x > 0.55f ? 0.6f : 0;
    g_autoptr(GArray) lights = g_array_new(FALSE, FALSE, sizeof(StirryLight));
    g_array_append_vals(lights, &(StirryLight){{0.5f, 0.5f}, 0.2f}, 1);
    g_autoptr(StirryGrid) halo = stirry_lights_halo(lights, lightness, figure);
    g_assert_cmpfloat(stirry_grid_at(halo, (StirryPoint){0.4f, 0.5f}), ==, 1);
    g_assert_cmpfloat(stirry_grid_at(halo, (StirryPoint){0.6f, 0.5f}), ==, 0);
}

/* Returns the furthest that paint has come in the rows between two fractions of the height. */
static float furthest_moved(const StirryScene *scene, float top, float bottom)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryGrid) x = stirry_grid_new(scene->picture->extent, 100), y = stirry_grid_copy(x);
    stirry_motion_origins(scene->motion, x, y, &job);
    float furthest = 0;
    for (int i = (int)(top * (float)x->height) * x->width;
         i < (int)(bottom * (float)x->height) * x->width; i++) {
        const StirryPoint at = stirry_grid_centre_of(x, i);
        furthest = stirry_max(furthest, stirry_length(x->values[i] - at.x, y->values[i] - at.y));
    }
    return furthest;
}

static StirryRgb all_ground(float x, float y)
{
    const float rough = 0.3f * stirry_noise_2d(1, 90 * x, 70 * y);
    return (StirryRgb){0.4f + rough, 0.5f + rough, 0.3f};
}

static void the_sky_flows_and_the_ground_holds(void)
{
    g_autoptr(StirryScene) held = look_at(scenery_landscape, ""),
                           loose = look_at(scenery_landscape, "hold=0");
    g_assert_cmpfloat(furthest_moved(held, 0, 0.6f), >, 0.1);
    g_assert_cmpfloat(furthest_moved(held, 0.66f, 1), <, 1e-4);
    g_assert_cmpfloat(furthest_moved(loose, 0.66f, 1), >, 0.03);
}

static void a_black_sky_flows(void)
{
    g_autoptr(StirryScene) scene = look_at(cloud_at_night, "");
    for (int i = 1; i < 10; i++)
        g_assert_cmpfloat(stirry_grid_at(scene->guide->free, place(scene, 0.1f * (float)i, 0.05f)),
                          >, 0.9);
}

static void a_picture_without_a_sky_gets_a_swirl(void)
{
    g_autoptr(StirryScene) scene = look_at(all_ground, "");
    g_assert_cmpfloat(furthest_moved(scene, 0, 1), >, 0.08);
}

static void a_custom_palette_is_all_that_is_used(void)
{
    g_autoptr(StirryPicture) picture = scenery_picture(scenery_landscape, 300, 200);
    g_autofree guint8 *pixels =
        scenery_paint(picture, "palette=custom pigments=#400000,#ff6060 canvas=0");
    for (int i = 0; i < 4 * 300 * 200; i += 4)
        g_assert_cmpint(pixels[i], >=, MAX(pixels[i + 1], pixels[i + 2]));

    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_SWIRL);
    g_autoptr(GError) error = NULL;
    settings->palette = STIRRY_PALETTE_CUSTOM;
    stirry_settings_set_text(settings, "pigments", "#400000 redish", NULL);
    g_assert_null(stirry_scene_new(picture, settings, NULL, &job, &error));
    g_assert_nonnull(strstr(error->message, "redish"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/colour/oklab-has-its-published-values", oklab_has_its_published_values);
    g_test_add_func("/colour/a-custom-palette-is-all-that-is-used",
                    a_custom_palette_is_all_that_is_used);
    g_test_add_func("/faces/found-at-any-size-and-tilt", finds_a_face_at_any_size_and_tilt);
    g_test_add_func("/faces/a-landscape-has-no-figure", a_landscape_has_no_figure);
    g_test_add_func("/lights/only-lights-get-rings", only_lights_get_rings);
    g_test_add_func("/lights/gestures-add-and-remove-them", gestures_add_and_remove_lights);
    g_test_add_func("/lights/rings-pass-behind-the-horizon", rings_pass_behind_the_horizon);
    g_test_add_func("/lights/rings-pass-behind-a-person", rings_pass_behind_a_person);
    g_test_add_func("/swirls/the-sky-flows-and-the-ground-holds",
                    the_sky_flows_and_the_ground_holds);
    g_test_add_func("/swirls/a-black-sky-flows", a_black_sky_flows);
    g_test_add_func("/swirls/a-picture-without-a-sky-gets-one",
                    a_picture_without_a_sky_gets_a_swirl);
    return g_test_run();
}
