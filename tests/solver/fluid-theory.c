/* The fluid against answers from theory and from papers. */
#include "tests/solver/fluid-tank.h"

/* Tables I and II of Ghia, Ghia and Shin, J. Comput. Phys. 48, 387 (1982), at Re 100, 400 and 1000:
 * u up the vertical centre line, and v (upward) along the horizontal one. NAN is a misprint. */
typedef struct {
    double position, speed[3];
} GhiaRow;

static const GhiaRow ghia_u[] = {
    {0.0547, {-0.03717, -0.08186, -0.18109}}, {0.0625, {-0.04192, -0.09266, -0.20196}},
    {0.0703, {-0.04775, -0.10338, -0.22220}}, {0.1016, {-0.06434, -0.14612, -0.29730}},
    {0.1719, {-0.10150, -0.24299, -0.38289}}, {0.2813, {-0.15662, -0.32726, -0.27805}},
    {0.4531, {-0.21090, -0.17119, -0.10648}}, {0.5000, {-0.20581, -0.11477, -0.06080}},
    {0.6172, {-0.13641, 0.02135, 0.05702}},   {0.7344, {0.00332, 0.16256, 0.18719}},
    {0.8516, {0.23151, 0.29093, 0.33304}},    {0.9531, {0.68717, 0.55892, 0.46604}},
    {0.9609, {0.73722, 0.61756, 0.51117}},    {0.9688, {0.78871, 0.68439, 0.57492}},
    {0.9766, {0.84123, 0.75837, 0.65928}},
};
static const GhiaRow ghia_v[] = {
    {0.0625, {0.09233, 0.18360, 0.27485}},    {0.0703, {0.10091, 0.19713, 0.29012}},
    {0.0781, {0.10890, 0.20920, 0.30353}},    {0.0938, {0.12317, 0.22965, 0.32627}},
    {0.1563, {0.16077, 0.28124, 0.37095}},    {0.2266, {0.17507, 0.30203, 0.33075}},
    {0.2344, {0.17527, 0.30174, 0.32235}},    {0.5000, {0.05454, 0.05186, 0.02526}},
    {0.8047, {-0.24533, -0.38598, -0.31966}}, {0.8594, {-0.22445, -0.44993, -0.42665}},
    {0.9063, {-0.16914, NAN, -0.51550}},      {0.9453, {-0.10313, -0.22847, -0.39188}},
    {0.9531, {-0.08864, -0.19254, -0.33714}}, {0.9609, {-0.07391, -0.15663, -0.27669}},
    {0.9688, {-0.05906, -0.12146, -0.21388}},
};

/* Interpolates along the line between the cells from `first` and those `beside` them. */
static double on_line(const float *first, int beside, int stride, double position_cells)
{
    const int cell = (int)(position_cells - 0.5);
    const float *a = first + cell * stride, *b = a + stride;
    return stirry_mix(a[0] + a[beside], b[0] + b[beside], (float)(position_cells - 0.5 - cell)) / 2;
}

static void cavity_matches_ghia(const void *data)
{
    const int column = GPOINTER_TO_INT(data), n = 128;
    const float reynolds[] = {100, 400, 1000}, allowed[] = {0.02f, 0.03f, 0.05f};
    const int crossings[] = {12, 30, 45};
    const float lid = 1 / STEP;
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){n, n, .sticky_edges = TRUE, .lid_speed = lid});
    tank_run(tank, (StirryFluidMaterial){lid * n / reynolds[column]}, crossings[column] * n);
    double worst = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(ghia_u); i++) {
        const double u = on_line(tank->u + n / 2, -1, n, n * (1 - ghia_u[i].position)) / lid;
        const double v = -on_line(tank->v + n / 2 * n, -n, 1, n * ghia_v[i].position) / lid;
        g_assert_true(isfinite(u + v));
        worst = fmax(worst, fabs(u - ghia_u[i].speed[column]));
        worst = fmax(worst, fabs(v - ghia_v[i].speed[column]));
    }
    g_test_message("Re %g: off by at most %.4f", reynolds[column], worst);
    g_assert_cmpfloat(worst, <, allowed[column]);
}

/* Returns the share of a vortex's speed that is left, with `k` radians a cell. */
static double taylor_green(int n, float k, float speed, float viscosity, int steps)
{
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){n, n});
    EACH_CELL (tank) {
        tank->u[i] = speed * sinf(k * (x + 0.5f)) * cosf(k * (y + 0.5f));
        tank->v[i] = -speed * cosf(k * (x + 0.5f)) * sinf(k * (y + 0.5f));
    }
    tank_push(tank);
    const double before = tank_speed(tank);
    tank_run(tank, (StirryFluidMaterial){viscosity}, steps);
    return tank_speed(tank) / before;
}

