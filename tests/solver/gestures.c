#include "solver/flow/gestures.h"

static GPtrArray *parse(const char *text)
{
    GError *error = NULL;
    GPtrArray *gestures = stirry_gestures_parse(text, &error);
    g_assert_no_error(error);
    return gestures;
}

static char *rewritten(const char *text)
{
    g_autoptr(GPtrArray) gestures = parse(text);
    GString *result = g_string_new(NULL);
    for (guint i = 0; i < gestures->len; i++)
        stirry_gesture_write(gestures->pdata[i], result);
    return g_string_free(result, FALSE);
}

static void lines_mean_what_they_say(void)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"version 1", ""},
        {"stir radius=0.08 0.2,0.5 0.5,0.4 0.8,0.5",
         "stir radius=0.08 strength=0.5 hardness=0.5 0.2,0.5,0 0.5,0.4,0.5 0.8,0.5,1\n"},
        {"twirl reverse=true 0.5,0.5",
         "twirl radius=0.1 strength=0.5 hardness=0.5 reverse=true 0.5,0.5,0 0.5,0.5,1\n"},
        {"push-left hardness=1 -0.25,1e-1,0.25,0.5",
         "push-left radius=0.1 strength=0.5 hardness=1 -0.25,0.1,0.25,0.5\n"},
        {"wait seconds=2;set drag=0 viscosity=0.5;settle",
         "wait seconds=2\nset viscosity=0.5 drag=0\nsettle\n"},
        {"light 0.7,0.2", "light radius=0.1 0.7,0.2\n"},
        {"current 0,0 1,1", "current radius=0.1 strength=0.5 0,0 1,1\n"},
        {"\uFEFF# a; note\r\n\r\n\t Wait\u00A0 Seconds=10 ;\rsettle \r\n",
         "wait seconds=10\nsettle\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = rewritten(cases[i][0]);
        g_assert_cmpstr(text, ==, cases[i][1]);
    }
}

static void errors_name_the_line_and_the_cause(void)
{
    static const char *const cases[][2] = {
        {"shake 0.5,0.5", "no tool “shake”"},
        {"push size=1 0,0", "no option “size”"},
        {"push radius=0,1 0,0", "radius cannot be “0,1”"},
        {"push radius=0 0,0", "radius cannot be “0”"},
        {"push strength=nan 0,0", "strength cannot be “nan”"},
        {"push reverse=yes 0,0", "true or false"},
        {"push", "needs a point"},
        {"push 0.5", "“0.5” is neither"},
        {"push 0.5, 0.5", "y cannot be “”"},
        {"push 640,480", "x cannot be “640”"},
        {"push 0,0,1e9", "seconds cannot be"},
        {"push 0,0,0,2", "pressure cannot be"},
        {"push 0,0,1 1,1,0", "earlier"},
        {"push 0,0,0 1,1", "every point has a time"},
        {"push 0,0 1,1,1", "every point has a time"},
        {"push radius=0.00001 0,0 1,1", "path is longer"},
        {"light 0,0 1,1", "only one point"},
        {"current 0,0", "two points"},
        {"settle 0,0", "no points"},
        {"wait", "seconds=2"},
        {"wait seconds=inf", "seconds cannot be"},
        {"set", "needs a viscosity"},
        {"set seed=1", "no option “seed”"},
        {"set drag=-1", "drag cannot be"},
        {"dye color=yellow 0.5,0.5", "yellow"},
        {"comb tines=2.5 0.5,0.5", "whole number"},
        {"version 2", "version 2"},
        {"push \xFF", "UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *text = g_strconcat("settle; settle\r\n\n", cases[i][0], "\nsettle", NULL);
        g_assert_null(stirry_gestures_parse(text, &error));
        g_assert_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_GESTURE);
        if (!strstr(error->message, "line 3") || !strstr(error->message, cases[i][1]))
            g_test_fail_printf("%s: %s", cases[i][0], error->message);
    }
}

static void any_gesture_reads_back_exactly(void)
{
    for (uint32_t key = 0; key < 300; key++) {
        const StirryBrush brush = {key % (STIRRY_TOOL_JET + 1),
                                   0.01f + 11 * stirry_random(key, 0),
                                   stirry_random(key, 1),
                                   stirry_random(key, 2),
                                   key % 3 == 0,
                                   stirry_hash(key, 3),
                                   stirry_random_signed(key, 4),
                                   (int)key};
        g_autoptr(StirryGesture) gesture = stirry_gesture_new(brush);
        for (int i = 0, beat = 0; i < 20; i++, beat += (int)(stirry_hash(key, i) % 150000))
            g_assert_true(stirry_gesture_add_point(
                gesture, (StirryGesturePoint){7 * stirry_random_signed(key, 10 + i),
                                              stirry_random(key, 40 + i), beat,
                                              1.2f * stirry_random(key, 70 + i)}));
        g_autoptr(GString) text = g_string_new(NULL);
        stirry_gesture_write(gesture, text);
        g_autoptr(GPtrArray) gestures = parse(text->str);
        const StirryGesture *read = gestures->pdata[0];
        g_assert_cmpmem(&read->brush, sizeof brush, &gesture->brush, sizeof brush);
        g_assert_cmpmem(read->points->data, read->points->len * sizeof(StirryGesturePoint),
                        gesture->points->data, 20 * sizeof(StirryGesturePoint));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gestures/lines-mean-what-they-say", lines_mean_what_they_say);
    g_test_add_func("/gestures/errors-name-the-line-and-the-cause",
                    errors_name_the_line_and_the_cause);
    g_test_add_func("/gestures/any-gesture-reads-back-exactly", any_gesture_reads_back_exactly);
    return g_test_run();
}
