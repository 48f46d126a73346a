#include "solver/paint/drift.h"

#include "solver/paint/trace.h"

enum { JOINTS = 5, MIDDLE = JOINTS / 2, LOOP_STEPS = 4 };

/* The share of a round for which a stroke and the next in its place are both there. */
static const float handover = 0.5f;
/* In picture units. A stroke that would travel no further stays where it is. */
static const float least_travel = 0.002f;

typedef struct {
    StirryStroke stroke;
    gboolean moves, mirrored;
} Traveller;

struct StirryDrift {
    StirryPainting *painting;
    GArray *travellers;
    GArray *legs;                 /* of a run, or NULL */
    const StirryCurrent *current; /* of a loop, or NULL */
};

/* Points along a stroke's middle line. */
typedef struct {
    StirryPoint at[JOINTS];
} Spine;

static Spine spine_of(const StirryStroke *stroke)
{
    Spine spine;
    for (int i = 0; i < JOINTS; i++) {
        const float t = (float)(i - MIDDLE) / MIDDLE, along = t * stroke->half_length;
        const float right =
            (1 - t * t) * (stroke->bend[0] + t * (stroke->bend[1] + t * stroke->bend[2]));
        spine.at[i] =
            (StirryPoint){stroke->centre.x + stroke->axis.x * along - stroke->axis.y * right,
                          stroke->centre.y + stroke->axis.y * along + stroke->axis.x * right};
    }
    return spine;
}

static float distance(StirryPoint a, StirryPoint b)
{
    return stirry_length(a.x - b.x, a.y - b.y);
}

/* Each joint goes its own way, but at the pace of the middle one, as a snake does. At their own
 * paces they would stretch the stroke, and tumble it wherever the current shears. */
static void advance(Spine *spine, const StirryPoint steps[JOINTS], float share)
{
    const float pace = stirry_length(steps[MIDDLE].x, steps[MIDDLE].y);
    for (int i = 0; i < JOINTS; i++) {
        const float own = stirry_length(steps[i].x, steps[i].y);
        const float taken = pace / (stirry_max(own, 0.5f * pace) + 1e-12f);
        const float borrowed = stirry_unit(1 - 2 * own / (pace + 1e-12f));
        spine->at[i].x += share * (taken * steps[i].x + borrowed * steps[MIDDLE].x);
        spine->at[i].y += share * (taken * steps[i].y + borrowed * steps[MIDDLE].y);
    }
}

static void lay_along(StirryStroke *stroke, Spine spine)
{
    const StirryPoint middle = spine.at[MIDDLE];
    const float chord = distance(spine.at[0], spine.at[JOINTS - 1]) / (2 * stroke->half_length);
    const float scale = stirry_min(1 / (chord + 1e-6f), 1.5f);
    for (int i = 0; i < JOINTS; i++)
        spine.at[i] = (StirryPoint){stirry_mix(middle.x, spine.at[i].x, scale),
                                    stirry_mix(middle.y, spine.at[i].y, scale)};
    stirry_stroke_fit(stroke, spine.at[0], spine.at + 1, spine.at[JOINTS - 1]);
    /* A stroke that has been folded double cannot be drawn so. */
    const float *bend = stroke->bend;
    const float bow = fabsf(bend[0]) + 0.385f * fabsf(bend[1]) + 0.25f * fabsf(bend[2]);
    const float kept = stirry_min(0.8f * stroke->half_length / (bow + 1e-9f), 1);
    for (int i = 0; i < 3; i++)
        stroke->bend[i] *= kept;
}

/* --- Who travels --- */

/* Returns how far paint at a point is moved in all, across and down. */
static StirryPoint reach_at(const StirryDrift *drift, StirryPoint at)
{
    StirryPoint reach = {0, 0};
    for (guint i = 0; i < (drift->legs ? drift->legs->len : 1); i++) {
        const StirryPoint step = stirry_current_at(
            drift->legs ? &g_array_index(drift->legs, StirryLeg, i).origins : drift->current, at);
        reach = (StirryPoint){reach.x + fabsf(step.x), reach.y + fabsf(step.y)};
    }
    return reach;
}

static StirryStroke mirror_image(StirryStroke stroke, gboolean sideways, float edge)
{
    float *position = sideways ? &stroke.centre.x : &stroke.centre.y;
    *position = 2 * edge - *position;
    *(sideways ? &stroke.axis.x : &stroke.axis.y) *= -1;
    for (int i = 0; i < 3; i++)
        stroke.bend[i] *= -1;
    stroke.key = stirry_hash(stroke.key, 200);
    return stroke;
}

/* Where the current crosses an edge, mirror images wait outside to take the place of those that go.
 */
static void add_mirror_images(StirryDrift *drift, const StirryStroke *stroke, StirryExtent extent)
{
    for (int side = 0; side < 4; side++) {
        const gboolean sideways = side < 2;
        const float edge = side % 2 ? sideways ? extent.width : extent.height : 0;
        const Traveller image = {mirror_image(*stroke, sideways, edge), TRUE, TRUE};
        const float depth = distance(image.stroke.centre, stroke->centre) / 2;
        if (depth > 0.4f)
            continue;
        const StirryPoint reach = reach_at(drift, image.stroke.centre);
        const float crossing = sideways ? reach.x : reach.y;
        if (crossing > 2 * least_travel && depth < 1.5f * crossing + stroke->half_length)
            g_array_append_val(drift->travellers, image);
    }
}

