#include "plug-in/result.h"

#include "plug-in/frames.h"
#include "plug-in/recipe.h"
#include "solver/animation.h"

enum { MOST_MEGAPIXELS_OF_FRAMES = 10000 };

static GimpLayer *blank_layer(GimpImage *image, const StirrySource *source,
                              const StirrySettings *settings, const char *name)
{
    const gboolean alpha = stirry_result_has_alpha(source->picture, settings) ||
                           gimp_drawable_has_alpha(GIMP_DRAWABLE(source->layer));
    const GimpImageType type = gimp_image_get_base_type(image) == GIMP_GRAY
                                   ? alpha ? GIMP_GRAYA_IMAGE : GIMP_GRAY_IMAGE
                               : alpha ? GIMP_RGBA_IMAGE
                                       : GIMP_RGB_IMAGE;
    return gimp_layer_new(image, name, source->picture->width, source->picture->height, type, 100,
                          GIMP_LAYER_MODE_NORMAL);
}

/* The layer stays out of the image until it is whole. But GIMP gives a new grey layer the image's
 * profile only on inserting it, converting what was written, so that one is made in another image.
 */
static GimpLayer *loose_layer(GimpImage *image, const StirrySource *source,
                              const StirrySettings *settings, const char *name)
{
    if (gimp_image_get_base_type(image) != GIMP_GRAY)
        return blank_layer(image, source, settings, name);
    GimpImage *scratch = stirry_scratch_image_like(image);
    GimpLayer *model = blank_layer(scratch, source, settings, name);
    gimp_image_insert_layer(scratch, model, NULL, 0);
    GimpLayer *layer = gimp_layer_new_from_drawable(GIMP_DRAWABLE(model), image);
    gimp_image_delete(scratch);
    gimp_item_set_name(GIMP_ITEM(layer), name);
    return layer;
}

static void draw(GimpLayer *layer, const StirrySource *source, const StirryScene *scene,
                 const StirryJob *job)
{
    g_autoptr(GeglBuffer) own =
        source->has_effects ? NULL : gimp_drawable_get_buffer(GIMP_DRAWABLE(source->layer));
    g_autoptr(GeglBuffer) target = gimp_drawable_get_buffer(GIMP_DRAWABLE(layer));
    stirry_scene_to_sheet(scene, source->picture,
                          own ? stirry_sheet_of_buffer(own) : (StirrySheet){NULL},
                          stirry_sheet_of_buffer(target), job);
}

static gboolean draw_frames(GimpLayer *group, const StirrySource *source, const StirryScene *scene,
                            const StirrySettings *settings, const StirryJob *job, GError **error)
{
    GimpImage *image = gimp_item_get_image(GIMP_ITEM(group));
    StirryJob quiet = *job;
    quiet.progress = NULL;
    g_autoptr(StirryAnimation) animation = stirry_animation_new(scene, settings, &quiet, error);
    for (int number = 1; animation && number <= settings->frames; number++) {
        g_autoptr(StirryScene) frame = stirry_animation_frame(animation, number - 1, &quiet, error);
        if (!frame)
            return FALSE;
        g_autofree char *name = stirry_frame_name(number);
        GimpLayer *layer = blank_layer(image, source, settings, name);
        /* Transparent frames would show through one another. */
        gimp_item_set_visible(GIMP_ITEM(layer),
                              !stirry_result_has_alpha(source->picture, settings) ||
                                  number == settings->frames);
        gimp_image_insert_layer(image, layer, group, 0);
        draw(layer, source, frame, &quiet);
        stirry_job_report(job, (double)number / settings->frames);
    }
    return animation != NULL;
}

