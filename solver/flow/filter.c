#include "solver/flow/filter.h"

#include "solver/flow/cubic.h"
#include "solver/picture/mips.h"

enum { WIDTH = STIRRY_ORIGINS_WIDTH, MAX_LEVEL = 12, CUBIC_PROBES = 2 };

typedef int Int4 __attribute__((vector_size(16)));

/* A constant wherever it is passed, so that each kind of pixel gets a loop of its own. */
typedef struct {
    StirryDepth depth;
    gboolean has_alpha;
    int components; /* not constant for grey, nor is `has_alpha` */
} Format;

/* The probes of each footprint: a grid of them, in the pixels of one mip level. */
typedef struct {
    int level[WIDTH], count[WIDTH], count_across[WIDTH];
    float x[WIDTH], y[WIDTH];           /* of the first, where 0,0 is a pixel's centre */
    float step_x[WIDTH], step_y[WIDTH]; /* along the major axis */
    float across_x[WIDTH], across_y[WIDTH];
    float share[WIDTH]; /* of each probe */
} Probes;

typedef struct {
    StirryPicture *picture;
    const StirryObstacles *guard;
    const StirryFootprints *footprints;
    StirryQuality quality;
    void *pixels;
    const StirryJob *job;
} Filter;

/* --- One probe. Sums are in the depth's own range, multiplied by alpha. --- */

static inline float load_component(StirryDepth depth, const void *pixel, int index)
{
    return depth == STIRRY_DEPTH_U8    ? (float)((const guint8 *)pixel)[index]
           : depth == STIRRY_DEPTH_U16 ? (float)((const guint16 *)pixel)[index]
                                       : stirry_finite(((const float *)pixel)[index]);
}

static inline StirryFloat4 load_tap(Format format, const guint8 *row, int index)
{
    const guint8 *bytes = row + index * (format.components << format.depth);
    if (format.components < 4) {
        const float alpha = format.has_alpha ? load_component(format.depth, bytes, 1) : 1;
        const float grey = load_component(format.depth, bytes, 0) * alpha;
        return (StirryFloat4){grey, grey, grey, alpha};
    }
    const guint16 *words = (const guint16 *)bytes;
    StirryFloat4 tap;
    if (format.depth == STIRRY_DEPTH_U8)
        tap =
            __builtin_convertvector(((Int4){bytes[0], bytes[1], bytes[2], bytes[3]}), StirryFloat4);
    else if (format.depth == STIRRY_DEPTH_U16)
        tap =
            __builtin_convertvector(((Int4){words[0], words[1], words[2], words[3]}), StirryFloat4);
    else
        stirry_pixels_to_float(STIRRY_DEPTH_FLOAT, bytes, (float *)&tap, 1);
    if (format.has_alpha)
        tap *= __builtin_shufflevector(tap, ((StirryFloat4){1, 1, 1, 1}), 3, 3, 3, 4);
    return tap;
}

static inline StirryFloat4 cubic_row(Format format, const guint8 *row, StirryFloat4 weights)
{
    return (load_tap(format, row, 0) * weights[0] + load_tap(format, row, 1) * weights[1]) +
           (load_tap(format, row, 2) * weights[2] + load_tap(format, row, 3) * weights[3]);
}

static inline StirryFloat4 cubic(Format format, const guint8 *taps, size_t stride, float right,
                                 float down)
{
    const StirryFloat4 across = stirry_cubic_weights(right), rows = stirry_cubic_weights(down);
    return (cubic_row(format, taps, across) * rows[0] +
            cubic_row(format, taps + stride, across) * rows[1]) +
           (cubic_row(format, taps + 2 * stride, across) * rows[2] +
            cubic_row(format, taps + 3 * stride, across) * rows[3]);
}

static inline StirryFloat4 linear(Format format, const guint8 *taps, size_t stride, float right,
                                  float down)
{
    const StirryFloat4 above =
        load_tap(format, taps, 0) * (1 - right) + load_tap(format, taps, 1) * right;
    const StirryFloat4 below = load_tap(format, taps + stride, 0) * (1 - right) +
                               load_tap(format, taps + stride, 1) * right;
    return above + (below - above) * down;
}

/* Copies a square of taps, repeating the picture's edges. With a guard, the pixel `own` stands in
 * for any of another region. */
