#include "solver/flow/origins.h"

#include "solver/flow/cubic.h"

/* A lattice node stands on every fourth pixel. Interpolation reads one before and two after. */
enum {
    STEP_SHIFT = 2,
    STEP = 1 << STEP_SHIFT,
    COLUMNS = STIRRY_ORIGINS_WIDTH / STEP + 5,
    ROWS = STIRRY_ORIGINS_HEIGHT / STEP + 5,
};

G_STATIC_ASSERT(STIRRY_ORIGINS_WIDTH + 2 <= STIRRY_BATCH);

/* In source pixels. */
static const float UNSEEN = 1 / 32.f;

struct StirryOrigins {
    const StirryMotion *motion;
    StirryChain chain; /* the motion's, borrowed; only its newest map if there is a summary */
    const StirryMap *summary;
    int traced;        /* how many of the chain's maps the lattice stands for */
    gboolean refining; /* pixels are traced singly where it is rough */
    StirryVectorLevel level;
    float pixel_size;
    int left, count; /* of the pixels in a row */

    int first_column, first_row, columns, rows;
    float nodes[2][ROWS * COLUMNS];
    guint8 rough[ROWS * COLUMNS]; /* of the cell that begins at each node */
};

static inline void trace(const StirryOrigins *self, int maps, const StirryPoints *at, float *dx,
                         float *dy)
{
    stirry_chain_trace(&self->chain, maps, (StirryReading){0, self->level}, at, dx, dy);
    if (!self->summary)
        stirry_motion_limit_mirror(self->motion, at, dx, dy);
}

static inline void trace_lattice(StirryOrigins *self)
{
    const int batch_rows = STIRRY_BATCH / self->columns, columns = self->columns;
    for (int row = 0; row < self->rows; row += batch_rows) {
        StirryPoints at;
        at.count = MIN(batch_rows, self->rows - row) * columns;
        for (int j = 0; j * columns < at.count; j++)
#pragma omp simd
            for (int i = 0; i < columns; i++) {
                at.x[j * columns + i] =
                    stirry_view_centre((self->first_column + i) * STEP, self->pixel_size);
                at.y[j * columns + i] =
                    stirry_view_centre((self->first_row + row + j) * STEP, self->pixel_size);
            }
        trace(self, self->traced, &at, self->nodes[0] + row * columns,
              self->nodes[1] + row * columns);
    }
}

static inline float third_difference(const float *nodes, int step)
{
    return fabsf(nodes[2 * step] - nodes[-step] - 3 * (nodes[step] - nodes[0]));
}

/* Cubic interpolation errs by about a sixtieth of the third difference. A cell is rough where that
 * is more than a few hundredths of a pixel, or of what one pixel covers where paint is squeezed. */
static inline void find_rough_cells(StirryOrigins *self)
{
    const int down = self->columns, end = (self->rows - 2) * down - 2;
    const float tolerance = 2 * self->pixel_size;
    const float *x = self->nodes[0], *y = self->nodes[1];
    guint8 *restrict rough = self->rough;
#pragma omp simd
    for (int i = down + 1; i < end; i++) {
#define BENDS(n)                                                                     \
    (stirry_max(third_difference((n) + i, 1), third_difference((n) + i + down, 1)) + \
     stirry_max(third_difference((n) + i, down), third_difference((n) + i + 1, down)))
#define SLOPE(n) (fabsf((n)[i + 1] - (n)[i]) + fabsf((n)[i + down] - (n)[i]))
        rough[i] = BENDS(x) + BENDS(y) > stirry_max(tolerance, 0.3f * (SLOPE(x) + SLOPE(y)));
#undef BENDS
#undef SLOPE
    }
}

typedef struct {
    StirryOrigins *origins;
} Lattice;

STIRRY_KERNEL(make_lattice, Lattice)
{
    trace_lattice(work->origins);
    if (work->origins->refining)
        find_rough_cells(work->origins);
}

