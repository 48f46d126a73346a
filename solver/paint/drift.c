#include "solver/paint/drift.h"

#include "solver/flow/map.h"
#include "solver/paint/trace.h"

enum { JOINTS = 5, MIDDLE = JOINTS / 2 };

/* The share of a round for which a stroke and the next in its place are both there. */
static const float handover = 0.5f;
/* In picture units. A stroke that would travel no further stays where it is. */
static const float least_travel = 0.002f;
/* No stroke comes from further outside the picture than this. */
static const float deepest_mirror = 0.5f;
/* Over this distance a stroke comes most of the way into line with the current. */
static const float aligning_travel = 0.008f;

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

static StirryPoint from_to(StirryPoint from, StirryPoint to)
{
    return (StirryPoint){to.x - from.x, to.y - from.y};
}

/* The middle joint takes a `share` of its step, and the links keep their lengths and swing into
 * line with the current. Carried as paint is, a stroke would stretch, and tumble in every shear. */
static void advance(Spine *spine, const StirryPoint steps[JOINTS], float share)
{
    const Spine before = *spine;
    const StirryPoint step = {share * steps[MIDDLE].x, share * steps[MIDDLE].y};
    const float pace = stirry_length(steps[MIDDLE].x, steps[MIDDLE].y) + 1e-9f;
    const float pull = stirry_min(share * pace / aligning_travel, 2);
    spine->at[MIDDLE] = (StirryPoint){before.at[MIDDLE].x + step.x, before.at[MIDDLE].y + step.y};
    for (int n = 0; n < JOINTS - 1; n++) {
        const int side = n % 2 ? 1 : -1, outer = MIDDLE + side * (1 + n / 2), inner = outer - side;
        const StirryPoint link = from_to(before.at[inner], before.at[outer]);
        const StirryPoint sum = {steps[inner].x + steps[outer].x, steps[inner].y + steps[outer].y};
        const float size = stirry_length(sum.x, sum.y) + 0.3f * pace;
        const float along = pull * (link.x * sum.x + link.y * sum.y) / (size * size);
        const StirryPoint swung =
            stirry_scaled_to((StirryPoint){link.x + along * sum.x, link.y + along * sum.y},
                             stirry_length(link.x, link.y));
        spine->at[outer] =
            (StirryPoint){spine->at[inner].x + swung.x, spine->at[inner].y + swung.y};
    }
}

static void lay_along(StirryStroke *stroke, Spine spine)
{
    stirry_stroke_fit(stroke, spine.at[0], spine.at + 1, spine.at[JOINTS - 1]);
    /* A stroke that has been folded double cannot be drawn so. */
    const float *bend = stroke->bend;
    const float bow = fabsf(bend[0]) + 0.385f * fabsf(bend[1]) + 0.25f * fabsf(bend[2]);
    const float kept = stirry_min(0.8f * stroke->half_length / (bow + 1e-9f), 1);
    for (int i = 0; i < 3; i++)
        stroke->bend[i] *= kept;
}

/* --- Who travels --- */

