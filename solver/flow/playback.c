#include "solver/flow/playback.h"

#include "solver/flow/state.h"
#include "solver/flow/tools.h"

enum { TICK = STIRRY_BEATS_PER_TICK, SHORTEST_LEG = 2 * TICK, MOST_LEGS = 150 };

struct StirryPlayback {
    StirryState *state;
    GPtrArray *lines;
    double length;
    guint line; /* the next piece to play */
    int piece;
    double line_start, now;
};

/* Whether the line's pieces are its points rather than ticks. */
static gboolean goes_by_points(const StirryGesture *line)
{
    return stirry_tool_is_brush(line->brush.tool) && !stirry_tool_is_wet(line->brush.tool);
}

/* Returns the beats from the start of a line to the end of one of its pieces. */
static int end_of_piece(const StirryGesture *line, int piece)
{
    if (goes_by_points(line))
        return stirry_gesture_point(line, piece).beat;
    const StirryTool tool = line->brush.tool;
    return stirry_tool_is_wet(tool) || tool == STIRRY_TOOL_WAIT ? (piece + 1) * TICK : 0;
}

static void append_line(StirryPlayback *playback, const StirryGesture *line)
{
    const int pieces = stirry_state_pieces(line);
    if (pieces == 0)
        return;
    g_ptr_array_add(playback->lines, stirry_gesture_copy(line));
    playback->length += end_of_piece(line, pieces - 1);
}

StirryPlayback *stirry_playback_new(const StirrySimulation *simulation, const GPtrArray *gestures,
                                    float duration)
{
    StirryPlayback *playback = g_new0(StirryPlayback, 1);
    playback->state = stirry_simulation_copy_state(simulation);
    playback->lines = g_ptr_array_new_with_free_func((GDestroyNotify)stirry_gesture_free);
    for (guint i = 0; i < gestures->len; i++)
        append_line(playback, gestures->pdata[i]);
    g_autoptr(StirryGesture) wait = stirry_gesture_new(stirry_brush_default(STIRRY_TOOL_WAIT));
    wait->wait_ticks = stirry_ticks_of(duration);
    append_line(playback, wait);
    return playback;
}

void stirry_playback_free(StirryPlayback *playback)
{
    stirry_state_free(playback->state);
    g_ptr_array_unref(playback->lines);
    g_free(playback);
}

double stirry_playback_length(const StirryPlayback *playback)
{
    return playback->length;
}

/* Returns the line that has the next piece, or NULL at the end or once the job is cancelled. */
static StirryGesture *next_line(const StirryPlayback *playback, const StirryJob *job)
{
    return playback->line < playback->lines->len && !stirry_job_cancelled(job, NULL)
               ? playback->lines->pdata[playback->line]
               : NULL;
}

static double end_of_next(const StirryPlayback *playback, const StirryGesture *line)
{
    return playback->line_start + end_of_piece(line, playback->piece);
}

static void play_next(StirryPlayback *playback, const StirryGesture *line, const StirryJob *job)
{
    playback->now = end_of_next(playback, line);
    stirry_state_play(playback->state, line, playback->piece++, job);
    if (playback->piece < stirry_state_pieces(line))
        return;
    stirry_state_finish(playback->state, job);
    playback->line++;
    playback->piece = 0;
    playback->line_start = playback->now;
}

/* Whether the next piece drags the paint from one point to another. */
static gboolean is_in_mid_sweep(const StirryPlayback *playback, const StirryGesture *line)
{
    return goes_by_points(line) && playback->piece > 0 && line->brush.tool != STIRRY_TOOL_FREEZE &&
           line->brush.tool != STIRRY_TOOL_THAW && line->brush.tool != STIRRY_TOOL_DROP;
}

/* Cuts the next piece of such a sweep in two, at `beat`. */
static void cut_sweep(const StirryPlayback *playback, StirryGesture *line, double beat)
{
    const StirryGesturePoint a = stirry_gesture_point(line, playback->piece - 1),
                             b = stirry_gesture_point(line, playback->piece);
    const double own_beat = beat - playback->line_start;
    const float share = (float)((own_beat - a.beat) / (b.beat - a.beat));
    const StirryGesturePoint between = {stirry_mix(a.x, b.x, share), stirry_mix(a.y, b.y, share),
                                        (int)own_beat, stirry_mix(a.pressure, b.pressure, share)};
    g_array_insert_val(line->points, playback->piece, between);
}

StirryMotion *stirry_playback_motion(StirryPlayback *playback, double beat, const StirryJob *job,
                                     GError **error)
{
    const StirryGesture *line;
    while ((line = next_line(playback, job)) && end_of_next(playback, line) <= beat)
        play_next(playback, line, job);
    if (stirry_job_cancelled(job, error))
        return NULL;
    if (!line || beat <= playback->now ||
        (goes_by_points(line) && !is_in_mid_sweep(playback, line)))
        return stirry_state_motion(playback->state, job);

    /* On copies, since a piece played in two parts does not end quite where the whole one does. */
    g_autoptr(StirryState) next = stirry_state_copy(playback->state);
    g_autoptr(StirryGesture) part = stirry_gesture_copy(line);
    if (goes_by_points(line))
        cut_sweep(playback, part, beat);
    stirry_state_play(next, part, playback->piece, job);
    if (stirry_job_cancelled(job, error))
        return NULL;
    return goes_by_points(line)
               ? stirry_state_motion(next, job)
               : stirry_state_motion_toward(playback->state, next,
                                            (float)(beat - playback->now) / TICK, job);
}

static void clear_leg(void *leg)
{
    stirry_current_clear(&((StirryLeg *)leg)->origins);
}

GArray *stirry_playback_legs(StirryPlayback *playback, const StirryJob *job)
{
    GArray *legs = g_array_new(FALSE, FALSE, sizeof(StirryLeg));
    g_array_set_clear_func(legs, clear_leg);
    const double stride = MAX(SHORTEST_LEG, playback->length / MOST_LEGS);
    while (playback->length > 0 && next_line(playback, job)) {
        const double start = playback->now, end = start + stride;
        for (StirryGesture *line; playback->now < end && (line = next_line(playback, job));) {
            if (is_in_mid_sweep(playback, line) && end_of_next(playback, line) > end + 1)
                cut_sweep(playback, line, ceil(end));
            play_next(playback, line, job);
        }
        g_autoptr(StirryMotion) motion = stirry_state_motion(playback->state, job);
        const StirryLeg leg = {(float)(start / playback->length),
                               (float)(playback->now / playback->length),
                               stirry_current_of_origins(motion, job)};
        g_array_append_val(legs, leg);
        stirry_state_forget(playback->state);
    }
    return legs;
}

StirryCurrent stirry_playback_last_current(StirryPlayback *playback, const StirryJob *job)
{
    enum { PIECES_BETWEEN_LOOKS = 8 };
    StirryCurrent last = {NULL};
    int moving = 0;
    for (const StirryGesture *line;; play_next(playback, line, job)) {
        moving = stirry_state_is_moving(playback->state) ? moving + 1 : 0;
        if (moving % PIECES_BETWEEN_LOOKS == 1) {
            g_autoptr(StirryMotion) motion = stirry_state_motion(playback->state, job);
            const StirryCurrent now = stirry_current_of_fluid(motion);
            if (now.x) {
                stirry_current_clear(&last);
                last = now;
            }
        }
        line = next_line(playback, job);
        if (!line)
            return last;
    }
}
