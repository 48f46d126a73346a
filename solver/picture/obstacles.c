#include "solver/picture/obstacles.h"

enum { BLOCK_SHIFT = 4, BLOCK = 1 << BLOCK_SHIFT };

/* Pixels of one region in a row, from where the run before it ends. */
typedef struct {
    int end, region;
} Run;

struct StirryObstacles {
    int width, height;
    GBytes *mask;
    const guint8 *bytes;
    guint8 flip; /* a mask byte xor this is its hold */
    Run *runs;
    int *first_run; /* of each row, and one more past the last */
    int block_columns;
    int *block_regions; /* answers most questions without a search */
    int *block_rings;   /* how many rings of blocks around each are of its region; -1 if mixed */
};

static const guint8 *mask_row(const StirryObstacles *self, int y)
{
    return self->bytes + (size_t)CLAMP(y, 0, self->height - 1) * self->width;
}

/* Returns the first column from `x` on whose top bit differs from that at `x`. */
static int end_of_run(const guint8 *row, int x, int width)
{
    const guint64 top_bits = 0x8080808080808080u, same = row[x] & 0x80 ? top_bits : 0;
    for (guint64 eight; x + 8 <= width; x += 8) {
        memcpy(&eight, row + x, sizeof eight);
        if ((eight & top_bits) != same)
            break;
    }
    while (x < width && (row[x] & 0x80) == (same & 0x80))
        x++;
    return x;
}

/* Gives each run a region of its own: twice its index, and one more for an obstacle. */
static void find_runs(StirryObstacles *self)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(Run));
    self->first_run = g_new(int, self->height + 1);
    for (int y = 0; y < self->height; y++) {
        const guint8 *row = mask_row(self, y);
        self->first_run[y] = (int)runs->len;
        for (int x = 0; x < self->width;) {
            const Run run = {end_of_run(row, x, self->width),
                             2 * (int)runs->len + ((row[x] ^ self->flip) >= STIRRY_HOLD_OBSTACLE)};
            g_array_append_val(runs, run);
            x = run.end;
        }
    }
    self->first_run[self->height] = (int)runs->len;
    self->runs = (Run *)g_array_free(runs, FALSE);
}

/* Until the runs are joined, a region names an earlier run of the same patch, or itself. */
static int root_region(Run *runs, int region)
{
    while (runs[region / 2].region != region)
        region = runs[region / 2].region = runs[runs[region / 2].region / 2].region;
    return region;
}

static void join_to_row_above(StirryObstacles *self, int y)
{
    Run *runs = self->runs;
    int above = self->first_run[y - 1];
    for (int i = self->first_run[y], start = 0; i < self->first_run[y + 1]; start = runs[i++].end) {
        const int corner = stirry_region_is_obstacle(runs[i].region); /* these join diagonally */
        while (above > self->first_run[y - 1] && runs[above - 1].end > start - corner)
            above--;
        while (runs[above].end <= start - corner)
            above++;
        for (;; above++) {
            if (stirry_region_is_obstacle(runs[above].region) == corner) {
                const int a = root_region(runs, runs[above].region);
                const int b = root_region(runs, runs[i].region);
                runs[MAX(a, b) / 2].region = MIN(a, b);
            }
            if (runs[above].end >= MIN(runs[i].end + corner, self->width))
                break;
        }
    }
}

static const Run *run_at(const StirryObstacles *self, int x, int y)
{
    int low = self->first_run[y], high = self->first_run[y + 1] - 1;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (self->runs[middle].end > x)
            high = middle;
        else
            low = middle + 1;
    }
    return &self->runs[low];
}

