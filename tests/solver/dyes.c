#include "solver/dye/islands.h"
#include "tests/solver/vat.h"

#define STIR "stir radius=0.15 0.2,0.5 0.5,0.3 0.8,0.6;"

static void assert_colour(StirryLinear got, StirryLinear wanted, double within)
{
    g_assert_cmpfloat_with_epsilon(got.r, wanted.r, within);
    g_assert_cmpfloat_with_epsilon(got.g, wanted.g, within);
    g_assert_cmpfloat_with_epsilon(got.b, wanted.b, within);
    g_assert_cmpfloat_with_epsilon(got.a, wanted.a, within);
}

static void dyes_and_paints_give_the_colour_back(void)
{
    for (uint32_t i = 0; i < 10000; i++) {
        StirryLinear colour = {stirry_random(i, 0), stirry_random(i, 1), stirry_random(i, 2), 0.7f};
        if (i < 8)
            colour = (StirryLinear){(float)(i & 1), (float)(i >> 1 & 1), (float)(i >> 2), 1};
        assert_colour(stirry_dyes_scaled(colour, (StirryDyeAmounts){1, 1, 1, 1}), colour, 1e-7);
        for (StirryMixing mixing = 0; mixing <= STIRRY_MIXING_LIGHT; mixing++)
            assert_colour(stirry_colour_of(stirry_paint_of(colour, mixing), mixing), colour, 2e-6);
    }
}

static guint32 blue_and_yellow(float x, float y)
{
    return x < 0.5f ? 0x002185 : 0xfcd200;
}

static void blue_and_yellow_make_green(void)
{
    g_autoptr(StirryPicture) picture = vat_new(blue_and_yellow);
    g_autoptr(GBytes) paint = vat_after(picture, "diffusion=10", STIR "wait seconds=10");
    const StirryLinear green = vat_at(paint, 100, 100);
    g_test_message("linear %.3f %.3f %.3f", green.r, green.g, green.b);
    g_assert_cmpfloat(green.g, >, 0.2);
    g_assert_cmpfloat(green.g, >, 3 * MAX(green.r, green.b));

    g_autoptr(GBytes) light = vat_after(picture, "diffusion=10 mixing=light", "wait seconds=10");
    assert_colour(vat_at(light, 100, 100), (StirryLinear){0.487f, 0.330f, 0.117f, 1}, 0.005);
}

static guint32 teal(float x, float y)
{
    return 0x1f8a7a;
}

static void a_colour_mixed_with_itself_is_unchanged(void)
{
    g_autoptr(StirryPicture) picture = vat_new(teal);
    g_autoptr(GBytes) source = canvas_source(picture);
    g_autoptr(GBytes) after =
        vat_after(picture, "diffusion=0.3", "dye color=#1f8a7a 0.3,0.4;" STIR);
    EACH_PIXEL
        assert_colour(vat_at(after, x, y), vat_at(source, x, y), 5e-4);
}

static guint32 stripe(float x, float y)
{
    return fabsf(x - 0.5f) < 0.01f ? 0xffffff : 0;
}

static double variance(GBytes *pixels)
{
    double sum = 0, squares = 0;
    for (int x = 0; x < VAT_SIDE; x++) {
        sum += vat_at(pixels, x, 50).r;
        squares += vat_at(pixels, x, 50).r * pow((x + 0.5) / VAT_SIDE - 0.5, 2);
    }
    return squares / sum;
}

static void diffusion_spreads_by_2dt_and_keeps_the_dye(void)
{
    g_autoptr(StirryPicture) picture = vat_new(stripe);
    g_autoptr(GBytes) source = canvas_source(picture);
    for (int seconds = 1; seconds <= 4; seconds *= 2) {
        g_autofree char *wait = g_strdup_printf("wait seconds=%d", seconds);
        g_autoptr(GBytes) after = vat_after(picture, "diffusion=2 mixing=light", wait);
        const double diffusivity = 2e-4 * 2 * 2;
        g_assert_cmpfloat_with_epsilon(
            (variance(after) - variance(source)) / (2 * diffusivity * seconds), 1, 0.01);
        g_assert_cmpfloat_with_epsilon(vat_red(after, 0, VAT_SIDE) / 0.02, 1, 1e-3);
    }
}

static guint32 red_and_blue_stripes(float x, float y)
{
    return !stripe(x, y) ? 0 : y < 0.5f ? 0xff0000 : 0x0000ff;
}

