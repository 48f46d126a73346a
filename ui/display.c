#include "ui/display.h"

static gboolean covers(const StirryFrame *frame, StirryView view)
{
    const StirryRect has = frame->view.rect, needs = view.rect;
    const double ratio = view.scale / frame->view.scale, slack = ratio == 1 ? 0 : 1;
    return (has.x - slack) * ratio <= needs.x && (has.y - slack) * ratio <= needs.y &&
           (has.x + has.width + slack) * ratio >= needs.x + needs.width &&
           (has.y + has.height + slack) * ratio >= needs.y + needs.height;
}

static gboolean has_alpha(const StirryFrame *frame)
{
    return frame->surface && cairo_image_surface_get_format(frame->surface) == CAIRO_FORMAT_ARGB32;
}

static void draw_frame(cairo_t *cr, const StirryFrame *frame, double zoom, gboolean fills)
{
    const StirryRect rect = frame->view.rect;
    cairo_save(cr);
    cairo_scale(cr, zoom / frame->view.scale, zoom / frame->view.scale);
    cairo_set_source_surface(cr, frame->surface, rect.x, rect.y);
    cairo_pattern_set_extend(cairo_get_source(cr), fills ? CAIRO_EXTEND_PAD : CAIRO_EXTEND_NONE);
    cairo_pattern_set_filter(cairo_get_source(cr), frame->view.scale == MIN(zoom, 1)
                                                       ? CAIRO_FILTER_NEAREST
                                                       : CAIRO_FILTER_BILINEAR);
    cairo_paint(cr);
    cairo_restore(cr);
}

static void draw_checks(cairo_t *cr, int size)
{
    guint32 greys[] = {0x999999, 0x666666, 0x666666, 0x999999};
    cairo_surface_t *tile =
        cairo_image_surface_create_for_data((guint8 *)greys, CAIRO_FORMAT_RGB24, 2, 2, 8);
    cairo_save(cr);
    cairo_scale(cr, size, size);
    cairo_set_source_surface(cr, tile, 0, 0);
    cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_REPEAT);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
    cairo_restore(cr);
    cairo_surface_finish(tile);
    cairo_surface_destroy(tile);
}

void stirry_display_draw(const StirryDisplay *display, const StirryViewport *viewport,
                         int check_size, cairo_t *cr)
{
    const StirryRect bounds = stirry_viewport_bounds(viewport);
    const int left = MAX(bounds.x, 0), top = MAX(bounds.y, 0);
    cairo_rectangle(cr, left, top, MIN(bounds.x + bounds.width, viewport->width) - left,
                    MIN(bounds.y + bounds.height, viewport->height) - top);
    cairo_path_t *visible = cairo_copy_path(cr);
    cairo_rectangle(cr, 0, 0, viewport->width, viewport->height);
    cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
    cairo_set_source_rgba(cr, 0, 0, 0, 0.3);
    cairo_fill(cr);
    cairo_append_path(cr, visible);
    cairo_path_destroy(visible);
    cairo_clip(cr);

    if (viewport->picture->has_alpha || has_alpha(&display->latest))
        draw_checks(cr, check_size);
    if (!display->latest.surface)
        return;
    cairo_translate(cr, bounds.x, bounds.y);
    const gboolean fills = covers(&display->latest, stirry_viewport_view(viewport));
    if (!fills && display->whole.surface)
        draw_frame(cr, &display->whole, viewport->zoom, TRUE);
    draw_frame(cr, &display->latest, viewport->zoom, fills);
}

static void keep(StirryFrame *kept, const StirryFrame *frame)
{
    cairo_surface_destroy(kept->surface);
    *kept = *frame;
    cairo_surface_reference(kept->surface);
}

void stirry_display_show(StirryDisplay *display, const StirryFrame *frame,
                         const StirryPicture *picture)
{
    keep(&display->latest, frame);
    if (covers(frame, stirry_view_whole(picture, frame->view.scale)))
        keep(&display->whole, frame);
}

void stirry_display_patch(StirryDisplay *display, const StirryFrame *patch)
{
    const StirryFrame *frame = &display->latest;
    const StirryRect rect = patch->view.rect;
    cairo_t *cr = cairo_create(frame->surface);
    cairo_translate(cr, rect.x - frame->view.rect.x, rect.y - frame->view.rect.y);
    cairo_set_operator(cr, CAIRO_OPERATOR_SOURCE);
    cairo_set_source_surface(cr, patch->surface, 0, 0);
    cairo_rectangle(cr, 0, 0, rect.width, rect.height);
    cairo_fill(cr);
    cairo_destroy(cr);
}

void stirry_display_clear(StirryDisplay *display)
{
    cairo_surface_destroy(display->latest.surface);
    cairo_surface_destroy(display->whole.surface);
}