static void summarise_blocks(StirryObstacles *self)
{
    const int width = self->width, block_rows = (self->height + BLOCK - 1) / BLOCK;
    self->block_columns = (width + BLOCK - 1) / BLOCK;
    self->block_regions = g_new(int, (size_t)self->block_columns *block_rows);
    g_autofree guint8 *any = g_malloc(width), *all = g_malloc(width);
    for (int j = 0; j < block_rows; j++) {
        memset(any, 0, width);
        memset(all, 255, width);
        for (int y = j * BLOCK; y < (j + 1) * BLOCK; y++) {
            const guint8 *row = mask_row(self, y);
#pragma omp simd
            for (int x = 0; x < width; x++) {
                any[x] |= row[x];
                all[x] &= row[x];
            }
        }
        for (int i = 0; i < self->block_columns; i++) {
            guint8 some = 0, every = 255;
            for (int x = i * BLOCK; x < MIN((i + 1) * BLOCK, width); x++) {
                some |= any[x];
                every &= all[x];
            }
            self->block_regions[j * self->block_columns + i] =
                some == 0 || every == 255 ? run_at(self, i * BLOCK, j * BLOCK)->region
                                          : STIRRY_REGION_MIXED;
        }
    }
}

/* A chamfer pass: each block learns from the four that come before it, going forward or back. */
static void count_rings(StirryObstacles *self, int rows, int direction)
{
    static const int before[4][2] = {{-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    const int columns = self->block_columns, count = columns * rows;
    for (int i = direction > 0 ? 0 : count - 1; i >= 0 && i < count; i += direction) {
        const int region = self->block_regions[i];
        int rings = region == STIRRY_REGION_MIXED ? -1
                    : direction > 0               ? count
                                                  : self->block_rings[i];
        for (int k = 0; k < 4; k++) {
            const int x = i % columns + direction * before[k][0];
            const int y = i / columns + direction * before[k][1], other = y * columns + x;
            if (x >= 0 && x < columns && y >= 0 && y < rows)
                rings = MIN(
                    rings, self->block_regions[other] == region ? self->block_rings[other] + 1 : 0);
        }
        self->block_rings[i] = rings;
    }
}

StirryObstacles *stirry_obstacles_new(GBytes *mask, int width, int height, gboolean inverted)
{
    g_assert(g_bytes_get_size(mask) == (size_t)width * height);
    StirryObstacles *self = g_atomic_rc_box_new0(StirryObstacles);
    self->width = width;
    self->height = height;
    self->mask = g_bytes_ref(mask);
    self->bytes = g_bytes_get_data(mask, NULL);
    self->flip = inverted ? 255 : 0;
    find_runs(self);
    for (int y = 1; y < height; y++)
        join_to_row_above(self, y);
    for (int i = 0; i < self->first_run[height]; i++)
        self->runs[i].region = self->runs[self->runs[i].region / 2].region;
    summarise_blocks(self);
    const int block_rows = (height + BLOCK - 1) / BLOCK;
    self->block_rings = g_new(int, (size_t)self->block_columns *block_rows);
    count_rings(self, block_rows, 1);
    count_rings(self, block_rows, -1);
    return self;
}

StirryObstacles *stirry_obstacles_ref(StirryObstacles *obstacles)
{
    return g_atomic_rc_box_acquire(obstacles);
}

static void clear(void *data)
{
    StirryObstacles *self = data;
    g_bytes_unref(self->mask);
    g_free(self->runs);
    g_free(self->first_run);
    g_free(self->block_regions);
    g_free(self->block_rings);
}

void stirry_obstacles_unref(StirryObstacles *obstacles)
{
    g_atomic_rc_box_release_full(obstacles, clear);
}

int stirry_obstacles_region_at(const StirryObstacles *obstacles, int x, int y)
{
    x = CLAMP(x, 0, obstacles->width - 1);
    y = CLAMP(y, 0, obstacles->height - 1);
    const int block = (y >> BLOCK_SHIFT) * obstacles->block_columns + (x >> BLOCK_SHIFT);
    const int region = obstacles->block_regions[block];
    return region != STIRRY_REGION_MIXED ? region : run_at(obstacles, x, y)->region;
}

int stirry_obstacles_region_of(const StirryObstacles *obstacles, StirryPoint at)
{
    const float width = (float)obstacles->width, height = (float)obstacles->height;
    const float unit = sqrtf(width * height);
    return stirry_obstacles_region_at(obstacles, (int)stirry_clamp(at.x * unit, 0, width),
                                      (int)stirry_clamp(at.y * unit, 0, height));
}

void stirry_obstacles_regions_in_row(const StirryObstacles *obstacles, int y, const int *xs,
                                     int count, int *regions)
{
    const Run *run = run_at(obstacles, xs[0], CLAMP(y, 0, obstacles->height - 1));
    for (int i = 0; i < count; i++) {
        while (run->end <= MIN(xs[i], obstacles->width - 1))
            run++;
        regions[i] = run->region;
    }
}

int stirry_obstacles_region_filling(const StirryObstacles *obstacles, StirryRect rect)
{
    const int last_x = obstacles->width - 1, last_y = obstacles->height - 1;
    const int left = CLAMP(rect.x, 0, last_x) >> BLOCK_SHIFT;
    const int right = CLAMP(rect.x + rect.width - 1, 0, last_x) >> BLOCK_SHIFT;
    const int top = CLAMP(rect.y, 0, last_y) >> BLOCK_SHIFT;
    const int bottom = CLAMP(rect.y + rect.height - 1, 0, last_y) >> BLOCK_SHIFT;
    const int region = obstacles->block_regions[top * obstacles->block_columns + left];
    for (int j = top; j <= bottom; j++)
        for (int i = left; i <= right; i++)
            if (obstacles->block_regions[j * obstacles->block_columns + i] != region)
                return STIRRY_REGION_MIXED;
    return region;
}

gboolean stirry_obstacles_are_clear(const StirryObstacles *obstacles, int x, int y, int reach)
{
    const int column = CLAMP(x, 0, obstacles->width - 1) >> BLOCK_SHIFT;
    const int row = CLAMP(y, 0, obstacles->height - 1) >> BLOCK_SHIFT;
    return obstacles->block_rings[row * obstacles->block_columns + column] >= (reach + BLOCK - 1) >>
           BLOCK_SHIFT;
}

void stirry_obstacles_hold_row(const StirryObstacles *obstacles, int y, guint8 *hold)
{
    const guint8 *row = mask_row(obstacles, y), flip = obstacles->flip;
    const int width = obstacles->width;
#pragma omp simd
    for (int x = 0; x < width; x++)
        hold[x] = row[x] ^ flip;
}

void stirry_obstacles_hold_in_row(const StirryObstacles *obstacles, int y, const int *xs, int count,
                                  guint8 *hold)
{
    const guint8 *row = mask_row(obstacles, y);
    for (int i = 0; i < count; i++)
        hold[i] = row[CLAMP(xs[i], 0, obstacles->width - 1)] ^ obstacles->flip;
}

StirryGrid *stirry_obstacles_coverage(const StirryObstacles *obstacles, const StirryGrid *shape)
{
    return stirry_obstacles_coverage_of(
        obstacles, (StirryRect){0, 0, obstacles->width, obstacles->height}, shape);
}

StirryGrid *stirry_obstacles_coverage_of(const StirryObstacles *obstacles, StirryRect rect,
                                         const StirryGrid *shape)
{
    StirryGrid *coverage = stirry_grid_new_like(shape);
    const double across = (double)shape->width / rect.width;
    const double down = (double)shape->height / rect.height;
    for (int y = MAX(rect.y, 0); y < MIN(rect.y + rect.height, obstacles->height); y++) {
        const double top = (y - rect.y) * down,
                     bottom = MIN((y - rect.y + 1) * down, shape->height);
        const Run *run = obstacles->runs + obstacles->first_run[y];
        for (int start = 0; start < obstacles->width; start = run++->end) {
            if (!stirry_region_is_obstacle(run->region))
                continue;
            const double left = MAX(start - rect.x, 0) * across;
            const double right = MIN((run->end - rect.x) * across, shape->width);
            for (int j = (int)top; j < bottom; j++) {
                const double tall = MIN(bottom, j + 1) - MAX(top, j);
                float *row = stirry_grid_row(coverage, j);
                for (int i = (int)left; i < right; i++)
                    row[i] += (float)(tall * (MIN(right, i + 1) - MAX(left, i)));
            }
        }
    }
    return coverage;
}
