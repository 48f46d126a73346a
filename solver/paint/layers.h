/* The painter's order of work: layers of strokes, from the broadest brush to the finest. */
#pragma once

#include "solver/paint/mixer.h"
#include "solver/paint/stroke.h"

/* Returns the StirryStrokes in the order that they are laid,  or NULL with
 * `error` set if the job is cancelled. */
GArray *stirry_plan_strokes(const StirryMixer *mixer, const StirryJob *job, GError **error);
