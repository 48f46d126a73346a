#include "solver/flow/bath.h"

#include "solver/flow/liquify.h"

/* What a setting of 1 means: in square units a second, and a second. */
static const float VISCOSITY = 0.01f, CONFINEMENT = 2.5f;
/* In units a second. A flick that is faster moves the paint no further. */
static const float FASTEST_HAND = 4;
/* How much of the difference in speed a brush at full strength makes up in one tick. It may be
 * more than all, because the projection takes half of it back. */
static const float GRIP = 2.6f, FIRMEST_GRIP = 1.5f;

gboolean stirry_bath_init(StirryBath *bath, const StirryGrid *cells, const StirrySettings *settings,
                          gboolean open_edges, GError **error)
{
    const StirryFluidDef def = {.width_cells = cells->width,
                                .height_cells = cells->height,
                                .step_seconds =
                                    1.f / (float)(STIRRY_TICKS_PER_SECOND * settings->substeps),
                                .open_edges = open_edges,
                                .sticky_edges = settings->sticky_edges,
                                .tolerance = settings->tolerance};
    StirryFluid *fluid = stirry_fluid_new(&def, error);
    if (fluid)
        *bath = (StirryBath){fluid,
                             {stirry_grid_new_like(cells), stirry_grid_new_like(cells)},
                             .substeps = settings->substeps};
    return fluid != NULL;
}

StirryBath stirry_bath_copy(const StirryBath *bath)
{
    return (StirryBath){stirry_fluid_copy(bath->fluid),
                        {stirry_grid_copy(bath->velocity[0]), stirry_grid_copy(bath->velocity[1])},
                        bath->top_speed,
                        bath->substeps};
}

void stirry_bath_clear(StirryBath *bath)
{
    stirry_fluid_free(bath->fluid);
    stirry_grid_free(bath->velocity[0]);
    stirry_grid_free(bath->velocity[1]);
}

void stirry_bath_hold(StirryBath *bath, const StirryObstacles *obstacles,
                      const StirryGrid *mobility)
{
    g_autoptr(StirryGrid) cells = obstacles
                                      ? stirry_obstacles_coverage(obstacles, bath->velocity[0])
                                      : stirry_grid_new_like(bath->velocity[0]);
    for (int i = 0; i < stirry_grid_count(cells); i++)
        cells->values[i] = cells->values[i] > 0 ? 0 : mobility ? mobility->values[i] : 1;
    stirry_fluid_set_mobility(bath->fluid, cells->values);
}

static void read_velocity(StirryBath *bath)
{
    const StirryPoint cells_per_unit = bath->velocity[0]->cells_per_unit;
    stirry_fluid_get_velocity(bath->fluid, bath->velocity[0]->values, bath->velocity[1]->values);
    stirry_grid_scale(bath->velocity[0], 1 / cells_per_unit.x);
    stirry_grid_scale(bath->velocity[1], 1 / cells_per_unit.y);
    bath->top_speed = stirry_fluid_top_speed(bath->fluid) / cells_per_unit.x;
}

void stirry_bath_add(StirryBath *bath, StirryGrid *u, StirryGrid *v)
{
    stirry_grid_scale(u, u->cells_per_unit.x);
    stirry_grid_scale(v, v->cells_per_unit.y);
    stirry_fluid_add_velocity(bath->fluid, u->values, v->values);
}

void stirry_bath_launch(StirryBath *bath, const StirryGrid *u, const StirryGrid *v,
                        const StirryJob *job)
{
    g_autoptr(StirryGrid) across = stirry_grid_copy(u);
    g_autoptr(StirryGrid) down = stirry_grid_copy(v);
    stirry_bath_add(bath, across, down);
    stirry_fluid_project(bath->fluid, job);
    read_velocity(bath);
}

void stirry_bath_stir(StirryBath *bath, const StirryBrush *brush, StirryExtent extent,
                      StirryPoint from, StirryPoint to, float pressure)
{
    const StirryGrid *cells = bath->velocity[0];
    const float reach =
        stirry_max(stirry_brush_radius(brush, extent), 1.5f / cells->cells_per_unit.x);
    const float core = stirry_brush_core(brush, reach);
    const float length = stirry_distance(to, from);
    const float rate = (brush->reverse ? -1.f : 1.f) *
                       stirry_min(STIRRY_TICKS_PER_SECOND, FASTEST_HAND / (length + 1e-9f));
    const StirryPoint hand = {(to.x - from.x) * rate, (to.y - from.y) * rate};
    const float grip = GRIP * brush->strength * pressure;

    g_autoptr(StirryGrid) u = stirry_grid_new_like(cells);
    g_autoptr(StirryGrid) v = stirry_grid_new_like(cells);
    const StirryBox box = stirry_box_grown(stirry_box_between(from, to), reach);
    const int first = stirry_grid_index(cells, (StirryPoint){box.left, box.top});
    const int last = stirry_grid_index(cells, (StirryPoint){box.right, box.bottom});
    for (int y = first / cells->width; y <= last / cells->width; y++)
        for (int x = first % cells->width; x <= last % cells->width; x++) {
            const float distance =
                stirry_distance_to_segment(stirry_grid_centre(cells, x, y), from, to);
            const float share = stirry_min(grip * stirry_ramp(distance, reach, core), FIRMEST_GRIP);
            const int i = y * cells->width + x;
            u->values[i] = share * (hand.x - bath->velocity[0]->values[i]);
            v->values[i] = share * (hand.y - bath->velocity[1]->values[i]);
        }
    stirry_bath_add(bath, u, v);
}

void stirry_bath_step(StirryBath *bath, StirryMaterial material, const StirryJob *job)
{
    const StirryPoint cells_per_unit = bath->velocity[0]->cells_per_unit;
    /* Squared, so that the thin paints where eddies live take up most of the slider. */
    const float viscosity = VISCOSITY * material.viscosity * material.viscosity;
    const StirryFluidMaterial in_cells = {viscosity * cells_per_unit.x * cells_per_unit.y,
                                          CONFINEMENT * material.vorticity, material.drag};
    for (int i = 0; i < bath->substeps && !stirry_job_cancelled(job, NULL); i++)
        stirry_fluid_step(bath->fluid, &in_cells, job);
    read_velocity(bath);
}

void stirry_bath_stop(StirryBath *bath)
{
    stirry_fluid_stop(bath->fluid);
    read_velocity(bath);
}
