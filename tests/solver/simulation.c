#include "solver/flow/motion-private.h"
#include "tests/solver/canvas.h"

#define STIR "stir radius=0.08 0.2,0.5 0.5,0.4 0.8,0.5\n"

static void assert_replays(StirryPicture *picture, const StirrySettings *settings,
                           StirrySimulation *live)
{
    const StirryJob job = stirry_job_default(1);
    g_autofree char *text = stirry_simulation_text(live);
    g_autoptr(StirrySimulation) replay = canvas_play(picture, settings, text, &job);
    g_autoptr(GBytes) shown = canvas_pixels(picture, live);
    g_autoptr(GBytes) replayed = canvas_pixels(picture, replay);
    if (!g_bytes_equal(shown, replayed))
        g_error("This replays differently:\n%s", text);
}

/* Does one of the things that a dialog can. */
static void act_at_random(StirrySimulation *live, StirrySettings *settings, StirryPoint *hand,
                          GRand *dice, const StirryJob *job)
{
    const int action = g_rand_int_range(dice, 0, 100);
    const float amount = (float)g_rand_double(dice);
    if (action < 40) {
        hand->x = stirry_clamp(hand->x + (float)g_rand_double_range(dice, -0.1, 0.1), -0.1f, 1.1f);
        hand->y = stirry_clamp(hand->y + (float)g_rand_double_range(dice, -0.1, 0.1), -0.1f, 1.1f);
        stirry_simulation_move(live, *hand, 2 * amount, job);
    } else if (action < 68) {
        stirry_simulation_advance(live, (int)(5 * amount), job);
    } else if (action < 78) {
        const StirryTool tool =
            action % 2 ? STIRRY_TOOL_STIR : g_rand_int_range(dice, 1, STIRRY_TOOL_THAW + 1);
        const StirryBrush brush = {tool, 0.01f + 0.2f * amount, 0.7f, amount, action == 70};
        g_assert_true(stirry_simulation_begin(live, brush, *hand, 1, job, NULL));
    } else if (action < 85) {
        stirry_simulation_end(live, job);
    } else if (action < 88) {
        settings->viscosity = amount / 3;
        settings->vorticity = 3 * amount;
        stirry_simulation_set_material(live, settings);
    } else if (action < 89) {
        stirry_simulation_settle(live, job);
    } else if (action < 93) {
        g_assert_true(
            (action < 91 ? stirry_simulation_undo : stirry_simulation_redo)(live, job, NULL));
    } else {
        stirry_motion_unref(stirry_simulation_motion(live, job));
    }
}

static guint8 disc(int x, int y)
{
    return hypot(x - 60, y - 40) < 12 ? 255 : 0;
}

static void the_record_replays_to_the_same_bytes(void)
{
    const StirryJob job = stirry_job_default(2);
    for (guint32 seed = 0; seed < 8; seed++) {
        g_autoptr(StirryPicture) picture = canvas_noise(150, 100);
        if (seed % 2)
            canvas_select(picture, disc);
        g_autoptr(StirrySettings) settings = canvas_settings("resolution=40");
        g_autoptr(StirrySimulation) live =
            canvas_play(picture, settings, seed % 3 ? "" : STIR, &job);
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        StirryPoint hand = {0.5f, 0.5f};
        for (int i = 1; i <= 600; i++) {
            act_at_random(live, settings, &hand, dice, &job);
            if (i % 40 == 0)
                assert_replays(picture, settings, live);
        }
    }
}

