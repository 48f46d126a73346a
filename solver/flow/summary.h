/* All but the newest of a chain's maps, folded into one at about a screen's resolution. With it a
 * draft costs the same however long the paint has been stirred. No exact result depends on it. */
#pragma once

#include "solver/flow/motion-private.h"

/* All zero at first. */
typedef struct {
    StirryMap *map;
    StirryMap *newest; /* of those that it stands for */
} StirrySummary;

void stirry_summary_clear(StirrySummary *summary);
/* Brings the summary up to date and gives it to a new motion, if that has any use for one. */
void stirry_summary_attach(StirrySummary *summary, StirryMotion *motion, const StirryJob *job);
