/* The GEGL operation stirry:swirl, which GIMP offers as a layer effect. */
#include "plug-in/pixels.h"
#include "plug-in/properties.h"
#include "plug-in/translations.h"

#include <gegl-plugin.h>
#include <gmodule.h>

typedef struct {
    GeglOperationFilter parent;
    GHashTable *values; /* a GValue for each GParamSpec that has been set */

    GMutex lock;            /* of the rest */
    StirryPicture *picture; /* the last input, and what was made of it */
    StirryScene *scene;
    char *problem; /* why there is no painting, or NULL */
} StirrySwirl;

typedef GeglOperationFilterClass StirrySwirlClass;

GType stirry_swirl_get_type(void);
G_DEFINE_TYPE(StirrySwirl, stirry_swirl, GEGL_TYPE_OPERATION_FILTER)

/* --- Properties --- */

static GType enum_for(const StirrySetting *setting)
{
    const int count = (int)setting->maximum + 1;
    GEnumValue *values = g_new0(GEnumValue, count + 1); /* the type keeps them */
    for (int i = 0; i < count; i++)
        values[i] = (GEnumValue){i, _(setting->choices[i].label), setting->choices[i].name};
    g_autofree char *name = g_strconcat("StirrySwirl-", setting->name, NULL);
    return g_enum_register_static(name, values); /* NOLINT(clang-analyzer-unix.Malloc) */
}

static GParamSpec *property_for(const StirrySetting *setting)
{
    const char *name = setting->name, *label = _(setting->label), *help = _(setting->help);
    const double initial = setting->defaults[STIRRY_FILTER_SWIRL];
    const gboolean narrowed = setting->slider_maximum > setting->slider_minimum;
    const double low = narrowed ? setting->slider_minimum : setting->minimum;
    const double high = narrowed ? setting->slider_maximum : setting->maximum;
    switch (setting->type) {
    case STIRRY_SETTING_INT:
        return gegl_param_spec_int(name, label, help, (int)setting->minimum, (int)setting->maximum,
                                   (int)initial, (int)(high > 10000 ? 0 : low),
                                   (int)MIN(high, 1000), 1, G_PARAM_READWRITE);
    case STIRRY_SETTING_FLOAT: {
        /* An XCF file holds floats, so the ends of a range must survive being rounded to one. */
        GParamSpec *property = gegl_param_spec_double(
            name, label, help, MIN(setting->minimum, (float)setting->minimum),
            MAX(setting->maximum, (float)setting->maximum), initial, low, high, 1,
            G_PARAM_READWRITE);
        const double step = high - low > 20 ? 1 : 0.01;
        gegl_param_spec_double_set_steps(GEGL_PARAM_SPEC_DOUBLE(property), step, 10 * step);
        gegl_param_spec_double_set_digits(GEGL_PARAM_SPEC_DOUBLE(property), 2);
        return property;
    }
    case STIRRY_SETTING_BOOLEAN:
        return g_param_spec_boolean(name, label, help, initial != 0, G_PARAM_READWRITE);
    case STIRRY_SETTING_CHOICE:
        return gegl_param_spec_enum(name, label, help, enum_for(setting), (int)initial,
                                    G_PARAM_READWRITE);
    default:
        return g_param_spec_string(name, label, help, "", G_PARAM_READWRITE);
    }
}

static void add_settings(GPtrArray *properties, gboolean advanced)
{
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++) {
        const gboolean is_main =
            setting->offset == offsetof(StirrySettings, seed) ||
            (setting->prominent[STIRRY_FILTER_SWIRL] && setting->group != STIRRY_GROUP_SELECTION);
        /* GIMP shows an effect no selection, and takes one picture from it. */
        if (is_main == advanced || setting->offset == offsetof(StirrySettings, selection) ||
            setting->group == STIRRY_GROUP_ANIMATION)
            continue;
        GParamSpec *property = property_for(setting);
        if (advanced)
            gegl_param_spec_set_property_key(property, "visible", "advanced");
        g_ptr_array_add(properties, property);
    }
}

/* GIMP's dialog has them in this order. It would show an empty error but for `failed`. */
static void install_properties(GObjectClass *class)
{
    GParamSpec *error =
        g_param_spec_string("error", _("Nothing is painted"), _("What is wrong with the settings"),
                            "", G_PARAM_READWRITE);
    GParamSpec *failed = g_param_spec_boolean("failed", _("Failed"), _("Whether there is an error"),
                                              FALSE, G_PARAM_READWRITE);
    gegl_param_spec_set_property_key(error, "error", "true");
    gegl_param_spec_set_property_key(error, "visible", "failed");
    gegl_param_spec_set_property_key(failed, "visible", "0");
    g_autoptr(GPtrArray) properties = g_ptr_array_new();
    g_ptr_array_add(properties, error);
    g_ptr_array_add(properties, failed);
    add_settings(properties, FALSE);
    g_ptr_array_add(properties,
                    g_param_spec_boolean("advanced", _("Show all settings"),
                                         _("Changes only the dialog"), FALSE, G_PARAM_READWRITE));
    add_settings(properties, TRUE);
    for (guint i = 0; i < properties->len; i++)
        g_object_class_install_property(class, i + 1, properties->pdata[i]);
}