__attribute__((noinline)) static void gather_taps(const StirryPicture *mip, int left, int top,
                                                  int side, const StirryObstacles *guard,
                                                  int region, const guint8 *own, guint8 *taps)
{
    const int bytes = stirry_picture_pixel_bytes(mip);
    const int xs[4] = {CLAMP(left, 0, mip->width - 1), CLAMP(left + 1, 0, mip->width - 1),
                       CLAMP(left + 2, 0, mip->width - 1), CLAMP(left + 3, 0, mip->width - 1)};
    int regions[4] = {region, region, region, region};
    for (int j = 0; j < side; j++) {
        const int y = CLAMP(top + j, 0, mip->height - 1);
        if (guard)
            stirry_obstacles_regions_in_row(guard, y, xs, side, regions);
        for (int i = 0; i < side; i++, taps += bytes)
            memcpy(taps, regions[i] == region ? stirry_picture_pixel(mip, xs[i], y) : own, bytes);
    }
}

static inline StirryFloat4 probe(Format format, const StirryPicture *mip, int side, float x,
                                 float y, const StirryObstacles *guard, int region,
                                 const guint8 *own)
{
    const int column = stirry_floor(x), row = stirry_floor(y);
    const int bytes = format.components << format.depth;
    const int left = column + 1 - side / 2, top = row + 1 - side / 2;
    float copies[4 * 4 * 4];
    const guint8 *taps = (const guint8 *)copies;
    size_t stride = (size_t)side * bytes;
    if (G_LIKELY(!guard &&
                 (left | top | (mip->width - side - left) | (mip->height - side - top)) >= 0)) {
        stride = mip->stride;
        taps = mip->pixels + top * stride + (size_t)left * bytes;
    } else {
        gather_taps(mip, left, top, side, guard, region, own, (guint8 *)copies);
    }
    const float right = x - (float)column, down = y - (float)row;
    return side == 4 ? cubic(format, taps, stride, right, down)
                     : linear(format, taps, stride, right, down);
}

/* --- One footprint --- */

static const float ONE_PROBE = 1.25f; /* the diameter that interpolation itself covers */

/* Probes span the rest of a diameter. So they draw apart
 * gradually, and nothing jumps where their number changes. */
static inline float probes_over(float diameter, float most)
{
    return stirry_clamp((float)(int)(diameter + 2 - ONE_PROBE), 1, most);
}

/* Returns the greatest level plus one, or 0 if there are no footprints. */
static inline int plan_probes(const StirryFootprints *in, StirryQuality quality,
                              Probes *restrict out)
{
    /* The level is such that the major axis spans up to 8 of its pixels, or 2 in a draft. */
    const gboolean exact = quality == STIRRY_QUALITY_EXACT;
    const float major_share = exact ? 0.25f : 0.8f, most = exact ? 8 : 1,
                most_across = exact ? 2 : 1;
    int levels = 0;
#pragma omp simd reduction(max : levels)
    for (int i = 0; i < in->count; i++) {
        const float size =
            stirry_clamp(stirry_max(in->minor[i], in->major[i] * major_share), 1, 1 << MAX_LEVEL);
        int bits;
        memcpy(&bits, &size, sizeof bits);
        const int level = out->level[i] = (bits >> 23) - 127;
        levels = MAX(levels, level + 1);
        const float scale = stirry_float_from_bits((uint32_t)(127 - level) << 23);
        const float major = stirry_min(in->major[i] * scale, most),
                    minor = stirry_min(in->minor[i] * scale, 2);
        const float count = probes_over(major, most), across = probes_over(minor, most_across);
        const float length = count > 1 ? major - ONE_PROBE : 0,
                    width = across > 1 ? minor - ONE_PROBE : 0;
        const float step = length / stirry_max(count - 1, 1), x = in->along_x[i],
                    y = in->along_y[i];
        out->count[i] = (int)count;
        out->count_across[i] = (int)across;
        out->share[i] = 1 / (count * across);
        out->step_x[i] = x * step;
        out->step_y[i] = y * step;
        out->across_x[i] = -y * width;
        out->across_y[i] = x * width;
        out->x[i] = in->x[i] * scale - 0.5f - 0.5f * (x * length - y * width);
        out->y[i] = in->y[i] * scale - 0.5f - 0.5f * (y * length + x * width);
    }
    return levels;
}

static inline const guint8 *centre_pixel(const Filter *work, int i)
{
    const StirryPicture *picture = work->picture;
    return stirry_picture_pixel(picture, MIN((int)work->footprints->x[i], picture->width - 1),
                                MIN((int)work->footprints->y[i], picture->height - 1));
}

static inline gboolean is_cubic(const Probes *probes, int i)
{
    return probes->level[i] == 0 && probes->count[i] <= CUBIC_PROBES;
}

