#include "solver/paint/study.h"

#include "solver/paint/care.h"

/* From 0 to 1: high in the picture, and blue or pale. */
static float sky_likeness(StirryLab colour, float share_of_height)
{
    const float chroma = stirry_length(colour.a, colour.b);
    const float blue = stirry_ramp(-colour.b, 0.01f, 0.04f) * stirry_ramp(colour.l, 0.4f, 0.5f);
    const float pale = stirry_ramp(chroma, 0.05f, 0.025f) * stirry_ramp(colour.l, 0.66f, 0.78f);
    return stirry_max(blue, pale) * stirry_ramp(share_of_height, 0.7f, 0.4f);
}

static float measure_faintness(const StirryColours *colours, const StirryGrid *busy)
{
    const int count = stirry_grid_count(colours->l);
    StirryLab mean = {0};
    float spread = 0, calm = 0;
    for (int i = 0; i < count; i++) {
        mean = stirry_lab_mix(mean, stirry_colours_get(colours, i), 1 / (float)(i + 1));
        calm += busy->values[i] < 12 ? 1 / (float)count : 0;
    }
    for (int i = 0; i < count; i++)
        spread += stirry_lab_distance(mean, stirry_colours_get(colours, i)) / (float)count;
    return stirry_mix(1, stirry_clamp(0.15f / (spread + 1e-3f), 1, 2.2f),
                      stirry_ramp(calm, 0.3f, 0.7f));
}

static void measure_detail(StirryStudy *study, const StirryJob *job)
{
    const StirryGrid *shape = study->coarse.l;
    g_auto(StirryForm) form = stirry_form_of(&study->middle, job);
    g_auto(StirryForm) wide = stirry_form_pooled(&form, shape, 0.025f, job);
    study->busy = stirry_grid_softened(form.energy, shape, 0.004f, job);
    study->faintness = measure_faintness(&study->coarse, study->busy);
    study->line = stirry_grid_new_like(shape);
    study->skin = stirry_grid_new_like(shape);
    g_autoptr(StirryGrid) sky = stirry_grid_new_like(shape);
    for (int i = 0; i < stirry_grid_count(shape); i++) {
        const StirryLab colour = stirry_colours_get(&study->coarse, i);
        study->skin->values[i] = stirry_lab_skin_likeness(colour);
        sky->values[i] =
            sky_likeness(colour, stirry_grid_centre_of(shape, i).y / study->extent.height);
        /* A gradient, such as a clear sky's, is as strong all around; a line stands out. */
        const float standing_out = study->busy->values[i] - 0.9f * wide.energy->values[i];
        study->line->values[i] = stirry_max(standing_out, 0) * study->faintness * study->faintness *
                                 stirry_ramp(stirry_form_agreement(&wide, i), 0.6f, 0.85f);
    }
    stirry_grid_blur(sky, 0.012f, job);
    for (int i = 0; i < stirry_grid_count(shape); i++)
        study->busy->values[i] /= 1 + 7 * stirry_ramp(sky->values[i], 0.75f, 0.98f) *
                                          stirry_ramp(study->faintness, 1.6f, 1.1f);
}

/* In Oklab, the first few levels above black are far apart. Their banding is not detail. */
static void level_blacks(const StirryColours *colours)
{
    for (int i = 0; i < stirry_grid_count(colours->l); i++) {
        const StirryLab colour = stirry_colours_get(colours, i);
        const float seen = stirry_ramp(colour.l, 0.06f, 0.14f);
        stirry_colours_set(
            colours, i, (StirryLab){stirry_max(colour.l, 0.12f), seen * colour.a, seen * colour.b});
    }
}

StirryStudy *stirry_study_new(const StirryPicture *picture, const StirryObstacles *obstacles,
                              const StirryJob *job)
{
    StirryStudy *study = g_atomic_rc_box_new0(StirryStudy);
    g_autoptr(StirryGrid) middle = stirry_grid_new(picture->extent, STIRRY_MIDDLE_CELLS);
    g_autoptr(StirryGrid) coarse = stirry_grid_new(picture->extent, STIRRY_COARSE_CELLS);
    study->extent = picture->extent;
    study->fine = stirry_colours_from_picture(picture, obstacles, job);
    study->middle = stirry_colours_softened(&study->fine, middle, 0.0018f, job);
    level_blacks(&study->middle);
    study->coarse = stirry_colours_softened(&study->middle, coarse, 0, job);
    study->covered = obstacles ? stirry_obstacles_coverage(obstacles, coarse) : NULL;

    measure_detail(study, job);
    stirry_mark_care(study, job);
    return study;
}

StirryStudy *stirry_study_ref(StirryStudy *study)
{
    return g_atomic_rc_box_acquire(study);
}

static void clear(void *data)
{
    StirryStudy *study = data;
    stirry_colours_clear(&study->fine);
    stirry_colours_clear(&study->middle);
    stirry_colours_clear(&study->coarse);
    StirryGrid *grids[] = {study->busy,   study->line, study->skin,   study->figure,
                           study->tender, study->keen, study->covered};
    stirry_grids_free(grids, G_N_ELEMENTS(grids));
}

void stirry_study_unref(StirryStudy *study)
{
    g_atomic_rc_box_release_full(study, clear);
}
