#include "ui/rendering.h"

StirryView stirry_view_whole(const StirryPicture *picture, double scale)
{
    return (StirryView){{0, 0, MAX(1, (int)lround(picture->width * scale)),
                         MAX(1, (int)lround(picture->height * scale))},
                        scale};
}

typedef struct {
    const Babl *fish;
    const guint8 *pixels;
    size_t stride;
    guint32 *screen;
    int width;
} Colouring;

STIRRY_KERNEL(colour_rows, Colouring)
{
    babl_process(work->fish, work->pixels + begin * work->stride,
                 work->screen + (size_t)begin * work->width, (long)(end - begin) * work->width);
}

StirryRendering *stirry_rendering_new(const StirryScene *scene, StirryView view,
                                      StirryQuality quality, StirryColouring colouring,
                                      const StirryJob *job)
{
    const int width = view.rect.width, height = view.rect.height;
    const size_t stride = (size_t)width * babl_format_get_bytes_per_pixel(colouring.picture_format);
    g_autofree guint8 *pixels = g_malloc_n(height, stride);
    if (!stirry_scene_render(scene, view, quality, pixels, stride, job))
        return NULL;

    StirryRendering *rendering = g_new(StirryRendering, 1);
    rendering->view = view;
    rendering->surface = cairo_image_surface_create(
        stirry_scene_has_alpha(scene) ? CAIRO_FORMAT_ARGB32 : CAIRO_FORMAT_RGB24, width, height);
    const Colouring work = {
        babl_fish(colouring.picture_format,
                  babl_format_with_space("cairo-ARGB32", colouring.screen_space)),
        pixels, stride, (guint32 *)cairo_image_surface_get_data(rendering->surface), width};
    stirry_run(job, &colour_rows, &work, height, stirry_cheap_rows(width));
    cairo_surface_mark_dirty(rendering->surface);
    return rendering;
}

typedef struct {
    const guint8 *hold; /* of the rendering's first pixel; there is a margin of one all round */
    guint32 *screen;
    int width;
    int phase;    /* of the outline's dashes */
    guint32 tint; /* of 256 */
} Marking;

/* Mixes all four bytes, two at a time. `share` is of 256. */
static inline guint32 mix_pixels(guint32 a, guint32 b, guint32 share)
{
    const guint32 even = 0x00ff00ff, rest = 256 - share;
    return (((a & even) * rest + (b & even) * share) >> 8 & even) |
           (((a >> 8 & even) * rest + (b >> 8 & even) * share) & ~even);
}

/* The outline is dashed, like a selection's, and light inside and dark outside, to show on any
 * paint. */
STIRRY_KERNEL(mark_rows, Marking)
{
    const int width = work->width, stride = width + 2, phase = work->phase;
    const guint32 tint = work->tint;
    for (int y = begin; y < end; y++) {
        const guint8 *hold = work->hold + (size_t)y * stride;
        guint32 *row = work->screen + (size_t)y * width;
#pragma omp simd
        for (int x = 0; x < width; x++) {
            const guint32 here = hold[x];
            const guint32 differs = (here ^ hold[x - 1]) | (here ^ hold[x + 1]) |
                                    (here ^ hold[x - stride]) | (here ^ hold[x + stride]);
            const gboolean edge = (differs >= STIRRY_HOLD_OBSTACLE) & (((x + y + phase) & 7) < 5);
            const guint32 line = here >= STIRRY_HOLD_OBSTACLE ? 0xffffffff : 0xff000000;
            row[x] = mix_pixels(row[x], edge ? line : 0xffff3048, edge ? 230 : here * tint >> 8);
        }
    }
}

void stirry_rendering_mark_obstacles(StirryRendering *rendering, StirryHoldFunc hold, void *data,
                                     float tint, const StirryJob *job)
{
    const StirryRect rect = rendering->view.rect;
    const StirryView wider = {{rect.x - 1, rect.y - 1, rect.width + 2, rect.height + 2},
                              rendering->view.scale};
    g_autofree guint8 *held = g_malloc_n(wider.rect.height, wider.rect.width);
    if (!hold(data, wider, held, wider.rect.width))
        return;
    const Marking work = {held + wider.rect.width + 1,
                          (guint32 *)cairo_image_surface_get_data(rendering->surface), rect.width,
                          rect.x + rect.y, (guint32)(tint * 256)};
    stirry_run(job, &mark_rows, &work, rect.height, stirry_cheap_rows(rect.width));
    cairo_surface_mark_dirty(rendering->surface);
}

void stirry_rendering_free(StirryRendering *rendering)
{
    if (rendering)
        cairo_surface_destroy(rendering->surface);
    g_free(rendering);
}
