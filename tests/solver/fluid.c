/* The fluid against what breaks solvers. */
#include "tests/solver/fluid-tank.h"

#include <fenv.h>

static const StirryFluidMaterial water = {.confinement = 7};
static const StirryFluidMaterial oil = {.viscosity = 300, .confinement = 7, .drag = 0.5f};
enum { TRANSPORTS = STIRRY_TRANSPORT_EULERIAN + 1 };

static void assert_converged(const Tank *tank, int most_iterations)
{
    const StirryFluidProjection last = stirry_fluid_last_projection(tank->fluid);
    const float rounding = 1e-6f * stirry_fluid_top_speed(tank->fluid);
    g_assert_cmpfloat(last.divergence_after, <=, MAX(1e-3f * last.divergence_before, rounding));
    g_assert_cmpint(last.iterations, <=, most_iterations);
}

static void assert_sound(Tank *tank)
{
    g_assert_true(isfinite(tank_speed(tank)));
    EACH_CELL (tank)
        if (tank->mobility[i] == 0)
            g_assert_true(tank->u[i] == 0 && tank->v[i] == 0);
}

static void assert_same_velocity(Tank *a, Tank *b)
{
    g_assert_cmpfloat(tank_speed(a), >, 0);
    g_assert_cmpfloat(tank_speed(b), >, 0);
    g_assert_cmpmem(a->u, a->count * sizeof(float), b->u, b->count * sizeof(float));
    g_assert_cmpmem(a->v, a->count * sizeof(float), b->v, b->count * sizeof(float));
}

static void bad_definitions_are_refused(void)
{
    const struct {
        StirryFluidDef def;
        StirryError code;
    } cases[] = {
        {{0, 10, STEP}, STIRRY_ERROR_BAD_INPUT},
        {{50000, 50000, STEP}, STIRRY_ERROR_TOO_LARGE},
        {{10, 10, 0}, STIRRY_ERROR_BAD_SETTING},
        {{10, 10, NAN}, STIRRY_ERROR_BAD_SETTING},
        {{10, 10, STEP, .lid_speed = INFINITY}, STIRRY_ERROR_BAD_SETTING},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(stirry_fluid_new(&cases[i].def, &error));
        g_assert_error(error, STIRRY_ERROR, (int)cases[i].code);
    }
}

static void still_water_stays_still(void)
{
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){40, 30});
    tank_push(tank);
    stirry_fluid_add_velocity(tank->fluid, tank->u, tank->v);
    tank_run(tank, oil, 3);
    g_assert_cmpfloat(tank_speed(tank), ==, 0);
    g_assert_cmpint(stirry_fluid_last_projection(tank->fluid).iterations, ==, 0);
}

/* Seen from outside the solver: as much crosses each column of a closed tank leftward as rightward.
 */
static void no_net_flow_crosses_a_closed_tank(void)
{
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){90, 70});
    tank_add_line_art(tank, 1, 10);
    tank_stir(tank, 1, 100);
    tank_run(tank, water, 5);
    for (int x = 0; x < tank->width; x++) {
        double net = 0, gross = 0;
        for (int y = 0; y < tank->height; y++) {
            net += tank->u[y * tank->width + x];
            gross += fabsf(tank->u[y * tank->width + x]);
        }
        g_assert_cmpfloat(fabs(net), <, 2e-3 * gross);
    }
}

static void line_art_converges(void)
{
    for (uint32_t seed = 0; seed < 6; seed++) {
        g_autoptr(Tank) tank = tank_new((StirryFluidDef){256, 200, .open_edges = seed % 2});
        tank_add_line_art(tank, seed, 20 * (int)seed);
        tank_stir(tank, seed, 200);
        assert_converged(tank, 20);
        tank_run(tank, water, 3);
        assert_converged(tank, 20);
    }
}

static void a_winding_corridor_converges(void)
{
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){100, 100});
    EACH_CELL (tank)
        tank->mobility[i] = y % 5 != 4 || (y % 10 == 4 ? x < 4 : x >= 96);
    stirry_fluid_set_mobility(tank->fluid, tank->mobility);
    tank_stir(tank, 2, 200);
    assert_converged(tank, 30);
}

