#include "tests/solver/fluid-tank.h"

Tank *tank_new(StirryFluidDef def)
{
    g_autoptr(GError) error = NULL;
    def.step_seconds = def.step_seconds > 0 ? def.step_seconds : STEP;
    Tank *tank = g_new(Tank, 1);
    const int count = def.width_cells * def.height_cells;
    float *arrays = g_new0(float, 4 * (size_t)count);
    *tank = (Tank){stirry_fluid_new(&def, &error),
                   stirry_job_default(1),
                   def.width_cells,
                   def.height_cells,
                   count,
                   arrays,
                   arrays + count,
                   arrays + 2 * count,
                   arrays + 3 * count};
    g_assert_no_error(error);
    EACH_CELL (tank)
        tank->mobility[i] = 1;
    return tank;
}

void tank_free(Tank *tank)
{
    stirry_fluid_free(tank->fluid);
    g_free(tank->u);
    g_free(tank);
}

void tank_add_disc(Tank *tank, float centre_x, float centre_y, float radius)
{
    EACH_CELL (tank)
        if (stirry_length((float)x + 0.5f - centre_x, (float)y + 0.5f - centre_y) < radius)
            tank->mobility[i] = 0;
    stirry_fluid_set_mobility(tank->fluid, tank->mobility);
}

void tank_add_line_art(Tank *tank, uint32_t seed, int lines)
{
    for (int line = 0; line < lines; line++) {
        const uint32_t key = stirry_hash(seed, line);
        float x = (float)tank->width * stirry_random(key, 0);
        float y = (float)tank->height * stirry_random(key, 1);
        float heading = 2 * STIRRY_PI * stirry_random(key, 2);
        for (int n = 0; n < MAX(tank->width, tank->height) / 2; n++) {
            if (x >= 0 && y >= 0 && (int)x < tank->width && (int)y < tank->height)
                tank->mobility[(int)y * tank->width + (int)x] = 0;
            x += 0.9f * stirry_cos(heading);
            y += 0.9f * stirry_sin(heading);
            heading += 0.03f * stirry_noise(key, 0.05f * (float)n);
        }
    }
    stirry_fluid_set_mobility(tank->fluid, tank->mobility);
}

void tank_push(Tank *tank)
{
    stirry_fluid_add_velocity(tank->fluid, tank->u, tank->v);
    stirry_fluid_project(tank->fluid, &tank->job);
}

void tank_stir(Tank *tank, uint32_t seed, float speed)
{
    const float scale = 6 / (float)MAX(tank->width, tank->height);
    EACH_CELL (tank) {
        tank->u[i] = speed * stirry_noise_2d(stirry_hash(seed, 0), scale * x, scale * y);
        tank->v[i] = speed * stirry_noise_2d(stirry_hash(seed, 1), scale * x, scale * y);
    }
    tank_push(tank);
}

void tank_run(Tank *tank, StirryFluidMaterial material, int steps)
{
    for (int i = 0; i < steps; i++)
        stirry_fluid_step(tank->fluid, &material, &tank->job);
    stirry_fluid_get_velocity(tank->fluid, tank->u, tank->v);
}

double tank_speed(Tank *tank)
{
    double squares = 0;
    stirry_fluid_get_velocity(tank->fluid, tank->u, tank->v);
    EACH_CELL (tank)
        squares += (double)tank->u[i] * tank->u[i] + (double)tank->v[i] * tank->v[i];
    return sqrt(squares / tank->count);
}
