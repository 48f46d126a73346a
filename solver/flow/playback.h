/* A run of gestures, watched as it goes by. Time is in beats, and only goes forward. */
#pragma once

#include "solver/flow/current.h"
#include "solver/flow/simulation.h"

typedef struct StirryPlayback StirryPlayback;

/* Returns the start of what stirry_simulation_replay() would play; that must have succeeded. */
StirryPlayback *stirry_playback_new(const StirrySimulation *simulation, const GPtrArray *gestures,
                                    float duration);
void stirry_playback_free(StirryPlayback *playback);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryPlayback, stirry_playback_free)

/* Returns how long the whole run takes. */
double stirry_playback_length(const StirryPlayback *playback);
/* Returns the paint at `beat`, whichever earlier moments have been asked for. Returns NULL with
 * `error` set, and spoils the playback, if the job is cancelled. */
StirryMotion *stirry_playback_motion(StirryPlayback *playback, double beat, const StirryJob *job,
                                     GError **error);

/* These two use up a new playback, and stop early if the job is cancelled. */

/* A stretch of the run, and the way that the paint came in that time. */
typedef struct {
    float start, end; /* as fractions of the run */
    StirryCurrent origins;
} StirryLeg;

/* Returns an array that owns the run's legs, in order. */
GArray *stirry_playback_legs(StirryPlayback *playback, const StirryJob *job);
/* Returns the fluid's velocity shortly before it last came to rest; NULL grids if it never moved.
 */
StirryCurrent stirry_playback_last_current(StirryPlayback *playback, const StirryJob *job);
