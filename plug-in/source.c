#include "plug-in/source.h"

/* Returns TRUE for a group whose layers do more than cover what lies under the group. */
static gboolean blends_through(GimpLayer *layer)
{
    if (gimp_layer_get_mode(layer) != GIMP_LAYER_MODE_PASS_THROUGH)
        return FALSE;
    g_autofree GimpItem **children = gimp_item_get_children(GIMP_ITEM(layer));
    for (GimpItem **child = children; child && *child; child++) {
        const GimpLayerMode mode = gimp_layer_get_mode(GIMP_LAYER(*child));
        const gboolean covers =
            mode == GIMP_LAYER_MODE_NORMAL || mode == GIMP_LAYER_MODE_NORMAL_LEGACY ||
            (mode == GIMP_LAYER_MODE_PASS_THROUGH && !blends_through(GIMP_LAYER(*child)));
        if (!covers && gimp_item_get_visible(*child))
            return TRUE;
    }
    return FALSE;
}

static const char *objection_to(GimpItem *item)
{
    if (!gimp_item_is_valid(item))
        return _("The layer has been deleted, or its image closed or reverted");
    if (!gimp_item_is_layer(item))
        return _("Stirry works on a layer, not on a channel: choose a layer");
    if (gimp_drawable_is_indexed(GIMP_DRAWABLE(item)))
        return _("Stirry mixes new colours, which an indexed image cannot hold: "
                 "convert it with Image › Mode › RGB");
    if (blends_through(GIMP_LAYER(item)))
        return _("The layers of this pass-through group blend with what lies under it, as no one "
                 "layer can: choose one of them, or use Layer › New from Visible");
    GimpImage *image = gimp_item_get_image(item);
    if (gimp_layer_is_floating_sel(GIMP_LAYER(item)) &&
        !gimp_item_is_layer(GIMP_ITEM(gimp_image_floating_sel_attached_to(image))))
        return _("This floating selection belongs to a mask or a channel: anchor it first");
    if (gimp_image_get_layer_by_tattoo(image, gimp_item_get_tattoo(item)) == NULL)
        return _("The layer has not been added to its image");
    return NULL;
}

static gboolean passes(const char *objection, GError **error)
{
    if (objection)
        g_set_error_literal(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT, objection);
    return !objection;
}

GimpLayer *stirry_layer_chosen(GimpDrawable **drawables, GError **error)
{
    const size_t count = drawables ? gimp_core_object_array_get_length((GObject **)drawables) : 0;
    if (count != 1) {
        passes(count ? _("Stirry works on one layer, and several are selected: "
                         "choose one, or put them in a group")
                     : _("Stirry needs a layer to work on, and no drawable is selected"),
               error);
        return NULL;
    }
    GimpItem *item = GIMP_ITEM(drawables[0]);
    if (gimp_item_is_layer_mask(item))
        item = GIMP_ITEM(gimp_layer_from_mask(GIMP_LAYER_MASK(item)));
    return passes(objection_to(item), error) ? GIMP_LAYER(item) : NULL;
}

static gboolean has_visible_effects(GimpLayer *layer)
{
    g_autofree GimpDrawableFilter **filters = gimp_drawable_get_filters(GIMP_DRAWABLE(layer));
    for (GimpDrawableFilter **filter = filters; filter && *filter; filter++)
        if (gimp_drawable_filter_get_visible(*filter))
            return TRUE;
    /* A child's effect, such as a shadow, may reach beyond its group. */
    g_autofree GimpItem **children =
        gimp_item_is_group(GIMP_ITEM(layer)) ? gimp_item_get_children(GIMP_ITEM(layer)) : NULL;
    for (GimpItem **child = children; child && *child; child++)
        if (has_visible_effects(GIMP_LAYER(*child)))
            return TRUE;
    return FALSE;
}

GimpImage *stirry_scratch_image_like(GimpImage *image)
{
    GimpImage *scratch = gimp_image_new_with_precision(
        gimp_image_get_width(image), gimp_image_get_height(image), gimp_image_get_base_type(image),
        gimp_image_get_precision(image));
    gimp_image_undo_disable(scratch);
    g_autoptr(GimpColorProfile) profile = gimp_image_get_color_profile(image);
    if (profile)
        gimp_image_set_color_profile(scratch, profile);
    return scratch;
}

