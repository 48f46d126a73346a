/* Times a step of the fluid on one thread, beside a plain step after Stam's "Real-Time Fluid
 * Dynamics for Games" (2003). */
#include "tests/solver/fluid-tank.h"

#include <stdio.h>

enum { SIDE = 512, DYES = 4, SWEEPS = 20, ROUNDS = 5, STEPS = 6 };
/* In the comparison there is no viscosity, which would cost the baseline two more solves. */
static const StirryFluidMaterial ideal = {0};

/* --- The baseline: values at centres, with the outermost cells as walls --- */

typedef struct {
    float *fields[2 + DYES], *old[2 + DYES]; /* u, v and the dyes */
    float *pressure, *divergence;
    const float *open; /* 0 or 1 */
} Plain;

#define EACH_INNER_CELL                \
    for (int y = 1; y < SIDE - 1; y++) \
        for (int x = 1, i = y * SIDE + 1; x < SIDE - 1; x++, i++)

static float beside(const Plain *plain, int i, int step)
{
    return plain->pressure[plain->open[i + step] > 0 ? i + step : i];
}

static void plain_project(const Plain *plain)
{
    float *u = plain->fields[0], *v = plain->fields[1], *p = plain->pressure;
    EACH_INNER_CELL {
        plain->divergence[i] = 0.5f * (u[i + 1] - u[i - 1] + v[i + SIDE] - v[i - SIDE]);
        p[i] = 0;
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        EACH_INNER_CELL
            if (plain->open[i] > 0)
                p[i] =
                    0.25f * (beside(plain, i, 1) + beside(plain, i, -SIDE) +
                             beside(plain, i, SIDE) - plain->divergence[i] + beside(plain, i, -1));
    EACH_INNER_CELL {
        u[i] -= plain->open[i] * 0.5f * (beside(plain, i, 1) - beside(plain, i, -1));
        v[i] -= plain->open[i] * 0.5f * (beside(plain, i, SIDE) - beside(plain, i, -SIDE));
    }
}

static void plain_advect(const Plain *plain, int field, const float *u, const float *v)
{
    EACH_INNER_CELL {
        const float from_x = stirry_clamp((float)x - STEP * u[i], 1, SIDE - 2);
        const float from_y = stirry_clamp((float)y - STEP * v[i], 1, SIDE - 2);
        const float *old = plain->old[field] + (int)from_y * SIDE + (int)from_x;
        const float right = from_x - (float)(int)from_x, down = from_y - (float)(int)from_y;
        plain->fields[field][i] = stirry_mix(stirry_mix(old[0], old[1], right),
                                             stirry_mix(old[SIDE], old[SIDE + 1], right), down);
    }
}

/* Stam projects before advecting too. Once is enough without forces, and is the harder to beat. */
static void plain_step(Plain *plain)
{
    for (int field = 0; field < 2 + DYES; field++) {
        float *const swap = plain->old[field];
        plain->old[field] = plain->fields[field];
        plain->fields[field] = swap;
    }
    plain_advect(plain, 0, plain->old[0], plain->old[1]);
    plain_advect(plain, 1, plain->old[0], plain->old[1]);
    plain_project(plain);
    for (int field = 2; field < 2 + DYES; field++)
        plain_advect(plain, field, plain->fields[0], plain->fields[1]);
}

/* --- Timing: the best of a few rounds, in milliseconds a step --- */

static double since(gint64 start)
{
    return (double)(g_get_monotonic_time() - start) / 1000 / STEPS;
}

static void fill_dyes(const Tank *tank, float *const *dyes)
{
    for (int dye = 0; dye < DYES; dye++)
        EACH_CELL (tank)
            dyes[dye][i] = 1 + stirry_noise_2d(dye, 0.1f * x, 0.1f * y);
}

static double time_plain(Tank *tank)
{
    const size_t count = tank->count;
    g_autofree float *memory = g_new0(float, (2 * (2 + DYES) + 3) * count);
    float *open = memory, *next = memory + 3 * count;
    Plain plain = {.open = open, .pressure = memory + count, .divergence = memory + 2 * count};
    for (int field = 0; field < 2 + DYES; field++, next += 2 * count) {
        plain.fields[field] = next;
        plain.old[field] = next + count;
    }
    tank_run(tank, ideal, 0);
    EACH_INNER_CELL {
        open[i] = tank->mobility[i];
        plain.fields[0][i] = tank->u[i];
        plain.fields[1][i] = tank->v[i];
    }
    fill_dyes(tank, plain.fields + 2);
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const gint64 start = g_get_monotonic_time();
        for (int step = 0; step < STEPS; step++)
            plain_step(&plain);
        best = fmin(best, since(start));
    }
    return best;
}

