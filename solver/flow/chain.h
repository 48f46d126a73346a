/* Short maps, one after another. Together they stay sharp where one long map would blur. */
#pragma once

#include "solver/flow/map.h"

enum { STIRRY_CHAIN_LENGTH = 16, STIRRY_CHAIN_COATS = 8 };

/* Ink laid between two maps; solver/dye/coat.h has the rest. */
typedef struct StirryCoat StirryCoat;
StirryCoat *stirry_coat_ref(StirryCoat *coat);
void stirry_coat_unref(StirryCoat *coat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryCoat, stirry_coat_unref)

/* Copied by value; it holds a reference to each map and coat. */
typedef struct {
    int count;
    StirryMap *maps[STIRRY_CHAIN_LENGTH + 3]; /* oldest first; room for what comes before a fold */
    gboolean ends_in_liquify, ends_in_marbling;
    StirryCoat *coats[STIRRY_CHAIN_LENGTH + 4]; /* laid before the map of that index, or NULL */
} StirryChain;

StirryChain stirry_chain_copy(const StirryChain *chain);
void stirry_chain_clear(StirryChain *chain);
/* Takes over `map` as the newest. */
void stirry_chain_push(StirryChain *chain, StirryMap *map);
/* Adds `map` as the newest, unless it moves nothing. */
void stirry_chain_append(StirryChain *chain, StirryMap *map);
/* Returns the maps from `link` on, borrowed, without coats. */
StirryChain stirry_chain_after(const StirryChain *chain, int link);
int stirry_chain_count_coats(const StirryChain *chain);

/* The chain's next fold, made on a thread of its own so that no frame waits for it. */
typedef struct StirryEarlyFold StirryEarlyFold;
/* Returns NULL if no fold is coming, or the job has no thread to spare. */
StirryEarlyFold *stirry_early_fold_new(const StirryChain *chain, float spacing,
                                       const StirryJob *job);
void stirry_early_fold_free(StirryEarlyFold *early);

/* Folds the oldest maps that no coat parts into one with nodes `spacing` apart, until
 * STIRRY_CHAIN_LENGTH are left. Finer detail is kept for as long as it can be seen. A fold uses up
 * `*early`, which may be NULL and changes no result. */
void stirry_chain_shorten(StirryChain *chain, float spacing, StirryEarlyFold **early,
                          const StirryJob *job);

/* Returns one map, with nodes `spacing` apart and no finer, for the whole chain. */
StirryMap *stirry_chain_summary(const StirryChain *chain, float spacing, const StirryJob *job);

/* Writes the displacement from each point to where its paint lay before the first `count` maps. */
void stirry_chain_trace(const StirryChain *chain, int count, StirryReading reading,
                        const StirryPoints *at, float *dx, float *dy);
