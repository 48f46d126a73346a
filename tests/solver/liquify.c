#include "tests/solver/canvas.h"

#define STIRRED "stir radius=0.15 0.2,0.5 0.5,0.4 0.8,0.5; wait seconds=0.3\n"

static const char *const tools[] = {"push",  "push-left", "twirl",      "pucker",
                                    "bloat", "smooth",    "reconstruct"};

static void assert_origin(const char *gestures, int x, int y, float from_x, float from_y)
{
    g_autoptr(StirryPicture) ramp = canvas_ramp(1000, 1000);
    g_autoptr(GBytes) pixels = canvas_after(ramp, gestures);
    const StirryPoint origin = canvas_origin(ramp, pixels, x, y);
    g_assert_cmpfloat_with_epsilon(origin.x, from_x, 0.15f);
    g_assert_cmpfloat_with_epsilon(origin.y, from_y, 0.15f);
}

static void push_carries_paint_with_the_pointer(void)
{
    assert_origin("push strength=1 0.4005,0.5005 0.4505,0.5005", 450, 500, 400, 500);
    assert_origin("push strength=1 radius=0.005 0.4005,0.5005 0.4055,0.5025", 405, 502, 400, 500);
    assert_origin("push strength=1 radius=0.2 hardness=0 0.3005,0.3005 0.6005,0.3005 0.6005,0.6005",
                  600, 600, 300, 300);
    assert_origin(
        "push strength=1 0.4005,0.5005 0.4505,0.5005; push strength=1 0.4505,0.5005 0.4505,0.6005",
        450, 600, 400, 500);
}

/* Near the centre each brush is a simple flow. */
static void brushes_go_the_right_way(void)
{
    assert_origin("push 0.5,0.5,0,0.5 0.52,0.5,1,0.5", 510, 500, 505, 500);
    assert_origin("push reverse=true 0.5,0.5 0.51,0.5", 500, 500, 505, 500);
    assert_origin("push-left 0.5,0.5 0.51,0.5", 505, 500, 505, 505);
    const float turn = 3 * 0.5f * 61 / 60, growth = expf(1.2f * 0.5f * 61 / 60);
    const float x = 500 + 10 * cosf(turn), y = 10 * sinf(turn);
    assert_origin("twirl 0.5005,0.5005", 510, 500, x, 500 - y);
    assert_origin("twirl reverse=true 0.5005,0.5005", 510, 500, x, 500 + y);
    assert_origin("bloat 0.5005,0.5005", 510, 500, 500 + 10 / growth, 500);
    assert_origin("pucker 0.5005,0.5005", 510, 500, 500 + 10 * growth, 500);
}

static void nothing_changes_outside_the_radius(void)
{
    static const char *const befores[] = {
        "", STIRRED, "twirl radius=0.4 0.5,0.5,0 0.5,0.5,0.3; push radius=0.02 0.3,0.4 0.7,0.6\n"};
    static const float radii[] = {0.004f, 0.05f, 0.22f};
    g_autoptr(StirryPicture) picture = canvas_noise(600, 600);
    for (size_t b = 0; b < G_N_ELEMENTS(befores); b++) {
        g_autoptr(GBytes) before = canvas_after(picture, befores[b]);
        for (size_t i = 0; i < G_N_ELEMENTS(tools) * G_N_ELEMENTS(radii); i++) {
            const float radius = radii[i % G_N_ELEMENTS(radii)];
            const size_t tool = i / G_N_ELEMENTS(radii);
            g_autofree char *text =
                g_strdup_printf("%s%s radius=%g strength=1 hardness=1 0.45,0.5,0 0.5,0.5,0.1",
                                befores[b], tools[tool], radius);
            g_autoptr(GBytes) after = canvas_after(picture, text);
            for (int y = 0; y < 600; y++)
                for (int x = 0; x < 600; x++)
                    if (hypot(x + 0.5 - CLAMP(x + 0.5, 270, 300), y - 299.5) > radius * 600 &&
                        !canvas_same_pixel(picture, before, after, x, y))
                        g_error("%s changed %d,%d", text, x, y);
            g_assert_true((b == 0 && tool >= 5) == g_bytes_equal(before, after));
        }
    }
}

