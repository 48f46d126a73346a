/* Registers the two filters with GIMP. */
#include "plug-in/frames.h"
#include "plug-in/run.h"

#define STIRRY_TYPE_PLUG_IN (stirry_plug_in_get_type())
G_DECLARE_FINAL_TYPE(StirryPlugIn, stirry_plug_in, STIRRY, PLUG_IN, GimpPlugIn)

struct _StirryPlugIn { /* NOLINT(bugprone-reserved-identifier): GObject's convention */
    GimpPlugIn parent;
};

G_DEFINE_FINAL_TYPE(StirryPlugIn, stirry_plug_in, GIMP_TYPE_PLUG_IN)

static const struct {
    const char *name, *menu, *label, *blurb, *help;
} procedures[STIRRY_FILTERS] = {
    {"plug-in-stirry-swirl", "<Image>/Filters/Artistic", N_("Van Gogh _Swirl…"),
     N_("Turn the picture into a swirling oil painting"),
     N_("Swirls the layer as wet paint, repaints it in strokes that follow the flow, and adds the "
        "result as a new layer above it. The paint flows around the selection.")},
    {"plug-in-stirry-stir", "<Image>/Filters/Distorts", N_("S_tir Paint…"),
     N_("Stir the picture like wet paint, or reshape it with Liquify brushes"),
     N_("Moves the layer as the gestures say, and adds the result as a new layer above it. The "
        "paint flows around the selection.")},
};

static void add_argument(GimpProcedure *procedure, const StirrySetting *setting, double initial)
{
    const char *name = setting->name, *label = _(setting->label), *help = _(setting->help);
    const GParamFlags flags =
        G_PARAM_READWRITE | (setting->per_picture ? GIMP_PARAM_DONT_SERIALIZE : 0);
    switch (setting->type) {
    case STIRRY_SETTING_INT:
        gimp_procedure_add_int_argument(procedure, name, label, help, (int)setting->minimum,
                                        (int)setting->maximum, (int)initial, flags);
        break;
    case STIRRY_SETTING_FLOAT:
        gimp_procedure_add_double_argument(procedure, name, label, help, setting->minimum,
                                           setting->maximum, initial, flags);
        break;
    case STIRRY_SETTING_BOOLEAN:
        gimp_procedure_add_boolean_argument(procedure, name, label, help, initial != 0, flags);
        break;
    case STIRRY_SETTING_CHOICE: {
        GimpChoice *choice = gimp_choice_new();
        for (int i = 0; setting->choices[i].name; i++)
            gimp_choice_add(choice, setting->choices[i].name, i, _(setting->choices[i].label),
                            NULL);
        gimp_procedure_add_choice_argument(procedure, name, label, help, choice,
                                           setting->choices[(int)initial].name, flags);
        break;
    }
    case STIRRY_SETTING_TEXT:
        gimp_procedure_add_string_argument(procedure, name, label, help, "", flags);
    }
}

static GimpValueArray *run(GimpProcedure *procedure, GimpRunMode mode, GimpImage *image,
                           GimpDrawable **drawables, GimpProcedureConfig *config, void *filter)
{
    GError *error = NULL;
    GimpLayer *layer = stirry_run_filter(GPOINTER_TO_INT(filter), mode, drawables, config, &error);
    if (!layer)
        return gimp_procedure_new_return_values(
            procedure, error ? GIMP_PDB_EXECUTION_ERROR : GIMP_PDB_CANCEL, error);
    GimpValueArray *values = gimp_procedure_new_return_values(procedure, GIMP_PDB_SUCCESS, NULL);
    GIMP_VALUES_SET_LAYER(values, 1, layer);
    return values;
}

static GList *query_procedures(GimpPlugIn *plug_in)
{
    GList *names = NULL;
    for (int filter = 0; filter < STIRRY_FILTERS; filter++)
        names = g_list_append(names, g_strdup(procedures[filter].name));
    return g_list_append(names, g_strdup(STIRRY_FRAMES_PROCEDURE));
}

static GimpProcedure *create_procedure(GimpPlugIn *plug_in, const char *name)
{
    if (g_str_equal(name, STIRRY_FRAMES_PROCEDURE))
        return stirry_frames_procedure_new(plug_in);
    const StirryFilter filter = g_str_equal(name, procedures[STIRRY_FILTER_STIR].name)
                                    ? STIRRY_FILTER_STIR
                                    : STIRRY_FILTER_SWIRL;
    GimpProcedure *procedure = gimp_image_procedure_new(plug_in, name, GIMP_PDB_PROC_TYPE_PLUGIN,
                                                        run, GINT_TO_POINTER(filter), NULL);
    gimp_procedure_set_image_types(procedure, "RGB*, GRAY*");
    gimp_procedure_set_sensitivity_mask(procedure, GIMP_PROCEDURE_SENSITIVE_DRAWABLE);
    gimp_procedure_set_menu_label(procedure, _(procedures[filter].label));
    gimp_procedure_add_menu_path(procedure, procedures[filter].menu);
    gimp_procedure_set_documentation(procedure, _(procedures[filter].blurb),
                                     _(procedures[filter].help), name);
    gimp_procedure_set_attribution(procedure, "The Stirry authors", "GPL-3.0-or-later", "2027");
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++)
        add_argument(procedure, setting, setting->defaults[filter]);
    gimp_procedure_add_layer_return_value(procedure, "layer", _("Layer"), _("The new layer"), FALSE,
                                          G_PARAM_READWRITE);
    return procedure;
}

/* Told to use catalogues that are not there, GIMP would complain on every start. */
static gboolean set_i18n(GimpPlugIn *plug_in, const char *name, char **domain, char **folder)
{
    g_autofree char *own = g_path_get_dirname(gimp_get_progname());
    g_autofree char *catalogues = g_build_filename(own, "locale", NULL);
    return g_file_test(catalogues, G_FILE_TEST_IS_DIR);
}

static void stirry_plug_in_class_init(StirryPlugInClass *class)
{
    GIMP_PLUG_IN_CLASS(class)->query_procedures = query_procedures;
    GIMP_PLUG_IN_CLASS(class)->create_procedure = create_procedure;
    GIMP_PLUG_IN_CLASS(class)->set_i18n = set_i18n;
}

static void stirry_plug_in_init(StirryPlugIn *plug_in)
{
    /* Before babl starts: deciding whether its tables would pay costs it 0.17 s and 380 MB. */
    g_setenv("BABL_LUT", "0", TRUE);
}

GIMP_MAIN(STIRRY_TYPE_PLUG_IN)
