#include "solver/picture/mips.h"

typedef struct {
    const StirryPicture *from;
    StirryPicture *to;
} Halving;

/* The usual case, which needs no floats. Two components share each sum. */
static inline void halve_opaque_bytes(const guint32 *above, const guint32 *below,
                                      guint32 *restrict out, int count)
{
    const guint32 even = 0x00FF00FF, half = 0x00020002;
#pragma omp simd
    for (int x = 0; x < count; x++) {
        const guint32 a = above[2 * x], b = above[2 * x + 1], c = below[2 * x],
                      d = below[2 * x + 1];
        const guint32 low = (a & even) + (b & even) + (c & even) + (d & even) + half;
        const guint32 high =
            (a >> 8 & even) + (b >> 8 & even) + (c >> 8 & even) + (d >> 8 & even) + half;
        out[x] = (low >> 2 & even) | (high >> 2 & even) << 8;
    }
}

static inline void halve_floats(const float *above, const float *below, float *restrict out,
                                int count)
{
    for (int x = 0; x < count; x++, above += 8, below += 8) {
        const float alpha = (above[3] + above[7]) + (below[3] + below[7]);
        const float per_alpha = alpha > 0 ? 1 / alpha : 0;
        for (int c = 0; c < 4; c++)
            out[4 * x + c] = ((above[c] * above[3] + above[4 + c] * above[7]) +
                              (below[c] * below[3] + below[4 + c] * below[7])) *
                             per_alpha;
        out[4 * x + 3] = alpha / 4;
    }
}

STIRRY_KERNEL(halve_rows, Halving)
{
    const StirryPicture *from = work->from;
    StirryPicture *to = work->to;
    const int quick = stirry_picture_is_opaque_bytes(from) ? from->width / 2 : 0;
    const int rest = to->width - quick, known = from->width - 2 * quick;
    g_autofree float *floats = g_new0(float, 20 * (size_t)rest + 1);
    float *rows[2] = {floats, floats + 8 * rest}, *halved = floats + 16 * rest;
    for (int y = begin; y < end; y++) {
        const int ys[2] = {2 * y, MIN(2 * y + 1, from->height - 1)};
        if (quick)
            halve_opaque_bytes((const guint32 *)stirry_picture_pixel(from, 0, ys[0]),
                               (const guint32 *)stirry_picture_pixel(from, 0, ys[1]),
                               (guint32 *)stirry_picture_pixel(to, 0, y), quick);
        for (int i = 0; i < 2; i++) {
            stirry_picture_get_floats(from, 2 * quick, ys[i], known, rows[i]);
            if (known % 2)
                memcpy(rows[i] + 4 * known, rows[i] + 4 * (known - 1), 4 * sizeof(float));
        }
        halve_floats(rows[0], rows[1], halved, rest);
        stirry_pixels_from_float(to->depth, halved, rows[0], rest);
        stirry_picture_set(to, quick, y, rest, rows[0]);
    }
}

static StirryPicture *halved(const StirryPicture *picture, const StirryJob *job)
{
    StirryPicture *half = stirry_picture_new_half(picture);
    const Halving work = {picture, half};
    stirry_run(job, &halve_rows, &work, half->height, stirry_cheap_rows(half->width));
    return half;
}

const StirryPicture *stirry_picture_mip(StirryPicture *picture, int level, const StirryJob *job)
{
    for (; level > 0; level--, picture = picture->half)
        if (g_once_init_enter(&picture->half))
            g_once_init_leave(&picture->half, halved(picture, job));
    return picture;
}