static void undo_and_redo_return_each_moment(void)
{
    enum { STEPS = 23 };
    const StirryJob job = stirry_job_default(1);
    g_autoptr(StirryPicture) picture = canvas_noise(120, 80);
    g_autoptr(StirrySettings) settings = canvas_settings("resolution=32");
    g_autoptr(GPtrArray) moments = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GString) text = g_string_new(NULL);
    StirrySimulation *live = NULL;
    for (int i = 0; i <= STEPS; i++) {
        stirry_simulation_free(live);
        live = canvas_play(picture, settings, text->str, &job);
        g_ptr_array_add(moments, canvas_pixels(picture, live));
        g_string_append_printf(text, "%s 0.%d,0.3,0 0.5,0.%d,0.1; wait seconds=0.1\n",
                               (const char *[]){"stir", "push", "freeze", "twirl", "thaw"}[i % 5],
                               i % 9, i % 7);
    }
    for (int i = 1; i <= 2 * STEPS; i++) {
        if (i <= STEPS) /* redo comes back to this */
            g_ptr_array_add(moments, canvas_pixels(picture, live));
        g_assert_true(
            (i <= STEPS ? stirry_simulation_undo : stirry_simulation_redo)(live, &job, NULL));
        g_autoptr(GBytes) now = canvas_pixels(picture, live);
        g_assert_true(
            g_bytes_equal(now, moments->pdata[i <= STEPS ? STEPS - i : 3 * STEPS + 1 - i]));
        g_assert_true(stirry_simulation_can_undo(live) == (i != STEPS));
        g_assert_true(stirry_simulation_can_redo(live) == (i != 2 * STEPS));
        stirry_simulation_advance(live, i % 3, &job);
    }
    stirry_simulation_free(live);
}

static void a_refusal_changes_nothing(void)
{
    StirryJob job = stirry_job_default(1);
    g_autoptr(StirryPicture) picture = canvas_noise(120, 80);
    g_autoptr(StirrySettings) settings = canvas_settings("engine=warp");
    g_autoptr(StirrySimulation) live = canvas_play(picture, settings, "bloat 0.5,0.5", &job);
    g_autoptr(GBytes) before = canvas_pixels(picture, live);
    g_autoptr(GPtrArray) lines = stirry_gestures_parse("twirl 0.5,0.5\n" STIR, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_false(stirry_simulation_replay(live, lines, 0, &job, &error));
    g_assert_nonnull(strstr(error->message, "line 2: stir needs engine=fluid"));

    g_clear_error(&error);
    g_ptr_array_set_size(lines, 1);
    job.cancelled = &(int){TRUE};
    g_assert_false(stirry_simulation_replay(live, lines, 0, &job, &error));
    g_assert_error(error, STIRRY_ERROR, STIRRY_ERROR_CANCELLED);
    g_autoptr(GBytes) after = canvas_pixels(picture, live);
    g_assert_true(g_bytes_equal(before, after));
    assert_replays(picture, settings, live);
}

static void paint_follows_the_hand_goes_on_and_rests(void)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryPicture) ramp = canvas_ramp(300, 200);
    g_autoptr(StirrySettings) settings = canvas_settings("");
    g_autoptr(StirrySimulation) live =
        canvas_play(ramp, settings, "stir 0.3,0.5,0 0.6,0.5,0.5", &job);
    g_autoptr(GBytes) lifted = canvas_pixels(ramp, live);
    g_assert_cmpfloat_with_epsilon(canvas_origin(ramp, lifted, 180, 100).x, 90, 30);
    stirry_simulation_advance(live, 60, &job);
    g_autoptr(GBytes) later = canvas_pixels(ramp, live);
    float furthest = 0;
    for (int x = 0; x < 300; x++)
        furthest = MAX(furthest, (float)x - canvas_origin(ramp, later, x, 100).x);
    g_assert_cmpfloat(furthest, >, 110);
    stirry_simulation_advance(live, 4 * 60, &job);
    g_assert_true(stirry_simulation_at_rest(live));
}

