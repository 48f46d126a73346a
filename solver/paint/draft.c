#include "solver/paint/draft.h"

#include "solver/paint/footprint.h"

enum { BAND_BLOCKS = 28 }; /* rows of blocks that a thread takes at a time */

typedef struct {
    float colour[3][STIRRY_LANES];
} Block;

struct StirryDraft {
    StirryGrid shape; /* without values */
    int columns, rows;
    Block *blocks;
};

static inline float *draft_value(const StirryDraft *draft, int channel, int x, int y)
{
    const int block = y / STIRRY_BLOCK_SIDE * draft->columns + x / STIRRY_BLOCK_SIDE;
    return &draft->blocks[block].colour[channel][stirry_lane(x, y)];
}

typedef struct {
    const StirryDraft *draft;
    const StirryColours *colours;
    StirryGrid *error;
} Comparing;

STIRRY_KERNEL(wash_rows, Comparing)
{
    const StirryDraft *draft = work->draft;
    for (int y = begin; y < end; y++)
        for (int x = 0; x < draft->columns * STIRRY_BLOCK_SIDE; x += 2) {
            const StirryLab colour =
                stirry_colours_near(work->colours, stirry_grid_centre(&draft->shape, x, y));
            const float channels[3] = {colour.l, colour.a, colour.b};
            for (int c = 0; c < 3; c++)
                draft_value(draft, c, x, y)[0] = draft_value(draft, c, x, y)[1] = channels[c];
        }
}

StirryDraft *stirry_draft_new(const StirryGrid *shape, const StirryColours *wash,
                              const StirryJob *job)
{
    StirryDraft *draft = g_new(StirryDraft, 1);
    *draft = (StirryDraft){.shape = {shape->width, shape->height, shape->cells_per_unit},
                           .columns = (shape->width + STIRRY_BLOCK_SIDE - 1) / STIRRY_BLOCK_SIDE,
                           .rows = (shape->height + STIRRY_BLOCK_SIDE - 1) / STIRRY_BLOCK_SIDE};
    draft->blocks = g_new(Block, (size_t)draft->columns * draft->rows);
    const Comparing work = {draft, wash};
    stirry_run(job, &wash_rows, &work, draft->rows * STIRRY_BLOCK_SIDE, 64);
    return draft;
}

void stirry_draft_free(StirryDraft *draft)
{
    g_free(draft->blocks);
    g_free(draft);
}

typedef struct {
    const StirryDraft *draft;
    const StirryStroke *strokes;
    int count;
} Drafting;

static inline void find_cover(const StirryFootprint *shape, int x, int y, float *restrict cover)
{
#pragma omp simd
    for (int lane = 0; lane < STIRRY_LANES; lane++) {
        const StirryPlace place = stirry_footprint_lane(shape, x, y, lane);
        const float from_end = shape->half_length - fabsf(place.along - shape->half_length);
        cover[lane] = stirry_unit(stirry_min(0.85f * shape->radius - fabsf(place.across),
                                             from_end + 0.5f * shape->radius) +
                                  0.5f);
    }
}

static inline void lay_colour(StirryLab colour, const float *restrict cover, Block *restrict block)
{
#pragma omp simd
    for (int lane = 0; lane < STIRRY_LANES; lane++) {
        block->colour[0][lane] = stirry_mix(block->colour[0][lane], colour.l, cover[lane]);
        block->colour[1][lane] = stirry_mix(block->colour[1][lane], colour.a, cover[lane]);
        block->colour[2][lane] = stirry_mix(block->colour[2][lane], colour.b, cover[lane]);
    }
}

STIRRY_KERNEL(draft_bands, Drafting)
{
    const StirryDraft *draft = work->draft;
    const int columns = draft->columns, side = STIRRY_BLOCK_SIDE;
    const StirryRect area = {0, begin * side, columns * side, (end - begin) * side};
    const float scale = draft->shape.cells_per_unit.x, per_row = 1 / (float)columns;
    const float top = (float)area.y / scale, bottom = (float)(area.y + area.height) / scale;
    g_autofree int *blocks = g_new(int, columns *(end - begin) + 1);
    for (const StirryStroke *stroke = work->strokes; stroke < work->strokes + work->count;
         stroke++) {
        const float reach = 1.5f * stroke->half_length + 3 * stroke->radius;
        if (stroke->centre.y + reach < top || stroke->centre.y - reach > bottom)
            continue;
        const StirryFootprint shape = stirry_footprint(stroke, scale);
        const StirryLab colour = {stroke->colours[0][0], stroke->colours[0][1],
                                  stroke->colours[0][2]};
        const int count = stirry_footprint_blocks(&shape, area, blocks);
        for (int k = 0; k < count; k++) {
            const int row = (int)(((float)blocks[k] + 0.5f) * per_row);
            float cover[STIRRY_LANES];
            find_cover(&shape, (blocks[k] - row * columns) * side, area.y + row * side, cover);
            lay_colour(colour, cover, &draft->blocks[begin * columns + blocks[k]]);
        }
    }
}

void stirry_draft_add(StirryDraft *draft, const StirryStroke *strokes, int count,
                      const StirryJob *job)
{
    const Drafting work = {draft, strokes, count};
    stirry_run(job, &draft_bands, &work, draft->rows, BAND_BLOCKS);
}

STIRRY_KERNEL(compare_rows, Comparing)
{
    const StirryDraft *draft = work->draft;
    const int width = draft->shape.width, padded = draft->columns * STIRRY_BLOCK_SIDE;
    float *drafted = g_new0(float, 3 * padded);
    for (int y = begin; y < end; y++) {
        for (int c = 0; c < 3; c++)
            for (int x = 0; x < padded; x += STIRRY_BLOCK_SIDE)
                memcpy(drafted + c * padded + x, draft_value(draft, c, x, y),
                       STIRRY_BLOCK_SIDE * sizeof(float));
        float *error = stirry_grid_row(work->error, y);
#pragma omp simd
        for (int x = 0; x < width; x++) {
            const StirryLab wanted = stirry_colours_get(work->colours, y * width + x);
            const StirryLab has = {drafted[x], drafted[padded + x], drafted[2 * padded + x]};
            /* With the sign of the lightness, so that grain cancels out in the blur. */
            error[x] = copysignf(stirry_lab_distance(wanted, has), wanted.l - has.l);
        }
    }
    g_free(drafted);
}

StirryGrid *stirry_draft_error(const StirryDraft *draft, const StirryColours *picture, float sigma,
                               const StirryJob *job)
{
    const Comparing work = {draft, picture, stirry_grid_new_like(&draft->shape)};
    stirry_run(job, &compare_rows, &work, draft->shape.height, 64);
    if (sigma * STIRRY_FINE_CELLS > 0.5f)
        stirry_grid_blur(work.error, sigma, job);
    return work.error;
}
