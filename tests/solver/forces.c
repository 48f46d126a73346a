#include "solver/dye/dyes.h"
#include "solver/flow/motion-private.h"
#include "tests/solver/vat.h"

#define INVISCID "drag=0 viscosity=0 vorticity=0"

static void wait_for(StirrySimulation *simulation, float seconds)
{
    const StirryJob job = stirry_job_default(0);
    g_assert_true(stirry_simulation_replay(simulation, NULL, seconds, &job, NULL));
}

static StirryMotion *motion_of(StirrySimulation *simulation)
{
    const StirryJob job = stirry_job_default(0);
    return stirry_simulation_motion(simulation, &job);
}

static StirrySimulation *begin(StirryPicture *picture, const char *changes, const char *gestures)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirrySettings) settings = canvas_settings(changes);
    return canvas_play(picture, settings, gestures, &job);
}

static StirrySimulation *launch(StirryPicture *picture, const char *changes,
                                StirryPoint (*velocity)(StirryPoint), gboolean open_edges)
{
    const StirryJob job = stirry_job_default(0);
    g_autoptr(StirrySettings) settings = canvas_settings(changes);
    g_autoptr(StirryGrid) u = stirry_grid_new(picture->extent, (float)settings->resolution);
    g_autoptr(StirryGrid) v = stirry_grid_new_like(u);
    for (int i = 0; i < stirry_grid_count(u); i++) {
        u->values[i] = velocity(stirry_grid_centre_of(u, i)).x;
        v->values[i] = velocity(stirry_grid_centre_of(u, i)).y;
    }
    return stirry_simulation_new(picture, settings, &(StirryStart){NULL, u, v, open_edges}, &job,
                                 NULL);
}

static StirryPoint velocity_at(StirrySimulation *simulation, float x, float y)
{
    g_autoptr(StirryMotion) motion = motion_of(simulation);
    return (StirryPoint){stirry_grid_at(stirry_motion_velocity(motion, 0), (StirryPoint){x, y}),
                         stirry_grid_at(stirry_motion_velocity(motion, 1), (StirryPoint){x, y})};
}

/* Returns the size of the wave in the downward velocity, over one wavelength from `x`,`y`. */
static double wave_at(StirrySimulation *simulation, float x, float y, float wavelength)
{
    double cosines = 0, sines = 0;
    for (int i = 0; i < 16; i++) {
        const double speed = velocity_at(simulation, x + wavelength * (float)i / 16, y).y;
        cosines += speed * cos(G_PI * i / 8);
        sines += speed * sin(G_PI * i / 8);
    }
    return hypot(cosines, sines);
}

/* The step's darkness, and so its weight, is linear in the sRGB value but for a few per cent. */
static guint32 dark_above_pale(float x, float y)
{
    const float pale = stirry_ramp(y - 0.5f - 0.001f * cosf(4 * STIRRY_PI * x), -0.012f, 0.012f);
    return 0x010101 * (guint32)lroundf(255 * pale);
}

static void rayleigh_taylor_grows_at_its_linear_rate(void)
{
    g_autoptr(StirryPicture) picture = vat_new(dark_above_pale);
    g_autoptr(StirrySimulation) simulation =
        begin(picture, INVISCID " gravity=1 resolution=100 dye-resolution=200", "wait seconds=0.5");
    const double early = wave_at(simulation, 0.25f, 0.5f, 0.5f);
    wait_for(simulation, 0.5f);
    /* From rest the speed goes as sinh(n t), and n² = g k / 2 for a sharp step in weight. */
    const double rate = acosh(wave_at(simulation, 0.25f, 0.5f, 0.5f) / early / 2) / 0.5;
    g_test_message("%.3f a second; in theory %.3f", rate, sqrt(2 * G_PI));
    g_assert_cmpfloat_with_epsilon(rate / sqrt(2 * G_PI), 1, 0.1);
}

static const float SHEAR_SPEED = 0.2f, SHEAR_DEPTH = 0.02f, SHEAR_WAVE = 0.2826f;

static StirryPoint shear_layer(StirryPoint at)
{
    const float y = (at.y - 0.25f) / SHEAR_DEPTH;
    return (StirryPoint){SHEAR_SPEED * tanhf(y),
                         2e-4f * cosf(2 * STIRRY_PI * at.x / SHEAR_WAVE) / coshf(0.5f * y)};
}