static void sealed_pockets_take_no_net_push(void)
{
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){64, 48, .open_edges = TRUE});
    EACH_CELL (tank) {
        const gboolean in_diamond = abs(x - 20) + abs(y - 24) < 12, alone = x == 50 && y == 20;
        tank->mobility[i] = in_diamond || alone || (y == 30 && x > 40 && x < 43);
        tank->u[i] = 100;
    }
    stirry_fluid_set_mobility(tank->fluid, tank->mobility);
    tank_push(tank);
    assert_converged(tank, 12);
    g_assert_cmpfloat(stirry_fluid_top_speed(tank->fluid), <, 0.5);
}

/* Which side of a straight, a diagonal or a closed wall one cell thick: 0 is the wall. */
static int side_of_wall(int shape, int x, int y)
{
    return shape == 0 ? x - 31 : shape == 1 ? x - y : abs(x - 30) + abs(y - 33) - 20;
}

static void stir_beside_wall(int shape, StirryTransport transport, float speed)
{
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){64, 64, .transport = transport});
    EACH_CELL (tank) {
        const int side = side_of_wall(shape, x, y);
        tank->mobility[i] = side != 0;
        tank->dye[i] = side == 0 ? 1000 : side > 0;
    }
    stirry_fluid_set_mobility(tank->fluid, tank->mobility);
    tank_stir(tank, shape, speed);
    for (int step = 0; step < 20; step++) {
        tank_run(tank, water, 1);
        stirry_fluid_carry(tank->fluid, &tank->dye, 1, &tank->job);
    }
    assert_sound(tank);
    EACH_CELL (tank) {
        const int side = side_of_wall(shape, x, y);
        g_assert_cmpfloat(tank->dye[i], ==, side == 0 ? 1000 : side > 0);
    }
}

static void no_dye_crosses_or_leaves_a_thin_wall(void)
{
    for (int shape = 0; shape < 3; shape++)
        for (int transport = 0; transport < TRANSPORTS; transport++) {
            stir_beside_wall(shape, transport, 1 / STEP);
            stir_beside_wall(shape, transport, 30 / STEP);
        }
}

static void no_motion_crosses_a_thin_wall(void)
{
    for (int shape = 0; shape < 3; shape++) {
        g_autoptr(Tank) tank = tank_new((StirryFluidDef){64, 64});
        EACH_CELL (tank) {
            tank->mobility[i] = side_of_wall(shape, x, y) != 0;
            tank->v[i] = side_of_wall(shape, x, y) > 0 ? 900 * stirry_noise(1, 0.1f * x) : 0;
        }
        stirry_fluid_set_mobility(tank->fluid, tank->mobility);
        tank_push(tank);
        tank_run(tank, oil, 20);
        g_assert_cmpfloat(tank_speed(tank), >, 1);
        EACH_CELL (tank)
            if (side_of_wall(shape, x, y) < 0)
                g_assert_true(tank->u[i] == 0 && tank->v[i] == 0);
    }
}

static void no_scheme_overshoots(void)
{
    for (int transport = 0; transport < TRANSPORTS; transport++) {
        g_autoptr(Tank) tank = tank_new((StirryFluidDef){70, 50, .transport = transport});
        tank_add_disc(tank, 30, 20, 8);
        tank_stir(tank, 4, 200);
        EACH_CELL (tank)
            tank->dye[i] = (x / 3 + y / 5) % 2;
        for (int step = 0; step < 10; step++) {
            stirry_fluid_carry(tank->fluid, &tank->dye, 1, &tank->job);
            EACH_CELL (tank)
                g_assert_cmpfloat_with_epsilon(tank->dye[i], 0.5, 0.50001);
        }
    }
}

