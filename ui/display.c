#include "ui/display.h"

static gboolean covers(const StirryRendering *rendering, StirryView view)
{
    const StirryRect has = rendering->view.rect, needs = view.rect;
    const double ratio = view.scale / rendering->view.scale, slack = ratio == 1 ? 0 : 1;
    return (has.x - slack) * ratio <= needs.x && (has.y - slack) * ratio <= needs.y &&
           (has.x + has.width + slack) * ratio >= needs.x + needs.width &&
           (has.y + has.height + slack) * ratio >= needs.y + needs.height;
}

static gboolean has_alpha(const StirryRendering *rendering)
{
    return rendering->surface &&
           cairo_image_surface_get_format(rendering->surface) == CAIRO_FORMAT_ARGB32;
}

static void draw_rendering(cairo_t *cr, const StirryRendering *rendering, double zoom,
                           gboolean fills)
{
    const StirryRect rect = rendering->view.rect;
    cairo_save(cr);
    cairo_scale(cr, zoom / rendering->view.scale, zoom / rendering->view.scale);
    cairo_set_source_surface(cr, rendering->surface, rect.x, rect.y);
    cairo_pattern_set_extend(cairo_get_source(cr), fills ? CAIRO_EXTEND_PAD : CAIRO_EXTEND_NONE);
    cairo_pattern_set_filter(cairo_get_source(cr), rendering->view.scale == MIN(zoom, 1)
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
        draw_rendering(cr, &display->whole, viewport->zoom, TRUE);
    draw_rendering(cr, &display->latest, viewport->zoom, fills);
}

static void keep(StirryRendering *kept, const StirryRendering *rendering)
{
    cairo_surface_destroy(kept->surface);
    *kept = *rendering;
    cairo_surface_reference(kept->surface);
}

void stirry_display_show(StirryDisplay *display, const StirryRendering *rendering,
                         const StirryPicture *picture)
{
    keep(&display->latest, rendering);
    if (covers(rendering, stirry_view_whole(picture, rendering->view.scale)))
        keep(&display->whole, rendering);
}

void stirry_display_patch(StirryDisplay *display, const StirryRendering *patch)
{
    const StirryRendering *rendering = &display->latest;
    const StirryRect rect = patch->view.rect;
    cairo_t *cr = cairo_create(rendering->surface);
    cairo_translate(cr, rect.x - rendering->view.rect.x, rect.y - rendering->view.rect.y);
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