/* Only a group that is in an image takes layers, so this too is made in another. */
static GimpLayer *loose_frames(GimpImage *image, const StirrySource *source,
                               const StirryScene *scene, const StirrySettings *settings,
                               const char *name, const StirryJob *job, GError **error)
{
    GimpImage *scratch = stirry_scratch_image_like(image);
    GimpLayer *model = GIMP_LAYER(gimp_group_layer_new(scratch, name));
    gimp_image_insert_layer(scratch, model, NULL, 0);
    GimpLayer *group = draw_frames(model, source, scene, settings, job, error)
                           ? gimp_layer_new_from_drawable(GIMP_DRAWABLE(model), image)
                           : NULL;
    gimp_image_delete(scratch);
    if (group) {
        gimp_item_set_name(GIMP_ITEM(group), name);
        gimp_item_set_expanded(GIMP_ITEM(group), FALSE);
    }
    return group;
}

static void remember(GimpLayer *layer, const StirrySource *source, const StirrySettings *settings)
{
    const StirryPicture *picture = source->picture;
    g_autofree char *name = gimp_item_get_name(GIMP_ITEM(source->layer));
    const StirryOrigin origin = {name, gimp_item_get_tattoo(GIMP_ITEM(source->layer)),
                                 picture->width, picture->height};
    g_autofree char *text = stirry_recipe_write(settings, &origin, picture->selection);
    GimpParasite *parasite =
        gimp_parasite_new(STIRRY_RECIPE_PARASITE, GIMP_PARASITE_PERSISTENT, strlen(text), text);
    gimp_item_attach_parasite(GIMP_ITEM(layer), parasite);
    gimp_parasite_free(parasite);
}

static GeglRectangle bounds_of(GimpLayer *layer)
{
    GeglRectangle bounds = {.width = gimp_drawable_get_width(GIMP_DRAWABLE(layer)),
                            .height = gimp_drawable_get_height(GIMP_DRAWABLE(layer))};
    gimp_drawable_get_offsets(GIMP_DRAWABLE(layer), &bounds.x, &bounds.y);
    return bounds;
}

