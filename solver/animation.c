#include "solver/animation.h"

#include "solver/paint/drift.h"
#include "solver/scene-private.h"

/* How far brisk paint goes in a round, in picture units. A blend of two copies can bear less. */
static const float stroke_travel = 0.06f, picture_travel = 0.05f;

enum { ASTIR_CELLS = 96 };

struct StirryAnimation {
    StirryScene *scene;
    int frames;
    StirrySimulation *start;
    StirryPlayback *playback; /* of a run in which the moved photograph shows, or NULL */
    StirryDrift *drift;       /* NULL without strokes */
    StirryCurrent current;    /* of a loop */
    StirryPicture *still;     /* the scene drawn, for a loop without strokes; or NULL */
    StirryPicture *first;     /* the first frame with strokes that was asked for, drawn; or NULL */
    StirryGrid *first_astir;
};

static StirryPlayback *play_from_start(StirryAnimation *animation, const StirryJob *job,
                                       GError **error)
{
    StirryScene *scene = animation->scene;
    if (!animation->start)
        animation->start = stirry_scene_start_simulation(scene, job, error);
    return animation->start
               ? stirry_playback_new(animation->start, scene->gestures, scene->settings->duration)
               : NULL;
}

static gboolean prepare_run(StirryAnimation *animation, const StirryJob *job, GError **error)
{
    const StirryScene *scene = animation->scene;
    g_autoptr(StirryPlayback) playback = play_from_start(animation, job, error);
    if (!playback)
        return FALSE;
    if (scene->painting) {
        g_autoptr(GArray) legs = stirry_playback_legs(playback, job);
        animation->drift = stirry_drift_new_run(scene->painting, scene->guide, legs);
    }
    if (!scene->painting || scene->settings->brushwork < 1 || stirry_scene_has_alpha(scene))
        animation->playback = play_from_start(animation, job, error);
    return TRUE;
}

static StirryPicture *draw_still(const StirryScene *scene, const StirryJob *job, GError **error)
{
    const StirryPicture *source = scene->picture;
    StirryPicture *still = stirry_picture_new(source->width, source->height, source->depth, error);
    if (!still)
        return NULL;
    still->has_alpha = stirry_scene_has_alpha(scene);
    stirry_scene_render(scene, (StirryView){{0, 0, still->width, still->height}, 1},
                        STIRRY_QUALITY_EXACT, still->pixels, still->stride, job);
    return still;
}

/* Returns how freely strokes may travel: not at all where they follow the forms of the subject. */
static StirryGrid *freedom_of_strokes(const StirryGuide *guide)
{
    StirryGrid *freedom = stirry_grid_copy(guide->free);
    for (int i = 0; i < stirry_grid_count(freedom); i++)
        freedom->values[i] = stirry_ramp(freedom->values[i], 0.3f, 0.9f);
    return freedom;
}

/* The fluid goes round a light. Its rings are set turning the same way, at `speed` on the rim. */
static void turn_the_rings(StirryCurrent *current, const StirryGuide *guide, float speed)
{
    const int count = guide->lights->len ? stirry_grid_count(current->x) : 0;
    g_autofree float *circulation = g_new0(float, guide->lights->len);
    float *u = current->x->values, *v = current->y->values;
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < count; i++) {
            const StirryPoint at = stirry_grid_centre_of(current->x, i);
            float depth;
            const StirryLight *light = stirry_lights_nearest(guide->lights, at, &depth);
            float *own = &circulation[light - (const StirryLight *)guide->lights->data];
            const StirryPoint round = {light->centre.y - at.y, at.x - light->centre.x};
            if (pass == 0) {
                *own += depth < 2 ? round.x * u[i] + round.y * v[i] : 0;
                continue;
            }
            const float spin = (*own < 0 ? -speed : speed) / stirry_max(light->radius, 0.04f);
            const float halo = stirry_ramp(stirry_grid_at(guide->halo, at), 0.2f, 0.8f);
            u[i] = stirry_mix(u[i], spin * round.x, halo);
            v[i] = stirry_mix(v[i], spin * round.y, halo);
        }
}

static gboolean find_current(StirryAnimation *animation, const StirryJob *job, GError **error)
{
    animation->current = stirry_current_of_fluid(animation->scene->motion);
    if (animation->current.x)
        return TRUE;
    g_autoptr(StirryPlayback) playback = play_from_start(animation, job, error);
    if (!playback)
        return FALSE;
    animation->current = stirry_playback_last_current(playback, job);
    if (!animation->current.x && !stirry_job_cancelled(job, error))
        g_set_error_literal(error, STIRRY_ERROR, STIRRY_ERROR_BAD_SETTING,
                            _("A loop needs a current, and the paint has none: choose a flow, "
                              "stir the paint, or turn loop off"));
    return animation->current.x != NULL;
}

