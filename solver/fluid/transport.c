/* Semi-Lagrangian transport. One trace from each centre serves faces and dyes alike. */
#include "solver/fluid/sample.h"

/* Fields of one place, each read from an extended plane and written to rows `pitch` apart. */
typedef struct {
    const StirryFluid *fluid;
    int place, count;
    float *const *from, *const *to;
    int pitch;
    float *const *estimates; /* the first results of a scheme that corrects itself */
    float *const *errors;    /* BFECC's, to be carried in their turn; NULL for MacCormack */
    float *const *offsets;
    float scale; /* of the offsets */
    gboolean cubic;
    gboolean sparse; /* as dyes are: ink and smoke leave most of their fields blank */
} Carry;

static gboolean corrects_itself(StirryTransport transport)
{
    return transport == STIRRY_TRANSPORT_MACCORMACK || transport == STIRRY_TRANSPORT_BFECC;
}

static inline void store(const Carry *work, int field, int x, int y, const float *values, int count)
{
    memcpy(work->to[field] + y * work->pitch + x, values, count * sizeof(float));
}

/* The values that a run of readings can depend on, inclusive. */
typedef struct {
    int left, top, right, bottom;
} Reach;

static inline Reach reach_of(const Carry *work, int x, int y, int count)
{
    const StirryLayout layout = work->fluid->layout;
    const float *dx = work->offsets[0] + y * layout.pitch + x,
                *dy = work->offsets[1] + y * layout.pitch + x;
    float most_x = 0, most_y = 0;
#pragma omp simd reduction(max : most_x, most_y)
    for (int i = 0; i < count; i++) {
        most_x = stirry_max(most_x, fabsf(dx[i]));
        most_y = stirry_max(most_y, fabsf(dy[i]));
    }
    const int across = (int)(most_x * fabsf(work->scale)) + 3,
              down = (int)(most_y * fabsf(work->scale)) + 3;
    return (Reach){MAX(x - across, 0), MAX(y - down, 0), MIN(x + count + across, layout.width - 1),
                   MIN(y + down, layout.height - 1)};
}

static inline gboolean is_blank(const float *plane, int pitch, Reach reach)
{
    int any = FALSE;
    for (int y = reach.top; y <= reach.bottom && !any; y++) {
        const float *row = plane + y * pitch;
#pragma omp simd reduction(| : any)
        for (int x = reach.left; x <= reach.right; x++)
            any |= row[x] != 0;
    }
    return !any;
}

STIRRY_KERNEL(read_upstream, Carry)
{
    const int width = stirry_fluid_lattice(work->fluid, work->place).width;
    StirryTraces traces;
    _Alignas(64) float values[STIRRY_RUN];
    for (int y = begin; y < end; y++)
        for (int x = 0; x < width; x += STIRRY_RUN) {
            const int count = MIN(STIRRY_RUN, width - x);
            const Reach reach = work->sparse ? reach_of(work, x, y, count) : (Reach){0};
            traces.count = 0;
            for (int field = 0; field < work->count; field++) {
                if (work->sparse && is_blank(work->from[field], work->fluid->layout.pitch, reach)) {
                    store(work, field, x, y, (const float[STIRRY_RUN]){0}, count);
                    continue;
                }
                if (traces.count == 0)
                    stirry_traces_find(&traces, work->fluid, work->place, x, y, count,
                                       work->offsets, work->scale);
                if (work->cubic)
                    stirry_traces_read_cubic(&traces, work->from[field], values);
                else
                    stirry_traces_read_linear(&traces, work->from[field], values);
                store(work, field, x, y, values, count);
            }
        }
}

/* Carrying the estimate back again shows twice its error. */
static inline void find_error(const Carry *work, const StirryTraces *forth, int field, int first,
                              float *errors)
{
    const float *old = work->from[field] + first;
    stirry_traces_read_linear(forth, work->estimates[field], errors);
#pragma omp simd
    for (int i = 0; i < forth->count; i++)
        errors[i] = 0.5f * (old[i] - errors[i]);
}