static void dyes_are_carried_alike_together_and_alone(void)
{
    enum { DYES = 6, SIDE = 30 };
    g_autoptr(Tank) tank =
        tank_new((StirryFluidDef){SIDE, SIDE, .transport = STIRRY_TRANSPORT_MACCORMACK});
    float values[DYES][SIDE * SIDE], *dyes[DYES];
    for (int dye = 0; dye < DYES; dye++) {
        dyes[dye] = values[dye];
        EACH_CELL (tank)
            values[dye][i] = stirry_random(dye, i);
    }
    tank_stir(tank, 1, 100);
    stirry_fluid_carry(tank->fluid, dyes, DYES, &tank->job);
    for (int dye = 0; dye < DYES; dye++) {
        EACH_CELL (tank)
            tank->dye[i] = stirry_random(dye, i);
        stirry_fluid_carry(tank->fluid, &tank->dye, 1, &tank->job);
        g_assert_cmpmem(tank->dye, sizeof values[dye], values[dye], sizeof values[dye]);
    }
}

/* Returns the speed after `steps`, as a share of that at the start. */
static double speed_kept(gboolean open, StirryFluidMaterial material, int steps)
{
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){80, 64, .open_edges = open});
    tank_stir(tank, 5, 150);
    const double before = tank_speed(tank);
    tank_run(tank, material, steps);
    return tank_speed(tank) / before;
}

static void confinement_feeds_eddies_within_bounds(void)
{
    g_assert_cmpfloat(speed_kept(FALSE, water, 60), >,
                      1.1 * speed_kept(FALSE, (StirryFluidMaterial){0}, 60));
    const float strengths[] = {7, 100, 1e6f, INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(strengths); i++) {
        const StirryFluidMaterial material = {.confinement = strengths[i]};
        g_assert_cmpfloat(speed_kept(FALSE, material, 600), <, sqrt(2));
        g_assert_cmpfloat(speed_kept(TRUE, material, 600), <, 2);
    }
}

static void a_hand_that_rests_on_the_fluid_adds_no_energy(void)
{
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){80, 64});
    tank_stir(tank, 5, 150);
    const double before = tank_speed(tank);
    for (int step = 0; step < 600; step++) {
        EACH_CELL (tank)
            tank->u[i] = tank->v[i] = x == 40 && y == 30 ? 0.01f : 0;
        stirry_fluid_add_velocity(tank->fluid, tank->u, tank->v);
        tank_run(tank, (StirryFluidMaterial){.confinement = 1000}, 1);
    }
    g_assert_cmpfloat(tank_speed(tank), <, sqrt(2) * before);
}

static void drag_brings_rest_without_denormals(void)
{
    const StirryFluidMaterial materials[] = {{0, 7, 3}, {0, 1000, 3}, {5, 7, 3}, {1e5f, 7, 3}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(materials); i++) {
        feclearexcept(FE_UNDERFLOW);
        g_assert_cmpfloat(speed_kept(i % 2, materials[i / 2], 360), ==, 0);
        g_assert_false(fetestexcept(FE_UNDERFLOW));
    }
}

static void a_current_keeps_flowing_past_an_obstacle(void)
{
    const float speed = 2 / STEP;
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){128, 96, .open_edges = TRUE});
    tank_add_disc(tank, 45, 47, 12);
    EACH_CELL (tank)
        tank->u[i] = speed;
    tank_push(tank);
    for (int second = 0; second < 15; second++) {
        tank_run(tank, water, 60);
        double mean = 0;
        EACH_CELL (tank)
            mean += tank->u[i] / (float)tank->count;
        g_assert_cmpfloat_with_epsilon(mean / speed, 1, 0.25);
        g_assert_cmpfloat(stirry_fluid_top_speed(tank->fluid), <, 4 * speed);
    }
}

static void assert_held_in(StirryFluidMaterial material)
{
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){96, 96});
    EACH_CELL (tank)
        tank->mobility[i] =
            stirry_mix(0.01f, 1, stirry_ramp(stirry_length(x - 48, y - 48), 15, 22));
    stirry_fluid_set_mobility(tank->fluid, tank->mobility);
    tank_stir(tank, 6, 200);
    double held = 0, loose = 0;
    for (int step = 0; step < 60; step++) {
        tank_run(tank, material, 1);
        assert_converged(tank, 12);
        held += STEP * stirry_length(tank->u[48 * 96 + 48], tank->v[48 * 96 + 48]);
        loose += STEP * tank_speed(tank);
    }
    g_assert_cmpfloat(held, <, 0.03 * loose);
}

static void softly_held_cells_hardly_drift(void)
{
    assert_held_in(water);
    assert_held_in((StirryFluidMaterial){.viscosity = 5000});
}