static inline StirryFloat4 filter_freely(Format format, const StirryPicture *mip, int side,
                                         const Probes *probes, int i)
{
    StirryFloat4 sum = {0};
    float x = probes->x[i], y = probes->y[i];
    for (int k = probes->count[i]; k > 0; k--, x += probes->step_x[i], y += probes->step_y[i]) {
        sum += probe(format, mip, side, x, y, NULL, 0, NULL);
        if (probes->count_across[i] > 1)
            sum += probe(format, mip, side, x + probes->across_x[i], y + probes->across_y[i], NULL,
                         0, NULL);
    }
    return sum * probes->share[i];
}

/* Adds a probe at `x`, `y` of the mip, and returns 1; or returns 0 if it is in another region. Mips
 * mix regions, so near an edge it reads the picture itself. */
static inline int add_guarded(Format format, const Filter *work, const StirryPicture *mip,
                              int level, int side, int region, float x, float y, StirryFloat4 *sum)
{
    const StirryPicture *picture = work->picture;
    const float source_x = stirry_clamp((x + 0.5f) * (float)(1 << level), 0, (float)picture->width);
    const float source_y =
        stirry_clamp((y + 0.5f) * (float)(1 << level), 0, (float)picture->height);
    const int own_x = MIN((int)source_x, picture->width - 1),
              own_y = MIN((int)source_y, picture->height - 1);
    if (stirry_obstacles_region_at(work->guard, own_x, own_y) != region)
        return 0;
    if (stirry_obstacles_are_clear(work->guard, own_x, own_y, 3 << level))
        *sum += probe(format, mip, side, x, y, NULL, 0, NULL);
    else
        *sum += probe(format, picture, side, source_x - 0.5f, source_y - 0.5f, work->guard, region,
                      stirry_picture_pixel(picture, own_x, own_y));
    return 1;
}

static inline StirryFloat4 filter_guarded(Format format, const Filter *work,
                                          const StirryPicture *mip, const Probes *probes, int i)
{
    const StirryFootprints *in = work->footprints;
    const int side = is_cubic(probes, i) ? 4 : 2;
    StirryFloat4 sum = {0};
    int taken = 0;
    for (int j = 0; j < probes->count_across[i]; j++)
        for (int k = 0; k < probes->count[i]; k++)
            taken += add_guarded(
                format, work, mip, probes->level[i], side, in->region[i],
                probes->x[i] + (float)k * probes->step_x[i] + (float)j * probes->across_x[i],
                probes->y[i] + (float)k * probes->step_y[i] + (float)j * probes->across_y[i], &sum);
    if (taken > 0)
        return sum * (1 / (float)taken);
    return load_tap(format, centre_pixel(work, i), 0);
}

static inline gboolean needs_guard(const Filter *work, const Probes *probes, int i)
{
    const StirryFootprints *in = work->footprints;
    const int reach = (int)stirry_min(0.5f * in->major[i], 1e6f) + (3 << probes->level[i]);
    return !stirry_obstacles_are_clear(work->guard, (int)in->x[i], (int)in->y[i], reach);
}

/* --- A row --- */

static inline void filter_row(Format format, const Filter *work, const Probes *probes,
                              const StirryPicture *const *mips, float *sums)
{
    const StirryFootprints *in = work->footprints;
    const gboolean exact = work->quality == STIRRY_QUALITY_EXACT;
    for (int i = 0; i < in->count; i++) {
        const StirryPicture *mip = mips[probes->level[i]];
        StirryFloat4 *sum = (StirryFloat4 *)sums + i;
        if (in->skip[i])
            continue;
        if (work->guard && needs_guard(work, probes, i))
            *sum = filter_guarded(format, work, mip, probes, i);
        else if (exact && is_cubic(probes, i))
            *sum = filter_freely(format, mip, 4, probes, i);
        else
            *sum = filter_freely(format, mip, 2, probes, i);
    }
}

static inline void filter_row_of(StirryDepth depth, const Filter *work, const Probes *probes,
                                 const StirryPicture *const *mips, float *sums)
{
    const StirryPicture *picture = work->picture;
    if (picture->components < 4)
        filter_row((Format){depth, picture->has_alpha, picture->components}, work, probes, mips,
                   sums);
    else if (picture->has_alpha)
        filter_row((Format){depth, TRUE, 4}, work, probes, mips, sums);
    else
        filter_row((Format){depth, FALSE, 4}, work, probes, mips, sums);
}

