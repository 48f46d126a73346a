#include "solver/paint/trace.h"

enum { STEPS = 5 }; /* each way from the seed */

/* A stroke's curve is a graph over its chord, which allows about this turn each way. */
static const float least_cosine_of_turn = 0.62f;

typedef struct {
    StirryPoint points[2 * STEPS + 1];
    int first, last;
} Line;

static StirryPoint offset(StirryPoint at, StirryPoint direction, float distance)
{
    return (StirryPoint){at.x + direction.x * distance, at.y + direction.y * distance};
}

static StirryPoint right_of(StirryPoint direction)
{
    return (StirryPoint){-direction.y, direction.x};
}

static float dot(StirryPoint a, StirryPoint b)
{
    return a.x * b.x + a.y * b.y;
}

/* Returns the field's direction, turned by the small angle `skew`, with the sign nearer `heading`.
 */
static StirryPoint direction_at(const StirryAxes *axes, StirryPoint at, StirryPoint heading,
                                float skew)
{
    const StirryGridTap tap = stirry_grid_tap(axes->x, at);
    const float x = stirry_grid_read(axes->x, tap), y = stirry_grid_read(axes->y, tap);
    const float length = stirry_length(x, y) + 1e-9f;
    const StirryPoint half = x >= 0 ? (StirryPoint){length + x, y} : (StirryPoint){y, length - x};
    return stirry_scaled_to(offset(half, right_of(half), skew), dot(half, heading) < 0 ? -1 : 1);
}

/* To the top of a parabola through the edge's strength here and on either side. */
static StirryPoint toward_crest(const StirryGuide *guide, StirryPoint at, StirryPoint heading)
{
    const float reach = 1.3f / STIRRY_MIDDLE_CELLS;
    const float left = stirry_grid_at(guide->edge, offset(at, right_of(heading), -reach));
    const float right = stirry_grid_at(guide->edge, offset(at, right_of(heading), reach));
    const float middle = stirry_grid_at(guide->edge, at);
    const float peak =
        (right - left) / (2 * stirry_max(2 * middle - left - right, 0.5f * middle) + 1e-6f);
    return offset(at, right_of(heading), reach * stirry_clamp(peak, -0.7f, 0.7f));
}

static gboolean can_go_on(const StirryGuide *guide, const StirryPath *path, StirryPoint at,
                          StirryLab colour)
{
    if (path->contour)
        return stirry_grid_at(guide->edge, at) > 0.45f;
    const StirryLab here = stirry_colours_near(path->narrow ? &guide->fine : &guide->soft, at);
    return stirry_lab_distance(here, colour) < path->tolerance;
}

static Line follow(const StirryGuide *guide, const StirryPath *path, StirryPoint *seed_heading)
{
    const StirryAxes *axes = path->narrow ? &guide->narrow : &guide->broad;
    const StirryLab colour =
        stirry_colours_near(path->narrow ? &guide->fine : &guide->soft, path->seed);
    const StirryPoint start = direction_at(axes, path->seed, (StirryPoint){1, 0}, path->skew);
    const float step = path->half_length / STEPS;
    Line line = {.points[STEPS] =
                     path->contour ? toward_crest(guide, path->seed, start) : path->seed};

    /* Both ends advance in turn, so that the processor can work on the two at once. */
    StirryPoint headings[2] = {{-start.x, -start.y}, start};
    int taken[2] = {0, 0};
    for (int n = 0; n < STEPS; n++)
        for (int end = 0; end < 2; end++) {
            const int sign = 2 * end - 1;
            if (taken[end] < n)
                continue;
            const StirryPoint from = line.points[STEPS + sign * n];
            const float skew = path->skew + path->curl * (float)(sign * n) * (1.f / STEPS);
            const StirryPoint heading =
                direction_at(axes, offset(from, headings[end], step / 2), headings[end], skew);
            StirryPoint to = offset(from, heading, step);
            if (path->contour)
                to = toward_crest(guide, to, heading);
            if ((float)sign * dot(heading, start) < least_cosine_of_turn ||
                !can_go_on(guide, path, to, colour))
                continue;
            headings[end] = heading;
            line.points[STEPS + sign * ++taken[end]] = to;
        }
    line.first = STEPS - taken[0];
    line.last = STEPS + taken[1];
    *seed_heading = start;
    return line;
}

