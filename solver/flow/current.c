#include "solver/flow/current.h"

#include "solver/flow/motion-private.h"

enum { STAGGERS_PER_UNIT = 7 };

void stirry_current_clear(StirryCurrent *current)
{
    g_clear_pointer(&current->x, stirry_grid_free);
    g_clear_pointer(&current->y, stirry_grid_free);
}

StirryCurrent stirry_current_of_fluid(const StirryMotion *motion)
{
    const StirryGrid *u = motion->velocity[0], *v = motion->velocity[1];
    for (int i = 0; i < stirry_grid_count(u); i++)
        if (u->values[i] != 0 || v->values[i] != 0)
            return (StirryCurrent){stirry_grid_copy(u), stirry_grid_copy(v)};
    return (StirryCurrent){NULL};
}

StirryCurrent stirry_current_of_origins(const StirryMotion *motion, const StirryJob *job)
{
    const StirryGrid *cells = motion->velocity[0];
    const StirryCurrent current = {stirry_grid_new_like(cells), stirry_grid_new_like(cells)};
    const float unit = stirry_pixels_per_unit(motion->width, motion->height);
    for (int first = 0; first < stirry_grid_count(cells); first += STIRRY_BATCH) {
        StirryPoints at = {MIN(STIRRY_BATCH, stirry_grid_count(cells) - first)};
        for (int i = 0; i < at.count; i++) {
            const StirryPoint centre = stirry_grid_centre_of(cells, first + i);
            at.x[i] = centre.x * unit;
            at.y[i] = centre.y * unit;
        }
        float *dx = current.x->values + first, *dy = current.y->values + first;
        stirry_chain_trace(&motion->chain, motion->chain.count,
                           (StirryReading){0, job->vector_level}, &at, dx, dy);
        for (int i = 0; i < at.count; i++) {
            dx[i] /= unit;
            dy[i] /= unit;
        }
    }
    return current;
}

void stirry_current_pace(StirryCurrent *current, const StirryGrid *mobility, float speed,
                         const StirryJob *job)
{
    float *u = current->x->values, *v = current->y->values;
    const int count = stirry_grid_count(current->x);
    /* Weighed by itself, the mean speed does not depend on how much of the picture stands still. */
    double sum = 0, squares = 0;
    for (int i = 0; i < count; i++) {
        sum += stirry_length(u[i], v[i]);
        squares += u[i] * u[i] + v[i] * v[i];
    }
    const float brisk = (float)(squares / (sum + 1e-30)) + 1e-12f;
    g_autoptr(StirryGrid) free = mobility ? stirry_grid_resized(mobility, current->x, job) : NULL;
    for (int i = 0; i < count; i++) {
        const float own = stirry_length(u[i], v[i]) / brisk;
        const float gain = speed / brisk * 2 / (own + 1) * stirry_ramp(own, 0.02f, 0.12f) *
                           (free ? free->values[i] : 1);
        u[i] *= gain;
        v[i] *= gain;
    }
}

/* --- A round --- */

/* Returns how long a copy has travelled at a place, from -1/2 to 1/2 of a round. */
static inline float age_at(StirryPoint at, float time)
{
    const float rounds =
        time + 0.5f * stirry_noise_2d(0, STAGGERS_PER_UNIT * at.x, STAGGERS_PER_UNIT * at.y);
    return rounds - (float)stirry_floor(rounds + 0.5f);
}

typedef struct {
    const StirryCurrent *current;
    float time, unit;
} Travel;

static void shifts_of_copy(const void *data, StirryReading reading, const StirryPoints *at,
                           StirryMapValues *values)
{
    const Travel *travel = data;
    for (int i = 0; i < at->count; i++) {
        const StirryPoint home = {at->x[i] / travel->unit, at->y[i] / travel->unit};
        const StirryPoint shift =
            stirry_current_shift(travel->current, home, -age_at(home, travel->time));
        values->of[STIRRY_SHIFT_X][i] = shift.x * travel->unit;
        values->of[STIRRY_SHIFT_Y][i] = shift.y * travel->unit;
    }
}

