#include "solver/fluid/plane.h"

static size_t margin_of(const StirryLayout *layout)
{
    return 2 * layout->pitch + STIRRY_LANES;
}

void *stirry_planes_new(const StirryLayout *layout, float **const *planes, int count)
{
    const size_t margin = margin_of(layout), line = STIRRY_LANES * sizeof(float);
    /* An odd number of cache lines apart, planes do not compete for the same places in a cache. */
    const size_t stride = (layout->count + 2 * margin) | STIRRY_LANES;
    char *memory = g_malloc0(count * stride * sizeof(float) + line);
    float *first = (float *)(memory + (line - (uintptr_t)memory % line));
    for (int i = 0; i < count; i++)
        *planes[i] = first + i * stride + margin;
    return memory;
}

float *stirry_plane_clear(const StirryLayout *layout, float *plane)
{
    memset(plane - margin_of(layout), 0, (layout->count + 2 * margin_of(layout)) * sizeof(float));
    return plane;
}

void stirry_plane_extend(const StirryLayout *layout, float *plane)
{
    const int width = layout->width, pitch = layout->pitch;
    for (int y = 0; y < layout->height; y++) {
        float *row = plane + y * pitch;
        row[-1] = row[0];
        row[width] = row[width + 1] = row[width - 1];
    }
    float *first = plane - 1, *last = first + (layout->height - 1) * pitch;
    const size_t size = (width + 3) * sizeof(float);
    memcpy(first - pitch, first, size);
    memcpy(last + pitch, last, size);
    memcpy(last + 2 * pitch, last, size);
}

void stirry_plane_run_items(const StirryLayout *layout, const StirryKernel *kernel,
                            const void *work, int count, int grain, const StirryJob *job)
{
    /* A pass over a plane that fits in the cache is done before another thread has woken. */
    const StirryJob alone = {.threads = 1, .vector_level = job->vector_level};
    stirry_run(layout->count < 8 * STIRRY_PLANE_GRAIN ? &alone : job, kernel, work, count, grain);
}

void stirry_plane_run(const StirryLayout *layout, const StirryKernel *kernel, const void *work,
                      const StirryJob *job)
{
    stirry_plane_run_items(layout, kernel, work, layout->count, STIRRY_PLANE_GRAIN, job);
}

double stirry_sum_total(const StirrySum *sum, const StirryLayout *layout)
{
    double total = 0;
    for (int grain = 0; grain * STIRRY_PLANE_GRAIN < layout->count; grain++)
        for (int lane = 0; lane < STIRRY_LANES; lane++)
            total += sum->lanes[grain][lane];
    return total;
}

typedef struct {
    const float *a, *b;
    StirrySum *sum;
} Dot;

STIRRY_KERNEL(add_products, Dot)
{
    const float *a = work->a, *b = work->b;
    STIRRY_SUM_OVER(work->sum, i, a[i] * b[i]);
}

double stirry_plane_dot(const StirryLayout *layout, const float *a, const float *b,
                        const StirryJob *job)
{
    StirrySum sum;
    stirry_plane_run(layout, &add_products, &(Dot){a, b, &sum}, job);
    return stirry_sum_total(&sum, layout);
}

typedef struct {
    StirryLayout layout;
    float *plane;
    const float *values;
    float least, limit;
} Import;

STIRRY_KERNEL(import_rows, Import)
{
    const Import import = *work;
    for (int y = begin; y < end; y++) {
        const float *in = import.values + y * import.layout.width;
        float *out = import.plane + y * import.layout.pitch;
#pragma omp simd
        for (int x = 0; x < import.layout.width; x++)
            out[x] = stirry_tame(in[x], import.least, import.limit);
    }
}

void stirry_plane_import(const StirryLayout *layout, float *plane, const float *values, float least,
                         float limit, const StirryJob *job)
{
    stirry_plane_run_items(layout, &import_rows, &(Import){*layout, plane, values, least, limit},
                           layout->height, stirry_cheap_rows(layout->width), job);
}
