/* The paint at one moment, and all that gestures do to it. Scripts and the live canvas both come
 * through here, a piece of a gesture at a time, and so get the same result. */
#pragma once

#include "solver/flow/gestures.h"
#include "solver/flow/map.h"
#include "solver/flow/motion.h"
#include "solver/flow/start.h"

typedef struct StirryState StirryState;

/* Returns paint that has not moved, or NULL with `error` set. It borrows the picture. */
StirryState *stirry_state_new(StirryPicture *picture, const StirrySettings *settings,
                              const StirryStart *start, const StirryJob *job, GError **error);
/* Returns a state that goes on as this one would. No gesture may be under way. */
StirryState *stirry_state_copy(const StirryState *state);
/* Accepts NULL. */
void stirry_state_free(StirryState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryState, stirry_state_free)

/* A gesture is played in pieces: ticks for `stir` and `wait`, points for other brushes, and one
 * piece for other lines. Returns how many it has so far. */
int stirry_state_pieces(const StirryGesture *gesture);
/* Plays one piece; they must come in order. It stops half done if the job is cancelled. Returns the
 * pixels that may have changed, or STIRRY_NOWHERE. */
StirryBox stirry_state_play(StirryState *state, const StirryGesture *gesture, int piece,
                            const StirryJob *job);
/* Must follow a gesture's last piece. */
void stirry_state_finish(StirryState *state, const StirryJob *job);

gboolean stirry_state_is_moving(const StirryState *state);
const GArray *stirry_state_fixtures(const StirryState *state);
StirryMaterial stirry_state_material(const StirryState *state);
/* Returns a new reference to the paint as it is. Asking changes no result. */
StirryMotion *stirry_state_motion(StirryState *state, const StirryJob *job);
/* The same, a `share` of the way to `next`, which is one tick later. */
StirryMotion *stirry_state_motion_toward(const StirryState *state, const StirryState *next,
                                         float share, const StirryJob *job);
/* From now on, motions tell where the paint lay at this moment, not at the start. */
void stirry_state_forget(StirryState *state);
/* Writes how firmly `count` pixels of row `y` are held, at the columns `xs`, all in the picture. */
void stirry_state_hold_in_row(const StirryState *state, int y, const int *xs, int count,
                              guint8 *hold);
/* Says that it is being watched tick by tick, so that slow work is begun early on another thread.
 */
void stirry_state_watch(StirryState *state);
