#include "solver/fluid/state.h"

enum { MAX_SIDE = 65536, MAX_CELLS = 2048 * 2048 };
/* In cells a step. Slower flow is none, which keeps denormals out. */
static const float least_speed = 1e-8f, resting_speed = 1e-6f, most_speed = 1000;
/* The drag, a second, on a cell of mobility one half. */
static const float holding_drag = 5;
/* Confinement may raise the energy to this multiple of what was put in and drag has left. */
static const double confinement_headroom = 2;
/* The pressure of a sealed region has no fixed level, and a guess that is kept for ever drifts. */
enum { STEPS_A_GUESS_LASTS = 64 };

static gboolean check_def(const StirryFluidDef *def, GError **error)
{
    const int width = def->width_cells, height = def->height_cells;
    if (width < 1 || height < 1)
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                    _("A fluid of %d × %d cells is empty"), width, height);
    else if (MAX(width, height) > MAX_SIDE || (gint64)width * height > MAX_CELLS)
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_TOO_LARGE,
                    _("A fluid of %d × %d cells is too large"), width, height);
    else if (!(def->step_seconds >= 1e-4f && def->step_seconds <= 10))
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_SETTING,
                    _("The fluid's time step must be from 0.0001 to 10 seconds, not %g"),
                    def->step_seconds);
    else if (!(fabsf(def->lid_speed) * def->step_seconds <= most_speed))
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_SETTING,
                    _("The fluid's lid cannot move at %g cells a second"), def->lid_speed);
    else
        return TRUE;
    return FALSE;
}

static StirryFluid *allocate(const StirryFluidDef *def)
{
    StirryFluid *fluid = g_new0(StirryFluid, 1);
    fluid->def = *def;
    /* There is one more face than cells, and room to extend the faces by three. */
    const int pitch = stirry_round_up(def->width_cells + 4, STIRRY_LANES);
    fluid->layout = (StirryLayout){def->width_cells, def->height_cells, pitch,
                                   pitch * stirry_round_up(def->height_cells + 1, 2)};
    float **const planes[] = {
        &fluid->velocity[0],       &fluid->velocity[1],      &fluid->carrier[0],
        &fluid->carrier[1],        &fluid->pressure,         &fluid->mobility,
        &fluid->face_mobility[0],  &fluid->face_mobility[1], &fluid->inner_mobility[0],
        &fluid->inner_mobility[1], &fluid->clearance,        &fluid->back[0],
        &fluid->back[1],           &fluid->forth[0],         &fluid->forth[1],
        &fluid->scratch[0],        &fluid->scratch[1],       &fluid->scratch[2],
        &fluid->scratch[3],        &fluid->scratch[4],       &fluid->scratch[5],
        &fluid->scratch[6],        &fluid->scratch[7]};
    G_STATIC_ASSERT(G_N_ELEMENTS(fluid->scratch) == 8);
    fluid->memory = stirry_planes_new(&fluid->layout, planes, G_N_ELEMENTS(planes));
    fluid->outside = g_malloc0(stirry_fluid_outside_size(def));
    return fluid;
}

StirryFluid *stirry_fluid_new(const StirryFluidDef *def, GError **error)
{
    if (!check_def(def, error))
        return NULL;
    StirryFluid *fluid = allocate(def);
    for (int y = 0; y < def->height_cells; y++)
        for (int x = 0; x < def->width_cells; x++)
            fluid->mobility[y * fluid->layout.pitch + x] = 1;
    stirry_fluid_build_walls(fluid);
    return fluid;
}

StirryFluid *stirry_fluid_copy(const StirryFluid *fluid)
{
    StirryFluid *copy = allocate(&fluid->def);
    const size_t size = fluid->layout.count * sizeof(float);
    copy->history = fluid->history;
    for (int axis = 0; axis < 2; axis++) {
        memcpy(copy->velocity[axis], fluid->velocity[axis], size);
        memcpy(copy->carrier[axis], fluid->carrier[axis], size);
    }
    memcpy(copy->pressure, fluid->pressure, size);
    memcpy(copy->mobility, fluid->mobility, size);
    memcpy(copy->outside, fluid->outside, stirry_fluid_outside_size(&fluid->def));
    stirry_fluid_build_walls(copy);
    return copy;
}

