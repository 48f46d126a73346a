/* Conjugate gradients, preconditioned by a multigrid cycle, for both pressure and viscosity. */
#pragma once

#include "solver/fluid/coarsen.h"

typedef struct StirryMultigrid StirryMultigrid;

/* When to stop, as the residual's length: `share` of what the guess left, within these bounds. */
typedef struct {
    double share, least, most;
} StirryTolerance;

/* Takes over `finest`, whose conductances are at most 1 and whose masses are 1 or all 0. */
StirryMultigrid *stirry_multigrid_new(StirryLevel *finest);
/* Accepts NULL. */
void stirry_multigrid_free(StirryMultigrid *multigrid);
/* Returns the plane in which to write the next solve's right-hand side, with 0 for unused nodes. */
float *stirry_multigrid_source(StirryMultigrid *multigrid);
/* Finds the `x` at which the flow out of each node equals its source, starting from the best
 * multiple of the `x` given. Uses up the source, and returns the number of iterations. */
int stirry_multigrid_solve(StirryMultigrid *multigrid, float inertia, float *x,
                           StirryTolerance tolerance, const StirryJob *job);
