/* Turns a fluid's velocity, tick by tick, into a map.
 *
 * The velocities of a few ticks are summed and traced as one steady field, which costs less than
 * tracing each and still neither gains nor loses area. The map has two nodes to a fluid cell. */
#pragma once

#include "solver/flow/map.h"
#include "solver/flow/start.h"
#include "solver/picture/picture.h"

typedef struct StirryTracer StirryTracer;

/* Returns a tracer that has moved nothing, for a fluid with the cells of `cells`. */
StirryTracer *stirry_tracer_new(const StirryPicture *picture, const StirryGrid *cells,
                                gboolean open_edges);
StirryTracer *stirry_tracer_copy(const StirryTracer *tracer);
void stirry_tracer_free(StirryTracer *tracer);

/* From now on, holds paint still at `obstacles` and where `mobility` is near 0; both may be NULL.
 */
void stirry_tracer_hold(StirryTracer *tracer, const StirryObstacles *obstacles,
                        const StirryGrid *mobility, const StirryJob *job);
/* Carries the paint along a velocity, in units a second and nowhere above `top_speed`. */
void stirry_tracer_advance(StirryTracer *tracer, const StirryGrid *u, const StirryGrid *v,
                           float top_speed, float seconds, const StirryJob *job);
/* Returns the map since the last restart, which the tracer owns. Asking changes no result. */
StirryMap *stirry_tracer_map(StirryTracer *tracer, const StirryJob *job);
/* Returns TRUE once the map has been stretched as far as its nodes can follow. */
gboolean stirry_tracer_is_full(const StirryTracer *tracer);
/* Begins a new map. */
void stirry_tracer_restart(StirryTracer *tracer);
/* Returns the distance between the map's nodes, in pixels. */
StirryPoint stirry_tracer_spacing(const StirryTracer *tracer);
