#include "solver/fluid/state.h"

/* A cell that is held more firmly is a wall, which keeps the pressure within float's range. */
static const float least_mobility = 1e-3f;

void stirry_fluid_drop_solvers(StirryFluid *fluid)
{
    g_clear_pointer(&fluid->pressure_solver, stirry_multigrid_free);
    for (int axis = 0; axis < 2; axis++)
        g_clear_pointer(&fluid->viscosity_solver[axis], stirry_multigrid_free);
}

static void find_face_mobility(StirryFluid *fluid, int axis)
{
    const StirryLayout *layout = &fluid->layout;
    const int stride = stirry_fluid_stride(fluid, axis);
    const float *cells = fluid->mobility;
    float *faces = fluid->face_mobility[axis], *velocity = fluid->velocity[axis];
    for (int i = 0; i < layout->count; i++)
        faces[i] = stirry_min(cells[i - stride], cells[i]);
    memcpy(fluid->inner_mobility[axis], faces, layout->count * sizeof(float));
    if (fluid->def.open_edges) {
        const int size[2] = {layout->width, layout->height};
        for (int along = 0; along < size[!axis]; along++) {
            const int first = along * stirry_fluid_stride(fluid, !axis);
            const int last = first + size[axis] * stride;
            faces[first] = cells[first];
            faces[last] = cells[last - stride];
        }
    }
    for (int i = 0; i < layout->count; i++)
        velocity[i] = faces[i] > 0 ? velocity[i] : 0;
    for (int i = 0; i < layout->count; i++)
        fluid->carrier[axis][i] = cells[i] > 0 ? fluid->carrier[axis][i] : 0;
    stirry_plane_extend(layout, fluid->carrier[axis]);
}

/* Spreads distances from the row `before`, then along the row in `direction`, 1 or -1. */
static void spread_clearance(float *row, const float *before, int width, int direction)
{
    for (int x = 0; x < width; x++) {
        const float beside = stirry_min(before[MAX(x - 1, 0)], before[MIN(x + 1, width - 1)]);
        row[x] = stirry_min(row[x], stirry_min(beside, before[x]) + 1);
    }
    for (int n = 1, x = direction > 0 ? 1 : width - 2; n < width; n++, x += direction)
        row[x] = stirry_min(row[x], row[x - direction] + 1);
}

static void find_clearance(StirryFluid *fluid)
{
    const int width = fluid->layout.width, height = fluid->layout.height;
    const int pitch = fluid->layout.pitch;
    float *clearance = fluid->clearance;
    for (int y = 0; y < height; y++)
        for (int i = y * pitch; i < y * pitch + width; i++)
            clearance[i] = fluid->mobility[i] > 0 ? 1e6f : 0;
    for (int y = 0; y < height; y++)
        spread_clearance(clearance + y * pitch, clearance + MAX(y - 1, 0) * pitch, width, 1);
    for (int y = height - 1; y >= 0; y--)
        spread_clearance(clearance + y * pitch, clearance + MIN(y + 1, height - 1) * pitch, width,
                         -1);
    stirry_plane_extend(&fluid->layout, clearance);
}

void stirry_fluid_build_walls(StirryFluid *fluid)
{
    stirry_fluid_drop_solvers(fluid);
    fluid->traced = FALSE;
    find_face_mobility(fluid, 0);
    find_face_mobility(fluid, 1);
    find_clearance(fluid);
}

void stirry_fluid_set_mobility(StirryFluid *fluid, const float *mobility)
{
    const StirryLayout *layout = &fluid->layout;
    gboolean changed = FALSE;
    for (int y = 0; y < layout->height; y++) {
        const float *given = mobility + y * layout->width;
        float *row = fluid->mobility + y * layout->pitch;
        for (int x = 0; x < layout->width; x++) {
            const float value = given[x] >= least_mobility ? stirry_min(given[x], 1) : 0;
            changed |= value != row[x];
            row[x] = value;
        }
    }
    if (!changed)
        return;
    stirry_fluid_build_walls(fluid);
    stirry_plane_clear(layout, fluid->pressure);
}
