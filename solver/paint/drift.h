/* A painting whose strokes travel. Each keeps its colours and its bristles, so nothing flickers. */
#pragma once

#include "solver/flow/playback.h"
#include "solver/paint/painting.h"

typedef struct StirryDrift StirryDrift;

/* Returns strokes that come, over the `legs` of a run, to where `painting` has them. It keeps a
 * reference to both. */
StirryDrift *stirry_drift_new_run(StirryPainting *painting, const StirryGuide *guide, GArray *legs);
/* Returns strokes that go along `current` in each round, while others fade in behind them. It
 * borrows the current. */
StirryDrift *stirry_drift_new_loop(StirryPainting *painting, const StirryGuide *guide,
                                   const StirryCurrent *current);
void stirry_drift_free(StirryDrift *drift);

/* Returns the painting at `time`, from 0 to 1. */
StirryPainting *stirry_drift_painting(const StirryDrift *drift, float time, const StirryJob *job);
