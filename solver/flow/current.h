/* A field of displacements, and a picture that flows along one for ever. */
#pragma once

#include "solver/flow/resample.h"

/* In picture units. Whoever is given one owns its grids. */
typedef struct {
    StirryGrid *x, *y;
} StirryCurrent;

void stirry_current_clear(StirryCurrent *current);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StirryCurrent, stirry_current_clear)

/* Returns the fluid's velocity at this moment, or NULL grids if it is at rest. */
StirryCurrent stirry_current_of_fluid(const StirryMotion *motion);
/* Returns the way from each cell back to where its paint lay, which may be beyond the picture. */
StirryCurrent stirry_current_of_origins(const StirryMotion *motion, const StirryJob *job);
/* Evens out the speeds, so that the brisk parts have about `speed` and the slowest none.
 * `mobility`, on any cells, slows it further; it may be NULL. */
void stirry_current_pace(StirryCurrent *current, const StirryGrid *mobility, float speed,
                         const StirryJob *job);

static inline StirryPoint stirry_current_at(const StirryCurrent *current, StirryPoint at)
{
    const StirryGridTap tap = stirry_grid_tap(current->x, at);
    return (StirryPoint){stirry_grid_read(current->x, tap), stirry_grid_read(current->y, tap)};
}

/* Returns the displacement of a point that follows the current for up to about one unit of time. */
static inline StirryPoint stirry_current_shift(const StirryCurrent *current, StirryPoint from,
                                               float time)
{
    enum { STEPS = 4 };
    const float step = time / STEPS;
    StirryPoint shift = {0, 0};
    for (int n = 0; n < STEPS; n++) {
        const StirryPoint at = {from.x + shift.x, from.y + shift.y};
        const StirryPoint first = stirry_current_at(current, at);
        const StirryPoint middle = stirry_current_at(
            current, (StirryPoint){at.x + first.x * step / 2, at.y + first.y * step / 2});
        shift = (StirryPoint){shift.x + middle.x * step, shift.y + middle.y * step};
    }
    return shift;
}

/* Two copies of a picture, half a round apart on a current. Each fades out before it jumps back, at
 * a time that varies from place to place. */
typedef struct {
    StirryMotion *copies[2];
    float time;
} StirryRound;

/* Returns the moment `time`, from 0 up to 1, of a round. It has the obstacles of `still`. */
StirryRound stirry_round_at(const StirryMotion *still, const StirryCurrent *current, float time,
                            const StirryJob *job);
void stirry_round_clear(StirryRound *round);
/* Draws it, as stirry_resample() does a motion. */
void stirry_round_resample(StirryPicture *picture, const StirryRound *round, StirryView view,
                           StirryQuality quality, void *pixels, size_t stride,
                           const StirryJob *job);