static gboolean prepare_loop(StirryAnimation *animation, const StirryJob *job, GError **error)
{
    const StirryScene *scene = animation->scene;
    if (!find_current(animation, job, error))
        return FALSE;
    const float travel = scene->settings->loop_travel;
    if (!scene->painting) {
        stirry_current_pace(&animation->current, NULL, travel * picture_travel, job);
        animation->still = draw_still(scene, job, error);
        return animation->still != NULL;
    }
    g_autoptr(StirryGrid) freedom = freedom_of_strokes(scene->guide);
    stirry_current_pace(&animation->current, freedom, travel * stroke_travel, job);
    turn_the_rings(&animation->current, scene->guide, 0.7f * travel * stroke_travel);
    animation->drift = stirry_drift_new_loop(scene->painting, scene->guide, &animation->current);
    return TRUE;
}

StirryAnimation *stirry_animation_new(const StirryScene *scene, const StirrySettings *settings,
                                      const StirryJob *job, GError **error)
{
    const StirryAnimation parts = {stirry_scene_copy(scene), settings->frames};
    g_autoptr(StirryAnimation) animation = g_memdup2(&parts, sizeof parts);
    if (settings->frames == 1)
        return g_steal_pointer(&animation);

    /* A live scene's own settings lack its gestures. */
    GPtrArray *gestures = stirry_gestures_parse(settings->gestures, error);
    if (!gestures)
        return NULL;
    g_ptr_array_unref(animation->scene->gestures);
    stirry_settings_free(animation->scene->settings);
    animation->scene->gestures = gestures;
    animation->scene->settings = stirry_settings_copy(settings);
    return (settings->loop ? prepare_loop : prepare_run)(animation, job, error) &&
                   !stirry_job_cancelled(job, error)
               ? g_steal_pointer(&animation)
               : NULL;
}

void stirry_animation_free(StirryAnimation *animation)
{
    g_clear_pointer(&animation->first, stirry_picture_unref);
    stirry_grid_free(animation->first_astir);
    g_clear_pointer(&animation->still, stirry_picture_unref);
    g_clear_pointer(&animation->drift, stirry_drift_free);
    stirry_current_clear(&animation->current);
    g_clear_pointer(&animation->playback, stirry_playback_free);
    stirry_simulation_free(animation->start);
    stirry_scene_unref(animation->scene);
    g_free(animation);
}

/* Where no stroke travels, and the photograph does not show, one drawing serves every frame. */
static gboolean move_strokes(StirryAnimation *animation, StirryScene *frame, float time,
                             const StirryJob *job, GError **error)
{
    g_autoptr(StirryGrid) astir = animation->first
                                      ? stirry_grid_copy(animation->first_astir)
                                      : stirry_grid_new(frame->picture->extent, ASTIR_CELLS);
    stirry_painting_unref(frame->painting);
    frame->painting = stirry_drift_painting(animation->drift, time, astir, job);
    if (animation->playback)
        return TRUE;
    if (!animation->first) {
        g_autoptr(StirryPicture) drawn = draw_still(frame, job, error);
        if (!drawn || stirry_job_cancelled(job, error))
            return FALSE;
        animation->first = g_steal_pointer(&drawn);
        animation->first_astir = g_steal_pointer(&astir);
        astir = stirry_grid_new_like(animation->first_astir);
    }
    frame->earlier = stirry_picture_ref(animation->first);
    frame->astir = g_steal_pointer(&astir);
    return TRUE;
}

StirryScene *stirry_animation_frame(StirryAnimation *animation, int index, const StirryJob *job,
                                    GError **error)
{
    g_autoptr(StirryScene) frame = stirry_scene_copy(animation->scene);
    /* A run ends with the scene itself. A loop stops one step short of where it began. */
    const int steps = animation->frames - (animation->current.x ? 0 : 1);
    if (index == steps)
        return g_steal_pointer(&frame);
    const double time = (double)index / steps;
    if (animation->drift && !move_strokes(animation, frame, (float)time, job, error))
        return NULL;
    if (animation->still) {
        stirry_picture_unref(frame->picture);
        frame->picture = stirry_picture_ref(animation->still);
        frame->round = stirry_round_at(frame->motion, &animation->current, (float)time, job);
    }
    if (animation->playback) {
        stirry_motion_unref(frame->motion);
        frame->motion = stirry_playback_motion(
            animation->playback, time * stirry_playback_length(animation->playback), job, error);
    }
    return frame->motion ? g_steal_pointer(&frame) : NULL;
}