/* The fastest wave on a tanh layer has k δ = 0.4446, and grows at 0.1897 U / δ (Michalke, 1964). */
static void kelvin_helmholtz_grows_at_its_linear_rate(void)
{
    g_autoptr(StirryPicture) picture = canvas_noise(200, 50);
    g_autoptr(StirrySimulation) simulation =
        launch(picture, INVISCID " resolution=256", shear_layer, TRUE);
    wait_for(simulation, 1);
    const double early = wave_at(simulation, 0.86f, 0.25f, SHEAR_WAVE);
    wait_for(simulation, 1);
    const double rate = log(wave_at(simulation, 0.86f, 0.25f, SHEAR_WAVE) / early);
    g_test_message("%.3f a second; in theory 1.897", rate);
    g_assert_cmpfloat_with_epsilon(rate / (0.1897 * SHEAR_SPEED / SHEAR_DEPTH), 1, 0.1);
}

static StirryPoint one_eddy(StirryPoint at, float speed)
{
    const float x = STIRRY_PI * at.x, y = STIRRY_PI * at.y;
    return (StirryPoint){speed * sinf(x) * cosf(y), -speed * cosf(x) * sinf(y)};
}

static StirryPoint slow_eddy(StirryPoint at)
{
    return one_eddy(at, 0.2f);
}

static double decay_rate_in_a_box(const char *changes)
{
    g_autoptr(StirryPicture) picture = canvas_noise(64, 64);
    g_autoptr(StirrySimulation) simulation = launch(picture, changes, slow_eddy, FALSE);
    wait_for(simulation, 1);
    const double early = velocity_at(simulation, 0.5f, 0.25f).x;
    wait_for(simulation, 0.5f);
    return log(early / velocity_at(simulation, 0.5f, 0.25f).x) / 0.5;
}

/* The slowest Stokes mode of a unit square decays at 2π² ν if it slides along the edges, and at
 * 52.34 ν if it clings (Leriche and Labrosse, 2004). Here ν is 0.04. */
static void an_eddy_decays_as_its_edges_say(void)
{
#define HONEY "resolution=64 drag=0 vorticity=0 viscosity=2"
    g_assert_cmpfloat_with_epsilon(decay_rate_in_a_box(HONEY) / 0.04, 2 * G_PI * G_PI, 1);
    g_assert_cmpfloat_with_epsilon(decay_rate_in_a_box(HONEY " sticky-edges=true") / 0.04, 52.34,
                                   2.5);
}

static StirryPoint fast_eddy(StirryPoint at)
{
    return one_eddy(at, 2);
}

static double speed_lost(const char *changes)
{
    g_autoptr(StirryPicture) picture = canvas_noise(64, 64);
    g_autoptr(StirrySimulation) simulation = launch(picture, changes, fast_eddy, FALSE);
    const double first = velocity_at(simulation, 0.5f, 0.25f).x;
    wait_for(simulation, 0.25f);
    return 1 - velocity_at(simulation, 0.5f, 0.25f).x / first;
}

/* The eddy is a steady flow, and the step is of first order. */
static void four_substeps_quarter_the_error(void)
{
    g_assert_cmpfloat_with_epsilon(speed_lost(INVISCID " resolution=64 substeps=4") /
                                       speed_lost(INVISCID " resolution=64"),
                                   0.25, 0.08);
}

static StirryPoint squeeze(StirryPoint at)
{
    return (StirryPoint){sinf(STIRRY_PI * at.x), 0};
}

static void a_squeeze_is_undone_to_the_tolerance(void)
{
    g_autoptr(StirryPicture) picture = canvas_noise(64, 64);
    g_autoptr(StirrySimulation) firm =
        launch(picture, "resolution=64 tolerance=0.0001", squeeze, FALSE);
    g_autoptr(StirrySimulation) spongy =
        launch(picture, "resolution=64 tolerance=0.5", squeeze, FALSE);
    g_assert_cmpfloat(fabsf(velocity_at(firm, 0.5f, 0.5f).x), <, 0.0001);
    g_assert_cmpfloat(fabsf(velocity_at(spongy, 0.5f, 0.5f).x), >, 0.001);
    g_assert_cmpfloat(fabsf(velocity_at(spongy, 0.5f, 0.5f).x), <, 0.5);
}

static guint32 white_square(float x, float y)
{
    return MAX(fabsf(x - 0.5f), fabsf(y - 0.5f)) < 0.15f ? 0xffffff : 0;
}

