/* Resizing a row or a column. Each new cell is the mean of a window of the old ones: its own
 * width, and at least one old cell's, which makes it linear interpolation when enlarging. */
#pragma once

#include "solver/base/maths.h"

typedef struct {
    float from, to; /* in old cells */
} StirryWindow;

static inline StirryWindow stirry_window(int index, int new_count, int old_count)
{
    const float step = (float)old_count / (float)new_count, half = stirry_max(step, 1) / 2;
    const float centre = ((float)index + 0.5f) * step;
    return (StirryWindow){stirry_max(centre - half, 0),
                          stirry_min(centre + half, (float)old_count)};
}

/* Returns an old cell's weight in the window's mean. */
static inline float stirry_window_share(StirryWindow window, int cell)
{
    const float inside =
        stirry_min(window.to, (float)cell + 1) - stirry_max(window.from, (float)cell);
    return stirry_max(inside, 0) / (window.to - window.from);
}

/* The windows of a whole row. The last may reach `count` cells past its end, with no weight. */
typedef struct {
    int count;     /* old cells to each new one */
    int *first;    /* for each new cell */
    float *shares; /* `count` rows, with a value for each new cell */
} StirryWindowTaps;

static inline StirryWindowTaps stirry_window_taps(int new_count, int old_count)
{
    const int count = (old_count + new_count - 1) / new_count + (old_count % new_count != 0);
    const StirryWindowTaps taps = {count, g_new(int, new_count),
                                   g_new(float, (size_t)count *new_count)};
    for (int x = 0; x < new_count; x++) {
        const StirryWindow window = stirry_window(x, new_count, old_count);
        taps.first[x] = (int)window.from;
        for (int i = 0; i < count; i++)
            taps.shares[i * new_count + x] = stirry_window_share(window, taps.first[x] + i);
    }
    return taps;
}

static inline void stirry_window_taps_clear(StirryWindowTaps *taps)
{
    g_free(taps->first);
    g_free(taps->shares);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StirryWindowTaps, stirry_window_taps_clear)