static void any_size_gets_the_same_motion(void)
{
    static const char gestures[] =
        STIR "twirl radius=0.3 0.4,0.5; push 0.5,0.5 0.6,0.6; wait seconds=0.5";
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirrySettings) settings = canvas_settings("resolution=96");
    StirryGrid *origins[2][2];
    for (int i = 0; i < 2; i++) {
        g_autoptr(StirryPicture) picture =
            stirry_picture_new(900 << 2 * i, 600 << 2 * i, STIRRY_DEPTH_U8, NULL);
        g_autoptr(StirrySimulation) simulation = canvas_play(picture, settings, gestures, &job);
        g_autoptr(StirryMotion) motion = stirry_simulation_motion(simulation, &job);
        for (int axis = 0; axis < 2; axis++)
            origins[i][axis] = stirry_grid_new(picture->extent, 100);
        stirry_motion_origins(motion, origins[i][0], origins[i][1], &job);
    }
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < stirry_grid_count(origins[0][axis]); i++)
            g_assert_cmpfloat_with_epsilon(origins[0][axis]->values[i], origins[1][axis]->values[i],
                                           0.005);
        stirry_grid_free(origins[0][axis]);
        stirry_grid_free(origins[1][axis]);
    }
}

/* The stream function sin πx sin πy is steady, and paint stays on its contours. */
static float stream(float x, float y)
{
    return sinf(STIRRY_PI * x) * sinf(STIRRY_PI * y);
}

static void paint_stays_on_the_streamlines_of_a_steady_flow(void)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryPicture) picture = canvas_noise(500, 500);
    g_autoptr(StirrySettings) settings = canvas_settings("engine=warp resolution=64");
    g_autoptr(StirryGrid) u = stirry_grid_new(picture->extent, 64);
    g_autoptr(StirryGrid) v = stirry_grid_new_like(u);
    for (int i = 0; i < 64 * 64; i++) {
        const StirryPoint at = stirry_grid_centre(u, i % 64, i / 64);
        u->values[i] = stream(at.x, at.y + 0.5f);
        v->values[i] = -stream(at.x + 0.5f, at.y);
    }
    g_autoptr(StirrySimulation) simulation =
        stirry_simulation_new(picture, settings, &(StirryStart){.u = u, .v = v}, &job, NULL);
    /* The middle goes round in two seconds: this is five and a half turns, and more maps than fit.
     */
    g_assert_true(stirry_simulation_replay(simulation, NULL, 11, &job, NULL));
    g_autoptr(StirryMotion) motion = stirry_simulation_motion(simulation, &job);
    stirry_motion_origins(motion, u, v, &job);
    for (int i = 0; i < 64 * 64; i++) {
        const StirryPoint at = stirry_grid_centre(u, i % 64, i / 64);
        g_assert_cmpfloat_with_epsilon(stream(u->values[i], v->values[i]), stream(at.x, at.y),
                                       0.02);
    }
    g_assert_cmpfloat_with_epsilon(u->values[32 * 64 + 32], 31.5 / 64, 0.001);
    g_assert_cmpfloat_with_epsilon(v->values[32 * 64 + 32], 31.5 / 64, 0.001);
}

/* Well mixed paint has the picture's mean colour, which is not that of its middle. */
static void long_stirring_keeps_the_mean_colour(void)
{
    const StirryJob job = stirry_job_default(1);
    g_autoptr(StirryPicture) picture = canvas_noise(240, 160);
    for (int y = 0; y < 160; y++)
        for (int x = 0; x < 240; x++)
            *stirry_picture_pixel(picture, x, y) = abs(x - 120) < 60 && abs(y - 80) < 40 ? 240 : 0;
    g_autoptr(GString) text = g_string_new("stir");
    for (int i = 0; i < 1800; i++)
        g_string_append_printf(text, " %.3f,%.3f,%.1f", 0.5 + 0.4 * sin(0.13 * i),
                               0.5 + 0.4 * sin(0.21 * i), i / 10.0);
    g_autoptr(StirrySettings) settings = canvas_settings("resolution=32");
    g_autoptr(StirrySimulation) simulation = canvas_play(picture, settings, text->str, &job);
    g_autoptr(GBytes) pixels = canvas_pixels(picture, simulation);
    const guint8 *bytes = g_bytes_get_data(pixels, NULL);
    double sum = 0;
    for (int i = 0; i < 240 * 160; i++)
        sum += bytes[4 * i];
    g_assert_cmpfloat_with_epsilon(sum / (240 * 160), 60, 30);
}

