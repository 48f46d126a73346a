/* A scene's frames: how it came to be or, with `loop`, how it would flow on for ever. */
#pragma once

#include "solver/scene.h"

typedef struct StirryAnimation StirryAnimation;

/* Returns the frames of `scene`, which `settings` must give. If they ask for one frame, that is the
 * scene. Returns NULL with `error` set if there is no current to loop or the job is cancelled. */
StirryAnimation *stirry_animation_new(const StirryScene *scene, const StirrySettings *settings,
                                      const StirryJob *job, GError **error);
void stirry_animation_free(StirryAnimation *animation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryAnimation, stirry_animation_free)

/* Returns the frame `index`, from 0, or NULL with `error` set if the job is cancelled. Frames must
 * be asked for in order. Any may be left out, and that changes no other. */
StirryScene *stirry_animation_frame(StirryAnimation *animation, int index, const StirryJob *job,
                                    GError **error);
