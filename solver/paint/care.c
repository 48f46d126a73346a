#include "solver/paint/care.h"

#include "solver/paint/patches.h"
#include "solver/sight/people.h"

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

static float nearness_to_features(const StirryFace *face, StirryPoint at)
{
    float nearest = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(face->features); i++)
        nearest = stirry_min(nearest, stirry_distance(at, face->features[i]));
    return stirry_ramp(nearest / face->size, 0.26f, 0.11f);
}

/* A small face needs every care; a large one has room for bold strokes between its features. */
static void mark_face(const StirryStudy *study, const StirryFace *face, const StirryGrid *people)
{
    const float care = stirry_mix(0.88f, 0.62f, stirry_ramp(face->size, 0.1f, 0.45f));
    const StirryLab complexion = complexion_of(study, face);
    for (int i = 0; i < stirry_grid_count(people); i++) {
        const StirryPoint at = stirry_grid_centre_of(people, i);
        const float depth = stirry_face_depth(face, at);
        const float person = people->values[i], head = stirry_ramp(depth, 1.1f, 0.85f);
        const float bare = complexion_likeness(stirry_colours_get(&study->coarse, i), complexion) *
                           stirry_max(study->skin->values[i], stirry_ramp(depth, 2, 1.5f));
        const float hair = 0.42f * stirry_ramp(depth, 1.9f, 1.3f);
        const float tender =
            stirry_max(head, person * stirry_max(hair, 0.75f * bare * stirry_ramp(depth, 9, 5)));
        study->tender->values[i] =
            stirry_max(study->tender->values[i],
                       stirry_mix(care, 0.94f, nearness_to_features(face, at)) * tender);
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

static gboolean has_face(const StirryPatches *figures, int figure, const StirryGrid *cells,
                         const GArray *faces)
{
    for (guint i = 0; i < faces->len; i++)
        if (figures
                ->of_cell[stirry_grid_index(cells, g_array_index(faces, StirryFace, i).centre)] ==
            figure)
            return TRUE;
    return FALSE;
}

static void mark_figures(StirryStudy *study, const StirryJob *job)
{
    g_autoptr(StirryGrid) found = stirry_find_figures(&study->fine, study->extent, job);
    g_autoptr(GArray) faces = stirry_find_faces(&study->fine, found, study->extent, job);
    g_autoptr(StirryGrid) sureness = stirry_grid_resized(found, study->skin, job);
    g_auto(StirryPatches) figures = stirry_patches_find(sureness, 0.5f, sureness);

    g_autoptr(StirryGrid) people = stirry_grid_new_like(sureness);
    study->figure = stirry_grid_new_like(sureness);
    study->tender = stirry_grid_new_like(sureness);
    for (int i = 0; i < stirry_grid_count(sureness); i++) {
        const int figure = figures.of_cell[i];
        if (figure < 0)
            continue;
        const float inside = stirry_ramp(sureness->values[i], 0.5f, 0.9f);
        if (has_face(&figures, figure, sureness, faces)) {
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

void stirry_mark_care(StirryStudy *study, const StirryJob *job)
{
    mark_figures(study, job);
    study->keen = find_keen(study, job);
}
