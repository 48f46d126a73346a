/* What the dyes do to the fluid. */
#include "solver/dye/fields.h"

/* At a setting of 1: the lift of full heat, in units a second², and the speed of a jet. */
static const float BUOYANCY = 2, JET_SPEED = 1.5f;
/* Of the stiffest paint: its viscosity in square units a second, and its drag a second. */
static const float STIFF_VISCOSITY = 0.02f, STIFF_DRAG = 60;

static void add_field(StirryGrid *sum, const StirryGrid *field, float factor, const StirryJob *job)
{
    if (!field || factor == 0)
        return;
    g_autoptr(StirryGrid) resized = stirry_grid_resized(field, sum, job);
    for (int i = 0, count = stirry_grid_count(sum); i < count; i++)
        sum->values[i] += factor * resized->values[i];
}

/* Only differences in weight count, or all the paint would fall out of an open picture. */
static void add_weight(const StirryDyes *dyes, StirryGrid *const change[2], const StirryJob *job)
{
    const StirrySettings *settings = &dyes->settings;
    g_autoptr(StirryGrid) weight = stirry_grid_new_like(change[0]);
    add_field(weight, dyes->fields[STIRRY_FIELD_DARKNESS], settings->gravity, job);
    add_field(weight, dyes->fields[STIRRY_FIELD_LOAD], 1, job);
    add_field(weight, dyes->fields[STIRRY_FIELD_HEAT], -BUOYANCY * settings->buoyancy, job);
    const int count = stirry_grid_count(weight);
    double total = 0;
    for (int i = 0; i < count; i++)
        total += weight->values[i];
    const float angle = settings->gravity_angle * (STIRRY_PI / 180), mean = (float)(total / count);
    const StirryPoint down = {STIRRY_TICK * stirry_cos(angle), -STIRRY_TICK * stirry_sin(angle)};
    for (int i = 0; i < count; i++) {
        change[0]->values[i] += down.x * (weight->values[i] - mean);
        change[1]->values[i] += down.y * (weight->values[i] - mean);
    }
}

/* Stiff paint is thick, and also clings to the canvas. */
static void stiffen(const StirryDyes *dyes, StirryBath *bath, StirryGrid *const change[2],
                    const StirryJob *job)
{
    const StirryMelts melts = dyes->settings.melts;
    g_autoptr(StirryGrid) cells = stirry_grid_new_like(change[0]);
    add_field(cells,
              dyes->fields[melts == STIRRY_MELTS_WARM ? STIRRY_FIELD_HEAT : STIRRY_FIELD_DARKNESS],
              1, job);
    const float area = cells->cells_per_unit.x * cells->cells_per_unit.y;
    for (int i = 0; i < stirry_grid_count(cells); i++) {
        const float level = melts == STIRRY_MELTS_PALE ? 1 - cells->values[i] : cells->values[i];
        const float stiffness = dyes->settings.stiffness * stirry_ramp(level, 0.75f, 0.1f);
        const float slowed = 1 - stirry_exp(-STIFF_DRAG * STIRRY_TICK * stiffness * stiffness);
        for (int axis = 0; axis < 2; axis++)
            change[axis]->values[i] =
                stirry_mix(change[axis]->values[i], -bath->velocity[axis]->values[i], slowed);
        cells->values[i] = STIFF_VISCOSITY * STIRRY_TICK * area * stiffness * stiffness;
    }
    stirry_bath_add(bath, change[0], change[1]);
    stirry_fluid_thicken(bath->fluid, cells->values, job);
}

static gboolean run_jets(const StirryDyes *dyes, StirryBath *bath)
{
    gboolean any = FALSE;
    for (guint i = 0; i < dyes->fixtures->len; i++) {
        const StirryFixture *jet = &g_array_index(dyes->fixtures, StirryFixture, i);
        if (jet->brush.tool != STIRRY_TOOL_JET)
            continue;
        const float way = JET_SPEED * jet->brush.strength * STIRRY_TICK;
        StirryBrush grip = jet->brush;
        grip.strength = 1;
        stirry_bath_stir(
            bath, &grip, dyes->picture->extent, jet->centre,
            (StirryPoint){jet->centre.x + way * jet->aim.x, jet->centre.y + way * jet->aim.y}, 1);
        any = TRUE;
    }
    return any;
}

gboolean stirry_dyes_push(StirryDyes *dyes, StirryBath *bath, const StirryJob *job)
{
    const gboolean jets = run_jets(dyes, bath), stiff = dyes->settings.stiffness > 0;
    const gboolean weighs = dyes->settings.gravity > 0 || dyes->fields[STIRRY_FIELD_LOAD] ||
                            dyes->fields[STIRRY_FIELD_HEAT];
    if (!weighs && !stiff && !dyes->oil.force[0])
        return jets;
    stirry_dyes_catch_up(dyes, job);
    g_autoptr(StirryGrid) u = stirry_grid_new_like(bath->velocity[0]), v = stirry_grid_new_like(u);
    StirryGrid *const change[2] = {u, v};
    if (weighs)
        add_weight(dyes, change, job);
    /* Ripples one cell long must not swing within a tick. */
    const float cells = u->cells_per_unit.x;
    const float tension =
        stirry_min(dyes->settings.surface_tension * 1.5e-4f, 900 / (cells * cells * cells));
    for (int axis = 0; axis < 2; axis++)
        add_field(change[axis], dyes->oil.force[axis], tension * STIRRY_TICK, job);
    if (stiff)
        stiffen(dyes, bath, change, job);
    else
        stirry_bath_add(bath, u, v);
    return jets || weighs || dyes->oil.force[0];
}
