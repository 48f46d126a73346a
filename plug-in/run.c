#include "plug-in/run.h"

#include "plug-in/frames.h"
#include "plug-in/properties.h"
#include "plug-in/recipe.h"
#include "plug-in/result.h"
#include "plug-in/resume.h"
#include "ui/dialogs.h"

#include <libgimp/gimpui.h>

static const char *const titles[STIRRY_FILTERS] = {N_("Van Gogh Swirl"), N_("Stir Paint")};

/* A stretch of the progress bar. */
typedef struct {
    double from, to;
} Span;

static const Span reading = {0, 0.1}, simulating = {0.1, 0.4}, drawing = {0.4, 1};

static void show_progress(double fraction, void *data)
{
    const Span *span = data;
    gimp_progress_update(span->from + (span->to - span->from) * fraction);
}

static StirryJob job_for(const Span *span)
{
    StirryJob job = stirry_job_default(gimp_get_num_processors());
    job.progress = show_progress;
    job.progress_data = (void *)span;
    return job;
}

static void start_gegl(GimpRunMode mode)
{
    /* Only the dialogs' widgets use GEGL's operations, and loading those takes long. */
    if (mode != GIMP_RUN_INTERACTIVE)
        g_setenv("GEGL_PATH", "", TRUE);
    gegl_init(NULL, NULL);
    /* Each tile passes through once. */
    g_object_set(gegl_config(), "tile-cache-size", (guint64)16 << 20, NULL);
}

/* GIMP's last values follow the user to any image. What belongs to one picture is instead left on
 * its image, until that is closed, for Repeat Last. */
static const char *const last_run_parasites[STIRRY_FILTERS] = {"stirry-last-swirl",
                                                               "stirry-last-stir"};

static void leave_on_image(GimpImage *image, StirryFilter filter, const StirrySettings *settings)
{
    g_autofree char *text = stirry_recipe_write(settings, &(StirryOrigin){"", 1, 1, 1}, NULL);
    GimpParasite *parasite = gimp_parasite_new(last_run_parasites[filter], 0, strlen(text), text);
    gimp_image_attach_parasite(image, parasite);
    gimp_parasite_free(parasite);
}

static void take_from_image(GimpImage *image, StirryFilter filter, StirrySettings *settings)
{
    GimpParasite *parasite = gimp_image_get_parasite(image, last_run_parasites[filter]);
    if (!parasite)
        return;
    g_autoptr(StirryRecipe) last = stirry_recipe_read(parasite->data, parasite->size, NULL);
    gimp_parasite_free(parasite);
    for (const StirrySetting *setting = stirry_setting_table; last && setting->name; setting++)
        if (setting->per_picture) {
            g_autofree char *text = stirry_settings_get_text(last->settings, setting);
            stirry_settings_set_text(settings, setting->name, text, NULL);
        }
}

static StirrySource *read_source(GimpLayer *layer, GError **error)
{
    const StirryJob job = job_for(&reading);
    g_autoptr(StirrySource) source = stirry_source_read(layer, &job, error);
    return source && stirry_source_read_selection(source, error) ? g_steal_pointer(&source) : NULL;
}

static GimpLayer *add_result(StirryFilter filter, const StirrySource *source, GimpLayer *under,
                             const StirryScene *scene, const StirrySettings *settings,
                             GError **error)
{
    const StirryJob job = job_for(&drawing);
    return stirry_result_add(source, under, scene, settings, _(titles[filter]), &job, error);
}

static GimpLayer *run_directly(StirryFilter filter, GimpLayer *layer,
                               const StirrySettings *settings, GError **error)
{
    g_autoptr(StirrySource) source = read_source(layer, error);
    const StirryJob job = job_for(&simulating);
    g_autoptr(StirryScene) scene =
        source ? stirry_scene_new(source->picture, settings, NULL, &job, error) : NULL;
    return scene ? add_result(filter, source, layer, scene, settings, error) : NULL;
}

static GimpLayer *run_with_dialog(StirryFilter filter, GimpLayer *layer, StirrySettings **settings,
                                  GimpProcedureConfig *config, GError **error)
{
    gimp_ui_init("stirry");
    g_autoptr(StirrySource) source = NULL;
    StirryJob job = job_for(&reading);
    if (!stirry_offer_to_resume(layer, filter, _(titles[filter]), &source, settings, &job))
        return NULL;
    const gboolean resumed = source != NULL;
    if (!resumed && !(source = read_source(layer, error)))
        return NULL;
    gimp_progress_end();

    job = job_for(&simulating);
    const StirrySubject subject = {source->picture, stirry_picture_format(source->picture),
                                   job.threads};
    g_autoptr(StirryScene) scene =
        (filter == STIRRY_FILTER_STIR ? stirry_stir_dialog_run
                                      : stirry_swirl_dialog_run)(&subject, settings, &job, error);
    if (!scene)
        return NULL;
    gimp_progress_init(_(titles[filter]));
    GimpLayer *result = add_result(filter, source, layer, scene, *settings, error);
    if (result && gimp_item_is_group(GIMP_ITEM(result)))
        gimp_display_new(stirry_frames_as_image(GIMP_ITEM(result)));
    /* A resumed layer may be the other filter's, whose settings must not become this one's. */
    if (result && !resumed) {
        stirry_settings_to_object(*settings, G_OBJECT(config));
        leave_on_image(gimp_item_get_image(GIMP_ITEM(result)), filter, *settings);
    }
    return result;
}

GimpLayer *stirry_run_filter(StirryFilter filter, GimpRunMode mode, GimpDrawable **drawables,
                             GimpProcedureConfig *config, GError **error)
{
    GimpLayer *layer = stirry_layer_chosen(drawables, error);
    g_autoptr(StirrySettings) settings =
        layer ? stirry_settings_from_object(G_OBJECT(config), error) : NULL;
    if (!settings)
        return NULL;
    start_gegl(mode);
    gimp_progress_init(_(titles[filter]));
    if (mode == GIMP_RUN_INTERACTIVE)
        return run_with_dialog(filter, layer, &settings, config, error);
    if (mode == GIMP_RUN_WITH_LAST_VALS && !*settings->gestures)
        take_from_image(gimp_item_get_image(GIMP_ITEM(layer)), filter, settings);
    return run_directly(filter, layer, settings, error);
}
