#include "solver/paint/openness.h"

#include "solver/paint/patches.h"

/* What is calm depends on the picture: grain that is nothing in a forest is detail in fog. */
static float calm_energy(const StirryGrid *busy)
{
    float low = 3.5f, high = 40;
    for (int round = 0; round < 8; round++) {
        const float middle = sqrtf(low * high);
        int below = 0;
        for (int i = 0; i < stirry_grid_count(busy); i++)
            below += busy->values[i] < middle;
        *(below < 0.55 * stirry_grid_count(busy) ? &low : &high) = middle;
    }
    return low;
}

/* A sky or a wall runs out of the picture. A cheek or a plate, however calm, mostly does not, and a
 * small patch low down is only a shadow. */
static float background_likeness(const StirryPatch *patch, int all_cells, StirryExtent extent)
{
    const float share = (float)patch->cells / (float)all_cells /
                        (1 + 3 * stirry_ramp(patch->centre.y / extent.height, 0.5f, 0.8f));
    const float contact = (float)patch->edge_cells / sqrtf((float)patch->cells);
    const float needed = 0.25f + 0.45f * patch->weight;
    const float framed_sky =
        stirry_ramp(share, 0.1f, 0.14f) * stirry_ramp(patch->weight, 0.2f, 0.1f);
    return stirry_max(
        stirry_ramp(share, 0.008f, 0.016f) * stirry_ramp(contact / needed, 0.7f, 1.1f), framed_sky);
}

StirryGrid *stirry_find_open_space(const StirryStudy *study, float hold, float lenience,
                                   const StirryJob *job)
{
    const float limit = calm_energy(study->busy) * stirry_exp(3.5f * (0.8f - hold));
    const float narrowest = 0.016f; /* half the width of a gap that does not join two spaces */
    const int count = stirry_grid_count(study->busy);
    StirryGrid *open = stirry_grid_new_like(study->busy);
    for (int i = 0; i < count; i++) {
        const gboolean covered = (study->covered && study->covered->values[i] > 0.5f) ||
                                 study->figure->values[i] > 0.5f ||
                                 study->tender->values[i] > 0.35f;
        open->values[i] =
            covered || study->busy->values[i] * (1 + 5 * study->figure->values[i]) / lenience +
                               4 * study->line->values[i] >
                           limit
                ? 1
                : 0;
    }

    /* A speck, such as a star or a distant bird, does not hold up the whole sky. */
    g_auto(StirryPatches) things = stirry_patches_find(open, 0.5f, study->busy);
    for (int i = 0; i < count; i++)
        if (things.of_cell[i] >= 0) {
            const StirryPatch *thing =
                &g_array_index(things.patches, StirryPatch, things.of_cell[i]);
            if ((float)thing->cells * thing->weight < 40 * limit && thing->cells < 40)
                open->values[i] = 0;
        }

    g_autoptr(StirryGrid) clearance = stirry_grid_distance(open, 0.5f);
    g_auto(StirryPatches) spaces = stirry_patches_find(clearance, narrowest, study->skin);
    for (int i = 0; i < count; i++)
        open->values[i] = spaces.of_cell[i] < 0
                              ? 0
                              : background_likeness(
                                    &g_array_index(spaces.patches, StirryPatch, spaces.of_cell[i]),
                                    count, study->extent);
    g_autoptr(StirryGrid) from_space = stirry_grid_distance(open, 0.5f);
    for (int i = 0; i < count; i++)
        open->values[i] = from_space->values[i] <= narrowest && clearance->values[i] > 0 ? 1 : 0;
    return open;
}

StirryGrid *stirry_find_interest(const StirryStudy *study, const StirryJob *job)
{
    g_auto(StirryColours) masses =
        stirry_colours_softened(&study->coarse, study->busy, 0.008f, job);
    g_auto(StirryForm) form = stirry_form_of(&masses, job);
    /* Edges that agree for a long way, as a trunk's do, however cluttered the rest is. */
    g_auto(StirryForm) fine_form = stirry_form_of(&study->coarse, job);
    g_auto(StirryForm) lie = stirry_form_pooled(&fine_form, study->busy, 0.025f, job);
    StirryGrid *interest = stirry_grid_softened(study->skin, study->busy, 0.008f, job);
    for (int i = 0; i < stirry_grid_count(interest); i++)
        interest->values[i] =
            0.8f * interest->values[i] + sqrtf(form.energy->values[i]) / 9 +
            stirry_ramp(stirry_form_strength(&lie, i) / (lie.energy->values[i] + 5), 0.4f, 0.7f) +
            6 * study->figure->values[i] + (study->covered ? 4 * study->covered->values[i] : 0);
    stirry_grid_blur(interest, 0.01f, job);
    return interest;
}

StirryPoint stirry_find_dullest_place(const StirryGrid *interest, StirryExtent extent, float radius,
                                      const StirryJob *job)
{
    g_autoptr(StirryGrid) around = stirry_grid_softened(interest, interest, radius / 2, job);
    const int count = stirry_grid_count(interest);
    StirryPoint best = {0};
    float least = INFINITY;
    for (int i = 0; i < count; i++) {
        const StirryPoint at = stirry_grid_centre_of(interest, i);
        const float x = at.x / extent.width, y = at.y / extent.height;
        const float from_edge = stirry_extent_depth(extent, at);
        const float cost = 2 * around->values[i] + 0.5f * y +
                           0.7f * stirry_ramp(stirry_length(x - 0.5f, y - 0.45f), 0.42f, 0.1f) +
                           2 * stirry_ramp(from_edge, 0.9f * radius, 0);
        if (cost < least) {
            least = cost;
            best = at;
        }
    }
    return best;
}