void stirry_fluid_free(StirryFluid *fluid)
{
    if (!fluid)
        return;
    stirry_fluid_drop_solvers(fluid);
    g_free(fluid->outside);
    g_free(fluid->memory);
    g_free(fluid);
}

/* --- Forces --- */

typedef struct {
    const StirryFluid *fluid;
    int axis;
    float scale;
    const float *centres;
    StirrySum *sum;
} Faces;

STIRRY_KERNEL(push_faces, Faces)
{
    const float *mobility = work->fluid->face_mobility[work->axis], half = work->scale / 2;
    const float *after = work->centres,
                *before = after - stirry_fluid_stride(work->fluid, work->axis);
    float *velocity = work->fluid->velocity[work->axis];
#pragma omp simd
    for (int i = begin; i < end; i++)
        velocity[i] += mobility[i] * half * (before[i] + after[i]);
}

void stirry_fluid_push(StirryFluid *fluid, int axis, const float *centres, float scale,
                       const StirryJob *job)
{
    stirry_plane_run(&fluid->layout, &push_faces, &(Faces){fluid, axis, scale, centres}, job);
}

void stirry_fluid_add_velocity(StirryFluid *fluid, const float *u, const float *v)
{
    const StirryJob job = stirry_job_default(1);
    const float step = fluid->def.step_seconds;
    for (int axis = 0; axis < 2; axis++) {
        stirry_plane_import(&fluid->layout, fluid->scratch[0], axis == 0 ? u : v,
                            least_speed / step, most_speed / step, &job);
        stirry_plane_extend(&fluid->layout, fluid->scratch[0]);
        stirry_fluid_push(fluid, axis, fluid->scratch[0], 1, &job);
        if (fluid->def.open_edges)
            stirry_fluid_push_outside(fluid, axis, fluid->scratch[0]);
    }
    fluid->history.pushed = TRUE;
}

/* Leaves `scale` of the velocity of free faces, less of held ones, and none of closed ones. */
STIRRY_KERNEL(slow_faces, Faces)
{
    const float step = work->fluid->def.step_seconds, hold = holding_drag * step;
    const float *mobility = work->fluid->face_mobility[work->axis], scale = work->scale;
    const float least = least_speed / step, most = most_speed / step;
    float *velocity = work->fluid->velocity[work->axis];
#pragma omp simd
    for (int i = begin; i < end; i++) {
        const float kept = scale * mobility[i] / (mobility[i] + hold * (1 - mobility[i]));
        velocity[i] = stirry_tame(kept * velocity[i], least, most);
    }
}

/* --- The step --- */

STIRRY_KERNEL(find_carrier, Faces)
{
    const float *before = work->fluid->velocity[work->axis], *mobility = work->fluid->mobility;
    const float *after = before + stirry_fluid_stride(work->fluid, work->axis);
    const float least = least_speed / work->fluid->def.step_seconds;
    float *carrier = work->fluid->carrier[work->axis];
    STIRRY_SUM_OVER(work->sum, i, speed * speed, const float mean = 0.5f * (before[i] + after[i]);
                    const float speed = mobility[i] > 0 ? stirry_tame(mean, least, G_MAXFLOAT) : 0;
                    carrier[i] = speed);
}