void stirry_stroke_fit(StirryStroke *stroke, StirryPoint from, const StirryPoint *between,
                       StirryPoint to)
{
    const StirryPoint chord = {to.x - from.x, to.y - from.y};
    stroke->centre = offset(from, chord, 0.5f);
    if (chord.x != 0 || chord.y != 0)
        stroke->axis = stirry_scaled_to(chord, 1);
    stroke->half_length = stirry_max(stirry_length(chord.x, chord.y) / 2, 0.4f * stroke->radius);
    stroke->bend[0] = stroke->bend[1] = stroke->bend[2] = 0;
    if (!between)
        return;

    float t[3], factor[3];
    for (int i = 0; i < 3; i++) {
        const StirryPoint at = offset(between[i], stroke->centre, -1);
        t[i] = stirry_clamp(dot(at, stroke->axis) / stroke->half_length, -0.85f, 0.85f);
        factor[i] = dot(at, right_of(stroke->axis)) / (1 - t[i] * t[i]);
    }
    stroke->bend[0] = factor[1];
    if (t[1] - t[0] < 0.15f || t[2] - t[1] < 0.15f)
        return;
    const float rise = (factor[1] - factor[0]) / (t[1] - t[0]);
    const float bow = ((factor[2] - factor[1]) / (t[2] - t[1]) - rise) / (t[2] - t[0]);
    stroke->bend[2] = bow;
    stroke->bend[1] = rise - bow * (t[0] + t[1]);
    stroke->bend[0] = factor[0] - t[0] * (rise - bow * t[1]);
}

static void fit_curve(const Line *line, StirryPoint heading, StirryStroke *stroke)
{
    const int steps = line->last - line->first;
    const StirryPoint *first = line->points + line->first, *last = line->points + line->last;
    const StirryPoint between[3] = {first[(steps + 2) / 4], first[steps / 2],
                                    last[-((steps + 2) / 4)]};
    stroke->axis = heading;
    stirry_stroke_fit(stroke, *first, steps < 2 ? NULL : between, *last);
}

/* A broad stroke beside an edge is made narrower rather than spill over it. */
static float fitting_radius(const StirryGuide *guide, const StirryPath *path, StirryPoint heading)
{
    const StirryLab colour = stirry_colours_near(&guide->soft, path->seed);
    float worst = 0;
    for (int side = -1; side <= 1; side += 2) {
        const StirryPoint flank = offset(path->seed, right_of(heading), (float)side * path->radius);
        worst = stirry_max(worst,
                           stirry_lab_distance(stirry_colours_near(&guide->soft, flank), colour));
    }
    return path->radius * stirry_clamp(path->tolerance / (worst + 1e-6f), 0.5f, 1);
}

/* A contour is drawn with the arm: it passes over the little bumps of an edge. */
static void steady(Line *line)
{
    const Line rough = *line;
    for (int i = line->first + 1; i < line->last; i++) {
        const StirryPoint before = rough.points[i - 1], at = rough.points[i],
                          after = rough.points[i + 1];
        line->points[i] =
            (StirryPoint){(before.x + 2 * at.x + after.x) / 4, (before.y + 2 * at.y + after.y) / 4};
    }
}

static void move_to_dark_side(const StirryGuide *guide, float radius, StirryPoint heading,
                              Line *line)
{
    const StirryPoint seed = line->points[STEPS], right = right_of(heading);
    const float reach = 2.f / STIRRY_MIDDLE_CELLS;
    const gboolean darker_right = stirry_grid_at(guide->soft.l, offset(seed, right, reach)) <
                                  stirry_grid_at(guide->soft.l, offset(seed, right, -reach));
    for (int i = line->first; i <= line->last; i++)
        line->points[i] = offset(line->points[i], right, darker_right ? radius : -radius);
}

static StirryLab mean_colour(const StirryGuide *guide, const Line *line, int region)
{
    StirryLab mean = {0};
    float count = 0;
    for (int i = line->first; i <= line->last; i++) {
        const int cell = stirry_grid_index(guide->fine.l, line->points[i]);
        if (stirry_guide_region(guide, cell) == region)
            mean = stirry_lab_mix(mean, stirry_colours_get(&guide->fine, cell), 1 / ++count);
    }
    return mean;
}

/* Ends the line where it leaves its region: it would come in again as a stray mark. */
static void keep_to_region(const StirryGuide *guide, int region, Line *line)
{
    for (int i = STEPS + 1; i < line->last; i++)
        if (stirry_obstacles_region_of(guide->obstacles, line->points[i]) != region)
            line->last = i;
    for (int i = STEPS - 1; i > line->first; i--)
        if (stirry_obstacles_region_of(guide->obstacles, line->points[i]) != region)
            line->first = i;
}

gboolean stirry_trace(const StirryGuide *guide, const StirryPath *path, StirryStroke *stroke,
                      StirryLab *colour)
{
    StirryPoint heading;
    Line line = follow(guide, path, &heading);
    if (path->contour) {
        if (line.last - line.first < STEPS + 1)
            return FALSE;
        steady(&line);
        move_to_dark_side(guide, path->radius, heading, &line);
    }
    stroke->region =
        stirry_guide_region(guide, stirry_grid_index(guide->fine.l, line.points[STEPS]));
    if (guide->obstacles)
        keep_to_region(guide, stroke->region, &line);
    stroke->radius =
        path->narrow || path->contour ? path->radius : fitting_radius(guide, path, heading);
    fit_curve(&line, heading, stroke);
    *colour = mean_colour(guide, &line, stroke->region);
    return TRUE;
}