static void one_dye_can_bleed_alone(void)
{
    g_autoptr(StirryPicture) picture = vat_new(red_and_blue_stripes);
    g_autoptr(GBytes) after = vat_after(picture, "red-diffusion=3 mixing=light", "wait seconds=1");
    g_autoptr(GBytes) source = canvas_source(picture);
    g_assert_cmpfloat(vat_at(after, 104, 50).r, >, 0.02);
    for (int x = 90; x < 110; x++)
        assert_colour(vat_at(after, x, 150), vat_at(source, x, 150), 1e-4);
}

static guint32 magenta(float x, float y)
{
    return 0xff00ff;
}

static void decay_is_exponential_and_brightness_multiplies(void)
{
    const float left = expf(-1.4f);
    const struct {
        const char *changes;
        StirryLinear wanted;
    } cases[] = {
        {"decay=0.7", {1, 1 - left, 1, 1}},
        {"decay=0.7 diffusion=1", {1, 1 - left, 1, 1}},
        {"decay=0.7 paper=#000000", {left, 0, left, 1}},
        {"decay=0.7 fade-to=transparency", {1, 0, 1, left}},
        {"decay=0.7 fade-to=transparency diffusion=1", {1, 0, 1, left}},
        {"red-decay=0.7 paper=#000000", {left, 0, 1, 1}},
        {"brightness=0.5 blue-brightness=0.5", {0.5f, 0, 0.25f, 1}},
    };
    g_autoptr(StirryPicture) picture = vat_new(magenta);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) after = vat_after(picture, cases[i].changes, "wait seconds=2");
        assert_colour(vat_at(after, 77, 33), cases[i].wanted, 1e-3);
    }
}

static void transport_keeps_the_dye(void)
{
    g_autoptr(StirryPicture) picture = vat_new(vat_black);
#define POUR "dye color=#ff0000 radius=0.2 0.4,0.45;"
    g_autoptr(GBytes) before = vat_after(picture, "mixing=light", POUR);
    g_autoptr(GBytes) after = vat_after(picture, "mixing=light", POUR STIR "wait seconds=2");
    const double kept = vat_red(after, 0, VAT_SIDE) / vat_red(before, 0, VAT_SIDE);
    g_test_message("%.4f is left", kept);
    g_assert_cmpfloat(vat_at(before, 80, 90).r, >, 0.99);
    g_assert_false(g_bytes_equal(before, after));
    g_assert_cmpfloat_with_epsilon(kept, 1, 0.02);
}

static guint8 channel_banks(int x, int y)
{
    return abs(y - 100) > 12 ? 255 : 0;
}

static void a_sink_takes_what_a_source_gives(void)
{
    g_autoptr(StirryPicture) picture = vat_new(vat_black);
    canvas_select(picture, channel_banks);
    const char *changes = "mixing=light paper=#000000 edges=open drag=0 viscosity=0";
#define RUNNING "jet 0.1,0.5 0.2,0.5; source color=#ff0000 radius=0.05 0.3,0.5;"
#define SINK "sink radius=0.15 0.65,0.5;"
    g_autoptr(GBytes) open = vat_after(picture, changes, RUNNING "wait seconds=3");
    g_autoptr(GBytes) sunk = vat_after(picture, changes, RUNNING SINK "wait seconds=3");
    g_autoptr(GBytes) later = vat_after(picture, changes, RUNNING SINK "wait seconds=4");
    g_assert_cmpfloat(vat_red(open, 170, 200), >, 0.04);
    g_assert_cmpfloat(vat_red(sunk, 170, 200), <, 0.01 * vat_red(open, 170, 200));
    g_assert_cmpfloat_with_epsilon(vat_red(later, 0, 200) / vat_red(sunk, 0, 200), 1, 0.02);
}

static void fixtures_are_moved_and_removed(void)
{
    g_autoptr(StirryPicture) picture = vat_new(vat_black);
    g_autoptr(GBytes) after =
        vat_after(picture, "",
                  "source color=#ff0000 0.2,0.2; source color=#ff0000 0.8,0.2;"
                  "move 0.22,0.2 0.22,0.8; source reverse=true 0.8,0.22; wait seconds=1");
    g_assert_cmpfloat(vat_at(after, 40, 160).r, >, 0.99);
    g_assert_cmpfloat(vat_at(after, 40, 40).r + vat_at(after, 160, 40).r, ==, 0);
}

static void dye_follows_liquify(void)
{
    g_autoptr(StirryPicture) picture = vat_new(vat_black);
    g_autoptr(GBytes) after = vat_after(
        picture, "",
        "dye color=#ff0000 radius=0.03 0.3,0.5; push radius=0.2 strength=1 0.3,0.5 0.6,0.5");
    g_assert_cmpfloat(vat_at(after, 120, 100).r, >, 0.95);
    g_assert_cmpfloat(vat_at(after, 60, 100).r, <, 0.01);
}

