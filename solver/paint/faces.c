#include "solver/paint/faces.h"

#include "solver/paint/copy.h"
#include "solver/paint/face-cascade.h"

enum { LANES = 16, WINDOW = STIRRY_FACE_WINDOW, FEWEST_SIGHTINGS = 3 };

/* The cascade allows a tilt of some 15 degrees. Only upright faces are sought at the smallest
 * sizes, and that search is in two parts so that threads share the work evenly. */
static const struct {
    float tilt, cells_per_unit, fewest_cells;
} searches[] = {{0, 560, 0}, {0, STIRRY_FINE_CELLS, 600}, {0.42f, 384, 0}, {-0.42f, 384, 0}};

typedef struct {
    const StirryGrid *lightness;
    StirryExtent extent;
    StirryJob job; /* for one thread */
    GArray *sightings[G_N_ELEMENTS(searches)];
} Searching;

/* Sums from the top left corner. Windows are tried at every other column, so even and odd columns
 * are kept apart, and neighbouring windows read neighbouring sums. */
typedef struct {
    uint32_t *sums;
    int half; /* the length of each half of a row */
} Integral;

static inline const uint32_t *corner(const Integral *integral, int x, int y)
{
    return integral->sums + (size_t)(2 * y + x % 2) * integral->half + x / 2;
}

static inline Integral integrate(const StirryGrid *grid)
{
    Integral integral = {.half = grid->width / 2 + 1 + LANES};
    integral.sums = g_new0(uint32_t, (size_t)2 * integral.half * (grid->height + 1));
    for (int y = 0; y < grid->height; y++) {
        const float *row = stirry_grid_row(grid, y);
        uint32_t *even = integral.sums + (size_t)2 * (y + 1) * integral.half;
        uint32_t *odd = even + integral.half, sum = 0;
        for (int x = 0; x + 1 < grid->width; x += 2) {
            odd[x / 2] = sum += (uint32_t)(int)(row[x] * 255);
            even[x / 2 + 1] = sum += (uint32_t)(int)(row[x + 1] * 255);
        }
        const uint32_t *above = even - 2 * integral.half;
#pragma omp simd
        for (int i = 0; i < 2 * integral.half; i++)
            even[i] += above[i];
    }
    return integral;
}

static inline void add_votes(const Integral *integral, const StirryFaceTest *test, int x, int y,
                             float *restrict votes)
{
    const uint32_t *at[4][4];
#pragma GCC unroll 16
    for (int k = 0; k < 16; k++)
        at[k / 4][k % 4] =
            corner(integral, test->x + k % 4 * test->width, y + test->y + k / 4 * test->height) +
            x / 2;
    const StirryFaceTest own = *test;
#define BOX(i, j)                                                                        \
    (int32_t)(at[(j) + 1][(i) + 1][lane] - at[(j) + 1][i][lane] - at[j][(i) + 1][lane] + \
              at[j][i][lane])
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        const int32_t middle = BOX(1, 1);
        const int top_left = BOX(0, 0) >= middle, top = BOX(1, 0) >= middle,
                  top_right = BOX(2, 0) >= middle;
        const uint32_t low = top ? (top_right ? own.listed[3] : own.listed[2])
                                 : (top_right ? own.listed[1] : own.listed[0]);
        const uint32_t high = top ? (top_right ? own.listed[7] : own.listed[6])
                                  : (top_right ? own.listed[5] : own.listed[4]);
        const int bit = (BOX(2, 1) >= middle ? 16 : 0) | (BOX(2, 2) >= middle ? 8 : 0) |
                        (BOX(1, 2) >= middle ? 4 : 0) | (BOX(0, 2) >= middle ? 2 : 0) |
                        (BOX(0, 1) >= middle ? 1 : 0);
        votes[lane] += (top_left ? high : low) >> bit & 1 ? own.if_listed : own.if_not;
    }
#undef BOX
}

/* Clears `alive` for each of the windows at x, x + 2 and so on that holds no face. */
static inline void try_windows(const Integral *integral, int x, int y, int *alive)
{
    const StirryFaceTest *test = stirry_face_tests;
    int any = TRUE;
    for (const StirryFaceStage *stage = stirry_face_stages; stage->tests && any; stage++) {
        float votes[LANES] = {0};
        for (int i = 0; i < stage->tests; i++)
            add_votes(integral, test++, x, y, votes);
        any = FALSE;
#pragma omp simd reduction(| : any)
        for (int lane = 0; lane < LANES; lane++)
            any |= alive[lane] &= votes[lane] >= stage->pass - 1e-5f;
    }
}

static inline StirryPoint turned_about_middle(StirryExtent extent, StirryPoint at,
                                              StirryPoint right)
{
    const float x = at.x - extent.width / 2, y = at.y - extent.height / 2;
    return (StirryPoint){extent.width / 2 + x * right.x - y * right.y,
                         extent.height / 2 + x * right.y + y * right.x};
}