static double contrast(const StirryPicture *picture, GBytes *pixels)
{
    const guint8 *bytes = g_bytes_get_data(pixels, NULL);
    double sum = 0;
    for (int y = 160; y < 240; y++)
        for (int x = 160; x < 240; x++) {
            const guint8 *pixel = bytes + y * picture->stride + 4 * x;
            sum += abs(pixel[0] - pixel[4]) + abs(pixel[0] - pixel[picture->stride]);
        }
    return sum;
}

static void a_hundred_pushes_are_as_sharp_as_one(void)
{
    g_autoptr(StirryPicture) picture = canvas_noise(400, 400);
    g_autoptr(GString) text = g_string_new("push radius=0.2 0.45,0.5 0.55,0.51\n");
    g_autoptr(GBytes) one = canvas_after(picture, text->str);
    for (int i = 0; i < 50; i++)
        g_string_append(text,
                        "push radius=0.2 0.55,0.51 0.45,0.5; push radius=0.2 0.45,0.5 0.55,0.51\n");
    g_autoptr(GBytes) many = canvas_after(picture, text->str);
    g_assert_cmpfloat_with_epsilon(contrast(picture, many) / contrast(picture, one), 1, 0.03);
}

static void reconstruct_returns_the_original_bytes(void)
{
    static const char *const moves[] = {
        STIRRED, "twirl radius=0.4 0.5,0.5; push radius=0.02 0.3,0.4 0.7,0.6\n",
        STIRRED "reconstruct radius=0.3 0.4,0.5,0 0.4,0.5,0.2; bloat radius=0.3 0.45,0.5; smooth "
                "0.5,0.5\n"};
    g_autoptr(StirryPicture) picture = canvas_noise(600, 600);
    g_autoptr(GBytes) source = canvas_source(picture);
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
        g_autofree char *all =
            g_strconcat(moves[i], "reconstruct radius=3 0.5,0.5,0 0.5,0.5,3", NULL);
        g_autoptr(GBytes) whole = canvas_after(picture, all);
        g_assert_true(g_bytes_equal(whole, source));
        g_autofree char *some =
            g_strconcat(moves[i], "reconstruct strength=1 hardness=1 0.5,0.5,0", NULL);
        g_autoptr(GBytes) part = canvas_after(picture, some);
        for (int j = 0; j < 50 * 50; j++)
            g_assert_true(canvas_same_pixel(picture, part, source, 275 + j % 50, 275 + j / 50));
    }
}

static double bending(StirryPicture *ramp, const char *gestures)
{
    g_autoptr(GBytes) pixels = canvas_after(ramp, gestures);
    double sum = 0;
    for (int y = 170; y < 230; y++)
        sum += fabsf(canvas_origin(ramp, pixels, 200, y - 2).x +
                     canvas_origin(ramp, pixels, 200, y + 2).x -
                     2 * canvas_origin(ramp, pixels, 200, y).x);
    return sum;
}

static void smooth_irons_out_creases_and_keeps_the_rest(void)
{
#define CREASED "push radius=2 strength=1 0.4,0.5 0.5,0.5; push radius=0.03 0.4,0.5 0.6,0.5\n"
    g_autoptr(StirryPicture) ramp = canvas_ramp(400, 400);
    g_assert_cmpfloat(bending(ramp, CREASED "smooth radius=0.2 0.5,0.5"), <,
                      0.1 * bending(ramp, CREASED));
    g_autoptr(GBytes) pixels = canvas_after(ramp, CREASED "smooth radius=0.2 0.5,0.5");
    g_assert_cmpfloat_with_epsilon(canvas_origin(ramp, pixels, 200, 200).x, 160, 4);
}

