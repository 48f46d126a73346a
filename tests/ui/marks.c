#include "ui/marks.h"

enum { POINTS = 50 };

static const StirryExtent wide = {2, 0.5f};

/* An arc of radius 0.2 in picture units, around 0.3,0.5. Positive turns are clockwise. */
static StirryGesture *mark_for_arc(float turns)
{
    StirryPoint path[POINTS];
    for (int i = 0; i < POINTS; i++) {
        const float angle = 2 * STIRRY_PI * turns * (float)i / (POINTS - 1);
        path[i] = (StirryPoint){0.3f + 0.2f * cosf(angle) / wide.width,
                                0.5f + 0.2f * sinf(angle) / wide.height};
    }
    return stirry_mark_for_drag(path, POINTS, wide);
}

static void test_circles(void)
{
    static const float turns[] = {0.8f, 1, 2.5f, -0.8f, -1, -3};
    for (size_t i = 0; i < G_N_ELEMENTS(turns); i++) {
        g_autoptr(StirryGesture) mark = mark_for_arc(turns[i]);
        g_assert_cmpint(mark->brush.tool, ==, STIRRY_TOOL_SWIRL);
        g_assert_cmpint(mark->brush.reverse, ==, turns[i] < 0);
        g_assert_cmpfloat_with_epsilon(mark->brush.radius, 0.2 / 0.5, 0.01);
        g_assert_cmpfloat_with_epsilon(stirry_gesture_point(mark, 0).x, 0.3, 0.01);
        g_assert_cmpfloat_with_epsilon(stirry_gesture_point(mark, 0).y, 0.5, 0.01);
    }
}

static void test_open_drags(void)
{
    g_autoptr(StirryGesture) arc = mark_for_arc(0.5f);
    g_assert_cmpint(arc->brush.tool, ==, STIRRY_TOOL_CURRENT);
    g_assert_cmpfloat_with_epsilon(stirry_gesture_point(arc, 0).x, 0.4, 1e-3);
    g_assert_cmpfloat_with_epsilon(stirry_gesture_point(arc, arc->points->len - 1).x, 0.2, 1e-3);

    const StirryPoint there_and_back[] = {
        {0.1f, 0.5f}, {0.5f, 0.49f}, {0.9f, 0.5f}, {0.5f, 0.51f}, {0.1f, 0.5f}};
    g_autoptr(StirryGesture) scribble = stirry_mark_for_drag(there_and_back, 5, wide);
    g_assert_cmpint(scribble->brush.tool, ==, STIRRY_TOOL_CURRENT);
}

static void test_clicks(void)
{
    const StirryLight lights[] = {{.centre = {1, 0.25f}, .radius = 0.2f},
                                  {.centre = {1.2f, 0.25f}, .radius = 0.1f}};
    g_autoptr(StirryGesture) on =
        stirry_mark_for_click((StirryPoint){0.58f, 0.5f}, lights, 2, wide);
    g_assert_true(on->brush.reverse);
    g_assert_cmpfloat_with_epsilon(stirry_gesture_point(on, 0).x, 0.6, 1e-3);

    g_autoptr(StirryGesture) off =
        stirry_mark_for_click((StirryPoint){0.38f, 0.5f}, lights, 2, wide);
    g_assert_false(off->brush.reverse);
    g_assert_cmpfloat_with_epsilon(stirry_gesture_point(off, 0).x, 0.38, 1e-3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/marks/a-drag-that-curls-round-is-a-swirl", test_circles);
    g_test_add_func("/marks/an-open-drag-is-a-current", test_open_drags);
    g_test_add_func("/marks/a-click-removes-the-nearest-light-or-adds-one", test_clicks);
    return g_test_run();
}
