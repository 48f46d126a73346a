#include "solver/sight/people.h"

#include "solver/sight/network.h"

/* The sides of the pictures that the networks were trained on. */
enum { FACE_CELLS = 192, FIGURE_CELLS = 256 };

static int whole_side(float cells)
{
    return 32 * (int)stirry_clamp(cells / 32 + 0.5f, 1, 32);
}

/* Makes the picture a network's input, in sRGB from `black` to 1. */
static void show(StirryTensor *input, const StirryColours *colours, StirryExtent extent,
                 StirryPoint cells, float black, const StirryJob *job)
{
    const StirryGrid shape =
        stirry_grid_shape_of_cells(extent, whole_side(cells.x), whole_side(cells.y));
    g_auto(StirryColours) small = stirry_colours_softened(colours, &shape, 0, job);
    stirry_tensor_reshape(input, shape.width, shape.height, 3);
    for (int i = 0; i < stirry_grid_count(&shape); i++) {
        const StirryRgb colour = stirry_rgb_from_lab(stirry_colours_get(&small, i));
        float *cell = stirry_tensor_cell(input, i, 0);
        cell[0] = stirry_mix(black, 1, colour.r);
        cell[1] = stirry_mix(black, 1, colour.g);
        cell[2] = stirry_mix(black, 1, colour.b);
    }
}

StirryGrid *stirry_find_figures(const StirryColours *colours, StirryExtent extent,
                                const StirryJob *job)
{
    g_auto(StirryTensors) tensors = {0};
    /* It is surest of a square, so the picture is squeezed toward one. */
    const float width = extent.width / stirry_clamp(extent.width, 1 / 1.35f, 1.35f);
    show(tensors.slots, colours, extent, (StirryPoint){FIGURE_CELLS * width, FIGURE_CELLS / width},
         0, job);
    stirry_network_run(&stirry_figure_network, &tensors, job);
    const StirryTensor *mask = &tensors.slots[stirry_figure_network.results[0]];
    const StirryGrid shape = stirry_grid_shape_of_cells(extent, mask->width, mask->height);
    StirryGrid *figures = stirry_grid_new_like(&shape);
    for (int i = 0; i < stirry_grid_count(figures); i++)
        figures->values[i] = *stirry_tensor_cell(mask, i, 0);
    return figures;
}

/* What the face network says at one cell of its result: in quarters of a cell, from its centre. */
typedef struct {
    StirryPoint centre, size, features[4], ears[2];
} Sighting;

static StirryFace face_at(const StirryTensor *sightings, const StirryGrid *cells, int cell)
{
    Sighting seen;
    memcpy(&seen, stirry_tensor_cell(sightings, cell, 0), sizeof seen);
    const StirryPoint at = stirry_grid_centre_of(cells, cell);
    const StirryPoint unit = {0.25f / cells->cells_per_unit.x, 0.25f / cells->cells_per_unit.y};
    StirryFace face = {.centre = {at.x + unit.x * seen.centre.x, at.y + unit.y * seen.centre.y},
                       .size = 0.45f * (unit.x * seen.size.x + unit.y * seen.size.y)};
    for (size_t i = 0; i < G_N_ELEMENTS(face.features); i++)
        face.features[i] =
            (StirryPoint){at.x + unit.x * seen.features[i].x, at.y + unit.y * seen.features[i].y};
    const StirryPoint *eyes = face.features, mouth = face.features[3];
    const StirryPoint down = {mouth.x - (eyes[0].x + eyes[1].x) / 2,
                              mouth.y - (eyes[0].y + eyes[1].y) / 2};
    const float length = stirry_length(down.x, down.y) + 1e-6f;
    face.right = (StirryPoint){down.y / length, -down.x / length};
    return face;
}

static int surest_cell(const StirryTensor *odds)
{
    int best = 0;
    for (int i = 1; i < odds->width * odds->height; i++)
        best = *stirry_tensor_cell(odds, i, 0) > *stirry_tensor_cell(odds, best, 0) ? i : best;
    return best;
}

static gboolean is_among(const GArray *faces, const StirryFace *face)
{
    for (guint i = 0; i < faces->len; i++)
        if (stirry_face_depth(&g_array_index(faces, StirryFace, i), face->centre) < 0.9f)
            return TRUE;
    return FALSE;
}

GArray *stirry_find_faces(const StirryColours *colours, const StirryGrid *figures,
                          StirryExtent extent, const StirryJob *job)
{
    const float sure = 0.4f, doubtful = -1.1f; /* logarithms of odds: 60% and 25% */
    g_auto(StirryTensors) tensors = {0};
    show(tensors.slots, colours, extent,
         (StirryPoint){FACE_CELLS * extent.width, FACE_CELLS * extent.height}, -1, job);
    stirry_network_run(&stirry_face_network, &tensors, job);
    const StirryTensor *sightings = &tensors.slots[stirry_face_network.results[0]],
                       *odds = &tensors.slots[stirry_face_network.results[1]];
    const StirryGrid cells = stirry_grid_shape_of_cells(extent, odds->width, odds->height);

    GArray *faces = g_array_new(FALSE, FALSE, sizeof(StirryFace));
    for (;;) {
        const int cell = surest_cell(odds);
        float *score = stirry_tensor_cell(odds, cell, 0);
        if (!(*score > doubtful))
            return faces;
        const StirryFace face = face_at(sightings, &cells, cell);
        const gboolean on_figure = face.size > 0.06f && stirry_grid_at(figures, face.centre) > 0.7f;
        if (face.size > 0.01f && (*score > sure || on_figure) && !is_among(faces, &face))
            g_array_append_val(faces, face);
        *score = doubtful;
    }
}

float stirry_face_depth(const StirryFace *face, StirryPoint at)
{
    const float x = (at.x - face->centre.x) / face->size, y = (at.y - face->centre.y) / face->size;
    return stirry_length((x * face->right.x + y * face->right.y) / 0.62f,
                         (y * face->right.x - x * face->right.y + 0.08f) / 0.84f);
}
