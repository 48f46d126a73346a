/* Short maps, one after another. Together they stay sharp where one long map would blur. */
#pragma once

#include "solver/flow/map.h"

enum { STIRRY_CHAIN_LENGTH = 16 };

/* Copied by value; it holds a reference to each map. */
typedef struct {
    int count;
    StirryMap *maps[STIRRY_CHAIN_LENGTH + 3]; /* oldest first; room for what comes before a fold */
    gboolean ends_in_liquify;
} StirryChain;

StirryChain stirry_chain_copy(const StirryChain *chain);
void stirry_chain_clear(StirryChain *chain);
/* Adds `map` as the newest, unless it moves nothing. */
void stirry_chain_append(StirryChain *chain, StirryMap *map);
/* Folds the oldest maps into one with nodes `spacing` apart, until STIRRY_CHAIN_LENGTH are left.
 * Finer detail is kept for as long as it can be seen. */
void stirry_chain_shorten(StirryChain *chain, float spacing, const StirryJob *job);

/* Returns one map, with nodes `spacing` apart and no finer, for the whole chain. */
StirryMap *stirry_chain_summary(const StirryChain *chain, float spacing, const StirryJob *job);

/* Writes the displacement from each point to where its paint lay before the first `count` maps. */
void stirry_chain_trace(const StirryChain *chain, int count, StirryReading reading,
                        const StirryPoints *at, float *dx, float *dy);