static void taylor_green_decays_as_theory_says(void)
{
    const int n = 128, steps = 120;
    const float k = 2 * STIRRY_PI / (float)n, viscosities[] = {0, 1, 10, 100};
    for (size_t i = 0; i < G_N_ELEMENTS(viscosities); i++) {
        const double theory = exp(-2.0 * viscosities[i] * k * k * steps * STEP);
        const double left = taylor_green(n, k, 10, viscosities[i], steps);
        g_test_message("viscosity %g: %.4f left, in theory %.4f", viscosities[i], left, theory);
        g_assert_cmpfloat_with_epsilon(left / theory, 1, 0.01);
    }
}

/* Here a step is as long as the decay, so the answer is backward Euler's, not the exponential. */
static void the_thickest_fluid_is_solved_to_the_end(void)
{
    const int n = 192;
    const float k = STIRRY_PI / (float)n, viscosities[] = {1e3f, 1e4f, 1e5f, 1e6f};
    for (size_t i = 0; i < G_N_ELEMENTS(viscosities); i++)
        g_assert_cmpfloat_with_epsilon(taylor_green(n, k, 10, viscosities[i], 1),
                                       1 / (1 + 2 * viscosities[i] * k * k * STEP), 1e-3);
}

/* Between walls, a steady force gives a parabola. */
static void a_channel_flows_as_poiseuille_says(void)
{
    const int gap = 20;
    const float force = 100, viscosity = 400;
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){64, gap + 2, .open_edges = TRUE});
    EACH_CELL (tank)
        tank->mobility[i] = y > 0 && y <= gap;
    stirry_fluid_set_mobility(tank->fluid, tank->mobility);
    for (int step = 0; step < 120; step++) {
        EACH_CELL (tank) {
            tank->u[i] = force * STEP;
            tank->v[i] = 0;
        }
        stirry_fluid_add_velocity(tank->fluid, tank->u, tank->v);
        tank_run(tank, (StirryFluidMaterial){viscosity}, 1);
    }
    const float curvature = force / viscosity, peak = curvature * gap * gap / 8;
    for (int y = 1; y <= gap; y++)
        g_assert_cmpfloat_with_epsilon(tank->u[y * tank->width + 32],
                                       curvature / 2 * (y - 0.5f) * (gap - y + 0.5f), 0.02 * peak);
}

static void drag_is_exponential(void)
{
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){20, 20, .open_edges = TRUE});
    EACH_CELL (tank)
        tank->v[i] = 100;
    tank_push(tank);
    tank_run(tank, (StirryFluidMaterial){.drag = 2}, 60);
    g_assert_cmpfloat_with_epsilon(tank_speed(tank), 100 * exp(-2), 0.02);
}

static float slotted_disc(int x, int y)
{
    const float dx = (float)x + 0.5f - 50, dy = (float)y + 0.5f - 75;
    return stirry_length(dx, dy) < 15 && !(fabsf(dx) < 2.5f && dy < 10);
}

/* Returns the relative L1 error after one turn (Zalesak, J. Comput. Phys. 31, 335, 1979). */
static double zalesak(StirryTransport transport)
{
    const int steps = 628;
    const float turning = 2 * STIRRY_PI / ((float)steps * STEP);
    g_autoptr(Tank) tank =
        tank_new((StirryFluidDef){100, 100, .open_edges = TRUE, .transport = transport});
    EACH_CELL (tank) {
        tank->u[i] = -turning * (y + 0.5f - 50);
        tank->v[i] = turning * (x + 0.5f - 50);
        tank->dye[i] = slotted_disc(x, y);
    }
    tank_push(tank);
    for (int i = 0; i < steps; i++)
        stirry_fluid_carry(tank->fluid, &tank->dye, 1, &tank->job);
    double error = 0, area = 0;
    EACH_CELL (tank) {
        error += fabsf(tank->dye[i] - slotted_disc(x, y));
        area += slotted_disc(x, y);
    }
    return error / area;
}

static void schemes_rank_on_zalesaks_disc(void)
{
    const double linear = zalesak(STIRRY_TRANSPORT_LINEAR), cubic = zalesak(STIRRY_TRANSPORT_CUBIC);
    const double maccormack = zalesak(STIRRY_TRANSPORT_MACCORMACK);
    const double bfecc = zalesak(STIRRY_TRANSPORT_BFECC),
                 forward = zalesak(STIRRY_TRANSPORT_FORWARD);
    const double eulerian = zalesak(STIRRY_TRANSPORT_EULERIAN);
    g_test_message(
        "linear %.3f, forward %.3f, Eulerian %.3f, MacCormack %.3f, cubic %.3f, BFECC %.3f", linear,
        forward, eulerian, maccormack, cubic, bfecc);
    g_assert_cmpfloat_with_epsilon(linear, 1.1, 0.1);
    g_assert_cmpfloat_with_epsilon(forward, 1.1, 0.1);
    g_assert_cmpfloat(maccormack, <, 0.75);
    g_assert_cmpfloat(cubic, <, maccormack);
    g_assert_cmpfloat(bfecc, <, maccormack);
    g_assert_cmpfloat(bfecc, <, eulerian);
}