StirryOrigins *stirry_origins_new(const StirryMotion *motion, StirryView view,
                                  StirryQuality quality, StirryVectorLevel level)
{
    const StirryRect rect = view.rect;
    const gboolean exact =
        quality == STIRRY_QUALITY_EXACT || (!motion->summary && motion->chain.count > 1);
    StirryOrigins *self = g_new(StirryOrigins, 1);
    self->motion = motion;
    self->chain = motion->chain;
    self->summary = exact ? NULL : motion->summary;
    if (self->summary)
        self->chain = (StirryChain){1, {motion->chain.maps[motion->chain.count - 1]}};
    self->traced = self->chain.count - (exact && self->chain.ends_in_liquify);
    self->refining = exact && self->traced > 0;
    self->level = level;
    self->pixel_size = (float)(1 / view.scale);
    self->left = rect.x - 1;
    self->count = rect.width + 2;
    self->first_column = ((rect.x - 1) >> STEP_SHIFT) - 1;
    self->first_row = ((rect.y - 1) >> STEP_SHIFT) - 1;
    self->columns = ((rect.x + rect.width) >> STEP_SHIFT) + 3 - self->first_column;
    self->rows = ((rect.y + rect.height) >> STEP_SHIFT) + 3 - self->first_row;
    if (self->traced > 0)
        make_lattice.at_level[level](&(Lattice){self}, 0, 1);
    return self;
}

typedef struct {
    const StirryOrigins *origins;
    int y;
    StirryOriginRow *row;
} Row;

static inline int lattice_row(const StirryOrigins *self, int y)
{
    return ((y >> STEP_SHIFT) - self->first_row) * self->columns;
}

static inline void interpolate(const StirryOrigins *self, int axis, int y, float *out)
{
    const int columns = self->columns;
    const float *nodes = self->nodes[axis] + lattice_row(self, y);
    const StirryFloat4 down = stirry_cubic_weights((float)(y & (STEP - 1)) / STEP);
    float blend[COLUMNS], pixels[STEP * COLUMNS];
#pragma omp simd
    for (int i = 0; i < columns; i++)
        blend[i] = (nodes[i - columns] * down[0] + nodes[i] * down[1]) +
                   (nodes[i + columns] * down[2] + nodes[i + 2 * columns] * down[3]);
    StirryFloat4 phases[4]; /* the weight of each of four nodes, in the pixels of a cell */
    for (int i = 0; i < 4 * STEP; i++)
        phases[i / STEP][i % STEP] = stirry_cubic_weight(i / STEP, (float)(i % STEP) / STEP);
    for (int i = 0; i < columns - 3; i++)
        ((StirryFloat4 *)pixels)[i] = (blend[i] * phases[0] + blend[i + 1] * phases[1]) +
                                      (blend[i + 2] * phases[2] + blend[i + 3] * phases[3]);
    memcpy(out, pixels + (self->left & (STEP - 1)), sizeof(float) * self->count);
}

/* Traces singly, through `maps` maps, the pixels that are `chosen`. */
static inline void trace_chosen(const Row *work, int maps, const guint8 *chosen)
{
    const StirryOrigins *self = work->origins;
    const int count = self->count;
    int places[STIRRY_BATCH + 1] = {0}, found = 0;
    for (int i = 0; i < count; i++) {
        places[found] = i;
        found += chosen[i];
    }
    if (found == 0)
        return;
    StirryPoints at;
    at.count = found;
    for (int i = 0; i < found; i++) {
        at.x[i] = stirry_view_centre(self->left + places[i], self->pixel_size);
        at.y[i] = stirry_view_centre(work->y, self->pixel_size);
    }
    float dx[STIRRY_BATCH], dy[STIRRY_BATCH];
    trace(self, maps, &at, dx, dy);
    for (int i = 0; i < found; i++) {
        work->row->dx[places[i]] = dx[i];
        work->row->dy[places[i]] = dy[i];
    }
}