static guint32 rings(float x, float y)
{
    return 0x010101 * (guint32)(128 + 100 * sinf(150 * hypotf(x - 0.3f, y - 0.4f)));
}

static void a_little_diffusion_changes_little(void)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirryPicture) picture = vat_new(rings);
    g_autoptr(StirrySettings) settings = canvas_settings("resolution=64");
    g_autoptr(StirrySimulation) simulation = canvas_play(picture, settings, STIR, &job);
    g_autoptr(StirryMotion) motion = stirry_simulation_motion(simulation, &job);
    g_assert_false(stirry_motion_is_dyed(motion));

    g_autoptr(GBytes) sharp = vat_after(picture, "", STIR);
    g_autoptr(GBytes) soft = vat_after(picture, "diffusion=0.05", STIR);
    g_assert_false(g_bytes_equal(sharp, soft));
    double change = 0;
    EACH_PIXEL
        change += fabsf(vat_at(soft, x, y).r - vat_at(sharp, x, y).r) / (VAT_SIDE * VAT_SIDE);
    g_assert_cmpfloat(change, <, 0.01);
}

static guint8 diagonal(int x, int y)
{
    return x == y ? 255 : 0;
}

static guint32 red_above_the_diagonal(float x, float y)
{
    return x > y ? 0xff0000 : x == y ? 0x00ff00 : 0;
}

static void no_dye_passes_a_wall(void)
{
    g_autoptr(StirryPicture) picture = vat_new(red_above_the_diagonal);
    g_autoptr(GBytes) source = canvas_source(picture);
    canvas_select(picture, diagonal);
    for (int scheme = 0; scheme <= STIRRY_ADVECTION_BFECC; scheme++) {
        g_autofree char *changes = g_strdup_printf(
            "diffusion=3 mixing=light brightness=0.9 dye-resolution=77 advection=%s",
            stirry_setting_find("advection", NULL)->choices[scheme].name);
        g_autoptr(GBytes) after = vat_after(picture, changes,
                                            "drop color=#ff0000 radius=0.2 0.55,0.45;"
                                            "dye color=#ff0000 radius=0.3 0.55,0.45;" STIR);
        EACH_PIXEL {
            if (x == y)
                g_assert_true(canvas_same_pixel(picture, after, source, x, y));
            else
                g_assert_cmpfloat_with_epsilon(vat_at(after, x, y).r, x > y ? 0.9 : 0, 1e-3);
        }
    }
}

static void a_drop_follows_jaffers_formula(void)
{
    g_autoptr(StirryPicture) ramp = canvas_ramp(VAT_SIDE, VAT_SIDE);
    g_autoptr(GBytes) after = vat_after(ramp, "", "drop color=#0000ff radius=0.15 0.4,0.5");
    EACH_PIXEL {
        const double distance = hypot(x + 0.5 - 80, y + 0.5 - 100);
        const StirryPoint origin = canvas_origin(ramp, after, x, y);
        const double dx = origin.x + 0.5 - 80, dy = origin.y + 0.5 - 100;
        const double pushed = sqrt(1 + 30 * 30 / (dx * dx + dy * dy));
        if (distance < 29.4)
            assert_colour(vat_at(after, x, y), (StirryLinear){0, 0, 1, 1}, 1e-3);
        else if (distance > 32)
            g_assert_cmpfloat(hypot(80 + dx * pushed - x - 0.5, 100 + dy * pushed - y - 0.5), <,
                              0.3);
    }
}

static void drops_push_earlier_ones_into_crisp_rings(void)
{
    g_autoptr(StirryPicture) picture = vat_new(vat_black);
    g_autoptr(GBytes) after =
        vat_after(picture, "dye-resolution=32",
                  "drop color=#ff0000 radius=0.2 0.5,0.5; drop color=#0000ff radius=0.15 0.5,0.5");
    EACH_PIXEL {
        const double distance = hypot(x + 0.5 - 100, y + 0.5 - 100);
        if (fabs(distance - 30) > 0.6 && fabs(distance - 50) > 0.6)
            g_assert_cmpfloat_with_epsilon(vat_at(after, x, y).r, distance > 30 && distance < 50,
                                           1e-3);
    }
}