static void a_solved_flow_is_not_solved_for_ever(void)
{
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){100, 80});
    tank_add_line_art(tank, 3, 30);
    tank_stir(tank, 3, 200);
    const double speed = tank_speed(tank);
    for (int i = 0; i < 6; i++) {
        stirry_fluid_project(tank->fluid, &tank->job);
        assert_converged(tank, 20);
    }
    g_assert_cmpint(stirry_fluid_last_projection(tank->fluid).iterations, ==, 0);
    g_assert_cmpfloat_with_epsilon(tank_speed(tank) / speed, 1, 1e-3);
}

/* Odd, tiny and long grids, with masks from empty to solid that change in mid-run. */
static void any_grid_and_mask_works(void)
{
    const int sides[] = {1, 2, 3, 5, 12, 13, 16, 17, 33, 129, 300};
    for (uint32_t seed = 0; seed < 363; seed++) {
        g_autoptr(Tank) tank = tank_new((StirryFluidDef){sides[seed % 11], sides[seed / 11 % 11],
                                                         .open_edges = stirry_hash(seed, 0) % 2,
                                                         .transport = seed / 121});
        for (uint32_t round = 1; round <= 2; round++) {
            const uint32_t key = stirry_hash(seed, round);
            const float solid = (float)(key % 6) / 5;
            EACH_CELL (tank)
                tank->mobility[i] = stirry_random(key, i) >= solid;
            stirry_fluid_set_mobility(tank->fluid, tank->mobility);
            assert_sound(tank);
            tank_stir(tank, key, 900);
            assert_converged(tank, 60);
            const float top = stirry_fluid_top_speed(tank->fluid);
            tank_run(tank, round == 1 ? water : oil, 2);
            assert_converged(tank, 60);
            assert_sound(tank);
            g_assert_cmpfloat(stirry_fluid_top_speed(tank->fluid), <=, 3 * top + 900);
        }
    }
}

static void a_nan_from_outside_does_no_harm(void)
{
    g_autoptr(Tank) tank = tank_new((StirryFluidDef){40, 40});
    tank_stir(tank, 7, 100);
    tank->u[500] = tank->mobility[700] = tank->dye[600] = NAN;
    tank->v[900] = tank->mobility[300] = tank->dye[800] = INFINITY;
    stirry_fluid_set_mobility(tank->fluid, tank->mobility);
    tank_push(tank);
    tank_run(tank, (StirryFluidMaterial){NAN, NAN, NAN}, 2);
    tank_run(tank, (StirryFluidMaterial){-1, -1, -1}, 2);
    stirry_fluid_carry(tank->fluid, &tank->dye, 1, &tank->job);
    g_assert_cmpfloat(tank_speed(tank), >, 1);
    tank_run(tank, (StirryFluidMaterial){INFINITY, INFINITY, 0}, 2);
    assert_sound(tank);
    EACH_CELL (tank)
        g_assert_true(isfinite(tank->dye[i]));
}

static Tank *stirred_tank(StirryTransport transport, StirryJob job)
{
    /* One is large enough for every loop to be shared among threads. */
    const int width = transport == STIRRY_TRANSPORT_CUBIC ? 1611 : 211;
    Tank *tank =
        tank_new((StirryFluidDef){width, 333, .open_edges = transport % 2, .transport = transport});
    tank->job = job;
    EACH_CELL (tank) {
        tank->mobility[i] = stirry_unit(1 + stirry_noise_2d(8, 0.02f * x, 0.02f * y));
        tank->dye[i] = stirry_random(8, i);
    }
    tank_add_line_art(tank, 8, 12);
    tank_stir(tank, 8, 200);
    tank_run(tank, oil, 3);
    stirry_fluid_carry(tank->fluid, &tank->dye, 1, &tank->job);
    return tank;
}

static void same_bits_on_any_threads_and_vectors(void)
{
    for (int transport = 0; transport < TRANSPORTS; transport++) {
        g_autoptr(Tank) plain = stirred_tank(transport, (StirryJob){.threads = 1});
        for (int level = 0; level <= (int)stirry_job_default(1).vector_level; level++) {
            g_autoptr(Tank) tank = stirred_tank(transport, (StirryJob){2 + level, level});
            assert_same_velocity(tank, plain);
            g_assert_cmpmem(tank->dye, tank->count * sizeof(float), plain->dye,
                            plain->count * sizeof(float));
        }
    }
}