static StirryMotion *copy_at(const StirryMotion *still, const StirryCurrent *current, float time,
                             const StirryJob *job)
{
    const Travel travel = {current, time, stirry_pixels_per_unit(still->width, still->height)};
    const float spacing = stirry_max(travel.unit / current->x->cells_per_unit.x, 1);
    g_autoptr(StirryMap) blank = stirry_map_new(still->width, still->height);
    g_autoptr(StirryMap) map =
        stirry_map_written(blank,
                           &(StirryRewrite){.box = STIRRY_EVERYWHERE,
                                            .spacing = {spacing, spacing},
                                            .channels = STIRRY_SHIFT_CHANNELS,
                                            .values = shifts_of_copy,
                                            .data = &travel},
                           job);
    StirryMotion parts = {.width = still->width, .height = still->height};
    stirry_chain_append(&parts.chain, map);
    parts.guard = still->obstacles ? stirry_obstacles_ref(still->obstacles) : NULL;
    parts.room = still->room ? stirry_grid_copy(still->room) : NULL;
    return stirry_motion_new(parts);
}

StirryRound stirry_round_at(const StirryMotion *still, const StirryCurrent *current, float time,
                            const StirryJob *job)
{
    return (StirryRound){
        {copy_at(still, current, time, job), copy_at(still, current, time + 0.5f, job)}, time};
}

void stirry_round_clear(StirryRound *round)
{
    g_clear_pointer(&round->copies[0], stirry_motion_unref);
    g_clear_pointer(&round->copies[1], stirry_motion_unref);
}

typedef struct {
    const StirryPicture *picture;
    StirryView view;
    float time;
    guint8 *first;
    size_t stride;
    const guint8 *second; /* its rows have no padding */
} Fading;

STIRRY_KERNEL(fade_rows, Fading)
{
    const StirryRect rect = work->view.rect;
    const StirryDepth depth = work->picture->depth;
    const size_t row_bytes = (size_t)rect.width * stirry_depth_pixel_bytes(depth);
    const float per_pixel = (float)(1 / work->view.scale) /
                            stirry_pixels_per_unit(work->picture->width, work->picture->height);
    g_autofree float *memory = g_new(float, 9 * (size_t)rect.width);
    float *restrict a = memory, *restrict b = a + 4 * rect.width;
    float *restrict shares = b + 4 * rect.width;
    for (int y = begin; y < end; y++) {
        guint8 *row = work->first + y * work->stride;
        stirry_pixels_to_float(depth, row, a, rect.width);
        stirry_pixels_to_float(depth, work->second + y * row_bytes, b, rect.width);
#pragma omp simd
        for (int x = 0; x < rect.width; x++) {
            const StirryPoint at = {((float)(rect.x + x) + 0.5f) * per_pixel,
                                    ((float)(rect.y + y) + 0.5f) * per_pixel};
            shares[x] = stirry_ramp(fabsf(age_at(at, work->time)), 0.08f, 0.42f);
        }
        for (int x = 0, i = 0; x < rect.width; x++, i += 4) {
            const float alpha = stirry_mix(a[i + 3], b[i + 3], shares[x]);
            const float share = stirry_unit(shares[x] * b[i + 3] / alpha);
            for (int c = 0; c < 4; c++)
                a[i + c] = stirry_mix(a[i + c], b[i + c], c < 3 ? share : shares[x]);
        }
        stirry_pixels_from_float(depth, a, row, rect.width);
    }
}

void stirry_round_resample(StirryPicture *picture, const StirryRound *round, StirryView view,
                           StirryQuality quality, void *pixels, size_t stride, const StirryJob *job)
{
    const size_t row_bytes = (size_t)view.rect.width * stirry_depth_pixel_bytes(picture->depth);
    g_autofree guint8 *second = g_malloc_n(view.rect.height, row_bytes);
    stirry_resample(picture, round->copies[0], view, quality, pixels, stride, job);
    stirry_resample(picture, round->copies[1], view, quality, second, row_bytes, job);
    const Fading work = {picture, view, round->time, pixels, stride, second};
    stirry_run(job, &fade_rows, &work, view.rect.height, view.rect.height);
}
