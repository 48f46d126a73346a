/* What makes the paint a material: dye that is added, bleeds and fades, weight, heat and oil.
 *
 * Each is a field on a grid finer than the fluid's, which exists only once it is needed. */
#pragma once

#include "solver/dye/coat.h"
#include "solver/dye/fixtures.h"
#include "solver/dye/stain.h"
#include "solver/flow/bath.h"

typedef struct StirryDyes StirryDyes;

/* Returns the dyes of a picture that has not moved, or NULL with `error` naming a setting that is
 * wrong. It borrows the picture. */
StirryDyes *stirry_dyes_new(StirryPicture *picture, const StirrySettings *settings,
                            const StirryJob *job, GError **error);
StirryDyes *stirry_dyes_copy(const StirryDyes *dyes);
void stirry_dyes_free(StirryDyes *dyes);

/* From now on no dye passes `obstacles`, or is drawn across `guard`. Both may be NULL. */
void stirry_dyes_hold(StirryDyes *dyes, StirryObstacles *obstacles, StirryObstacles *guard);
/* Returns TRUE if time changes the dyes even while the fluid is still. */
gboolean stirry_dyes_are_restless(const StirryDyes *dyes);
/* Gives the fluid one tick of the dyes' forces. Returns FALSE if there are none. */
gboolean stirry_dyes_push(StirryDyes *dyes, StirryBath *bath, const StirryJob *job);
/* Lets one tick pass, in which the fluid has the bath's velocity. */
void stirry_dyes_advance(StirryDyes *dyes, const StirryBath *bath, const StirryJob *job);
/* Returns TRUE once they may have changed a colour. */
gboolean stirry_dyes_have_shown(const StirryDyes *dyes);
/* Returns how many ticks have passed. */
int stirry_dyes_tick(const StirryDyes *dyes);
/* Returns what there is to draw, or NULL if nothing is and there are no `coats` either. */
StirryStain *stirry_dyes_stain(const StirryDyes *dyes, gboolean coats, const StirryJob *job);

/* Returns the chain that must also get every map that is not the fluid's, or NULL if there are no
 * fields to move. It has room for one more. */
StirryChain *stirry_dyes_detour(StirryDyes *dyes, const StirryJob *job);
/* Clears the way for a coat that is laid now. */
void stirry_dyes_lay(StirryDyes *dyes, const StirryCoat *coat, const StirryJob *job);
/* Takes the coat at `link` onto the grid, so that the chain can drop it. */
void stirry_dyes_absorb(StirryDyes *dyes, const StirryChain *chain, int link, const StirryJob *job);
/* Makes the paint heavier by `load`, in units a second², for as long as it lasts. */
void stirry_dyes_load(StirryDyes *dyes, const StirryGrid *load, const StirryJob *job);

/* Squirts one tick's dye from a brush that goes from `from` to `to`, in picture units. */
void stirry_dyes_squirt(StirryDyes *dyes, const StirryBrush *brush, StirryPoint from,
                        StirryPoint to, float pressure, const StirryJob *job);
/* Returns the sources, sinks and jets, as StirryFixture, for the caller to change. */
GArray *stirry_dyes_fixtures(const StirryDyes *dyes);
