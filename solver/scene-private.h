/* The stages of a scene, in the order that they are made. Each is shared with later scenes for as
 * long as the settings leave it alone. */
#pragma once

#include "solver/flow/current.h"
#include "solver/paint/painting.h"
#include "solver/scene.h"

struct StirryScene {
    StirryPicture *picture;
    StirrySettings *settings;
    GPtrArray *gestures;
    StirryStudy *study; /* NULL until needed, as is the composition */
    StirryComposition *composition;
    StirryMotion *motion;
    gboolean replayed;  /* the motion is that of the settings, not of a live simulation */
    StirryGuide *guide; /* NULL without brushwork, as is the painting */
    StirryPainting *painting;
    StirryRound round; /* in a frame of a loop without strokes, it is drawn instead of the motion */
    /* In a frame with strokes: an earlier one as drawn, and where this may differ. Both or neither.
     */
    StirryPicture *earlier;
    StirryGrid *astir;
};

/* Returns a scene that shares every stage with `scene`, which is no animation's frame. */
StirryScene *stirry_scene_copy(const StirryScene *scene);
/* Returns the paint before any gesture, and gives the scene the stages that that takes. */
StirrySimulation *stirry_scene_start_simulation(StirryScene *scene, const StirryJob *job,
                                                GError **error);
