/* The fluid that the paint floats on, in the picture's own terms: picture units, the settings'
 * material, obstacles, and a hand that stirs. */
#pragma once

#include "solver/flow/gestures.h"
#include "solver/flow/start.h"
#include "solver/fluid/fluid.h"
#include "solver/picture/picture.h"

/* Copied by value, with stirry_bath_copy(). */
typedef struct {
    StirryFluid *fluid;
    StirryGrid *velocity[2]; /* units a second */
    float top_speed;         /* likewise; 0 at rest */
    int substeps;            /* of the fluid, in a tick */
} StirryBath;

/* Fills in a bath at rest on the cells of `cells`, or returns FALSE with `error` set. */
gboolean stirry_bath_init(StirryBath *bath, const StirryGrid *cells, const StirrySettings *settings,
                          gboolean open_edges, GError **error);
StirryBath stirry_bath_copy(const StirryBath *bath);
void stirry_bath_clear(StirryBath *bath);

/* Makes a wall of every cell that an obstacle touches, and holds the rest softly by `mobility`.
 * Both may be NULL. */
void stirry_bath_hold(StirryBath *bath, const StirryObstacles *obstacles,
                      const StirryGrid *mobility);
/* Adds a velocity in units a second to the next tick's, and spoils it. */
void stirry_bath_add(StirryBath *bath, StirryGrid *u, StirryGrid *v);
/* Sets the fluid moving with the incompressible part of a velocity. */
void stirry_bath_launch(StirryBath *bath, const StirryGrid *u, const StirryGrid *v,
                        const StirryJob *job);
/* Drags the fluid under a brush that goes from `from` to `to` in the coming tick. */
void stirry_bath_stir(StirryBath *bath, const StirryBrush *brush, StirryExtent extent,
                      StirryPoint from, StirryPoint to, float pressure);
/* Advances one tick. */
void stirry_bath_step(StirryBath *bath, StirryMaterial material, const StirryJob *job);
void stirry_bath_stop(StirryBath *bath);