/* Turns sums into colours from 0 to 1, no longer multiplied by alpha. */
static inline void normalise(const StirryPicture *picture, float *sums, int count)
{
    const StirryDepth depth = picture->depth;
    const float unit = depth == STIRRY_DEPTH_U8    ? 1 / 255.f
                       : depth == STIRRY_DEPTH_U16 ? 1 / 65535.f
                                                   : 1;
    StirryFloat4 *pixel = (StirryFloat4 *)sums;
    if (!picture->has_alpha) {
        for (int i = 0; i < count; i++)
            pixel[i] = pixel[i] * (StirryFloat4){unit, unit, unit, 0} + (StirryFloat4){0, 0, 0, 1};
        return;
    }
    for (int i = 0; i < count; i++) {
        const float alpha = pixel[i][3] * unit;
        pixel[i] *= alpha > 1e-6f ? unit / pixel[i][3] : 0;
        pixel[i][3] = alpha > 0.99999f ? 1 : alpha > 1e-6f ? alpha : 0;
    }
}

/* Beside a highlight far above white, a cubic's undershoot would go far below black. */
static inline void limit_undershoot(const Filter *work, float *colours)
{
    const int last = work->picture->components - 1;
    for (int i = 0; i < 4 * work->footprints->count; i++)
        if (colours[i] < 0 && !(((const float *)centre_pixel(work, i / 4))[i % 4 * last / 3] < 0))
            colours[i] = 0;
}

/* Blends two pixels of four bytes, two components at a time. `share` is of 256. */
static inline guint32 mix_bytes(guint32 a, guint32 b, guint32 share)
{
    const guint32 even = 0x00FF00FF, half = 0x00800080, rest = 256 - share;
    return (((a & even) * rest + (b & even) * share + half) >> 8 & even) |
           (((a >> 8 & even) * rest + (b >> 8 & even) * share + half) & ~even);
}

/* What a live canvas mostly shows: one linear probe a pixel, with no need for floats. */
static inline void draft_opaque_bytes(const Probes *probes, const StirryPicture *const *mips,
                                      int count, guint32 *restrict pixels)
{
    int xs[WIDTH], ys[WIDTH]; /* in 256ths */
    guint32 taps[4][WIDTH];
#pragma omp simd
    for (int i = 0; i < count; i++) {
        xs[i] = (int)(stirry_clamp(probes->x[i], 0, 8e6f) * 256 + 0.5f);
        ys[i] = (int)(stirry_clamp(probes->y[i], 0, 8e6f) * 256 + 0.5f);
    }
    for (int i = 0; i < count; i++) {
        const StirryPicture *mip = mips[probes->level[i]];
        const int x = MIN(xs[i] >> 8, mip->width - 1), y = MIN(ys[i] >> 8, mip->height - 1);
        const guint32 *above = (const guint32 *)(mip->pixels + y * mip->stride) + x;
        const guint32 *below = above + (y + 1 < mip->height ? mip->width : 0);
        const int right = x + 1 < mip->width;
        taps[0][i] = above[0];
        taps[1][i] = above[right];
        taps[2][i] = below[0];
        taps[3][i] = below[right];
    }
#pragma omp simd
    for (int i = 0; i < count; i++)
        pixels[i] = mix_bytes(mix_bytes(taps[0][i], taps[1][i], xs[i] & 255),
                              mix_bytes(taps[2][i], taps[3][i], xs[i] & 255), ys[i] & 255);
}

STIRRY_KERNEL(filter_pixels, Filter)
{
    const StirryDepth depth = work->picture->depth;
    Probes probes;
    const StirryPicture *mips[MAX_LEVEL + 1];
    const int levels = plan_probes(work->footprints, work->quality, &probes);
    for (int level = 0; level < levels; level++)
        mips[level] = stirry_picture_mip(work->picture, level, work->job);

    if (work->quality == STIRRY_QUALITY_DRAFT && stirry_picture_is_opaque_bytes(work->picture)) {
        draft_opaque_bytes(&probes, mips, end, work->pixels);
        return;
    }
    float colours[4 * WIDTH] = {0};
    if (depth == STIRRY_DEPTH_U8)
        filter_row_of(STIRRY_DEPTH_U8, work, &probes, mips, colours);
    else if (depth == STIRRY_DEPTH_U16)
        filter_row_of(STIRRY_DEPTH_U16, work, &probes, mips, colours);
    else
        filter_row_of(STIRRY_DEPTH_FLOAT, work, &probes, mips, colours);
    normalise(work->picture, colours, end);
    if (depth == STIRRY_DEPTH_FLOAT)
        limit_undershoot(work, colours);
    stirry_pixels_from_float(depth, colours, work->pixels, end);
}

void stirry_filter(StirryPicture *picture, const StirryObstacles *guard,
                   const StirryFootprints *footprints, StirryQuality quality, void *pixels,
                   const StirryJob *job)
{
    const Filter work = {picture, guard, footprints, quality, pixels, job};
    filter_pixels.at_level[job->vector_level](&work, 0, footprints->count);
}