/* Ends a step or projection, which without a push would have left at most `expected` energy. */
static void take_stock(StirryFluid *fluid, double expected, const StirryJob *job)
{
    StirryFluidHistory *history = &fluid->history;
    history->energy = 0;
    fluid->traced = FALSE;
    for (int axis = 0; axis < 2; axis++) {
        StirrySum sum;
        stirry_plane_run(&fluid->layout, &find_carrier, &(Faces){fluid, axis, .sum = &sum}, job);
        stirry_plane_extend(&fluid->layout, fluid->carrier[axis]);
        history->energy += stirry_sum_total(&sum, &fluid->layout);
    }
    if (history->pushed)
        history->energy_ceiling += confinement_headroom * MAX(history->energy - expected, 0);
    history->pushed = FALSE;
    const double resting = resting_speed / fluid->def.step_seconds;
    if (history->energy < resting * resting * fluid->layout.width * fluid->layout.height)
        stirry_fluid_stop(fluid);
}

void stirry_fluid_project(StirryFluid *fluid, const StirryJob *job)
{
    stirry_fluid_remove_divergence(fluid, stirry_plane_clear(&fluid->layout, fluid->scratch[0]),
                                   job);
    take_stock(fluid, fluid->history.energy, job);
}

void stirry_fluid_step(StirryFluid *fluid, const StirryFluidMaterial *material,
                       const StirryJob *job)
{
    StirryFluidHistory *history = &fluid->history;
    if (history->energy == 0 && !history->pushed && fluid->def.lid_speed == 0)
        return;
    const float kept = stirry_exp(-stirry_clamp(material->drag * fluid->def.step_seconds, 0, 30));
    const double confined = stirry_fluid_confine(fluid, material->confinement, job);
    for (int axis = 0; axis < 2 && fluid->def.open_edges; axis++)
        stirry_fluid_let_in(fluid, axis, kept);
    stirry_fluid_advect(fluid, job);
    stirry_fluid_diffuse(fluid, material->viscosity, job);
    /* After viscosity, which would drag held cells along again. */
    for (int axis = 0; axis < 2; axis++)
        stirry_plane_run(&fluid->layout, &slow_faces, &(Faces){fluid, axis, kept}, job);

    if (++history->steps % STEPS_A_GUESS_LASTS == 0)
        stirry_plane_clear(&fluid->layout, fluid->pressure);
    stirry_fluid_remove_divergence(fluid, fluid->pressure, job);
    history->energy_ceiling *= kept * kept;
    take_stock(fluid, (history->energy + confined) * kept * kept, job);
}

void stirry_fluid_stop(StirryFluid *fluid)
{
    for (int axis = 0; axis < 2; axis++) {
        stirry_plane_clear(&fluid->layout, fluid->velocity[axis]);
        stirry_plane_clear(&fluid->layout, fluid->carrier[axis]);
    }
    stirry_plane_clear(&fluid->layout, fluid->pressure);
    memset(fluid->outside, 0, stirry_fluid_outside_size(&fluid->def));
    fluid->traced = FALSE;
    fluid->history = (StirryFluidHistory){.projection = fluid->history.projection};
}

/* --- Reading --- */

void stirry_fluid_get_velocity(const StirryFluid *fluid, float *u, float *v)
{
    const int width = fluid->layout.width;
    for (int axis = 0; axis < 2; axis++)
        for (int y = 0; y < fluid->layout.height; y++) {
            const float *before = fluid->velocity[axis] + y * fluid->layout.pitch;
            const float *after = before + stirry_fluid_stride(fluid, axis);
            float *out = (axis == 0 ? u : v) + y * width;
#pragma omp simd
            for (int x = 0; x < width; x++)
                out[x] = 0.5f * (before[x] + after[x]);
        }
}

float stirry_fluid_top_speed(const StirryFluid *fluid)
{
    const float *u = fluid->velocity[0], *v = fluid->velocity[1];
    float top = 0;
#pragma omp simd reduction(max : top)
    for (int i = 0; i < fluid->layout.count; i++)
        top = stirry_max(top, stirry_max(fabsf(u[i]), fabsf(v[i])));
    return top;
}

StirryFluidProjection stirry_fluid_last_projection(const StirryFluid *fluid)
{
    return fluid->history.projection;
}