static double time_ours(const char *name, Tank *tank, StirryFluidMaterial material, int dye_count)
{
    g_autofree float *memory = g_new(float, (size_t)DYES * tank->count);
    float *dyes[DYES];
    for (int dye = 0; dye < DYES; dye++)
        dyes[dye] = memory + dye * tank->count;
    fill_dyes(tank, dyes);
    double best = INFINITY, divergence = 0, iterations = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const gint64 start = g_get_monotonic_time();
        for (int step = 0; step < STEPS; step++) {
            stirry_fluid_step(tank->fluid, &material, &tank->job);
            stirry_fluid_carry(tank->fluid, dyes, dye_count, &tank->job);
            const StirryFluidProjection last = stirry_fluid_last_projection(tank->fluid);
            divergence = fmax(divergence, last.divergence_after / last.divergence_before);
            iterations += last.iterations;
        }
        best = fmin(best, since(start));
    }
    printf("fluid %d² %-28s %6.2f ms a step, %.1f iterations, divergence %.1e\n", tank->width, name,
           best, iterations / (ROUNDS * STEPS), divergence);
    g_assert_cmpfloat(divergence, <=, 1e-3);
    return best;
}

static Tank *stirred_tank(int side, StirryTransport transport, int discs, int lines)
{
    Tank *tank = tank_new((StirryFluidDef){side, side, .transport = transport});
    for (int disc = 0; disc < discs; disc++)
        tank_add_disc(tank, side * stirry_random(disc, 0), side * stirry_random(disc, 1),
                      0.06f * side);
    tank_add_line_art(tank, 1, lines);
    tank_stir(tank, 1, 4 / STEP);
    return tank;
}

int main(void)
{
    const StirryFluidMaterial water = {.confinement = 7}, honey = {1000, 7};
    const struct {
        const char *name;
        int side, discs, lines, dyes;
        StirryTransport transport;
        StirryFluidMaterial material;
    } scenes[] = {
        {"water", 128, .material = water},
        {"water", 192, .material = water},
        {"water, discs", 192, 9, .material = water},
        {"water, line art", 192, 0, 60, .material = water},
        {"honey, discs", 192, 9, .material = honey},
        {"four dyes, discs, linear", SIDE, 9, 0, DYES, STIRRY_TRANSPORT_LINEAR},
        {"four dyes, discs, MacCormack", SIDE, 9, 0, DYES, STIRRY_TRANSPORT_MACCORMACK},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        g_autoptr(Tank) tank =
            stirred_tank(scenes[i].side, scenes[i].transport, scenes[i].discs, scenes[i].lines);
        time_ours(scenes[i].name, tank, scenes[i].material, scenes[i].dyes);
    }

    g_autoptr(Tank) tank = stirred_tank(SIDE, STIRRY_TRANSPORT_CUBIC, 9, 0);
    const double plain = time_plain(tank), ours = time_ours("four dyes, discs", tank, ideal, DYES);
    printf("fluid %d² %-28s %6.2f ms a step\n", SIDE, "Stam-style baseline", plain);
    printf("fluid step: %.2fx faster than the baseline (target 2x)\n", plain / ours);
    return 0;
}
