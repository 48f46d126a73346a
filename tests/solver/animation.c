#include "solver/animation.h"

#include "solver/scene-private.h"
#include "tests/solver/scenery.h"

enum { WIDTH = 240, HEIGHT = 160, BYTES = 4 * WIDTH * HEIGHT, FRAMES = 13 };

static const char *const runs[] = {
    "",
    "brushwork=0",
    "brushwork=0.6",
    "flow=still brushwork=0 hold=0 duration=0 | stir radius=0.3 0.5,0.8,0 0.6,0.8,0.13",
    "flow=still duration=0 | stir radius=0.2 0.2,0.3 0.8,0.3",
    "flow=still hold=0 duration=0 | push radius=0.4 strength=1 0.4,0.65 0.5,0.5",
    "flow=still brushwork=0 duration=0 | twirl radius=0.4 0.5,0.6,0 0.5,0.6,1",
};
static const char *const loops[] = {
    "loop=true",
    "loop=true brushwork=0 hold=0",
    "loop=true flow=still hold=0 brushwork=0 | stir radius=0.2 0.2,0.8 0.8,0.7; settle",
};

static guint8 *draw(const StirryScene *scene, const StirryJob *job)
{
    return scenery_draw(scene, (StirryView){{0, 0, WIDTH, HEIGHT}, 1}, job);
}

/* Returns the frames from `first` on. */
static GPtrArray *frames_of(StirryPicture *picture, const char *changes, int first,
                            const StirryJob *job)
{
    g_autofree char *all = g_strdup_printf("frames=%d%s%s", FRAMES, *changes ? " " : "", changes);
    g_autoptr(StirryScene) scene = scenery_scene(picture, all, NULL, job);
    g_autoptr(StirryAnimation) animation = stirry_animation_new(scene, scene->settings, job, NULL);
    GPtrArray *frames = g_ptr_array_new_with_free_func(g_free);
    for (int i = first; i < FRAMES; i++) {
        g_autoptr(StirryScene) frame = stirry_animation_frame(animation, i, job, NULL);
        g_ptr_array_add(frames, draw(frame, job));
    }
    return frames;
}

static GPtrArray *landscape_frames(const char *changes)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryPicture) picture = scenery_picture(scenery_landscape, WIDTH, HEIGHT);
    return frames_of(picture, changes, 0, &job);
}

static double step_after(const GPtrArray *frames, int index)
{
    const guint8 *a = frames->pdata[index], *b = frames->pdata[(index + 1) % FRAMES];
    double sum = 0;
    for (int i = 0; i < BYTES; i++)
        sum += abs(a[i] - b[i]);
    return sum / BYTES;
}

static void test_a_run_ends_in_the_still_picture(void)
{
    g_autoptr(StirryPicture) picture = scenery_picture(scenery_landscape, WIDTH, HEIGHT);
    for (size_t i = 0; i < 2; i++) {
        g_autoptr(GPtrArray) frames = landscape_frames(runs[i]);
        g_autofree guint8 *still = scenery_paint(picture, runs[i]);
        g_assert_cmpmem(frames->pdata[FRAMES - 1], BYTES, still, BYTES);
        if (i == 1)
            g_assert_cmpmem(frames->pdata[0], BYTES, picture->pixels, BYTES);
    }
}

static void test_a_frame_is_the_paint_at_its_time(void)
{
    g_autoptr(StirryPicture) picture = scenery_picture(scenery_landscape, WIDTH, HEIGHT);
    g_autoptr(GPtrArray) frames = landscape_frames("brushwork=0 duration=1");
    g_autofree guint8 *half = scenery_paint(picture, "brushwork=0 duration=0.5");
    g_assert_cmpmem(frames->pdata[FRAMES / 2], BYTES, half, BYTES);
}

/* Even with more frames than ticks, or a gesture of two points. */
static double mean_alpha(const guint8 *pixels)
{
    double sum = 0;
    for (int i = 3; i < BYTES; i += 4)
        sum += pixels[i];
    return sum / (255 * WIDTH * HEIGHT);
}

