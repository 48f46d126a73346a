/* Diffusion and decay. */
#include "solver/dye/fields.h"

/* What a diffusion of 1 means, in square units a second. It goes with the setting's square, so that
 * the distance that dye bleeds goes with the setting. */
static const float DIFFUSION = 2e-4f;
/* The rate at which detail finer than the grid is lost, for each cell² of diffusion. */
static const float BLURRING = 1.5f;
/* The last of the sharp picture goes at once. */
static const float LAST_OF_SHARP = 2e-3f;

enum { PARTS = STIRRY_PAINT_PARTS, GRAIN = 16384 };

typedef struct {
    float *values[2 * PARTS + 1]; /* of the paint, its cover, and the sharp picture if that is on */
    gboolean has_sharp;
    StirryMixing mixing;
    float diffusion;
    const float *more; /* for each dye */
    float cells_squared, least_share, *amounts;
    StirryFading fading;
} Bleeding;

STIRRY_KERNEL(find_amounts, Bleeding)
{
    const Bleeding own = *work;
    for (int i = begin; i < end; i++) {
        StirryPaint all = stirry_paint_at(own.values, i);
        for (int part = 0; own.has_sharp && part < PARTS; part++)
            all.of[part] += own.values[STIRRY_FIELD_SHARP + part][i];
        const StirryDyeAmounts dyes = stirry_separate(stirry_colour_of(all, own.mixing));
        /* By the root, so that a dye goes on bleeding as it thins. */
        const float diffusion = own.diffusion + own.more[0] * sqrtf(dyes.red) +
                                own.more[1] * sqrtf(dyes.green) + own.more[2] * sqrtf(dyes.blue) +
                                own.more[3] * sqrtf(dyes.white);
        own.amounts[i] = own.cells_squared * diffusion * diffusion;
    }
}

STIRRY_KERNEL(blur_sharp, Bleeding)
{
    const Bleeding own = *work;
    float *const *sharp = own.values + STIRRY_FIELD_SHARP, *cover = own.values[STIRRY_FIELD_COVER];
#pragma omp simd
    for (int i = begin; i < end; i++) {
        const float share = stirry_max(1 - stirry_exp(-BLURRING * own.amounts[i]), own.least_share);
        const StirryPaint paint = stirry_paint_at(sharp, i);
        stirry_paint_blend(own.values, i, 1, share, paint);
        stirry_paint_blend(sharp, i, 1, -share, paint);
        cover[i] = stirry_mix(cover[i], 1, share);
    }
}

void stirry_dyes_bleed(StirryDyes *dyes, const StirryJob *job)
{
    const float all = dyes->settings.diffusion, *own = dyes->settings.dye_diffusion;
    const gboolean uneven = own[0] + own[1] + own[2] + own[3] > 0;
    const StirryPoint density = dyes->shape.cells_per_unit;
    const float cells_squared = DIFFUSION * STIRRY_TICK * density.x * density.y;
    g_autoptr(StirryGrid) amounts = stirry_grid_new_filled(&dyes->shape, cells_squared * all * all);
    Bleeding work = {.has_sharp = dyes->fields[STIRRY_FIELD_SHARP] != NULL,
                     .mixing = dyes->look.mixing,
                     .diffusion = all,
                     .more = own,
                     .cells_squared = cells_squared,
                     .amounts = amounts->values};
    const int count = stirry_grid_count(amounts);
    stirry_dyes_turn_on(dyes, STIRRY_FIELD_PAINT, PARTS + 1);
    stirry_dyes_values(dyes, STIRRY_FIELD_PAINT, PARTS + 1 + PARTS * work.has_sharp, work.values);
    if (uneven)
        stirry_run(job, &find_amounts, &work, count, GRAIN);

    dyes->sharp_left *= stirry_exp(-BLURRING * cells_squared * all * all);
    const gboolean ending =
        dyes->sharp_left < LAST_OF_SHARP || dyes->settings.advection != STIRRY_ADVECTION_MAPS;
    work.least_share = (float)ending;
    if (work.has_sharp)
        stirry_run(job, &blur_sharp, &work, count, 2 * GRAIN);
    for (int part = 0; ending && part < PARTS; part++)
        g_clear_pointer(&dyes->fields[STIRRY_FIELD_SHARP + part], stirry_grid_free);
    if (uneven || all > 0)
        stirry_fluid_spread(stirry_dyes_carrier(dyes), work.values, ending ? PARTS : 2 * PARTS + 1,
                            amounts->values, job);
}

static inline void fade_paint(const Bleeding *work, StirryMixing mixing, int begin, int end)
{
    const Bleeding own = *work;
#pragma omp simd
    for (int i = begin; i < end; i++) {
        const StirryLinear colour = stirry_colour_of(stirry_paint_at(own.values, i), mixing);
        const StirryLinear faded = stirry_faded(colour, &own.fading);
        const float seen = faded.a > 1e-9f ? 1 : 0; /* or it would end among the denormals */
        stirry_paint_blend(own.values, i, 0, seen, stirry_paint_of(faded, mixing));
    }
}

STIRRY_KERNEL(fade_cells, Bleeding)
{
    if (work->mixing == STIRRY_MIXING_LIGHT)
        fade_paint(work, STIRRY_MIXING_LIGHT, begin, end);
    else
        fade_paint(work, STIRRY_MIXING_PIGMENT, begin, end);
}

void stirry_dyes_fade(StirryDyes *dyes, const StirryJob *job)
{
    Bleeding work = {.mixing = dyes->look.mixing,
                     .fading = stirry_look_fading(&dyes->look, STIRRY_TICK)};
    for (StirryField first = 0; first <= STIRRY_FIELD_SHARP; first += STIRRY_FIELD_SHARP)
        if (dyes->fields[first]) {
            stirry_dyes_values(dyes, first, PARTS, work.values);
            stirry_run(job, &fade_cells, &work, stirry_grid_count(&dyes->shape), GRAIN);
        }
    if (dyes->fields[STIRRY_FIELD_DARKNESS])
        stirry_grid_scale(dyes->fields[STIRRY_FIELD_DARKNESS], work.fading.left.black);
}