static inline void scan(const StirryGrid *grid, StirryExtent extent, StirryPoint right,
                        GArray *sightings)
{
    const Integral integral = integrate(grid);
    for (int y = 0; y + WINDOW <= grid->height; y += 2)
        for (int x = 0; x + WINDOW < grid->width; x += 2 * LANES) {
            int alive[LANES];
            for (int lane = 0; lane < LANES; lane++)
                alive[lane] = x + 2 * lane + WINDOW < grid->width;
            try_windows(&integral, x, y, alive);
            for (int lane = 0; lane < LANES; lane++) {
                if (!alive[lane])
                    continue;
                const StirryPoint at =
                    stirry_grid_centre(grid, x + 2 * lane + WINDOW / 2, y + WINDOW / 2);
                const StirryFace face = {turned_about_middle(extent, at, right), right,
                                         WINDOW / grid->cells_per_unit.x};
                g_array_append_val(sightings, face);
            }
        }
    g_free(integral.sums);
}

static inline StirryGrid *tilted(const StirryGrid *grid, StirryExtent extent, StirryPoint right)
{
    StirryGrid *result = stirry_grid_new_like(grid);
    const StirryGrid from = *grid;
    for (int y = 0; y < from.height; y++) {
        float *restrict row = stirry_grid_row(result, y);
#pragma omp simd
        for (int x = 0; x < from.width; x++)
            row[x] = stirry_grid_at(
                &from, turned_about_middle(extent, stirry_grid_centre(&from, x, y), right));
    }
    return result;
}

static StirryGrid *at_cells(const Searching *work, const StirryGrid *grid, float cells_per_unit)
{
    g_autoptr(StirryGrid) shape = stirry_grid_new(work->extent, cells_per_unit);
    return stirry_grid_resized(grid, shape, &work->job);
}

STIRRY_KERNEL(search, Searching)
{
    for (int i = begin; i < end; i++) {
        const StirryPoint right = {stirry_cos(searches[i].tilt), stirry_sin(searches[i].tilt)};
        float cells = searches[i].cells_per_unit;
        StirryGrid *grid = at_cells(work, work->lightness, cells);
        if (searches[i].tilt != 0) {
            g_autoptr(StirryGrid) upright = grid;
            grid = tilted(upright, work->extent, right);
        }
        while (MIN(grid->width, grid->height) > WINDOW) {
            scan(grid, work->extent, right, work->sightings[i]);
            if ((cells /= 1.17f) < searches[i].fewest_cells)
                break;
            g_autoptr(StirryGrid) larger = grid;
            grid = at_cells(work, larger, cells);
        }
        stirry_grid_free(grid);
    }
}

static gboolean same_face(const StirryFace *a, const StirryFace *b)
{
    const float size = stirry_min(a->size, b->size);
    return stirry_distance(a->centre, b->centre) < 0.35f * size &&
           stirry_max(a->size, b->size) < 1.7f * size;
}

/* A real face is sighted several times over, at nearby places and sizes. Takes the sightings like
 * the last out of the list, and returns their number and mean. */
static int take_group(GArray *sightings, StirryFace *mean)
{
    int count = 0;
    *mean = g_array_index(sightings, StirryFace, sightings->len - 1);
    for (guint i = sightings->len; i-- > 0;) {
        const StirryFace face = g_array_index(sightings, StirryFace, i);
        if (!same_face(mean, &face))
            continue;
        const float share = 1 / (float)++count;
        *mean = (StirryFace){{stirry_mix(mean->centre.x, face.centre.x, share),
                              stirry_mix(mean->centre.y, face.centre.y, share)},
                             {stirry_mix(mean->right.x, face.right.x, share),
                              stirry_mix(mean->right.y, face.right.y, share)},
                             stirry_mix(mean->size, face.size, share)};
        g_array_remove_index_fast(sightings, i);
    }
    return count;
}

GArray *stirry_find_faces(const StirryGrid *lightness, StirryExtent extent, const StirryJob *job)
{
    Searching work = {lightness, extent, *job};
    work.job.threads = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++)
        work.sightings[i] = g_array_new(FALSE, FALSE, sizeof(StirryFace));
    stirry_run(job, &search, &work, G_N_ELEMENTS(searches), 1);

    g_autoptr(GArray) sightings = work.sightings[0];
    for (size_t i = 1; i < G_N_ELEMENTS(searches); i++) {
        g_array_append_vals(sightings, work.sightings[i]->data, work.sightings[i]->len);
        g_array_unref(work.sightings[i]);
    }
    GArray *faces = g_array_new(FALSE, FALSE, sizeof(StirryFace));
    for (StirryFace face; sightings->len;)
        if (take_group(sightings, &face) >= FEWEST_SIGHTINGS)
            g_array_append_val(faces, face);
    return faces;
}

float stirry_face_depth(const StirryFace *face, StirryPoint at)
{
    const float x = (at.x - face->centre.x) / face->size, y = (at.y - face->centre.y) / face->size;
    return stirry_length((x * face->right.x + y * face->right.y) / 0.62f,
                         (y * face->right.x - x * face->right.y + 0.08f) / 0.84f);
}
