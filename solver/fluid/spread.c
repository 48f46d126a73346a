/* Diffusion with a coefficient that varies, by backward Euler down the columns and then along the
 * rows. Each is a tridiagonal system, so any amount costs the same, and none overshoots. */
#include "solver/fluid/state.h"

static const float most_amount = 1e4f;
/* Added and taken off again, so that long tails never reach the denormals. */
static const float floor_value = 1e-12f;

/* Rows are solved this many side by side. */
enum { BAND = STIRRY_LANES };

/* Lines side by side, `lanes` of them in each row. Elimination leaves two weights for each value:
 * that of the one before it on the way out, and that of the one after it on the way back. */
typedef struct {
    int lanes, length;
    float *before, *after;
} Lines;

/* Takes from `before` the conductance between each value and the one before it. */
static inline void eliminate(Lines lines)
{
    g_autofree float *held = g_new0(float, lines.lanes); /* how firmly the line so far holds */
    for (int n = 0; n < lines.length; n++) {
        float *before = lines.before + n * lines.lanes, *after = lines.after + n * lines.lanes;
        const float *next = n + 1 < lines.length ? before + lines.lanes : NULL;
#pragma omp simd
        for (int i = 0; i < lines.lanes; i++) {
            const float behind = before[i] * held[i] / (before[i] + held[i] + 1e-20f);
            held[i] = 1 + behind;
            before[i] = behind / held[i];
        }
        if (next)
#pragma omp simd
            for (int i = 0; i < lines.lanes; i++)
                after[i] = next[i] / (next[i] + held[i]);
    }
}

/* Every step is a weighted mean, so an even field stays even to the last bit. */
static inline void substitute(Lines lines, float *values, ptrdiff_t pitch)
{
    for (int n = 1; n < lines.length; n++) {
        float *row = values + n * pitch;
        const float *weights = lines.before + n * lines.lanes;
#pragma omp simd
        for (int i = 0; i < lines.lanes; i++)
            row[i] = stirry_mix(row[i], row[i - pitch], weights[i]) + floor_value - floor_value;
    }
    for (int n = lines.length - 2; n >= 0; n--) {
        float *row = values + n * pitch;
        const float *weights = lines.after + n * lines.lanes;
#pragma omp simd
        for (int i = 0; i < lines.lanes; i++)
            row[i] = stirry_mix(row[i], row[i + pitch], weights[i]) + floor_value - floor_value;
    }
}

typedef struct {
    StirryLayout layout; /* of the planes below */
    const float *open, *amounts;
    float *const *fields;
    int count, pitch;
} Spread;

/* The more mobile side decides, so that a dye can bleed into what does not bleed itself. */
static inline float conductance(const Spread *work, int i, int other)
{
    const float amount = stirry_max(work->amounts[i], work->amounts[other]);
    return stirry_min(work->open[i], work->open[other]) > 0 ? amount : 0;
}

enum { STRIP = 128 };

STIRRY_KERNEL(spread_strips, Spread)
{
    const Spread spread = *work;
    const int height = spread.layout.height, pitch = spread.layout.pitch;
    g_autofree float *weights = g_new(float, 2 * STRIP * height);
    for (int strip = begin; strip < end; strip++) {
        const int left = strip * STRIP;
        const Lines lines = {MIN(STRIP, spread.layout.width - left), height, weights,
                             weights + STRIP * height};
        for (int y = 0; y < height; y++)
#pragma omp simd
            for (int x = 0; x < lines.lanes; x++)
                lines.before[y * lines.lanes + x] =
                    conductance(&spread, y * pitch + left + x, (y - 1) * pitch + left + x);
        eliminate(lines);
        for (int field = 0; field < spread.count; field++)
            substitute(lines, spread.fields[field] + left, spread.pitch);
    }
}