STIRRY_KERNEL(find_errors, Carry)
{
    const StirryFluid *fluid = work->fluid;
    const int width = stirry_fluid_lattice(fluid, work->place).width;
    StirryTraces forth;
    for (int y = begin; y < end; y++)
        for (int x = 0; x < width; x += STIRRY_RUN) {
            const int count = MIN(STIRRY_RUN, width - x), first = y * fluid->layout.pitch + x;
            stirry_traces_find(&forth, fluid, work->place, x, y, count, fluid->forth, -work->scale);
            for (int field = 0; field < work->count; field++)
                find_error(work, &forth, field, first, work->errors[field] + first);
        }
}

/* MacCormack adds the error where it was found (Selle and others, 2008); BFECC carries it first. */
STIRRY_KERNEL(correct_estimates, Carry)
{
    const StirryFluid *fluid = work->fluid;
    const int width = stirry_fluid_lattice(fluid, work->place).width;
    StirryTraces back, forth;
    _Alignas(64) float values[STIRRY_RUN];
    for (int y = begin; y < end; y++)
        for (int x = 0; x < width; x += STIRRY_RUN) {
            const int count = MIN(STIRRY_RUN, width - x), first = y * fluid->layout.pitch + x;
            stirry_traces_find(&back, fluid, work->place, x, y, count, fluid->back, work->scale);
            stirry_traces_find(&forth, fluid, work->place, x, y, count, fluid->forth, -work->scale);
            for (int field = 0; field < work->count; field++) {
                const float *estimate = work->estimates[field] + first;
                if (work->errors)
                    stirry_traces_read_linear(&back, work->errors[field], values);
                else
                    find_error(work, &forth, field, first, values);
#pragma omp simd
                for (int i = 0; i < back.count; i++)
                    values[i] += estimate[i];
                stirry_traces_clamp(&back, work->from[field], values);
                store(work, field, x, y, values, count);
            }
        }
}

static void run_rows(const StirryKernel *kernel, const Carry *work, const StirryJob *job)
{
    const StirryLayout lattice = stirry_fluid_lattice(work->fluid, work->place);
    const int rows = stirry_cheap_rows(lattice.width * work->count);
    /* Too little for a second thread is done at once; more is shared out in small parts. */
    stirry_run(job, kernel, work, lattice.height, lattice.height <= rows ? rows : 1 + rows / 8);
}

static void extend_all(const StirryLayout *lattice, float *const *planes, int count)
{
    for (int i = 0; i < count; i++)
        stirry_plane_extend(lattice, planes[i]);
}

/* Writes the carrier's velocity where each centre gets to in `seconds` at the velocity `along`. */
static void look_ahead(const StirryFluid *fluid, float *const *along, float seconds,
                       float *const *found, const StirryJob *job)
{
    const Carry work = {fluid,
                        STIRRY_CENTRES,
                        2,
                        fluid->carrier,
                        found,
                        fluid->layout.pitch,
                        .offsets = along,
                        .scale = seconds};
    run_rows(&read_upstream, &work, job);
    extend_all(&fluid->layout, found, 2);
}

/* Writes the mean velocity along each centre's path over `seconds`. */
static void trace(const StirryFluid *fluid, float seconds, float *const *mean, const StirryJob *job)
{
    const int order = fluid->def.trace_order;
    look_ahead(fluid, fluid->carrier, order == 1 ? 0 : seconds / 2, mean, job);
    if (order != 3)
        return;
    look_ahead(fluid, mean, 0.75f * seconds, fluid->scratch, job);
    for (int axis = 0; axis < 2; axis++)
        for (int i = 0; i < fluid->layout.count; i++)
            mean[axis][i] =
                (2 * fluid->carrier[axis][i] + 3 * mean[axis][i] + 4 * fluid->scratch[axis][i]) / 9;
    extend_all(&fluid->layout, mean, 2);
}

