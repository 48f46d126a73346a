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

/* Returns the cells that a box touches; beyond the picture, the nearest. */
static inline StirryRect stirry_grid_cells_in(const StirryGrid *grid, StirryBox box)
{
    const int first = stirry_grid_index(grid, (StirryPoint){box.left, box.top});
    const int last = stirry_grid_index(grid, (StirryPoint){box.right, box.bottom});
    const int x = first % grid->width, y = first / grid->width;
    return (StirryRect){x, y, last % grid->width - x + 1, last / grid->width - y + 1};
}

/* Returns the painting at `time`, from 0 to 1. Each cell of `astir` that a travelling stroke may
 * mark is set to 1. */
StirryPainting *stirry_drift_painting(const StirryDrift *drift, float time, StirryGrid *astir,
                                      const StirryJob *job);
