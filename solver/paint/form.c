#include "solver/paint/form.h"

typedef struct {
    const StirryColours *colours;
    StirryForm form;
} Forming;

static void add_plane(const StirryGrid *plane, float weight, int y, const StirryForm *form)
{
    g_autofree StirryPoint *slopes = g_new(StirryPoint, plane->width);
    stirry_grid_slopes(plane, y, slopes);
    float *restrict axis_x = stirry_grid_row(form->x, y);
    float *restrict axis_y = stirry_grid_row(form->y, y);
    float *restrict energy = stirry_grid_row(form->energy, y);
#pragma omp simd
    for (int x = 0; x < plane->width; x++) {
        const float east = slopes[x].x * weight, south = slopes[x].y * weight;
        const StirryPoint along = stirry_axis(south, -east);
        axis_x[x] += along.x;
        axis_y[x] += along.y;
        energy[x] += east * east + south * south;
    }
}

STIRRY_KERNEL(form_rows, Forming)
{
    for (int y = begin; y < end; y++) {
        add_plane(work->colours->l, 1, y, &work->form);
        add_plane(work->colours->a, 1.5f, y, &work->form);
        add_plane(work->colours->b, 1.5f, y, &work->form);
    }
}

StirryForm stirry_form_of(const StirryColours *colours, const StirryJob *job)
{
    const StirryGrid *shape = colours->l;
    const Forming work = {
        colours,
        {stirry_grid_new_like(shape), stirry_grid_new_like(shape), stirry_grid_new_like(shape)}};
    stirry_run(job, &form_rows, &work, shape->height, 64);
    return work.form;
}

StirryForm stirry_form_pooled(const StirryForm *form, const StirryGrid *shape, float sigma,
                              const StirryJob *job)
{
    return (StirryForm){stirry_grid_softened(form->x, shape, sigma, job),
                        stirry_grid_softened(form->y, shape, sigma, job),
                        stirry_grid_softened(form->energy, shape, sigma, job)};
}

void stirry_form_clear(StirryForm *form)
{
    g_clear_pointer(&form->x, stirry_grid_free);
    g_clear_pointer(&form->y, stirry_grid_free);
    g_clear_pointer(&form->energy, stirry_grid_free);
}