static void a_copy_goes_on_bit_for_bit(void)
{
    for (int transport = 0; transport < TRANSPORTS; transport++) {
        g_autoptr(Tank) tank = stirred_tank(transport, stirry_job_default(0));
        g_autoptr(Tank) twin = tank_new((StirryFluidDef){tank->width, tank->height});
        stirry_fluid_add_velocity(tank->fluid, tank->v, tank->u);
        stirry_fluid_free(twin->fluid);
        twin->fluid = stirry_fluid_copy(tank->fluid);
        tank_run(tank, oil, 4);
        tank_run(twin, oil, 4);
        assert_same_velocity(tank, twin);
    }
}

static void a_stopped_fluid_is_as_new(void)
{
    const StirryFluidDef def = {50, 40, .open_edges = TRUE};
    g_autoptr(Tank) used = tank_new(def);
    g_autoptr(Tank) fresh = tank_new(def);
    tank_stir(used, 9, 200);
    tank_run(used, oil, 9);
    stirry_fluid_stop(used->fluid);
    g_assert_cmpfloat(stirry_fluid_top_speed(used->fluid), ==, 0);
    tank_stir(used, 10, 200);
    tank_stir(fresh, 10, 200);
    tank_run(used, oil, 70);
    tank_run(fresh, oil, 70);
    assert_same_velocity(used, fresh);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/fluid/bad-definitions-are-refused", bad_definitions_are_refused);
    g_test_add_func("/fluid/still-water-stays-still", still_water_stays_still);
    g_test_add_func("/fluid/no-net-flow-crosses-a-closed-tank", no_net_flow_crosses_a_closed_tank);
    g_test_add_func("/fluid/line-art-converges", line_art_converges);
    g_test_add_func("/fluid/a-winding-corridor-converges", a_winding_corridor_converges);
    g_test_add_func("/fluid/sealed-pockets-take-no-net-push", sealed_pockets_take_no_net_push);
    g_test_add_func("/fluid/no-dye-crosses-or-leaves-a-thin-wall",
                    no_dye_crosses_or_leaves_a_thin_wall);
    g_test_add_func("/fluid/no-motion-crosses-a-thin-wall", no_motion_crosses_a_thin_wall);
    g_test_add_func("/fluid/no-scheme-overshoots", no_scheme_overshoots);
    g_test_add_func("/fluid/dyes-are-carried-alike-together-and-alone",
                    dyes_are_carried_alike_together_and_alone);
    g_test_add_func("/fluid/confinement-feeds-eddies-within-bounds",
                    confinement_feeds_eddies_within_bounds);
    g_test_add_func("/fluid/a-hand-that-rests-on-the-fluid-adds-no-energy",
                    a_hand_that_rests_on_the_fluid_adds_no_energy);
    g_test_add_func("/fluid/drag-brings-rest-without-denormals",
                    drag_brings_rest_without_denormals);
    g_test_add_func("/fluid/a-current-keeps-flowing-past-an-obstacle",
                    a_current_keeps_flowing_past_an_obstacle);
    g_test_add_func("/fluid/softly-held-cells-hardly-drift", softly_held_cells_hardly_drift);
    g_test_add_func("/fluid/a-solved-flow-is-not-solved-for-ever",
                    a_solved_flow_is_not_solved_for_ever);
    g_test_add_func("/fluid/any-grid-and-mask-works", any_grid_and_mask_works);
    g_test_add_func("/fluid/a-nan-from-outside-does-no-harm", a_nan_from_outside_does_no_harm);
    g_test_add_func("/fluid/same-bits-on-any-threads-and-vectors",
                    same_bits_on_any_threads_and_vectors);
    g_test_add_func("/fluid/a-copy-goes-on-bit-for-bit", a_copy_goes_on_bit_for_bit);
    g_test_add_func("/fluid/a-stopped-fluid-is-as-new", a_stopped_fluid_is_as_new);
    return g_test_run();
}