static StirryDrift *drift_new(StirryDrift parts, const StirryGuide *guide)
{
    StirryDrift *drift = g_memdup2(&parts, sizeof parts);
    const GArray *strokes = stirry_painting_ref(drift->painting)->strokes;
    drift->travellers = g_array_new(FALSE, FALSE, sizeof(Traveller));
    for (guint i = 0; i < strokes->len; i++) {
        Traveller traveller = {g_array_index(strokes, StirryStroke, i)};
        const StirryPoint reach = reach_at(drift, spine_of(&traveller.stroke).at[MIDDLE]);
        traveller.moves = !stirry_region_is_obstacle(traveller.stroke.region) &&
                          stirry_length(reach.x, reach.y) > least_travel;
        g_array_append_val(drift->travellers, traveller);
        if (traveller.moves)
            add_mirror_images(drift, &traveller.stroke, guide->extent);
    }
    return drift;
}

StirryDrift *stirry_drift_new_run(StirryPainting *painting, const StirryGuide *guide, GArray *legs)
{
    return drift_new((StirryDrift){painting, .legs = g_array_ref(legs)}, guide);
}

StirryDrift *stirry_drift_new_loop(StirryPainting *painting, const StirryGuide *guide,
                                   const StirryCurrent *current)
{
    return drift_new((StirryDrift){painting, .current = current}, guide);
}

void stirry_drift_free(StirryDrift *drift)
{
    stirry_painting_unref(drift->painting);
    g_array_unref(drift->travellers);
    g_clear_pointer(&drift->legs, g_array_unref);
    g_free(drift);
}

/* --- One moment --- */

static void go_back(const Traveller *traveller, const GArray *legs, float time,
                    StirryStroke *stroke)
{
    Spine spine = spine_of(stroke);
    const StirryPoint home = spine.at[MIDDLE];
    float furthest = 0;
    for (guint n = legs->len; n-- > 0 && g_array_index(legs, StirryLeg, n).end > time;) {
        const StirryLeg *leg = &g_array_index(legs, StirryLeg, n);
        StirryPoint steps[JOINTS];
        for (int i = 0; i < JOINTS; i++)
            steps[i] = stirry_current_at(&leg->origins, spine.at[i]);
        advance(&spine, steps, stirry_min((leg->end - time) / (leg->end - leg->start), 1));
        furthest = stirry_max(furthest, distance(spine.at[MIDDLE], home));
    }
    if (furthest > 0)
        lay_along(stroke, spine);
    /* The finished painting has none of these, and some reach into it. */
    if (traveller->mirrored)
        stroke->opacity *= stirry_ramp(furthest, 0, 0.02f);
}

/* `age` is in rounds, and 0 where the stroke was painted. One is whole before the last one fades.
 */
static void go_round(const StirryCurrent *current, float age, StirryStroke *stroke)
{
    stroke->opacity *= stirry_ramp(fabsf(age), 0.5f + handover / 2, 0.5f);
    if (stroke->opacity <= 0)
        return;
    Spine spine = spine_of(stroke);
    for (int n = 0; n < LOOP_STEPS; n++) {
        StirryPoint steps[JOINTS];
        for (int i = 0; i < JOINTS; i++)
            steps[i] = stirry_current_step(current, spine.at[i], age / LOOP_STEPS);
        advance(&spine, steps, 1);
    }
    lay_along(stroke, spine);
}

typedef struct {
    const StirryDrift *drift;
    float time;
    StirryStroke *strokes; /* two for each traveller; those with no opacity are left out */
} Moment;

STIRRY_KERNEL(place_travellers, Moment)
{
    const StirryDrift *drift = work->drift;
    for (int i = begin; i < end; i++) {
        const Traveller *traveller = &g_array_index(drift->travellers, Traveller, i);
        StirryStroke *pair = work->strokes + 2 * (size_t)i;
        pair[0] = pair[1] = traveller->stroke;
        if (traveller->moves && drift->current) {
            const float rounds = work->time + stirry_random(traveller->stroke.key, 201);
            const float age = rounds - (float)stirry_floor(rounds);
            go_round(drift->current, age, &pair[0]);
            go_round(drift->current, age - 1, &pair[1]);
            continue;
        }
        pair[1].opacity = 0;
        if (traveller->moves)
            go_back(traveller, drift->legs, work->time, &pair[0]);
    }
}

StirryPainting *stirry_drift_painting(const StirryDrift *drift, float time, const StirryJob *job)
{
    const guint most = 2 * drift->travellers->len;
    GArray *strokes = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(StirryStroke)), most);
    const Moment work = {drift, time, (StirryStroke *)strokes->data};
    stirry_run(job, &place_travellers, &work, (int)drift->travellers->len, 256);
    guint count = 0;
    for (guint i = 0; i < most; i++)
        if (work.strokes[i].opacity > 0)
            work.strokes[count++] = work.strokes[i];
    return stirry_painting_with_strokes(drift->painting, g_array_set_size(strokes, count));
}
