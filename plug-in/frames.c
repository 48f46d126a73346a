#include "plug-in/frames.h"

#include "plug-in/source.h"

enum { FRAME_MILLISECONDS = 40 };

char *stirry_frame_name(int number)
{
    return g_strdup_printf("%s %d (%dms) (replace)", _("Frame"), number, FRAME_MILLISECONDS);
}

GimpImage *stirry_frames_as_image(GimpItem *group)
{
    int x = 0, y = 0;
    gimp_drawable_get_offsets(GIMP_DRAWABLE(group), &x, &y);
    GimpImage *image = stirry_scratch_image_like(gimp_item_get_image(group));
    gimp_image_resize(image, gimp_drawable_get_width(GIMP_DRAWABLE(group)),
                      gimp_drawable_get_height(GIMP_DRAWABLE(group)), 0, 0);
    g_autofree GimpItem **frames = gimp_item_get_children(group);
    for (int i = 0; frames[i]; i++) {
        GimpLayer *copy = gimp_layer_new_from_drawable(GIMP_DRAWABLE(frames[i]), image);
        g_autofree char *name = gimp_item_get_name(frames[i]);
        gimp_item_set_name(GIMP_ITEM(copy), name);
        gimp_image_insert_layer(image, copy, NULL, i);
        gimp_item_set_visible(GIMP_ITEM(copy), TRUE);
        gimp_item_transform_translate(GIMP_ITEM(copy), -x, -y);
    }
    gimp_image_undo_enable(image);
    return image;
}

static GimpValueArray *run(GimpProcedure *procedure, GimpRunMode mode, GimpImage *image,
                           GimpDrawable **drawables, GimpProcedureConfig *config, void *data)
{
    GimpItem *group = drawables && drawables[0] ? GIMP_ITEM(drawables[0]) : NULL;
    if (group && !gimp_item_is_group(group))
        group = gimp_item_get_parent(group);
    g_autofree GimpItem **frames = group ? gimp_item_get_children(group) : NULL;
    if (!frames || !frames[0])
        return gimp_procedure_new_return_values(
            procedure, GIMP_PDB_EXECUTION_ERROR,
            g_error_new_literal(STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                                _("Select a layer group of frames, or one of its frames")));
    GimpImage *animation = stirry_frames_as_image(group);
    if (mode != GIMP_RUN_NONINTERACTIVE)
        gimp_display_new(animation);
    GimpValueArray *values = gimp_procedure_new_return_values(procedure, GIMP_PDB_SUCCESS, NULL);
    GIMP_VALUES_SET_IMAGE(values, 1, animation);
    return values;
}

GimpProcedure *stirry_frames_procedure_new(GimpPlugIn *plug_in)
{
    GimpProcedure *procedure = gimp_image_procedure_new(plug_in, STIRRY_FRAMES_PROCEDURE,
                                                        GIMP_PDB_PROC_TYPE_PLUGIN, run, NULL, NULL);
    gimp_procedure_set_image_types(procedure, "RGB*, GRAY*");
    gimp_procedure_set_sensitivity_mask(procedure, GIMP_PROCEDURE_SENSITIVE_DRAWABLE);
    gimp_procedure_set_menu_label(procedure, _("Stirry _Frames as Image"));
    gimp_procedure_add_menu_path(procedure, "<Image>/Filters/Animation");
    gimp_procedure_set_documentation(
        procedure, _("Open a group of frames as an image, to play it or export it"),
        _("GIMP plays and exports only an image’s outermost layers. This makes a new image whose "
          "layers are those of the group."),
        STIRRY_FRAMES_PROCEDURE);
    gimp_procedure_add_image_return_value(procedure, "animation", _("Animation"),
                                          _("The new image"), FALSE, G_PARAM_READWRITE);
    return procedure;
}