/* Returns the share of the picture that is oil, and how far its edge strays from a circle. */
static double measure_oil(StirrySimulation *simulation, double *unroundness)
{
    g_autoptr(StirryMotion) motion = motion_of(simulation);
    const StirryStain *stain = motion->stain;
    double area = 0, nearest_water = 1, farthest_oil = 0;
    for (int i = 0; i < stirry_grid_count(&stain->shape); i++) {
        const StirryPoint at = stirry_grid_centre_of(&stain->shape, i);
        const double distance = hypot(at.x - 0.5, at.y - 0.5);
        const gboolean oil = stain->cells[i][STIRRY_CELL_OIL] > 0;
        area += oil;
        farthest_oil = oil ? MAX(farthest_oil, distance) : farthest_oil;
        nearest_water = oil ? nearest_water : MIN(nearest_water, distance);
    }
    *unroundness = farthest_oil / nearest_water - 1;
    return area / stirry_grid_count(&stain->shape);
}

static void a_square_of_oil_becomes_a_disc(void)
{
    g_autoptr(StirryPicture) picture = vat_new(white_square);
    g_autoptr(StirrySimulation) simulation =
        begin(picture, "oil=0.09 surface-tension=4 resolution=64 dye-resolution=200",
              "wait seconds=0.02");
    double unroundness;
    measure_oil(simulation, &unroundness);
    g_assert_cmpfloat(unroundness, >, 0.3);
    wait_for(simulation, 12);
    const double area = measure_oil(simulation, &unroundness);
    g_test_message("area %.4f of 0.09, out of round by %.3f", area, unroundness);
    g_assert_cmpfloat(unroundness, <, 0.07); /* the cells alone make it 0.03 */
    ;
    g_assert_cmpfloat_with_epsilon(area / 0.09, 1, 0.02);
}

static void stirred_oil_keeps_its_area(void)
{
    g_autoptr(StirryPicture) picture = vat_new(white_square);
    g_autoptr(StirrySimulation) simulation =
        begin(picture, "oil=0.09 resolution=64 dye-resolution=200",
              "stir 0.2,0.5 0.8,0.4 0.4,0.7; wait seconds=4");
    double unroundness;
    g_assert_cmpfloat_with_epsilon(measure_oil(simulation, &unroundness) / 0.09, 1, 0.02);
    g_assert_cmpfloat(unroundness, >, 0.3);
}

static guint8 disc(int x, int y)
{
    return hypot(x + 0.5 - 130, y + 0.5 - 100) < 16 ? 255 : 0;
}

static StirryPoint rigid_rotation(StirryPoint at)
{
    const float turning = stirry_ramp(hypotf(at.x - 0.5f, at.y - 0.5f), 0.49f, 0.36f);
    return (StirryPoint){turning * (0.5f - at.y), turning * (at.x - 0.5f)};
}

static void a_floating_disc_turns_with_a_rigid_rotation(void)
{
    g_autoptr(StirryPicture) ramp = canvas_ramp(VAT_SIDE, VAT_SIDE);
    canvas_select(ramp, disc);
    g_autoptr(StirrySimulation) simulation =
        launch(ramp, INVISCID " floating=true resolution=100", rigid_rotation, FALSE);
    wait_for(simulation, 1);
    g_autoptr(GBytes) after = canvas_pixels(ramp, simulation);
    EACH_PIXEL {
        const double dx = x - 99.5, dy = y - 99.5;
        const double from_x = 99.5 + dx * cos(1) + dy * sin(1),
                     from_y = 99.5 + dy * cos(1) - dx * sin(1);
        const StirryPoint origin = canvas_origin(ramp, after, x, y);
        if (disc((int)from_x, (int)from_y))
            g_assert_cmpfloat(hypot(origin.x - from_x, origin.y - from_y), <, 1.5);
    }
}

/* Returns the pixel whose paint began at the disc's centre, and is not torn from its neighbours'.
 */
static StirryPoint find_disc(const StirryPicture *ramp, GBytes *pixels)
{
    StirryPoint found = {0};
    double least = INFINITY;
    for (int y = 0; y < VAT_SIDE - 3; y++)
        for (int x = 0; x < VAT_SIDE - 3; x++) {
            const StirryPoint a = canvas_origin(ramp, pixels, x, y);
            const StirryPoint b = canvas_origin(ramp, pixels, x + 3, y + 3);
            const double off =
                hypot(a.x - 129.5, a.y - 99.5) + fabs(hypotf(a.x - b.x, a.y - b.y) - hypot(3, 3));
            found = off < least ? (StirryPoint){(float)x, (float)y} : found;
            least = MIN(least, off);
        }
    return found;
}

