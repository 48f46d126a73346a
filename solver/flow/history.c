#include "solver/flow/history.h"

#include "solver/flow/tools.h"

/* States are large. This many steps of undo, and of redo, need no replay. */
enum { INSTANT_STEPS = 4 };

typedef struct {
    StirryGesture *gesture;
    int step;            /* how many brush lines there are, up to and including this one */
    StirryState *before; /* may be NULL, but not for the first brush line */
} Line;

/* A brush's line with those that followed it. */
typedef struct {
    guint first; /* where they stood */
    GPtrArray *lines;
    StirryState *after; /* may be NULL */
} Undone;

struct StirryHistory {
    GPtrArray *lines, *undone;
    guint sealed; /* so many lines must not grow, because redo goes on from them */
};

static void free_line(void *data)
{
    Line *line = data;
    stirry_gesture_free(line->gesture);
    stirry_state_free(line->before);
    g_free(line);
}

static void free_undone(void *data)
{
    Undone *undone = data;
    g_clear_pointer(&undone->lines, g_ptr_array_unref);
    stirry_state_free(undone->after);
    g_free(undone);
}

StirryHistory *stirry_history_new(void)
{
    StirryHistory *history = g_new0(StirryHistory, 1);
    history->lines = g_ptr_array_new_with_free_func(free_line);
    history->undone = g_ptr_array_new_with_free_func(free_undone);
    return history;
}

void stirry_history_free(StirryHistory *history)
{
    g_ptr_array_unref(history->lines);
    g_ptr_array_unref(history->undone);
    g_free(history);
}

static Line *line_at(const GPtrArray *lines, guint index)
{
    return g_ptr_array_index(lines, index);
}

static gboolean is_step(const Line *line)
{
    return stirry_tool_is_brush(line->gesture->brush.tool);
}

static int step_count(const GPtrArray *lines)
{
    return lines->len ? line_at(lines, lines->len - 1)->step : 0;
}

guint stirry_history_length(const StirryHistory *history)
{
    return history->lines->len;
}

StirryGesture *stirry_history_line(const StirryHistory *history, guint index)
{
    return line_at(history->lines, index)->gesture;
}

StirryGesture *stirry_history_open_line(const StirryHistory *history, StirryTool tool)
{
    const guint count = history->lines->len;
    StirryGesture *last = count > history->sealed ? stirry_history_line(history, count - 1) : NULL;
    return last && last->brush.tool == tool ? last : NULL;
}

/* The gaps between kept states grow with their age, fourfold at a time. */
static gboolean worth_keeping(int step, int newest)
{
    int gap = 1;
    while (newest - step >= INSTANT_STEPS * gap)
        gap *= 4;
    return (step - 1) % gap == 0;
}

static void thin_states(GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++)
        if (!worth_keeping(line_at(lines, i)->step, step_count(lines)))
            g_clear_pointer(&line_at(lines, i)->before, stirry_state_free);
}

static Line *append(StirryHistory *history, StirryGesture *gesture)
{
    Line *line = g_new0(Line, 1);
    line->gesture = gesture;
    line->step = step_count(history->lines) + is_step(line);
    g_ptr_array_add(history->lines, line);
    return line;
}

void stirry_history_add(StirryHistory *history, StirryGesture *gesture, const StirryState *state)
{
    Line *line = append(history, gesture);
    if (!is_step(line))
        return;
    thin_states(history->lines);
    g_ptr_array_set_size(history->undone, 0);
    line->before = stirry_state_copy(state);
}

/* Plays lines from `first` up to `end` on `state`, and keeps the states that undo will soon want.
 */
static gboolean play(GPtrArray *lines, guint first, guint end, StirryState *state,
                     const StirryJob *job, GError **error)
{
    double total = 0, done = 0;
    for (guint i = first; i < end; i++)
        total += stirry_state_pieces(line_at(lines, i)->gesture);
    for (guint i = first; i < end; i++) {
        Line *line = line_at(lines, i);
        if (is_step(line) && !line->before &&
            worth_keeping(line->step, line_at(lines, end - 1)->step))
            line->before = stirry_state_copy(state);
        const int pieces = stirry_state_pieces(line->gesture);
        const gboolean waits = line->gesture->brush.tool == STIRRY_TOOL_WAIT;
        for (int piece = 0; piece < pieces && (!waits || stirry_state_is_moving(state)); piece++) {
            stirry_state_play(state, line->gesture, piece, job);
            if (stirry_job_cancelled(job, error))
                return FALSE;
            stirry_job_report(job, (done + piece + 1) / total);
        }
        stirry_state_finish(state, job);
        done += pieces;
    }
    return TRUE;
}