/* Returns how far from its true origin a trace ends, in a rotation by `angle` a step. */
static double trace_error(int order, float angle)
{
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){64, 64, .trace_order = order});
    g_autofree float *ys = g_new(float, tank->count);
    EACH_CELL (tank) {
        tank->dye[i] = (float)x - 32;
        ys[i] = (float)y - 32;
        tank->u[i] = -angle / STEP * ys[i];
        tank->v[i] = angle / STEP * tank->dye[i];
    }
    stirry_fluid_set_carrier(tank->fluid, tank->u, tank->v, &tank->job);
    stirry_fluid_carry(tank->fluid, (float *[]){tank->dye, ys}, 2, &tank->job);
    const int probe = 32 * 64 + 52;
    return hypotf(tank->dye[probe] - 20 * cosf(angle), ys[probe] + 20 * sinf(angle));
}

static void traces_have_their_order(void)
{
    for (int order = 1; order <= 3; order++)
        g_assert_cmpfloat_with_epsilon(log2(trace_error(order, 0.4f) / trace_error(order, 0.2f)),
                                       order + 1, 0.1);
}

static void spreading_has_a_variance_of_2dt(void)
{
    for (int steps = 1; steps <= 100; steps *= 10) {
        g_autoptr(Tank) tank = tank_new((StirryFluidDef){201, 179});
        const float spread = 20; /* D t */
        EACH_CELL (tank) {
            tank->dye[i] = x == 100 && y == 89;
            tank->u[i] = spread / (float)steps;
        }
        for (int i = 0; i < steps; i++)
            stirry_fluid_spread(tank->fluid, &tank->dye, 1, tank->u, &tank->job);
        double across = 0, down = 0;
        EACH_CELL (tank) {
            across += tank->dye[i] * (x - 100.) * (x - 100);
            down += tank->dye[i] * (y - 89.) * (y - 89);
        }
        g_assert_cmpfloat_with_epsilon(across, 2 * spread, 0.01);
        g_assert_cmpfloat_with_epsilon(down, 2 * spread, 0.01);
    }
}

static void spreading_keeps_each_side_of_a_wall_its_dye(void)
{
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){150, 131});
    double before = 0, after = 0;
    EACH_CELL (tank) {
        tank->mobility[i] = x != y;
        tank->u[i] = 30 * stirry_random(1, i);
        before += tank->dye[i] = x > y ? stirry_random(2, i) : 0;
    }
    stirry_fluid_set_mobility(tank->fluid, tank->mobility);
    for (int i = 0; i < 100; i++)
        stirry_fluid_spread(tank->fluid, &tank->dye, 1, tank->u, &tank->job);
    EACH_CELL (tank) {
        after += tank->dye[i];
        g_assert_cmpfloat_with_epsilon(tank->dye[i], x > y ? 0.5 : 0, x > y ? 0.02 : 1e-30);
    }
    g_assert_cmpfloat_with_epsilon(after / before, 1, 1e-6);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/fluid/cavity/re-100", GINT_TO_POINTER(0), cavity_matches_ghia);
    g_test_add_data_func("/fluid/cavity/re-400", GINT_TO_POINTER(1), cavity_matches_ghia);
    g_test_add_data_func("/fluid/cavity/re-1000", GINT_TO_POINTER(2), cavity_matches_ghia);
    g_test_add_func("/fluid/taylor-green-decays-as-theory-says",
                    taylor_green_decays_as_theory_says);
    g_test_add_func("/fluid/the-thickest-fluid-is-solved-to-the-end",
                    the_thickest_fluid_is_solved_to_the_end);
    g_test_add_func("/fluid/a-channel-flows-as-poiseuille-says",
                    a_channel_flows_as_poiseuille_says);
    g_test_add_func("/fluid/drag-is-exponential", drag_is_exponential);
    g_test_add_func("/fluid/schemes-rank-on-zalesaks-disc", schemes_rank_on_zalesaks_disc);
    g_test_add_func("/fluid/traces-have-their-order", traces_have_their_order);
    g_test_add_func("/fluid/spreading-has-a-variance-of-2dt", spreading_has_a_variance_of_2dt);
    g_test_add_func("/fluid/spreading-keeps-each-side-of-a-wall-its-dye",
                    spreading_keeps_each_side_of_a_wall_its_dye);
    return g_test_run();
}