static void a_stirred_piece_stays_whole_and_pushes_back(void)
{
    const char *stir = "stir radius=0.15 0.2,0.7 0.6,0.5 0.6,0.2; wait seconds=1";
    g_autoptr(StirryPicture) ramp = canvas_ramp(VAT_SIDE, VAT_SIDE);
    g_autoptr(GBytes) without = vat_after(ramp, "", stir);
    canvas_select(ramp, disc);
    g_autoptr(GBytes) after = vat_after(ramp, "floating=true", stir);
    const StirryPoint centre = find_disc(ramp, after);
    const StirryPoint home = canvas_origin(ramp, after, (int)centre.x, (int)centre.y);
    g_assert_cmpfloat(hypotf(centre.x - home.x, centre.y - home.y), >, 15);
    double apart = 0;
    EACH_PIXEL {
        const StirryPoint origin = canvas_origin(ramp, after, x, y);
        const float distance = hypotf((float)x - centre.x, (float)y - centre.y);
        if (distance < 16)
            g_assert_cmpfloat_with_epsilon(hypotf(origin.x - home.x, origin.y - home.y), distance,
                                           0.5);
        else if (distance > 30)
            apart += fabsf(origin.x - canvas_origin(ramp, without, x, y).x);
    }
    g_assert_cmpfloat(apart / (VAT_SIDE * VAT_SIDE), >, 1);
}

static guint32 black_square(float x, float y)
{
    return white_square(x, y) ^ 0xffffff;
}

static StirryPoint speed_of_square(guint32 (*colour)(float, float), const char *changes)
{
    g_autoptr(StirryPicture) picture = vat_new(colour);
    g_autofree char *all = g_strconcat("resolution=64 dye-resolution=64 ", changes, NULL);
    g_autoptr(StirrySimulation) simulation = begin(picture, all, "wait seconds=0.3");
    return velocity_at(simulation, 0.5f, 0.5f);
}

static void dark_paint_sinks_and_warm_paint_rises(void)
{
    const float falling = speed_of_square(black_square, "gravity=1").y;
    g_assert_cmpfloat(falling, >, 0.05);
    g_assert_cmpfloat_with_epsilon(speed_of_square(black_square, "gravity=1 gravity-angle=180").x,
                                   -falling, 0.002);
    g_assert_cmpfloat(speed_of_square(white_square, "heat=0.5").y, <, -0.05);
}

static guint32 blank_left(float x, float y)
{
    return x < 0.5f ? 0xffffff : 0;
}

static void stiff_paint_moves_only_where_it_has_melted(void)
{
    const float free = speed_of_square(white_square, "heat=1").y;
    g_assert_cmpfloat(speed_of_square(white_square, "heat=1 stiffness=1 melts=dark").y / free, <,
                      0.2);
    g_autoptr(StirryPicture) picture = vat_new(blank_left);
    for (int melts = 0; melts <= STIRRY_MELTS_WARM; melts++) {
        g_autofree char *changes = g_strdup_printf(
            "resolution=64 dye-resolution=64 heat=1 buoyancy=0 stiffness=1 melts=%s",
            stirry_setting_find("melts", NULL)->choices[melts].name);
        g_autoptr(StirrySimulation) simulation =
            begin(picture, changes,
                  "stir 0.25,0.4,0 0.25,0.5,0.1; stir 0.75,0.4,0 0.75,0.5,0.1; wait seconds=0.2");
        const float pale = fabsf(velocity_at(simulation, 0.25f, 0.55f).y),
                    dark = fabsf(velocity_at(simulation, 0.75f, 0.55f).y);
        g_assert_cmpfloat(melts == STIRRY_MELTS_DARK ? dark / pale : pale / dark, >, 10);
    }
}

static void a_jet_holds_its_velocity(void)
{
    g_autoptr(StirryPicture) picture = vat_new(vat_black);
    g_autoptr(StirrySimulation) simulation =
        begin(picture, "resolution=64", "jet strength=0.4 0.5,0.5 0.2,0.5; wait seconds=1");
    g_assert_cmpfloat_with_epsilon(velocity_at(simulation, 0.5f, 0.5f).x, -0.6, 0.03);
    g_assert_cmpfloat_with_epsilon(velocity_at(simulation, 0.5f, 0.5f).y, 0, 0.03);
}