static void frozen_paint_stays_as_it_was(void)
{
    static const char *const befores[] = {"", "twirl radius=0.4 0.5,0.5,0 0.5,0.5,0.3\n"};
    g_autoptr(StirryPicture) picture = canvas_noise(600, 600);
    for (size_t b = 0; b < G_N_ELEMENTS(befores); b++) {
        g_autoptr(GBytes) before = canvas_after(picture, befores[b]);
        for (size_t i = 0; i < G_N_ELEMENTS(tools) + (b == 0); i++) {
            g_autofree char *text = g_strdup_printf(
                "%sfreeze 0.5,0.5; %s radius=0.25 strength=1 0.3,0.45,0 0.7,0.5,0.2", befores[b],
                i < G_N_ELEMENTS(tools) ? tools[i] : "stir");
            g_autoptr(GBytes) after = canvas_after(picture, text);
            for (int y = 240; y < 360; y++)
                for (int x = 240; x < 360; x++)
                    if (hypot(x - 299.5, y - 299.5) < 60 &&
                        !canvas_same_pixel(picture, before, after, x, y))
                        g_error("%s changed %d,%d", text, x, y);
        }
    }
}

static guint8 square(int x, int y)
{
    return abs(x - 200) < 20 && abs(y - 200) < 20 ? 255 : 0;
}

static void thaw_erases_obstacles(void)
{
    g_autoptr(StirryPicture) ramp = canvas_ramp(400, 400);
    canvas_select(ramp, square);
    g_autoptr(GBytes) held = canvas_after(ramp, "push radius=0.5 strength=1 0.5,0.5 0.55,0.5");
    g_assert_cmpfloat(canvas_origin(ramp, held, 210, 200).x, ==, 210);
    g_autoptr(GBytes) freed =
        canvas_after(ramp, "push 0.1,0.1 0.2,0.1; freeze 0.6,0.5; thaw radius=0.3 0.5,0.5; push "
                           "radius=0.5 strength=1 0.5,0.5 0.55,0.5");
    g_assert_cmpfloat_with_epsilon(canvas_origin(ramp, freed, 210, 200).x, 190, 0.1);
}

/* Enough stirring to fold the first maps, far from a push three pixels wide. */
static void folding_keeps_a_small_push(void)
{
    g_autoptr(StirryPicture) ramp = canvas_ramp(3000, 3000);
    g_autoptr(GString) text =
        g_string_new("push radius=0.001 strength=1 0.1005,0.1005 0.1025,0.1005\n"
                     "freeze 0.1,0.1\n");
    for (int i = 0; i < 10; i++)
        g_string_append(text, "stir 0.7,0.7,0 0.71,0.7,0.05; push 0.8,0.8 0.81,0.8\n");
    g_autoptr(GBytes) pixels = canvas_after(ramp, text->str);
    g_assert_cmpfloat_with_epsilon(canvas_origin(ramp, pixels, 307, 301).x, 301, 0.5);
    g_assert_cmpfloat(canvas_origin(ramp, pixels, 307, 305).x, ==, 307);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/liquify/push-carries-paint-with-the-pointer",
                    push_carries_paint_with_the_pointer);
    g_test_add_func("/liquify/brushes-go-the-right-way", brushes_go_the_right_way);
    g_test_add_func("/liquify/nothing-changes-outside-the-radius",
                    nothing_changes_outside_the_radius);
    g_test_add_func("/liquify/a-hundred-pushes-are-as-sharp-as-one",
                    a_hundred_pushes_are_as_sharp_as_one);
    g_test_add_func("/liquify/reconstruct-returns-the-original-bytes",
                    reconstruct_returns_the_original_bytes);
    g_test_add_func("/liquify/smooth-irons-out-creases-and-keeps-the-rest",
                    smooth_irons_out_creases_and_keeps_the_rest);
    g_test_add_func("/liquify/frozen-paint-stays-as-it-was", frozen_paint_stays_as_it_was);
    g_test_add_func("/liquify/thaw-erases-obstacles", thaw_erases_obstacles);
    g_test_add_func("/liquify/folding-keeps-a-small-push", folding_keeps_a_small_push);
    return g_test_run();
}