static void test_an_opaque_picture_fades_frame_by_frame(void)
{
    g_autoptr(GPtrArray) run = landscape_frames("decay=1 fade-to=transparency");
    g_autoptr(GPtrArray) loop =
        landscape_frames("decay=1 fade-to=transparency loop=true brushwork=0");
    for (int i = 0; i < FRAMES; i++) {
        g_assert_cmpfloat_with_epsilon(mean_alpha(run->pdata[i]), exp(-i / (FRAMES - 1.0)), 0.03);
        g_assert_cmpfloat_with_epsilon(mean_alpha(loop->pdata[i]), exp(-1), 0.03);
    }
}

static void test_a_run_neither_stalls_nor_jumps(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(GPtrArray) frames = landscape_frames(runs[i]);
        g_test_message("%s", runs[i]);
        for (int n = 1; n < FRAMES - 2; n++) {
            const double usual = (step_after(frames, n - 1) + step_after(frames, n + 1)) / 2;
            g_assert_cmpfloat(step_after(frames, n), >, usual / 1.5);
            g_assert_cmpfloat(step_after(frames, n), <, usual * 1.5);
        }
    }
}

/* All steps take the same time, so the last may be the largest, but only by chance. */
static void test_a_loop_has_no_seam(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(loops); i++) {
        g_autoptr(GPtrArray) frames = landscape_frames(loops[i]);
        double largest = 0;
        for (int n = 0; n < FRAMES - 1; n++)
            largest = MAX(largest, step_after(frames, n));
        g_assert_cmpfloat(largest, >, 0.1);
        g_assert_cmpfloat(step_after(frames, FRAMES - 1), <=, 1.02 * largest);
    }
}

static void test_any_job_makes_the_same_frames(void)
{
    const StirryJob plain = {1, STIRRY_VECTOR_BASELINE};
    g_autoptr(StirryPicture) picture = scenery_picture(scenery_landscape, WIDTH, HEIGHT);
    for (size_t i = 0; i < G_N_ELEMENTS(runs) + G_N_ELEMENTS(loops); i++) {
        const char *changes = i < G_N_ELEMENTS(runs) ? runs[i] : loops[i - G_N_ELEMENTS(runs)];
        g_autoptr(GPtrArray) all = landscape_frames(changes);
        g_autoptr(GPtrArray) late = frames_of(picture, changes, FRAMES - 3, &plain);
        for (int n = 0; n < 3; n++)
            g_assert_cmpmem(late->pdata[n], BYTES, all->pdata[FRAMES - 3 + n], BYTES);
    }
}

/* Large enough for some tiles to be copied from the first frame. */
static void test_a_frame_alone_is_the_frame_in_its_turn(void)
{
    const StirryJob job = stirry_job_default(0);
    const StirryView view = {{0, 0, 900, 600}, 1};
    g_autoptr(StirryPicture) picture = scenery_picture(scenery_landscape, 900, 600);
    g_autoptr(StirryScene) scene = scenery_scene(picture, "frames=4 loop=true", NULL, &job);
    g_autoptr(GPtrArray) drawn = g_ptr_array_new_with_free_func(g_free);
    for (int first = 0; first <= 2; first += 2) {
        g_autoptr(StirryAnimation) animation =
            stirry_animation_new(scene, scene->settings, &job, NULL);
        for (int i = first; i <= 2; i += 2) {
            g_autoptr(StirryScene) frame = stirry_animation_frame(animation, i, &job, NULL);
            g_ptr_array_add(drawn, scenery_draw(frame, view, &job));
        }
    }
    g_assert_cmpmem(drawn->pdata[1], 4 * 900 * 600, drawn->pdata[2], 4 * 900 * 600);
}

static void test_what_is_held_stays_still(void)
{
    enum { GROUND = BYTES / HEIGHT * (HEIGHT * 85 / 100) };
    static const char *const cases[] = {"hold=1", "hold=1 loop=true"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) frames = landscape_frames(cases[i]);
        for (int n = 1; n < FRAMES; n++)
            g_assert_cmpmem((guint8 *)frames->pdata[n] + GROUND, BYTES - GROUND,
                            (guint8 *)frames->pdata[0] + GROUND, BYTES - GROUND);
    }
}