/* Returns the state before line `end`, which is a brush's line or comes after one. */
static StirryState *rebuild(GPtrArray *lines, guint end, const StirryJob *job, GError **error)
{
    guint first = MIN(end, lines->len - 1);
    while (!line_at(lines, first)->before)
        first--;
    g_autoptr(StirryState) state = stirry_state_copy(line_at(lines, first)->before);
    return play(lines, first, end, state, job, error) ? g_steal_pointer(&state) : NULL;
}

gboolean stirry_history_play(StirryHistory *history, const GPtrArray *gestures, StirryState **state,
                             const StirryJob *job, GError **error)
{
    GPtrArray *lines = history->lines;
    const guint first = lines->len;
    const int steps = step_count(lines);
    for (guint i = 0; i < gestures->len; i++)
        append(history, stirry_gesture_copy(g_ptr_array_index(gestures, i)));
    g_autoptr(StirryState) next = stirry_state_copy(*state);
    if (!play(lines, first, lines->len, next, job, error)) {
        g_ptr_array_set_size(lines, (int)first);
        return FALSE;
    }
    if (step_count(lines) > steps)
        g_ptr_array_set_size(history->undone, 0);
    thin_states(lines);
    stirry_state_free(*state);
    *state = g_steal_pointer(&next);
    return TRUE;
}

gboolean stirry_history_can_undo(const StirryHistory *history)
{
    return step_count(history->lines) > 0;
}

gboolean stirry_history_can_redo(const StirryHistory *history)
{
    return history->undone->len > 0;
}

gboolean stirry_history_undo(StirryHistory *history, StirryState **state, const StirryJob *job,
                             GError **error)
{
    GPtrArray *lines = history->lines, *stack = history->undone;
    guint first = lines->len - 1;
    while (!is_step(line_at(lines, first)))
        first--;
    StirryState *before = rebuild(lines, first, job, error);
    if (!before)
        return FALSE;
    Undone *undone = g_new(Undone, 1);
    *undone = (Undone){first, g_ptr_array_new_with_free_func(free_line), *state};
    while (lines->len > first)
        g_ptr_array_add(undone->lines, g_ptr_array_steal_index(lines, first));
    g_ptr_array_add(stack, undone);
    if (stack->len > INSTANT_STEPS) {
        Undone *old = g_ptr_array_index(stack, stack->len - 1 - INSTANT_STEPS);
        g_clear_pointer(&old->after, stirry_state_free);
        g_clear_pointer(&line_at(old->lines, 0)->before, stirry_state_free);
    }
    history->sealed = first;
    *state = before;
    return TRUE;
}

gboolean stirry_history_redo(StirryHistory *history, StirryState **state, const StirryJob *job,
                             GError **error)
{
    GPtrArray *lines = history->lines, *stack = history->undone;
    Undone *undone = g_ptr_array_index(stack, stack->len - 1);
    if (!undone->after) {
        /* Time may have passed since the undo; redo goes on from before that. */
        g_autoptr(GPtrArray) redone = g_ptr_array_new();
        g_ptr_array_extend(redone, lines, NULL, NULL);
        g_ptr_array_set_size(redone, (int)undone->first);
        g_ptr_array_extend(redone, undone->lines, NULL, NULL);
        Line *line = line_at(undone->lines, 0);
        if (!line->before && lines->len == undone->first)
            line->before = stirry_state_copy(*state);
        undone->after = rebuild(redone, redone->len, job, error);
        if (!undone->after)
            return FALSE;
    }
    g_ptr_array_set_size(lines, (int)undone->first);
    g_ptr_array_extend_and_steal(lines, g_steal_pointer(&undone->lines));
    stirry_state_free(*state);
    *state = g_steal_pointer(&undone->after);
    g_ptr_array_set_size(stack, (int)stack->len - 1);
    thin_states(lines);
    history->sealed = lines->len;
    return TRUE;
}