static void free_value(void *value)
{
    g_value_unset(value);
    g_free(value);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *property)
{
    GValue *copy = g_value_init(g_new0(GValue, 1), property->value_type);
    g_value_copy(value, copy);
    g_hash_table_insert(((StirrySwirl *)object)->values, property, copy);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *property)
{
    const GValue *set = g_hash_table_lookup(((StirrySwirl *)object)->values, property);
    g_value_copy(set ? set : g_param_spec_get_default_value(property), value);
}

/* --- The input --- */

static gboolean is_a(GeglNode *node, const char *operation)
{
    return node && g_strcmp0(gegl_node_get_operation(node), operation) == 0;
}

static gboolean is_in_layer_effect(GeglNode *node)
{
    GeglNode *graph = gegl_node_get_parent(node);
    g_autoptr(GSList) siblings = graph ? gegl_node_get_children(graph) : NULL;
    for (const GSList *link = siblings; link; link = link->next)
        if (is_a(link->data, "gimp:mask-components"))
            return TRUE;
    return FALSE;
}

/* GIMP feeds an effect through a shift and a crop of its own. With a selection, it crops to that on
 * applying the effect, but not on exporting or reopening the image. So the crop is switched off:
 * the whole layer is painted every time, and GIMP still shows only the selected part. */
static void undo_gimps_crop(GeglNode *node)
{
    GeglNode *crop = gegl_node_get_producer(node, "input", NULL);
    if (is_a(crop, "gegl:crop") && !gegl_node_get_passthrough(crop) &&
        is_a(gegl_node_get_producer(crop, "input", NULL), "gegl:translate") &&
        is_in_layer_effect(crop))
        gegl_node_set_passthrough(crop, TRUE);
}

static void attach(GeglOperation *operation)
{
    GEGL_OPERATION_CLASS(stirry_swirl_parent_class)->attach(operation);
    /* A node is invalidated when its input is connected, and no sooner sign of that is given. */
    g_signal_connect_object(operation->node, "invalidated", G_CALLBACK(undo_gimps_crop), operation,
                            G_CONNECT_DEFAULT);
}

/* Every pixel depends on every other. An endless input has no composition, and passes through. */
static GeglRectangle whole_input(GeglOperation *operation, const GeglRectangle *part)
{
    const GeglRectangle *whole = gegl_operation_source_get_bounding_box(operation, "input");
    return whole && !gegl_rectangle_is_infinite_plane(whole) ? *whole : *part;
}

static GeglRectangle whole_input_of_pad(GeglOperation *operation, const char *pad,
                                        const GeglRectangle *part)
{
    return whole_input(operation, part);
}

static void prepare(GeglOperation *operation)
{
    const Babl *format = gegl_operation_get_source_format(operation, "input");
    if (!format || babl_format_is_palette(format))
        format = babl_format_with_space("R'G'B'A u8", format);
    gegl_operation_set_format(operation, "input", format);
    g_autoptr(StirrySettings) settings = stirry_settings_from_object(G_OBJECT(operation), NULL);
    if (settings && settings->fade_to == STIRRY_FADE_TO_TRANSPARENCY &&
        !babl_format_has_alpha(format))
        format = babl_format_with_space("R'G'B'A float", format);
    gegl_operation_set_format(operation, "output", format);
}

/* --- Painting --- */

static gboolean same_pixels(const StirryPicture *a, const StirryPicture *b)
{
    return a->width == b->width && a->height == b->height && a->stride == b->stride &&
           stirry_picture_format(a) == stirry_picture_format(b) &&
           memcmp(a->pixels, b->pixels, a->stride * a->height) == 0;
}

static gboolean paint(StirrySwirl *self, StirrySheet input, StirrySheet output, GError **error)
{
    int threads = 0;
    g_object_get(gegl_config(), "threads", &threads, NULL);
    const StirryJob job = stirry_job_default(threads);
    g_autoptr(StirrySettings) settings = stirry_settings_from_object(G_OBJECT(self), error);
    g_autoptr(StirryPicture) picture =
        settings ? stirry_picture_from_sheet(input, &job, error) : NULL;
    if (!picture)
        return FALSE;
    if (!self->picture || !same_pixels(picture, self->picture)) {
        g_clear_pointer(&self->scene, stirry_scene_unref);
        g_clear_pointer(&self->picture, stirry_picture_unref);
        self->picture = g_steal_pointer(&picture);
    }
    g_clear_pointer(&picture, stirry_picture_unref);
    StirryScene *scene = stirry_scene_new(self->picture, settings, self->scene, &job, error);
    if (!scene)
        return FALSE;
    g_clear_pointer(&self->scene, stirry_scene_unref);
    self->scene = scene;
    return stirry_scene_to_sheet(scene, self->picture, input, output, &job);
}