/* Returns the box that paint at a point keeps within. */
static StirryBox range_of(const StirryDrift *drift, StirryPoint at)
{
    if (drift->current) {
        const StirryPoint way = stirry_current_at(drift->current, at);
        return stirry_box_between(from_to(way, at), (StirryPoint){at.x + way.x, at.y + way.y});
    }
    StirryBox range = stirry_box_between(at, at);
    for (guint n = drift->legs->len; n-- > 0;) {
        const StirryPoint step =
            stirry_current_at(&g_array_index(drift->legs, StirryLeg, n).origins, at);
        at = (StirryPoint){at.x + step.x, at.y + step.y};
        range = stirry_box_with(range, at);
    }
    return range;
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

/* Where the current crosses an edge, mirror images wait outside to follow those that move in. */
static void add_mirror_images(StirryDrift *drift, const StirryStroke *stroke, StirryExtent extent)
{
    for (int side = 0; side < 4; side++) {
        const gboolean sideways = side < 2, far = side % 2;
        const float edge = far ? sideways ? extent.width : extent.height : 0;
        const Traveller image = {mirror_image(*stroke, sideways, edge), TRUE, TRUE};
        const float depth = stirry_distance(image.stroke.centre, stroke->centre) / 2;
        if (depth > deepest_mirror)
            continue;
        const StirryBox range = range_of(drift, image.stroke.centre);
        const float outside[] = {-range.right, range.left - edge, -range.bottom, range.top - edge};
        if (outside[side] < stirry_min(stroke->half_length, depth - least_travel))
            g_array_append_val(drift->travellers, image);
    }
}

static StirryDrift *drift_new(StirryDrift parts, const StirryGuide *guide)
{
    StirryDrift *drift = g_memdup2(&parts, sizeof parts);
    const GArray *strokes = stirry_painting_ref(drift->painting)->strokes;
    float broad = 0;
    for (guint i = 0; i < strokes->len; i++)
        broad = stirry_max(broad, 0.45f * g_array_index(strokes, StirryStroke, i).radius);
    g_autoptr(GArray) underneath = g_array_new(FALSE, FALSE, sizeof(Traveller));
    drift->travellers = g_array_new(FALSE, FALSE, sizeof(Traveller));
    for (guint i = 0; i < strokes->len; i++) {
        const Traveller still = {g_array_index(strokes, StirryStroke, i)};
        const StirryStroke *stroke = &still.stroke;
        const StirryBox range = range_of(drift, spine_of(stroke).at[MIDDLE]);
        const float travel = stirry_length(range.right - range.left, range.bottom - range.top);
        const Traveller traveller = {*stroke, travel > least_travel &&
                                                  !stirry_region_is_obstacle(stroke->region)};
        g_array_append_val(drift->travellers, traveller);
        if (traveller.moves)
            add_mirror_images(drift, stroke, guide->extent);
        /* Beyond an edge the current is a guess, and a long way drives strokes into clumps. Either
         * may leave gaps, which strokes that stay behind show through. */
        const gboolean by_edge =
            stirry_extent_depth(guide->extent, stroke->centre) < stirry_min(travel, 0.1f);
        if (traveller.moves && drift->legs &&
            (by_edge || (travel > 0.3f && stroke->radius > broad)))
            g_array_append_val(underneath, still);
    }
    g_array_prepend_vals(drift->travellers, underneath->data, underneath->len);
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
    for (int n = (int)legs->len - 1; n >= 0 && g_array_index(legs, StirryLeg, n).end > time; n--) {
        const StirryLeg *leg = &g_array_index(legs, StirryLeg, n);
        StirryPoint steps[JOINTS];
        for (int i = 0; i < JOINTS; i++)
            steps[i] = stirry_current_at(&leg->origins, spine.at[i]);
        advance(&spine, steps, stirry_min((leg->end - time) / (leg->end - leg->start), 1));
        furthest = stirry_max(furthest, stirry_distance(spine.at[MIDDLE], home));
    }
    if (furthest > 0)
        lay_along(stroke, spine);
    /* The finished painting has none of these, and some reach into it. */
    if (traveller->mirrored)
        stroke->opacity *= stirry_ramp(furthest, 0, 0.02f);
}

static StirryPoint turned(StirryPoint vector, StirryPoint turn)
{
    return (StirryPoint){vector.x * turn.x - vector.y * turn.y,
                         vector.x * turn.y + vector.y * turn.x};
}

/* `age` is in rounds, and 0 where the stroke was painted. One is whole before the last one fades.
 */
static void go_round(const StirryCurrent *current, float age, StirryStroke *stroke)
{
    stroke->opacity *= stirry_ramp(fabsf(age), 0.5f + handover / 2, 0.5f);
    if (stroke->opacity <= 0)
        return;
    const StirryPoint home = spine_of(stroke).at[MIDDLE];
    const StirryPoint shift = stirry_current_shift(current, home, age);
    const StirryPoint middle = {home.x + shift.x, home.y + shift.y};

    /* It turns as the current does. Falling into line with it would make rings of the spirals. */
    const StirryPoint was = stirry_current_at(current, home),
                      now = stirry_current_at(current, middle);
    const StirryPoint turn = stirry_scaled_to(
        (StirryPoint){was.x * now.x + was.y * now.y + 25 * least_travel * least_travel,
                      was.x * now.y - was.y * now.x},
        1);
    const StirryPoint to_centre = turned(from_to(home, stroke->centre), turn);
    stroke->centre = (StirryPoint){middle.x + to_centre.x, middle.y + to_centre.y};
    stroke->axis = turned(stroke->axis, turn);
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

static void mark(StirryGrid *grid, StirryBox box)
{
    const StirryRect cells = stirry_grid_cells_in(grid, box);
    for (int y = cells.y; y < cells.y + cells.height; y++)
        for (int x = cells.x; x < cells.x + cells.width; x++)
            stirry_grid_row(grid, y)[x] = 1;
}

StirryPainting *stirry_drift_painting(const StirryDrift *drift, float time, StirryGrid *astir,
                                      const StirryJob *job)
{
    const guint most = 2 * drift->travellers->len;
    GArray *strokes = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(StirryStroke)), most);
    const Moment work = {drift, time, (StirryStroke *)strokes->data};
    stirry_run(job, &place_travellers, &work, (int)drift->travellers->len, 256);
    guint count = 0;
    for (guint i = 0; i < most; i++) {
        if (work.strokes[i].opacity <= 0)
            continue;
        if (g_array_index(drift->travellers, Traveller, i / 2).moves)
            mark(astir, stirry_stroke_box(&work.strokes[i]));
        work.strokes[count++] = work.strokes[i];
    }
    return stirry_painting_with_strokes(drift->painting, g_array_set_size(strokes, count));
}
