/* The Liquify brushes. Each dab is a small backward map, composed with the chain's newest. */
#pragma once

#include "solver/flow/chain.h"
#include "solver/flow/gestures.h"
#include "solver/picture/picture.h"

/* A brush's way from one point of a gesture to the next, in pixels. */
typedef struct {
    StirryBrush brush;
    float radius;
    StirryPoint from, to;
    float from_pressure, to_pressure;
    int beats;
} StirrySweep;

/* Returns the sweep that ends at point `index`. The first point's stands still for one tick. */
StirrySweep stirry_sweep_to(const StirryGesture *gesture, guint index,
                            const StirryPicture *picture);

static inline StirryBox stirry_sweep_box(const StirrySweep *sweep)
{
    return stirry_box_grown(stirry_box_between(sweep->from, sweep->to), sweep->radius);
}

/* Returns how many dabs a sweep is made of. */
int stirry_liquify_dabs(const StirrySweep *sweep);
/* Applies one of them to the chain, whose newest map must be Liquify's own. Nothing changes beyond
 * the brush's radius, or in `obstacles`, which may be NULL. */
void stirry_liquify_dab(StirryChain *chain, const StirrySweep *sweep, int index,
                        const StirryObstacles *obstacles, const StirryJob *job);

/* Returns how far a point lies from the line between `from` and `to`. */
static inline float stirry_distance_to_segment(StirryPoint at, StirryPoint from, StirryPoint to)
{
    const float x = at.x - from.x, y = at.y - from.y, dx = to.x - from.x, dy = to.y - from.y;
    const float along = stirry_unit((x * dx + y * dy) * (1 / (dx * dx + dy * dy + 1e-20f)));
    return stirry_length(x - along * dx, y - along * dy);
}

/* Returns the distance up to which a brush that ends at `reach` has its full effect. */
static inline float stirry_brush_core(const StirryBrush *brush, float reach)
{
    return reach * (0.05f + 0.75f * brush->hardness * brush->hardness);
}
