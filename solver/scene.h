/* A picture with its settings, simulated and ready to draw at any size. The preview and the final
 * layer are the same scene, so the preview is the result. A scene never changes once made, and
 * threads may share it. */
#pragma once

#include "solver/flow/resample.h"
#include "solver/flow/simulation.h"
#include "solver/paint/lights.h"

typedef struct StirryScene StirryScene;

/* Runs the flow and the gestures, and plans the strokes. It keeps from `previous`, which may be
 * NULL, whatever the changed settings leave alone. Returns NULL with `error` set if the settings
 * are wrong or the job is cancelled. */
StirryScene *stirry_scene_new(StirryPicture *picture, const StirrySettings *settings,
                              const StirryScene *previous, const StirryJob *job, GError **error);
/* The same, for paint that a live simulation has already moved. */
StirryScene *stirry_scene_new_for_motion(StirryPicture *picture, const StirrySettings *settings,
                                         StirryMotion *motion, const StirryScene *previous,
                                         const StirryJob *job, GError **error);
/* Returns a simulation at the start of the flow that `settings` name, to be stirred live. */
StirrySimulation *stirry_scene_simulation(StirryPicture *picture, const StirrySettings *settings,
                                          const StirryJob *job, GError **error);
StirryScene *stirry_scene_ref(StirryScene *scene);
void stirry_scene_unref(StirryScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryScene, stirry_scene_unref)

/* Draws `view` into `pixels`, in the picture's depth and colour space, `stride` bytes a row. A
 * pixel does not depend on the rectangle that it is drawn in, and at scale 1 one that nothing
 * touched has the source's own bytes. Returns FALSE if the job was cancelled. */
gboolean stirry_scene_render(const StirryScene *scene, StirryView view, StirryQuality quality,
                             void *pixels, size_t stride, const StirryJob *job);

/* Returns FALSE if all that the scene draws is opaque. */
gboolean stirry_scene_has_alpha(const StirryScene *scene);
/* Returns the scene's lights, which it owns. */
const StirryLight *stirry_scene_lights(const StirryScene *scene, int *count);