/* For the main loop: setting a property while painting would void what is being painted. */
static gboolean show_problem(void *data)
{
    StirrySwirl *self = data;
    g_mutex_lock(&self->lock);
    g_autofree char *problem = g_strdup(self->problem ? self->problem : "");
    g_mutex_unlock(&self->lock);
    g_object_set(self, "error", problem, "failed", *problem != 0, NULL);
    return G_SOURCE_REMOVE;
}

static void report(StirrySwirl *self, const char *problem)
{
    if (problem && g_strcmp0(problem, self->problem) != 0)
        g_warning("stirry:swirl: %s", problem);
    g_free(self->problem);
    self->problem = g_strdup(problem);
    g_autofree char *shown = NULL;
    g_object_get(self, "error", &shown, NULL);
    if (g_strcmp0(shown ? shown : "", problem ? problem : "") != 0 && g_main_depth() > 0)
        g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, show_problem, g_object_ref(self), g_object_unref);
}

static gboolean process(GeglOperation *operation, GeglBuffer *input, GeglBuffer *output,
                        const GeglRectangle *part, int level)
{
    StirrySwirl *self = (StirrySwirl *)operation;
    const GeglRectangle *whole = gegl_operation_source_get_bounding_box(operation, "input");
    g_autoptr(GError) error = NULL;
    gboolean painted = FALSE;
    g_mutex_lock(&self->lock);
    if (whole && !gegl_rectangle_is_infinite_plane(whole) && !gegl_rectangle_is_empty(whole)) {
        g_autoptr(GeglBuffer) from = gegl_buffer_create_sub_buffer(input, whole),
                              to = gegl_buffer_create_sub_buffer(output, whole);
        painted = paint(self, stirry_sheet_of_buffer(from), stirry_sheet_of_buffer(to), &error);
    }
    report(self, error ? error->message : NULL);
    g_mutex_unlock(&self->lock);
    if (!painted)
        gegl_buffer_copy(input, part, GEGL_ABYSS_NONE, output, part);
    return TRUE;
}

/* --- The type and the module --- */

static void finalize(GObject *object)
{
    StirrySwirl *self = (StirrySwirl *)object;
    g_hash_table_unref(self->values);
    g_clear_pointer(&self->scene, stirry_scene_unref);
    g_clear_pointer(&self->picture, stirry_picture_unref);
    g_free(self->problem);
    g_mutex_clear(&self->lock);
    G_OBJECT_CLASS(stirry_swirl_parent_class)->finalize(object);
}

static void stirry_swirl_init(StirrySwirl *self)
{
    self->values = g_hash_table_new_full(NULL, NULL, NULL, free_value);
    g_mutex_init(&self->lock);
}

static void stirry_swirl_class_init(StirrySwirlClass *class)
{
    stirry_bind_translations();
    GObjectClass *object = G_OBJECT_CLASS(class);
    object->set_property = set_property;
    object->get_property = get_property;
    object->finalize = finalize;
    install_properties(object);

    GeglOperationClass *operation = GEGL_OPERATION_CLASS(class);
    operation->attach = attach;
    operation->prepare = prepare;
    operation->get_required_for_output = whole_input_of_pad;
    operation->get_invalidated_by_change = whole_input_of_pad;
    operation->get_cached_region = whole_input;
    operation->threaded = FALSE; /* it has threads of its own */
    class->process = process;
    gegl_operation_class_set_keys(
        operation, "name", "stirry:swirl", "title", _("Van Gogh Swirl Layer Effect"), "categories",
        "artistic", "description",
        _("Turn the layer into a swirling oil painting, and keep it editable"), "license", "GPL3+",
        "position-dependent", "true", "gimp:menu-path", "<Image>/Filters/Artistic",
        "gimp:menu-label", _("Van Gogh Swirl (Layer Effect)…"), NULL);
}

G_MODULE_EXPORT const char *g_module_check_init(GModule *module);
G_MODULE_EXPORT const GeglModuleInfo *gegl_module_query(GTypeModule *module);
G_MODULE_EXPORT gboolean gegl_module_register(GTypeModule *module);

/* Its threads and its types outlive any one use. */
const char *g_module_check_init(GModule *module)
{
    g_module_make_resident(module);
    return NULL;
}

const GeglModuleInfo *gegl_module_query(GTypeModule *module)
{
    static const GeglModuleInfo info = {GEGL_MODULE_ABI_VERSION};
    return &info;
}

gboolean gegl_module_register(GTypeModule *module)
{
    if (!g_type_from_name("StirrySwirl")) /* it may be installed for the system and for the user */
        g_type_ensure(stirry_swirl_get_type());
    return TRUE;
}