static void a_flow_shows_only_once_time_passes(void)
{
    g_autoptr(StirryPicture) picture = vat_new(dark_above_pale);
    g_autoptr(GBytes) source = canvas_source(picture);
    for (StirryFlow flow = STIRRY_FLOW_KELVIN_HELMHOLTZ; flow <= STIRRY_FLOW_MARBLING; flow++) {
        g_autofree char *changes =
            g_strconcat("flow=", stirry_setting_find("flow", NULL)->choices[flow].name, NULL);
        g_autoptr(GBytes) at_once = vat_after(picture, changes, "");
        g_autoptr(GBytes) later = vat_after(picture, changes, "wait seconds=0.2");
        g_assert_true(g_bytes_equal(at_once, source));
        g_assert_false(g_bytes_equal(later, source));
    }
}

static guint8 lower_half(int x, int y)
{
    return y >= VAT_SIDE / 2 ? 255 : 0;
}

static void smoke_rises_from_above_an_obstacle(void)
{
    g_autoptr(StirryPicture) picture = vat_new(vat_black);
    canvas_select(picture, lower_half);
    g_autoptr(GBytes) after = vat_after(picture, "flow=smoke", "wait seconds=0.1");
    g_assert_cmpfloat(vat_at(after, 100, 88).r, >, 0.3);
}

static void what_has_no_meaning_is_refused_by_name(void)
{
    const char *const cases[][2] = {
        {"engine=warp flow=ink", "flow=ink"},
        {"engine=warp flow=smoke", "flow=smoke"},
        {"engine=warp flow=rayleigh-taylor", "flow=rayleigh-taylor"},
        {"engine=warp gravity=2", "gravity=2"},
        {"engine=warp floating=true", "floating=true"},
        {"selection=container floating=true", "floating=true"},
        {"paper=beige", "beige"},
        {"flow=ink flow-colour=#12", "flow-colour"},
    };
    const StirryJob job = stirry_job_default(1);
    g_autoptr(StirryPicture) picture = canvas_noise(40, 30);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(StirrySettings) settings = canvas_settings(cases[i][0]);
        g_assert_null(stirry_simulation_new(picture, settings, NULL, &job, &error));
        g_assert_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_SETTING);
        g_assert_nonnull(strstr(error->message, cases[i][1]));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/forces/rayleigh-taylor-grows-at-its-linear-rate",
                    rayleigh_taylor_grows_at_its_linear_rate);
    g_test_add_func("/forces/kelvin-helmholtz-grows-at-its-linear-rate",
                    kelvin_helmholtz_grows_at_its_linear_rate);
    g_test_add_func("/forces/an-eddy-decays-as-its-edges-say", an_eddy_decays_as_its_edges_say);
    g_test_add_func("/forces/four-substeps-quarter-the-error", four_substeps_quarter_the_error);
    g_test_add_func("/forces/a-squeeze-is-undone-to-the-tolerance",
                    a_squeeze_is_undone_to_the_tolerance);
    g_test_add_func("/forces/a-square-of-oil-becomes-a-disc", a_square_of_oil_becomes_a_disc);
    g_test_add_func("/forces/stirred-oil-keeps-its-area", stirred_oil_keeps_its_area);
    g_test_add_func("/forces/a-floating-disc-turns-with-a-rigid-rotation",
                    a_floating_disc_turns_with_a_rigid_rotation);
    g_test_add_func("/forces/a-stirred-piece-stays-whole-and-pushes-back",
                    a_stirred_piece_stays_whole_and_pushes_back);
    g_test_add_func("/forces/dark-paint-sinks-and-warm-paint-rises",
                    dark_paint_sinks_and_warm_paint_rises);
    g_test_add_func("/forces/stiff-paint-moves-only-where-it-has-melted",
                    stiff_paint_moves_only_where_it_has_melted);
    g_test_add_func("/forces/a-jet-holds-its-velocity", a_jet_holds_its_velocity);
    g_test_add_func("/forces/a-flow-shows-only-once-time-passes",
                    a_flow_shows_only_once_time_passes);
    g_test_add_func("/forces/what-has-no-meaning-is-refused-by-name",
                    what_has_no_meaning_is_refused_by_name);
    g_test_add_func("/forces/smoke-rises-from-above-an-obstacle",
                    smoke_rises_from_above_an_obstacle);
    return g_test_run();
}
