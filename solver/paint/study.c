#include "solver/paint/study.h"

#include "solver/paint/patches.h"
#include "solver/sight/people.h"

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

/* Skin keeps its hue and its saturation from light into shade. */
static float complexion_likeness(StirryLab colour, StirryLab complexion)
{
    const float scale = (complexion.l + 0.1f) / (colour.l + 0.1f);
    const float apart = stirry_length(
        stirry_length(colour.a * scale - complexion.a, colour.b * scale - complexion.b),
        0.08f * (colour.l - complexion.l));
    return stirry_ramp(apart, 0.07f, 0.04f) * stirry_ramp(colour.l, 0.14f, 0.24f);
}

static StirryLab complexion_of(const StirryStudy *study, const StirryFace *face)
{
    StirryLab mean = {0};
    float total = 1e-6f;
    for (int i = 0; i < stirry_grid_count(study->skin); i++)
        if (stirry_face_depth(face, stirry_grid_centre_of(study->skin, i)) < 0.7f) {
            const float weight = study->skin->values[i] + 0.05f;
            total += weight;
            mean = stirry_lab_mix(mean, stirry_colours_get(&study->coarse, i), weight / total);
        }
    return mean;
}

/* A small face needs every care; a large one has room for bold strokes between its features. */
static void mark_face(const StirryStudy *study, const StirryFace *face, const StirryGrid *people)
{
    const float care = stirry_mix(0.94f, 0.58f, stirry_ramp(face->size, 0.1f, 0.45f));
    const StirryLab complexion = complexion_of(study, face);
    for (int i = 0; i < stirry_grid_count(people); i++) {
        const float depth = stirry_face_depth(face, stirry_grid_centre_of(people, i));
        const float person = people->values[i], head = stirry_ramp(depth, 1.1f, 0.85f);
        const float bare = complexion_likeness(stirry_colours_get(&study->coarse, i), complexion) *
                           stirry_max(study->skin->values[i], stirry_ramp(depth, 2, 1.5f));
        const float hair = 0.55f * stirry_ramp(depth, 1.9f, 1.3f);
        const float tender =
            stirry_max(head, person * stirry_max(hair, 0.85f * bare * stirry_ramp(depth, 9, 5)));
        study->tender->values[i] = stirry_max(study->tender->values[i], care * tender);
        study->figure->values[i] = stirry_max(study->figure->values[i], head);
    }
}

/* A figure with no face may be a pet, someone's back, or only a cup. A head would be at its top. */
static void mark_creature(const StirryStudy *study, const StirryPatch *figure, int cell,
                          float inside)
{
    const float sure = inside * stirry_ramp(figure->weight, 0.8f, 0.92f);
    const float size = sqrtf((float)figure->cells) / STIRRY_COARSE_CELLS;
    const float height = (figure->centre.y - stirry_grid_centre_of(study->figure, cell).y) / size;
    study->figure->values[cell] = 0.45f * sure;
    study->tender->values[cell] =
        0.7f * sure * stirry_ramp(height, 0, 0.25f) * stirry_ramp(size, 0.9f, 0.5f);
}

static void mark_figures(StirryStudy *study, const StirryJob *job)
{
    g_autoptr(StirryGrid) found = stirry_find_figures(&study->fine, study->extent, job);
    g_autoptr(GArray) faces = stirry_find_faces(&study->fine, found, study->extent, job);
    g_autoptr(StirryGrid) sureness = stirry_grid_resized(found, study->skin, job);
    g_auto(StirryPatches) figures = stirry_patches_find(sureness, 0.5f, sureness);
    g_autofree gboolean *has_face = g_new0(gboolean, figures.patches->len + 1);
    for (guint i = 0; i < faces->len; i++) {
        const StirryPoint centre = g_array_index(faces, StirryFace, i).centre;
        has_face[figures.of_cell[stirry_grid_index(sureness, centre)] + 1] = TRUE;
    }

    g_autoptr(StirryGrid) people = stirry_grid_new_like(sureness);
    study->figure = stirry_grid_new_like(sureness);
    study->tender = stirry_grid_new_like(sureness);
    for (int i = 0; i < stirry_grid_count(sureness); i++) {
        const int figure = figures.of_cell[i];
        if (figure < 0)
            continue;
        const float inside = stirry_ramp(sureness->values[i], 0.5f, 0.9f);
        if (has_face[figure + 1]) {
            people->values[i] = inside;
            study->figure->values[i] = 0.6f * inside;
        } else {
            mark_creature(study, &g_array_index(figures.patches, StirryPatch, figure), i, inside);
        }
    }
    for (guint i = 0; i < faces->len; i++)
        mark_face(study, &g_array_index(faces, StirryFace, i), people);
}

/* An island of the colour of skin or fur may be a hand, or a face too small to find. Among other
 * warm colours it is more likely earth or stone. */
static StirryGrid *find_keen(const StirryStudy *study, const StirryJob *job)
{
    StirryGrid *keen = stirry_grid_softened(study->skin, study->skin, 0.012f, job);
    g_autoptr(StirryGrid) warm = stirry_grid_new_like(keen);
    for (int i = 0; i < stirry_grid_count(warm); i++)
        warm->values[i] = stirry_ramp(study->coarse.b->values[i], 0.005f, 0.025f);
    stirry_grid_blur(warm, 0.09f, job);
    for (int i = 0; i < stirry_grid_count(keen); i++) {
        const StirryPoint at = stirry_grid_centre_of(keen, i);
        const float island = stirry_ramp(keen->values[i], 0.15f, 0.5f) *
                             stirry_ramp(warm->values[i], 0.62f, 0.42f) *
                             stirry_ramp(stirry_extent_depth(study->extent, at), 0.03f, 0.12f);
        keen->values[i] = stirry_max(study->tender->values[i],
                                     stirry_max(0.62f * island, 0.5f * study->figure->values[i]));
    }
    return keen;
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
    study->coarse = stirry_colours_softened(&study->middle, coarse, 0, job);
    study->covered = obstacles ? stirry_obstacles_coverage(obstacles, coarse) : NULL;

    measure_detail(study, job);
    mark_figures(study, job);
    study->keen = find_keen(study, job);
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