static inline void refine(const Row *work)
{
    const StirryOrigins *self = work->origins;
    const int count = self->count;
    const guint8 *rough = self->rough + lattice_row(self, work->y);
    const int offset = self->left - self->first_column * STEP;
    const int first_cell = offset >> STEP_SHIFT, last_cell = (offset + count - 1) >> STEP_SHIFT;
    if (!memchr(rough + first_cell, TRUE, last_cell - first_cell + 1))
        return;
    guint8 chosen[STIRRY_BATCH];
    for (int i = 0; i < count; i++)
        chosen[i] = rough[(offset + i) >> STEP_SHIFT];
    trace_chosen(work, self->traced, chosen);
}

static inline void find_centres(const Row *work, StirryPoints *at)
{
    const int count = work->origins->count;
    const float size = work->origins->pixel_size, y = stirry_view_centre(work->y, size);
    const int left = work->origins->left;
    at->count = count;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        at->x[i] = stirry_view_centre(left + i, size);
        at->y[i] = y;
    }
}

static inline void add_summary(const Row *work)
{
    const StirryOrigins *self = work->origins;
    const int count = self->count;
    float *restrict dx = work->row->dx, *restrict dy = work->row->dy;
    StirryPoints at, before;
    find_centres(work, &at);
    before.count = count;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        before.x[i] = at.x[i] + dx[i];
        before.y[i] = at.y[i] + dy[i];
    }
    StirryMapValues values;
    stirry_map_read(self->summary, (StirryReading){0, self->level}, &before, STIRRY_SHIFT_CHANNELS,
                    &values);
#pragma omp simd
    for (int i = 0; i < count; i++) {
        dx[i] += values.of[STIRRY_SHIFT_X][i];
        dy[i] += values.of[STIRRY_SHIFT_Y][i];
    }
    stirry_motion_limit_mirror(self->motion, &at, dx, dy);
}

static inline void liquify(const Row *work)
{
    const StirryOrigins *self = work->origins;
    const int count = self->count;
    const StirryMap *map = self->chain.maps[self->traced];
    StirryPoints at;
    find_centres(work, &at);
    if (!stirry_map_touches(map, 0, (StirryBox){at.x[0], at.y[0], at.x[count - 1], at.y[0]}))
        return;
    if (self->traced == 0) {
        trace(self, 1, &at, work->row->dx, work->row->dy);
        return;
    }
    StirryMapValues values;
    const int channels = stirry_map_channels(map);
    stirry_map_read(map, (StirryReading){0, self->level}, &at, channels, &values);
    guint8 chosen[STIRRY_BATCH] = {0};
    for (int channel = 0; channel < channels; channel++)
        for (int i = 0; i < count; i++)
            chosen[i] |= values.of[channel][i] != 0;
    trace_chosen(work, self->chain.count, chosen);
}

STIRRY_KERNEL(make_row, Row)
{
    const StirryOrigins *self = work->origins;
    StirryOriginRow *row = work->row;
    if (self->traced > 0) {
        interpolate(self, 0, work->y, row->dx);
        interpolate(self, 1, work->y, row->dy);
    } else {
        memset(row, 0, sizeof *row);
    }
    if (self->summary)
        add_summary(work);
    if (self->refining)
        refine(work);
    if (self->traced < self->chain.count)
        liquify(work);
    const int count = self->count;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const gboolean seen = stirry_max(fabsf(row->dx[i]), fabsf(row->dy[i])) >= UNSEEN;
        row->dx[i] = stirry_choose(seen, row->dx[i], 0);
        row->dy[i] = stirry_choose(seen, row->dy[i], 0);
    }
}

void stirry_origins_row(const StirryOrigins *origins, int y, StirryOriginRow *row)
{
    const Row work = {origins, y, row};
    make_row.at_level[origins->level](&work, 0, 1);
}