static void trace_paths(StirryFluid *fluid, const StirryJob *job)
{
    const StirryTransport transport = fluid->def.transport;
    if (fluid->traced)
        return;
    fluid->traced = TRUE;
    trace(fluid, -fluid->def.step_seconds, fluid->back, job);
    if (corrects_itself(transport) || transport == STIRRY_TRANSPORT_FORWARD)
        trace(fluid, fluid->def.step_seconds, fluid->forth, job);
}

/* Takes the fields from the first planes of the scratch. */
static void carry(const StirryFluid *fluid, int place, float *const *to, int count, int pitch,
                  const StirryJob *job)
{
    const StirryLayout lattice = stirry_fluid_lattice(fluid, place);
    Carry work = {fluid,
                  place,
                  count,
                  fluid->scratch,
                  to,
                  pitch,
                  .estimates = fluid->scratch + STIRRY_CARRIED_AT_ONCE,
                  .offsets = fluid->back,
                  .scale = -fluid->def.step_seconds,
                  .cubic = fluid->def.transport == STIRRY_TRANSPORT_CUBIC,
                  .sparse = place == STIRRY_CENTRES};
    extend_all(&lattice, work.from, count);
    if (!corrects_itself(fluid->def.transport)) {
        run_rows(&read_upstream, &work, job);
        return;
    }
    Carry estimate = work;
    estimate.to = work.estimates;
    estimate.pitch = lattice.pitch;
    run_rows(&read_upstream, &estimate, job);
    extend_all(&lattice, work.estimates, count);
    if (fluid->def.transport == STIRRY_TRANSPORT_BFECC) {
        work.errors = work.estimates + count;
        run_rows(&find_errors, &work, job);
        extend_all(&lattice, work.errors, count);
    }
    run_rows(&correct_estimates, &work, job);
}

void stirry_fluid_advect(StirryFluid *fluid, const StirryJob *job)
{
    trace_paths(fluid, job);
    for (int axis = 0; axis < 2; axis++) {
        memcpy(fluid->scratch[0], fluid->velocity[axis], fluid->layout.count * sizeof(float));
        carry(fluid, axis, &fluid->velocity[axis], 1, fluid->layout.pitch, job);
    }
}

void stirry_fluid_carry(StirryFluid *fluid, float *const *fields, int count, const StirryJob *job)
{
    const StirryTransport transport = fluid->def.transport;
    /* BFECC needs two more planes for each field, where the others need one. */
    const int most = STIRRY_CARRIED_AT_ONCE / (transport == STIRRY_TRANSPORT_BFECC ? 2 : 1);
    trace_paths(fluid, job);
    for (int first = 0; first < count; first += most) {
        const int at_once = MIN(most, count - first);
        for (int i = 0; i < at_once; i++)
            stirry_plane_import(&fluid->layout, fluid->scratch[i], fields[first + i], 1e-20f, 1e30f,
                                job);
        if (transport == STIRRY_TRANSPORT_FORWARD)
            stirry_fluid_throw(fluid, fields + first, at_once, job);
        else if (transport == STIRRY_TRANSPORT_EULERIAN)
            stirry_fluid_difference(fluid, fields + first, at_once, job);
        else
            carry(fluid, STIRRY_CENTRES, fields + first, at_once, fluid->layout.width, job);
    }
}

void stirry_fluid_set_carrier(StirryFluid *fluid, const float *u, const float *v,
                              const StirryJob *job)
{
    const float step = fluid->def.step_seconds;
    for (int axis = 0; axis < 2; axis++) {
        float *carrier = fluid->carrier[axis];
        stirry_plane_import(&fluid->layout, carrier, axis == 0 ? u : v, 1e-8f / step, 1000 / step,
                            job);
        const float *mobility = fluid->mobility;
        for (int i = 0, count = fluid->layout.count; i < count; i++)
            carrier[i] = mobility[i] > 0 ? carrier[i] : 0;
        stirry_plane_extend(&fluid->layout, carrier);
    }
    fluid->traced = FALSE;
}