/* Returns a copy of `layer` in `scratch`, with its effects merged. */
static GimpLayer *merge_effects(GimpLayer *layer, GimpImage *scratch)
{
    GimpLayer *twin = gimp_layer_new_from_drawable(GIMP_DRAWABLE(layer), scratch);
    gimp_image_insert_layer(scratch, twin, NULL, 0);
    gimp_item_set_lock_visibility(GIMP_ITEM(twin), FALSE);
    gimp_item_set_lock_content(GIMP_ITEM(twin), FALSE);
    gimp_item_set_visible(GIMP_ITEM(twin), TRUE);
    if (gimp_layer_get_mask(twin))
        gimp_layer_remove_mask(twin, GIMP_MASK_DISCARD);
    if (!gimp_item_is_group(GIMP_ITEM(twin))) {
        gimp_drawable_merge_filters(GIMP_DRAWABLE(twin));
        return twin;
    }
    gimp_layer_set_opacity(twin, 100);
    gimp_layer_set_mode(twin, GIMP_LAYER_MODE_NORMAL);
    return gimp_group_layer_merge(GIMP_GROUP_LAYER(twin));
}

static StirryPicture *read_pixels(GimpLayer *layer, const StirryJob *job, GError **error)
{
    g_autoptr(GeglBuffer) buffer = gimp_drawable_get_buffer(GIMP_DRAWABLE(layer));
    return stirry_picture_from_sheet(stirry_sheet_of_buffer(buffer), job, error);
}

static StirryPicture *read_with_effects(StirrySource *source, const StirryJob *job, GError **error)
{
    GimpImage *scratch = stirry_scratch_image_like(gimp_item_get_image(GIMP_ITEM(source->layer)));
    GimpLayer *merged = merge_effects(source->layer, scratch);
    int layer_x = 0, layer_y = 0;
    gimp_drawable_get_offsets(GIMP_DRAWABLE(source->layer), &layer_x, &layer_y);
    gimp_drawable_get_offsets(GIMP_DRAWABLE(merged), &source->x, &source->y);
    source->x -= layer_x;
    source->y -= layer_y;
    StirryPicture *picture = read_pixels(merged, job, error);
    gimp_image_delete(scratch);
    return picture;
}

StirrySource *stirry_source_read(GimpLayer *layer, const StirryJob *job, GError **error)
{
    if (!passes(objection_to(GIMP_ITEM(layer)), error))
        return NULL;
    g_autoptr(StirrySource) source = g_new0(StirrySource, 1);
    source->layer = layer;
    source->layer_width = gimp_drawable_get_width(GIMP_DRAWABLE(layer));
    source->layer_height = gimp_drawable_get_height(GIMP_DRAWABLE(layer));
    source->has_effects = has_visible_effects(layer);
    source->picture = source->has_effects ? read_with_effects(source, job, error)
                                          : read_pixels(layer, job, error);
    return source->picture ? g_steal_pointer(&source) : NULL;
}

/* Select All stops at the canvas, yet must not make an obstacle of that part of a larger layer. */
static gboolean all_is_selected(GimpImage *image, GeglBuffer *mask)
{
    gboolean any = FALSE;
    int left = 0, top = 0, right = 0, bottom = 0;
    gimp_selection_bounds(image, &any, &left, &top, &right, &bottom);
    const int width = right - left;
    if (width != gegl_buffer_get_width(mask) || bottom - top != gegl_buffer_get_height(mask))
        return FALSE;
    const int rows = (int)gimp_tile_height();
    g_autofree guint8 *band = g_malloc_n(width, rows);
    for (int y = top; y < bottom; y += rows) {
        const GeglRectangle part = {0, y, width, MIN(rows, bottom - y)};
        gegl_buffer_get(mask, &part, 1, babl_format("Y u8"), band, GEGL_AUTO_ROWSTRIDE,
                        GEGL_ABYSS_NONE);
        if (band[0] != G_MAXUINT8 || memcmp(band, band + 1, (size_t)width * part.height - 1) != 0)
            return FALSE;
    }
    return TRUE; /* NOLINT(clang-analyzer-unix.Malloc): it does not know g_autofree */
}

gboolean stirry_source_read_selection(StirrySource *source, GError **error)
{
    GimpImage *image = gimp_item_get_image(GIMP_ITEM(source->layer));
    if (gimp_selection_is_empty(image))
        return TRUE;
    g_autoptr(GeglBuffer) mask =
        gimp_drawable_get_buffer(GIMP_DRAWABLE(gimp_image_get_selection(image)));
    int x = 0, y = 0;
    gimp_drawable_get_offsets(GIMP_DRAWABLE(source->layer), &x, &y);
    return all_is_selected(image, mask) ||
           stirry_picture_select(source->picture, mask, x + source->x, y + source->y, error);
}

gboolean stirry_source_check(const StirrySource *source, GError **error)
{
    GimpDrawable *drawable = GIMP_DRAWABLE(source->layer);
    if (!passes(objection_to(GIMP_ITEM(drawable)), error))
        return FALSE;
    const gboolean resized = gimp_drawable_get_width(drawable) != source->layer_width ||
                             gimp_drawable_get_height(drawable) != source->layer_height;
    return passes(resized ? _("The layer was resized while Stirry worked on it") : NULL, error);
}

void stirry_source_free(StirrySource *source)
{
    g_clear_pointer(&source->picture, stirry_picture_unref);
    g_free(source);
}
