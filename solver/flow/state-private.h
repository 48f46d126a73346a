/* What a state is made of, for state.c and inking.c. */
#pragma once

#include "solver/dye/dyes.h"
#include "solver/dye/flows.h"
#include "solver/dye/pieces.h"
#include "solver/flow/state.h"
#include "solver/flow/tracer.h"

struct StirryState {
    const StirryPicture *picture;
    gboolean steady;      /* the velocity never changes: the warp engine */
    StirryGrid *mobility; /* may be NULL */
    StirryGrid *room;     /* as in a motion */
    StirryMaterial material;

    StirryBath bath;
    StirryTracer *tracer; /* has the newest map, until that joins the chain */
    StirryChain chain;
    StirryEarlyFold *early_fold; /* may be NULL */
    gboolean is_watched;

    StirryObstacles *obstacles, *guard; /* as in a motion */
    gboolean holds_are_stale;           /* the bath and the tracer have yet to hear of a change */
    guint8 *mask;                       /* what a `freeze` or `thaw` under way makes of them */
    gboolean thawing;

    StirryDyes *dyes;
    StirryPieces *pieces; /* NULL unless they float */
    gboolean settled;     /* restless dyes wait for the next brush */
    int ticks;

    StirryOpening *opening;       /* NULL unless the flow has one */
    const StirryCombing *combing; /* the opening's stroke that the newest map is part of */
    int combing_since;
    float slip; /* as in an opening */

    /* Of the gesture under way. */
    StirryPoint last_drop;
    gboolean holding_fixture;
};

/* Ends the fluid's newest map, and leaves the chain room for another. */
void stirry_state_make_room(StirryState *state, const StirryJob *job);

/* Each plays one point of its tool's line, as stirry_state_play() does. */
StirryBox stirry_state_drop(StirryState *state, const StirryGesture *gesture, guint index,
                            const StirryJob *job);
StirryBox stirry_state_comb(StirryState *state, const StirryGesture *gesture, guint index,
                            const StirryJob *job);

/* Returns TRUE while the flow's opening has more to do. */
gboolean stirry_state_is_opening(const StirryState *state);
/* Does what the opening does in the coming tick. */
void stirry_state_run_opening(StirryState *state, const StirryJob *job);
