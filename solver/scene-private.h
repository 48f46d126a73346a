/* The stages of a scene, in the order that they are made. Each is shared with later scenes for as
 * long as the settings leave it alone. */
#pragma once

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
};
