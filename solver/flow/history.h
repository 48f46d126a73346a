/* The lines played so far, and the way back through them.
 *
 * The state before a gesture is kept for the last few, and for ever fewer of the older ones. Any
 * other state is made by replaying from the nearest. */
#pragma once

#include "solver/flow/state.h"

typedef struct StirryHistory StirryHistory;

StirryHistory *stirry_history_new(void);
void stirry_history_free(StirryHistory *history);

guint stirry_history_length(const StirryHistory *history);
StirryGesture *stirry_history_line(const StirryHistory *history, guint index);
/* Returns the last line if it is one of `tool` that may still grow, or else NULL. */
StirryGesture *stirry_history_open_line(const StirryHistory *history, StirryTool tool);
/* Takes over a line that is about to be played on `state`. A brush's line ends all redo. */
void stirry_history_add(StirryHistory *history, StirryGesture *gesture, const StirryState *state);

gboolean stirry_history_can_undo(const StirryHistory *history);
gboolean stirry_history_can_redo(const StirryHistory *history);
/* Each of these replaces `*state`, or returns FALSE with `error` set and nothing changed. */
gboolean stirry_history_play(StirryHistory *history, const GPtrArray *gestures, StirryState **state,
                             const StirryJob *job, GError **error);
gboolean stirry_history_undo(StirryHistory *history, StirryState **state, const StirryJob *job,
                             GError **error);
gboolean stirry_history_redo(StirryHistory *history, StirryState **state, const StirryJob *job,
                             GError **error);