static void test_kept_obstacles_keep_their_bytes(void)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryPicture) picture = scenery_picture(scenery_landscape, WIDTH, HEIGHT);
    guint8 *mask = g_malloc(BYTES / 4);
    for (int i = 0; i < BYTES / 4; i++)
        mask[i] = abs(i % WIDTH - 100) + abs(i / WIDTH - 50) < 25 ? 255 : 0;
    picture->selection = g_bytes_new_take(mask, BYTES / 4);
    static const char *const cases[] = {"paint-obstacles=false", "paint-obstacles=false loop=true",
                                        "brushwork=0", "brushwork=0 loop=true"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) frames = frames_of(picture, cases[i], 0, &job);
        for (int n = 0; n < FRAMES; n++)
            for (int byte = 0; byte < BYTES; byte++)
                if (mask[byte / 4])
                    g_assert_cmpint(((guint8 *)frames->pdata[n])[byte], ==, picture->pixels[byte]);
    }
}

/* Returns the share of the picture that is further than 0.025 from the middle of every stroke. */
static double bare_share(const StirryScene *scene)
{
    g_autoptr(StirryGrid) marks = stirry_grid_new(scene->picture->extent, 200);
    const GArray *strokes = scene->painting->strokes;
    for (guint i = 0; i < strokes->len; i++) {
        const StirryStroke *stroke = &g_array_index(strokes, StirryStroke, i);
        if (stroke->opacity > 0.9f &&
            stirry_extent_depth(scene->picture->extent, stroke->centre) > -0.01f)
            marks->values[stirry_grid_index(marks, stroke->centre)] = 1;
    }
    g_autoptr(StirryGrid) distance = stirry_grid_distance(marks, 1);
    int bare = 0;
    for (int i = 0; i < stirry_grid_count(distance); i++)
        bare += distance->values[i] > 0.025f;
    return (double)bare / stirry_grid_count(distance);
}

static void test_travelling_strokes_leave_no_holes(void)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryPicture) picture = scenery_picture(scenery_landscape, WIDTH, HEIGHT);
    for (int seed = 0; seed < 6; seed++) {
        g_autofree char *changes =
            g_strdup_printf("frames=9 hold=0 seed=%d loop=%s", seed, seed % 2 ? "true" : "false");
        g_autoptr(StirryScene) scene = scenery_scene(picture, changes, NULL, &job);
        g_autoptr(StirryAnimation) animation =
            stirry_animation_new(scene, scene->settings, &job, NULL);
        g_autoptr(StirryScene) first = stirry_animation_frame(animation, 0, &job, NULL);
        g_assert_cmpfloat(bare_share(first), <, 0.003);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/animation/a-run-ends-in-the-still-picture",
                    test_a_run_ends_in_the_still_picture);
    g_test_add_func("/animation/a-frame-is-the-paint-at-its-time",
                    test_a_frame_is_the_paint_at_its_time);
    g_test_add_func("/animation/a-run-neither-stalls-nor-jumps",
                    test_a_run_neither_stalls_nor_jumps);
    g_test_add_func("/animation/an-opaque-picture-fades-frame-by-frame",
                    test_an_opaque_picture_fades_frame_by_frame);
    g_test_add_func("/animation/a-loop-has-no-seam", test_a_loop_has_no_seam);
    g_test_add_func("/animation/any-job-makes-the-same-frames", test_any_job_makes_the_same_frames);
    g_test_add_func("/animation/a-frame-alone-is-the-frame-in-its-turn",
                    test_a_frame_alone_is_the_frame_in_its_turn);
    g_test_add_func("/animation/what-is-held-stays-still", test_what_is_held_stays_still);
    g_test_add_func("/animation/kept-obstacles-keep-their-bytes",
                    test_kept_obstacles_keep_their_bytes);
    g_test_add_func("/animation/travelling-strokes-leave-no-holes",
                    test_travelling_strokes_leave_no_holes);
    return g_test_run();
}
