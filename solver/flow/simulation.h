/* Paint that gestures move, from a script or live under the hand, and the record of those gestures.
 *
 * Replaying stirry_simulation_text() with a duration of 0, on the same picture and settings, gives
 * the same paint bit for bit, at any moment. One thread at a time may use a simulation. Only calls
 * that take a GError heed the job's cancellation or report progress. */
#pragma once

#include "solver/dye/fixtures.h"
#include "solver/flow/motion.h"
#include "solver/flow/start.h"

typedef struct StirrySimulation StirrySimulation;

/* Returns paint that has not moved yet, or NULL with `error` set. The grids of `start`, which may
 * be NULL for still paint, have the cells of stirry_grid_new(picture->extent, resolution). It
 * copies what it needs, and reads neither `gestures` nor `duration` from the settings. */
StirrySimulation *stirry_simulation_new(StirryPicture *picture, const StirrySettings *settings,
                                        const StirryStart *start, const StirryJob *job,
                                        GError **error);
/* Accepts NULL. */
void stirry_simulation_free(StirrySimulation *simulation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirrySimulation, stirry_simulation_free)

/* Plays `gestures` (from stirry_gestures_parse(), or NULL), then lets `duration` seconds pass. All
 * of it joins the record, and can be undone gesture by gesture. Returns FALSE, with `error` set
 * and nothing changed, if the job is cancelled or the engine cannot play a line. */
gboolean stirry_simulation_replay(StirrySimulation *simulation, const GPtrArray *gestures,
                                  float duration, const StirryJob *job, GError **error);
/* Returns a new reference to the paint as it is now. It costs a millisecond or so. */
StirryMotion *stirry_simulation_motion(StirrySimulation *simulation, const StirryJob *job);

/* Returns a copy of the paint as it is now, for a playback to go on from. */
struct StirryState *stirry_simulation_copy_state(const StirrySimulation *simulation);

/* --- Live --- */

/* Puts a brush down at `at`, in fractions of the picture's width and height. Returns FALSE with
 * `error` set if the engine has no such tool. `source`, `sink` and `jet` on one that is there move
 * it. */
gboolean stirry_simulation_begin(StirrySimulation *simulation, StirryBrush brush, StirryPoint at,
                                 float pressure, const StirryJob *job, GError **error);
/* Moves the brush. `stir` takes effect over the next ticks; every other brush at once. */
void stirry_simulation_move(StirrySimulation *simulation, StirryPoint at, float pressure,
                            const StirryJob *job);
/* Lifts the brush, if one is down. Replay, settle, undo and redo do so themselves. */
void stirry_simulation_end(StirrySimulation *simulation, const StirryJob *job);
/* Lets ticks of 1/60 s pass; to pause, do not call it. While a brush other than `stir` is down,
 * the time goes to that brush and the fluid waits. */
void stirry_simulation_advance(StirrySimulation *simulation, int ticks, const StirryJob *job);
/* Takes viscosity, vorticity and drag from `settings`, from now on. Undo leaves them as set. */
void stirry_simulation_set_material(StirrySimulation *simulation, const StirrySettings *settings);
/* Stops the paint where it is. */
void stirry_simulation_settle(StirrySimulation *simulation, const StirryJob *job);
/* Returns TRUE if no brush is down and ticks would change nothing. */
gboolean stirry_simulation_at_rest(const StirrySimulation *simulation);

gboolean stirry_simulation_can_undo(const StirrySimulation *simulation);
gboolean stirry_simulation_can_redo(const StirrySimulation *simulation);
/* Go back to the moment before the last gesture, and forward to the moment of the last undo. The
 * first few steps are instant; deeper ones replay. Each returns FALSE, with `error` set and nothing
 * changed, if the job is cancelled. With nothing to undo or redo they do nothing. */
gboolean stirry_simulation_undo(StirrySimulation *simulation, const StirryJob *job, GError **error);
gboolean stirry_simulation_redo(StirrySimulation *simulation, const StirryJob *job, GError **error);

/* Returns the source pixels whose paint or obstacles have changed since the last call; the width
 * is 0 if none have. Redraw two more pixels of the view around it. */
StirryRect stirry_simulation_take_damage(StirrySimulation *simulation);
/* Writes how firmly each pixel of `view` is held, from 0 to 255, `stride` bytes a row. It includes
 * a `freeze` or `thaw` that is under way, which a motion has only once the brush is lifted. */
void stirry_simulation_draw_hold(const StirrySimulation *simulation, StirryView view, guint8 *hold,
                                 size_t stride);
/* Returns the sources, sinks and jets, as StirryFixture. They last until the next call. */
const GArray *stirry_simulation_fixtures(const StirrySimulation *simulation);
/* Returns the record so far. It goes with the viscosity, vorticity and drag that were last set. */
char *stirry_simulation_text(const StirrySimulation *simulation);
