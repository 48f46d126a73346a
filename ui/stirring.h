/* A sitting of Stir Paint: a live simulation on a preview's worker, and what can be done to it.
 * Each call returns at once, and takes effect in order. */
#pragma once

#include "solver/flow/simulation.h"
#include "ui/preview.h"

typedef struct StirryStirring StirryStirring;

typedef struct {
    gboolean can_undo, can_redo;
    gboolean moving, paused; /* paused paint is still moving */
    gboolean has_work;       /* that closing would lose */
    gboolean blocked;        /* the settings cannot be painted */
    char *problem;           /* why, or what else last went wrong; may be NULL */
    GBytes *fixtures;        /* the StirryFixture of each source, sink and jet */
} StirryStirringState;

typedef enum {
    STIRRY_ACTION_PAUSE_OR_RESUME,
    STIRRY_ACTION_SETTLE,
    STIRRY_ACTION_UNDO,
    STIRRY_ACTION_REDO,
} StirryAction;

/* Goes on from the gestures in `settings`. The main loop calls `changed` with each new state. */
StirryStirring *stirry_stirring_new(const StirrySubject *subject, const StirrySettings *settings,
                                    void (*changed)(void *owner, const StirryStirringState *state),
                                    void *owner);
/* Frees it, and returns the paint as it stands, or NULL with `error` set. `*settings` is replaced
 * by those that give the same scene from a script. */
StirryScene *stirry_stirring_finish(StirryStirring *stirring, StirrySettings **settings,
                                    const StirryJob *job, GError **error);
void stirry_stirring_free(StirryStirring *stirring);

StirryPreview *stirry_stirring_preview(const StirryStirring *stirring);
/* `brush` counts when the touch goes down. With Shift, a line joins it to the last gesture's end.
 */
void stirry_stirring_touch(StirryStirring *stirring, StirryBrush brush, const StirryTouch *touch);
void stirry_stirring_act(StirryStirring *stirring, StirryAction action);
/* Takes all settings but `gestures` and `duration`. */
void stirry_stirring_set_settings(StirryStirring *stirring, const StirrySettings *settings);
/* Puts other gestures, or none, in the place of all so far. That can be undone. */
void stirry_stirring_start_over(StirryStirring *stirring, const char *gestures);
/* Has the main loop call `take` with the owner and the gestures so far, as text that needs none of
 * the present viscosity, vorticity and drag. */
void stirry_stirring_ask_for_text(StirryStirring *stirring, void (*take)(void *owner, void *text));