static GimpLayerMask *copy_of_mask(GimpLayer *layer, GimpLayer *under)
{
    GimpLayerMask *original = gimp_layer_get_mask(under);
    if (!original)
        return NULL;
    GimpLayerMask *mask = gimp_layer_create_mask(layer, GIMP_ADD_MASK_WHITE);
    const GeglRectangle inner = bounds_of(under), outer = bounds_of(layer);
    g_autoptr(GeglBuffer) from = gimp_drawable_get_buffer(GIMP_DRAWABLE(original));
    g_autoptr(GeglBuffer) to = gimp_drawable_get_buffer(GIMP_DRAWABLE(mask));
    const Babl *format = gegl_buffer_get_format(to);
    const int rows = (int)gimp_tile_height();
    g_autofree void *band =
        g_malloc_n((size_t)outer.width * rows, babl_format_get_bytes_per_pixel(format));
    /* A copy by GEGL would use its threads, and only one thread may talk to GIMP. */
    for (int y = 0; y < outer.height; y += rows) {
        const GeglRectangle part = {0, y, outer.width, MIN(rows, outer.height - y)};
        gegl_buffer_get(
            from, GEGL_RECTANGLE(outer.x - inner.x, outer.y - inner.y + y, part.width, part.height),
            1, format, band, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
        gegl_buffer_set(to, &part, 0, format, band, GEGL_AUTO_ROWSTRIDE);
    }
    return mask; /* NOLINT(clang-analyzer-unix.Malloc): it does not know g_autofree */
}

static void blend_like(GimpLayer *layer, GimpLayer *under)
{
    gimp_layer_set_opacity(layer, gimp_layer_get_opacity(under));
    const GimpLayerMode mode = gimp_layer_get_mode(under);
    if (mode == GIMP_LAYER_MODE_PASS_THROUGH) /* only a group can */
        return;
    gimp_layer_set_mode(layer, mode);
    gimp_layer_set_blend_space(layer, gimp_layer_get_blend_space(under));
    gimp_layer_set_composite_space(layer, gimp_layer_get_composite_space(under));
    gimp_layer_set_composite_mode(layer, gimp_layer_get_composite_mode(under));
}

static gboolean would_show_through(GimpLayer *under, const StirrySource *source,
                                   const StirrySettings *settings)
{
    const GimpLayerMode mode = gimp_layer_get_mode(under);
    const GimpLayerCompositeMode composite = gimp_layer_get_composite_mode(under);
    return stirry_result_has_alpha(source->picture, settings) ||
           gimp_layer_get_opacity(under) < 100 ||
           (mode != GIMP_LAYER_MODE_NORMAL && mode != GIMP_LAYER_MODE_NORMAL_LEGACY) ||
           (composite != GIMP_LAYER_COMPOSITE_AUTO && composite != GIMP_LAYER_COMPOSITE_UNION) ||
           gimp_layer_get_mask(under);
}

static void hide(GimpItem *item)
{
    const gboolean locked = gimp_item_get_lock_visibility(item);
    if (locked)
        gimp_item_set_lock_visibility(item, FALSE);
    gimp_item_set_visible(item, FALSE);
    if (locked)
        gimp_item_set_lock_visibility(item, TRUE);
}

static void insert(GimpImage *image, GimpLayer *layer, GimpLayerMask *mask, GimpLayer *under,
                   gboolean hide_under)
{
    gimp_image_undo_group_start(image);
    if (gimp_layer_is_floating_sel(under)) /* nothing may lie above one */
        gimp_floating_sel_to_layer(under);
    gimp_image_insert_layer(image, layer, GIMP_LAYER(gimp_item_get_parent(GIMP_ITEM(under))),
                            gimp_image_get_item_position(image, GIMP_ITEM(under)));
    if (mask) {
        gimp_layer_add_mask(layer, mask);
        gimp_layer_set_apply_mask(layer, gimp_layer_get_apply_mask(under));
        gimp_layer_set_edit_mask(layer, FALSE);
    }
    if (hide_under)
        hide(GIMP_ITEM(under));
    gimp_image_undo_group_end(image);
}

static gboolean frames_fit(const StirrySource *source, const StirrySettings *settings,
                           GError **error)
{
    const StirryPicture *picture = source->picture;
    const gint64 most =
        (gint64)MOST_MEGAPIXELS_OF_FRAMES * 1000000 / picture->width / picture->height;
    if (settings->frames > most)
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_TOO_LARGE,
                    _("A layer of %d × %d pixels can have at most %d frames in GIMP; "
                      "the stirry command writes more, as files"),
                    picture->width, picture->height, (int)most);
    return settings->frames <= most;
}

static gboolean both_remain(const StirrySource *source, GimpLayer *under, GError **error)
{
    return stirry_source_check(source, error) &&
           (under == source->layer ||
            stirry_layer_chosen((GimpDrawable *[]){GIMP_DRAWABLE(under), NULL}, error));
}

GimpLayer *stirry_result_add(const StirrySource *source, GimpLayer *under, const StirryScene *scene,
                             const StirrySettings *settings, const char *name, const StirryJob *job,
                             GError **error)
{
    if (!both_remain(source, under, error) || !frames_fit(source, settings, error))
        return NULL;
    GimpImage *image = gimp_item_get_image(GIMP_ITEM(under));
    GimpLayer *layer = settings->frames > 1
                           ? loose_frames(image, source, scene, settings, name, job, error)
                           : loose_layer(image, source, settings, name);
    if (!layer)
        return NULL;
    if (settings->frames == 1)
        draw(layer, source, scene, job);
    remember(layer, source, settings);
    if (!both_remain(source, under, error)) {
        gimp_item_delete(GIMP_ITEM(layer));
        return NULL;
    }
    /* An earlier result already lies where the effects reached, and may since have been moved. */
    const GeglRectangle place = bounds_of(under);
    const gboolean first = under == source->layer;
    gimp_layer_set_offsets(layer, place.x + (first ? source->x : 0),
                           place.y + (first ? source->y : 0));
    blend_like(layer, under);
    insert(image, layer, copy_of_mask(layer, under), under,
           would_show_through(under, source, settings));
    return layer;
}