/* Long and hard enough for many folds, which a live simulation makes ahead on another thread. */
static void early_folds_change_nothing(void)
{
    const StirryJob job = stirry_job_default(2);
    g_autoptr(StirryPicture) picture = canvas_noise(120, 80);
    g_autoptr(StirrySettings) settings = canvas_settings("resolution=48");
    g_autoptr(StirrySimulation) live = canvas_play(picture, settings, "", &job);
    stirry_simulation_begin(live, stirry_brush_default(STIRRY_TOOL_STIR), (StirryPoint){0.5f, 0.5f},
                            1, &job, NULL);
    for (int tick = 0; tick < 900; tick++) {
        const StirryPoint hand = {0.5f + 0.4f * sinf(0.13f * (float)tick),
                                  0.5f + 0.4f * sinf(0.09f * (float)tick)};
        stirry_simulation_move(live, hand, 1, &job);
        stirry_simulation_advance(live, 1, &job);
    }
    stirry_simulation_end(live, &job);
    g_autoptr(StirryMotion) motion = stirry_simulation_motion(live, &job);
    g_assert_cmpint(motion->chain.count, >=, STIRRY_CHAIN_LENGTH);
    g_autofree char *text = stirry_simulation_text(live);
    g_autoptr(StirrySimulation) replay = canvas_play(picture, settings, text, &job);
    g_autoptr(GBytes) seen = canvas_pixels(picture, live),
                      replayed = canvas_pixels(picture, replay);
    g_assert_true(g_bytes_equal(seen, replayed));
}

static void damage_and_the_overlay_follow_the_brush(void)
{
    const StirryJob job = stirry_job_default(1);
    g_autoptr(StirryPicture) picture = canvas_noise(200, 100);
    g_autoptr(StirrySettings) settings = canvas_settings("");
    g_autoptr(StirrySimulation) live = canvas_play(picture, settings, "", &job);
    stirry_simulation_take_damage(live);
    stirry_simulation_begin(live, stirry_brush_default(STIRRY_TOOL_FREEZE),
                            (StirryPoint){0.25f, 0.5f}, 1, &job, NULL);
    stirry_simulation_move(live, (StirryPoint){0.5f, 0.25f}, 1, &job);
    const StirryRect damage = stirry_simulation_take_damage(live);
    g_assert_cmpmem(&damage, sizeof damage, (&(StirryRect){40, 15, 71, 46}), sizeof damage);
    g_assert_cmpint(stirry_simulation_take_damage(live).width, ==, 0);
    guint8 hold[100][200];
    stirry_simulation_draw_hold(live, (StirryView){{0, 0, 200, 100}, 1}, hold[0], 200);
    double area = 0;
    for (int y = 0; y < 100; y++)
        for (int x = 0; x < 200; x++)
            area += hold[y][x] / 255.0;
    g_assert_cmpfloat_with_epsilon(area, G_PI * 100 + 20 * hypot(50, 25), 25);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/simulation/the-record-replays-to-the-same-bytes",
                    the_record_replays_to_the_same_bytes);
    g_test_add_func("/simulation/undo-and-redo-return-each-moment",
                    undo_and_redo_return_each_moment);
    g_test_add_func("/simulation/a-refusal-changes-nothing", a_refusal_changes_nothing);
    g_test_add_func("/simulation/paint-follows-the-hand-goes-on-and-rests",
                    paint_follows_the_hand_goes_on_and_rests);
    g_test_add_func("/simulation/any-size-gets-the-same-motion", any_size_gets_the_same_motion);
    g_test_add_func("/simulation/paint-stays-on-the-streamlines-of-a-steady-flow",
                    paint_stays_on_the_streamlines_of_a_steady_flow);
    g_test_add_func("/simulation/damage-and-the-overlay-follow-the-brush",
                    damage_and_the_overlay_follow_the_brush);
    g_test_add_func("/simulation/long-stirring-keeps-the-mean-colour",
                    long_stirring_keeps_the_mean_colour);
    g_test_add_func("/simulation/early-folds-change-nothing", early_folds_change_nothing);
    return g_test_run();
}
