/* The ready-made flows other than the swirls: what each sets going at its first tick. */
#pragma once

#include "solver/dye/fixtures.h"
#include "solver/dye/marbling.h"

enum { STIRRY_MOST_COMBINGS = 6 };

typedef struct {
    StirryComb comb;
    int first_tick, ticks;
} StirryCombing;

/* It never changes once made, and is shared as an atomic box. Any pointer may be NULL. */
typedef struct {
    StirryGrid *u, *v; /* on the fluid's cells, in units a second */
    gboolean open_edges;
    StirryCoat *coat;
    StirryGrid *load;      /* in units a second² */
    StirryFixture source;  /* none if its strength is 0 */
    int haste, head_start; /* for so many ticks, the fluid takes `haste` more steps in each */
    float slip; /* the share of the motion that passes over the picture, until a hand stirs it */
    int combing_count;
    StirryCombing combings[STIRRY_MOST_COMBINGS];
} StirryOpening;

static inline gboolean stirry_flow_has_opening(StirryFlow flow)
{
    return flow != STIRRY_FLOW_SWIRLS && flow != STIRRY_FLOW_STILL;
}

/* Returns FALSE, with `error` naming them, if two settings have no meaning together. */
gboolean stirry_flows_check(const StirrySettings *settings, GError **error);
/* Returns the opening of a flow that has one, or NULL with `error` set. */
StirryOpening *stirry_opening_new(StirryPicture *picture, const StirrySettings *settings,
                                  const StirryJob *job, GError **error);
void stirry_opening_unref(StirryOpening *opening);
