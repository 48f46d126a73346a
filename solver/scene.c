#include "solver/scene-private.h"

static gboolean is_mark(const StirryGesture *gesture)
{
    return gesture->brush.tool == STIRRY_TOOL_SWIRL || gesture->brush.tool == STIRRY_TOOL_CURRENT;
}

/* Returns a scene with no stage of its own yet, and those of `previous` that still hold. */
static StirryScene *begin_scene(StirryPicture *picture, const StirrySettings *settings,
                                const StirryScene *previous, GError **error)
{
    GPtrArray *gestures = stirry_gestures_parse(settings->gestures, error);
    if (!gestures)
        return NULL;
    StirryScene *scene = g_atomic_rc_box_new(StirryScene);
    *scene = (StirryScene){stirry_picture_ref(picture), stirry_settings_copy(settings), gestures};
    if (!previous || previous->picture != picture)
        return scene;
    if (previous->study && stirry_picture_obstacles(picture, previous->settings->selection) ==
                               stirry_picture_obstacles(picture, settings->selection))
        scene->study = stirry_study_ref(previous->study);
    if (previous->composition &&
        stirry_settings_compare(previous->settings, settings) > STIRRY_STAGE_MOTION)
        scene->composition = stirry_composition_ref(previous->composition);
    return scene;
}

static void compose(StirryScene *scene, const StirryJob *job)
{
    if (!scene->study)
        scene->study = stirry_study_new(
            scene->picture, stirry_picture_obstacles(scene->picture, scene->settings->selection),
            job);
    if (!scene->composition)
        scene->composition =
            stirry_composition_new(scene->study, scene->settings, scene->gestures, job);
}

StirrySimulation *stirry_scene_start_simulation(StirryScene *scene, const StirryJob *job,
                                                GError **error)
{
    const StirrySettings *settings = scene->settings;
    gboolean planned = settings->flow == STIRRY_FLOW_SWIRLS ||
                       (settings->flow == STIRRY_FLOW_STILL && settings->hold > 0);
    for (guint i = 0; i < scene->gestures->len; i++)
        planned |= is_mark(scene->gestures->pdata[i]);
    if (planned)
        compose(scene, job);
    if (stirry_job_cancelled(job, error))
        return NULL;
    return stirry_simulation_new(scene->picture, settings,
                                 planned ? &scene->composition->start : NULL, job, error);
}

static gboolean move(StirryScene *scene, const StirryJob *job, GError **error)
{
    g_autoptr(StirrySimulation) simulation = stirry_scene_start_simulation(scene, job, error);
    if (!simulation || stirry_job_cancelled(job, error) ||
        !stirry_simulation_replay(simulation, scene->gestures, scene->settings->duration, job,
                                  error))
        return FALSE;
    scene->motion = stirry_simulation_motion(simulation, job);
    return TRUE;
}

static gboolean paint(StirryScene *scene, const StirryScene *previous, const StirryJob *job,
                      GError **error)
{
    const StirrySettings *settings = scene->settings;
    if (settings->brushwork <= 0)
        return TRUE;
    compose(scene, job);
    if (stirry_job_cancelled(job, error))
        return FALSE;
    if (previous && previous->guide && previous->motion == scene->motion &&
        previous->composition == scene->composition) {
        scene->guide = stirry_guide_ref(previous->guide);
        if (stirry_settings_compare(previous->settings, settings) > STIRRY_STAGE_STROKES)
            scene->painting = stirry_painting_ref(previous->painting);
    }
    if (!scene->guide)
        scene->guide = stirry_guide_new(
            scene->study, stirry_picture_obstacles(scene->picture, settings->selection),
            scene->composition, scene->picture, scene->motion, settings->seed, job);
    if (!scene->painting)
        scene->painting = stirry_painting_new(scene->guide, scene->picture, settings, job, error);
    return scene->painting != NULL;
}

StirryScene *stirry_scene_new(StirryPicture *picture, const StirrySettings *settings,
                              const StirryScene *previous, const StirryJob *job, GError **error)
{
    g_autoptr(StirryScene) scene = begin_scene(picture, settings, previous, error);
    if (!scene)
        return NULL;
    scene->replayed = TRUE;
    if (previous && previous->picture == picture && previous->replayed &&
        stirry_settings_compare(previous->settings, settings) > STIRRY_STAGE_MOTION)
        scene->motion = stirry_motion_ref(previous->motion);
    else if (!move(scene, job, error))
        return NULL;
    return paint(scene, previous, job, error) ? g_steal_pointer(&scene) : NULL;
}

StirryScene *stirry_scene_new_for_motion(StirryPicture *picture, const StirrySettings *settings,
                                         StirryMotion *motion, const StirryScene *previous,
                                         const StirryJob *job, GError **error)
{
    g_autoptr(StirryScene) scene = begin_scene(picture, settings, previous, error);
    if (!scene)
        return NULL;
    scene->motion = stirry_motion_ref(motion);
    return paint(scene, previous, job, error) ? g_steal_pointer(&scene) : NULL;
}

StirrySimulation *stirry_scene_simulation(StirryPicture *picture, const StirrySettings *settings,
                                          const StirryJob *job, GError **error)
{
    g_autoptr(StirryScene) scene = begin_scene(picture, settings, NULL, error);
    return scene ? stirry_scene_start_simulation(scene, job, error) : NULL;
}

StirryScene *stirry_scene_copy(const StirryScene *scene)
{
    StirryScene *copy = g_atomic_rc_box_new(StirryScene);
    *copy = *scene;
    copy->settings = stirry_settings_copy(scene->settings);
    g_ptr_array_ref(scene->gestures);
    void *stages[] = {scene->picture, scene->study, scene->composition,
                      scene->motion,  scene->guide, scene->painting};
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        if (stages[i])
            g_atomic_rc_box_acquire(stages[i]);
    return copy;
}

StirryScene *stirry_scene_ref(StirryScene *scene)
{
    return g_atomic_rc_box_acquire(scene);
}

static void clear(void *data)
{
    StirryScene *scene = data;
    g_clear_pointer(&scene->earlier, stirry_picture_unref);
    stirry_grid_free(scene->astir);
    stirry_round_clear(&scene->round);
    g_clear_pointer(&scene->painting, stirry_painting_unref);
    g_clear_pointer(&scene->guide, stirry_guide_unref);
    g_clear_pointer(&scene->motion, stirry_motion_unref);
    g_clear_pointer(&scene->composition, stirry_composition_unref);
    g_clear_pointer(&scene->study, stirry_study_unref);
    g_ptr_array_unref(scene->gestures);
    stirry_settings_free(scene->settings);
    stirry_picture_unref(scene->picture);
}

void stirry_scene_unref(StirryScene *scene)
{
    g_atomic_rc_box_release_full(scene, clear);
}

gboolean stirry_scene_has_alpha(const StirryScene *scene)
{
    return stirry_result_has_alpha(scene->picture, scene->settings);
}

const StirryLight *stirry_scene_lights(const StirryScene *scene, int *count)
{
    const GArray *lights = scene->guide ? scene->guide->lights : NULL;
    *count = lights ? (int)lights->len : 0;
    return lights ? (const StirryLight *)lights->data : NULL;
}