static void the_oldest_of_many_drops_stay(void)
{
    g_autoptr(StirryPicture) picture = vat_new(vat_black);
    g_autoptr(GString) gestures = g_string_new(NULL);
    for (int i = 0; i < 25; i++)
        g_string_append_printf(
            gestures, "drop color=#ff0000 radius=0.04 0.%d,0.%d; twirl 0.5,0.5,0 0.5,0.5,0.1;",
            3 + i % 5, 3 + i / 5);
    g_autoptr(GBytes) after = vat_after(picture, "mixing=light", gestures->str);
    g_assert_cmpfloat_with_epsilon(vat_red(after, 0, VAT_SIDE) / (25 * G_PI * 0.04 * 0.04), 1,
                                   0.03);
}

static void a_comb_follows_its_formula(void)
{
    g_autoptr(StirryPicture) ramp = canvas_ramp(VAT_SIDE, VAT_SIDE);
    for (int tines = 1; tines <= 4; tines++) {
        g_autofree char *comb =
            g_strdup_printf("comb tines=%d radius=0.2 0.5,0.3 0.6,0.4 0.5,0.5", tines);
        g_autoptr(GBytes) after = vat_after(ramp, "", comb);
        for (int x = 2; x < VAT_SIDE - 2; x++) {
            double shift = 0;
            for (int i = 0; i < tines; i++)
                shift += 20 * exp(-fabs(x + 0.5 - 100 - 40 * (i - (tines - 1) / 2.)) / 10);
            g_assert_cmpfloat_with_epsilon(canvas_origin(ramp, after, x, 120).y, 120 - shift, 0.15);
        }
    }
}

static void islands_are_numbered_in_order(void)
{
    float values[] = {1, 0, 1, 0, 1, /**/ 1, 1, 1, 0, 0, /**/ 0, 0, 0, 1, 1};
    const int wanted[] = {1, 0, 1, 0, 2, /**/ 1, 1, 1, 0, 0, /**/ 0, 0, 0, 3, 3};
    int count;
    g_autofree int *numbers = stirry_islands(&(StirryGrid){5, 3, .values = values}, 0.5f, &count);
    g_assert_cmpint(count, ==, 3);
    g_assert_cmpmem(numbers, sizeof wanted, wanted, sizeof wanted);
}

static void use_every_tool_live(StirrySimulation *simulation, uint32_t key, const StirryJob *job)
{
    for (uint32_t i = 0; i < 24; i++) {
        const uint32_t draw = stirry_hash(key, i);
        StirryBrush brush = stirry_brush_default(stirry_hash(draw, 9) % (STIRRY_TOOL_MOVE + 1));
        brush.colour = draw;
        brush.heat = stirry_random_signed(draw, 8);
        brush.reverse = draw % 7 == 0;
        for (uint32_t point = 0; point < 3; point++) {
            const StirryPoint at = {stirry_random(draw, point), stirry_random(draw, 4 + point)};
            if (point == 0)
                g_assert_true(stirry_simulation_begin(simulation, brush, at, 1, job, NULL));
            stirry_simulation_move(simulation, at, 0.8f, job);
            stirry_simulation_advance(simulation, 1, job);
            stirry_motion_unref(stirry_simulation_motion(simulation, job));
        }
        stirry_simulation_end(simulation, job);
        stirry_simulation_advance(simulation, (int)(draw % 3), job);
        if (draw % 5 == 0)
            g_assert_true(stirry_simulation_undo(simulation, job, NULL));
    }
}

static void live_and_replay_have_the_same_bytes_on_any_machine(void)
{
    const StirryJob best = stirry_job_default(3), plain = {1, STIRRY_VECTOR_BASELINE};
    g_autoptr(StirryPicture) picture = canvas_noise(150, 110);
    for (StirryFlow flow = STIRRY_FLOW_STILL; flow <= STIRRY_FLOW_MARBLING; flow++) {
        g_autoptr(StirrySettings) settings =
            canvas_settings(flow % 2 ? "resolution=40 dye-resolution=64"
                                     : "resolution=40 dye-resolution=64 diffusion=0.3 "
                                       "red-diffusion=1 decay=0.2 oil=0.3 gravity=1 stiffness=0.5");
        settings->flow = flow;
        g_autoptr(StirrySimulation) live = canvas_play(picture, settings, "", &best);
        use_every_tool_live(live, flow, &best);
        g_autofree char *text = stirry_simulation_text(live);
        g_autoptr(StirrySimulation) replay = canvas_play(picture, settings, text, &plain);
        g_autoptr(GBytes) seen = canvas_pixels(picture, live);
        g_autofree guint8 *part = canvas_draw(picture, replay, (StirryView){{37, 21, 100, 80}, 1},
                                              STIRRY_QUALITY_EXACT, &plain);
        for (size_t y = 0; y < 80; y++)
            g_assert_cmpmem(part + y * 400, 400,
                            (const guint8 *)g_bytes_get_data(seen, NULL) +
                                (21 + y) * picture->stride + 4 * 37,
                            400);
    }
}