/* Writes the columns of `from`, which has `rows` rows, as the rows of `to`. */
static inline void transpose(const float *from, ptrdiff_t from_pitch, int rows, int columns,
                             float *to, ptrdiff_t to_pitch)
{
    const int whole_rows = rows & ~3, whole_columns = columns & ~3;
    for (int y = 0; y < whole_rows; y += 4)
        for (int x = 0; x < whole_columns; x += 4) {
            StirryFloat4 in[4], mixed[4];
            for (int i = 0; i < 4; i++)
                in[i] = *(const StirryFloat4 *)(from + (y + i) * from_pitch + x);
            for (int i = 0; i < 2; i++) {
                mixed[2 * i] = __builtin_shufflevector(in[i], in[i + 2], 0, 4, 1, 5);
                mixed[2 * i + 1] = __builtin_shufflevector(in[i], in[i + 2], 2, 6, 3, 7);
            }
            for (int i = 0; i < 2; i++) {
                float *out = to + (x + 2 * i) * to_pitch + y;
                *(StirryFloat4 *)out = __builtin_shufflevector(mixed[i], mixed[i + 2], 0, 4, 1, 5);
                *(StirryFloat4 *)(out + to_pitch) =
                    __builtin_shufflevector(mixed[i], mixed[i + 2], 2, 6, 3, 7);
            }
        }
    for (int y = whole_columns < columns ? 0 : whole_rows; y < rows; y++)
        for (int x = y < whole_rows ? whole_columns : 0; x < columns; x++)
            to[x * to_pitch + y] = from[y * from_pitch + x];
}

STIRRY_KERNEL(spread_bands, Spread)
{
    const Spread spread = *work;
    const int width = spread.layout.width, pitch = spread.layout.pitch;
    g_autofree float *values = g_new0(float, 3 * BAND * width);
    const Lines lines = {BAND, width, values + BAND * width, values + 2 * BAND * width};
    for (int band = begin; band < end; band++) {
        const int top = band * BAND, rows = MIN(BAND, spread.layout.height - top);
        memset(lines.before, 0, sizeof(float) * BAND * width);
        for (int y = 0; y < rows; y++)
#pragma omp simd
            for (int x = 0; x < width; x++)
                lines.after[y * width + x] =
                    conductance(&spread, (top + y) * pitch + x, (top + y) * pitch + x - 1);
        transpose(lines.after, width, rows, width, lines.before, BAND);
        eliminate(lines);
        for (int field = 0; field < spread.count; field++) {
            float *first = spread.fields[field] + top * spread.pitch;
            transpose(first, spread.pitch, rows, width, values, BAND);
            substitute(lines, values, BAND);
            transpose(values, BAND, width, rows, first, spread.pitch);
        }
    }
}

static void run(const Spread *work, const StirryJob *job)
{
    const StirryLayout *layout = &work->layout;
    const int strips = (layout->width + STRIP - 1) / STRIP;
    const int bands = (layout->height + BAND - 1) / BAND;
    const gboolean small = layout->count * work->count < 4 * STIRRY_PLANE_GRAIN;
    stirry_run(job, &spread_strips, work, strips, small ? strips : 1);
    stirry_run(job, &spread_bands, work, bands, small ? bands : 2);
}

static const float *import_amounts(StirryFluid *fluid, const float *amounts, const StirryJob *job)
{
    stirry_plane_import(&fluid->layout, fluid->scratch[0], amounts, 1e-9f, most_amount, job);
    stirry_plane_extend(&fluid->layout, fluid->scratch[0]);
    return fluid->scratch[0];
}

void stirry_fluid_spread(StirryFluid *fluid, float *const *fields, int count, const float *amounts,
                         const StirryJob *job)
{
    run(&(Spread){fluid->layout, fluid->mobility, import_amounts(fluid, amounts, job), fields,
                  count, fluid->layout.width},
        job);
}

void stirry_fluid_thicken(StirryFluid *fluid, const float *amounts, const StirryJob *job)
{
    const float *plane = import_amounts(fluid, amounts, job);
    for (int axis = 0; axis < 2; axis++)
        run(&(Spread){stirry_fluid_lattice(fluid, axis), fluid->face_mobility[axis], plane,
                      &fluid->velocity[axis], 1, fluid->layout.pitch},
            job);
}