static guint8 blotches(int x, int y)
{
    return stirry_noise_2d(3, (float)x / 9, (float)y / 9) > 0.5f ? 255 : 0;
}

static void random_settings_give_no_nan(void)
{
    const StirryJob job = stirry_job_default(1);
    for (uint32_t seed = 0; seed < 24; seed++) {
        g_autoptr(StirryPicture) picture = canvas_ramp(seed % 9 ? 70 : 1, seed % 11 ? 50 : 1);
        for (int i = 0; i < 4 * picture->width * picture->height; i++)
            ((float *)picture->pixels)[i] = i % 97 ? stirry_random(seed, i / 40 * 4 + i % 4) : NAN;
        picture->has_alpha = TRUE;
        if (seed % 2)
            canvas_select(picture, blotches);
        g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_STIR);
        for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++) {
            const float draw = stirry_random(seed, (uint32_t)setting->offset);
            const double share = setting->choices ? draw : stirry_unit(1.8f * draw - 0.5f);
            if (setting->type != STIRRY_SETTING_TEXT)
                stirry_settings_set_number(settings, setting,
                                           setting->minimum +
                                               share * (setting->maximum - setting->minimum));
        }
        settings->engine = STIRRY_ENGINE_FLUID;
        settings->floating &= settings->selection != STIRRY_SELECTION_CONTAINER;
        settings->resolution = 32 + settings->resolution % 16;
        settings->dye_resolution = 32 + settings->dye_resolution % 32;
        g_autoptr(StirrySimulation) simulation =
            canvas_play(picture, settings, "wait seconds=0.3", &job);
        use_every_tool_live(simulation, seed, &job);
        g_autoptr(GBytes) pixels = canvas_pixels(picture, simulation);
        for (int i = 0; i < 4 * picture->width * picture->height; i++)
            g_assert_true(isfinite(((const float *)g_bytes_get_data(pixels, NULL))[i]) ||
                          isnan(((float *)picture->pixels)[i]));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/dyes/dyes-and-paints-give-the-colour-back",
                    dyes_and_paints_give_the_colour_back);
    g_test_add_func("/dyes/blue-and-yellow-make-green", blue_and_yellow_make_green);
    g_test_add_func("/dyes/a-colour-mixed-with-itself-is-unchanged",
                    a_colour_mixed_with_itself_is_unchanged);
    g_test_add_func("/dyes/diffusion-spreads-by-2dt-and-keeps-the-dye",
                    diffusion_spreads_by_2dt_and_keeps_the_dye);
    g_test_add_func("/dyes/one-dye-can-bleed-alone", one_dye_can_bleed_alone);
    g_test_add_func("/dyes/decay-is-exponential-and-brightness-multiplies",
                    decay_is_exponential_and_brightness_multiplies);
    g_test_add_func("/dyes/transport-keeps-the-dye", transport_keeps_the_dye);
    g_test_add_func("/dyes/a-sink-takes-what-a-source-gives", a_sink_takes_what_a_source_gives);
    g_test_add_func("/dyes/fixtures-are-moved-and-removed", fixtures_are_moved_and_removed);
    g_test_add_func("/dyes/dye-follows-liquify", dye_follows_liquify);
    g_test_add_func("/dyes/a-little-diffusion-changes-little", a_little_diffusion_changes_little);
    g_test_add_func("/dyes/no-dye-passes-a-wall", no_dye_passes_a_wall);
    g_test_add_func("/dyes/a-drop-follows-jaffers-formula", a_drop_follows_jaffers_formula);
    g_test_add_func("/dyes/drops-push-earlier-ones-into-crisp-rings",
                    drops_push_earlier_ones_into_crisp_rings);
    g_test_add_func("/dyes/the-oldest-of-many-drops-stay", the_oldest_of_many_drops_stay);
    g_test_add_func("/dyes/a-comb-follows-its-formula", a_comb_follows_its_formula);
    g_test_add_func("/dyes/islands-are-numbered-in-order", islands_are_numbered_in_order);
    g_test_add_func("/dyes/live-and-replay-have-the-same-bytes-on-any-machine",
                    live_and_replay_have_the_same_bytes_on_any_machine);
    g_test_add_func("/dyes/random-settings-give-no-nan", random_settings_give_no_nan);
    return g_test_run();
}
