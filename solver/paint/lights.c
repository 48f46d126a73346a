#include "solver/paint/lights.h"

#include "solver/paint/patches.h"

enum { RAYS = 24, RAY_STEPS = 6, MOST_LIGHTS = 9 };

/* What lies around a bright spot. */
typedef struct {
    float fading;          /* the share of steps outward on which it gets darker */
    float fall;            /* how much darker in all */
    float abruptness;      /* the share of that fall which comes in one step */
    float roundness;       /* the share of rays that leave the spot where a disc's edge would be */
    float circularity;     /* the same, more strictly */
    float lightness, open; /* at the rays' ends */
    float warmth;          /* how yellow the glow is */
    float crowding;        /* the share of rays that go on to meet something else bright */
    float figure;          /* the share of rays that end on a person or an animal */
} Surround;

static StirryPoint on_ray(StirryPoint centre, int ray, float distance)
{
    const float angle = (float)ray * (2 * STIRRY_PI / RAYS);
    return (StirryPoint){centre.x + distance * stirry_cos(angle),
                         centre.y + distance * stirry_sin(angle)};
}

/* Says whether the way from a spot's centre leaves it between two multiples of `edge`. */
static gboolean leaves_between(const StirryGrid *lightness, float level, StirryPoint centre,
                               StirryPoint edge, float inner, float outer)
{
    const StirryPoint inside = {centre.x + inner * edge.x, centre.y + inner * edge.y};
    const StirryPoint outside = {centre.x + outer * edge.x, centre.y + outer * edge.y};
    return stirry_grid_at(lightness, inside) >= level - 0.02f &&
           stirry_grid_at(lightness, outside) < level;
}

static Surround look_around(const StirryStudy *study, const StirryGrid *open, StirryPoint centre,
                            float core, float level)
{
    const StirryGrid *lightness = study->middle.l;
    const float reach = stirry_min(1.2f * core + 0.012f, 0.07f), share = 1.f / RAYS;
    Surround around = {0};
    for (int ray = 0; ray < RAYS; ray++) {
        float last = stirry_grid_at(lightness, on_ray(centre, ray, 0.8f * core));
        float steepest = 0, travelled = 1e-3f;
        for (int step = 1; step <= RAY_STEPS; step++) {
            const float distance = core + reach * (float)step / RAY_STEPS;
            const float fall = last - stirry_grid_at(lightness, on_ray(centre, ray, distance));
            around.fading += fall > 0.002f ? share / RAY_STEPS : 0;
            around.fall += share * fall;
            steepest = stirry_max(steepest, fall);
            travelled += fabsf(fall);
            last -= fall;
        }

        around.abruptness += share * steepest / travelled;
        const StirryPoint edge = on_ray((StirryPoint){0, 0}, ray, core);
        around.roundness +=
            leaves_between(lightness, level, centre, edge, 0.6f, 1.45f + 0.002f / core) ? share : 0;
        around.circularity +=
            leaves_between(lightness, level, centre, edge, 0.8f, 1.2f) ? share : 0;
        around.lightness += share * last;
        /* A strong glow is itself too steep to count as open. */
        around.open +=
            share *
            stirry_max(stirry_grid_at(open, on_ray(centre, ray, core + reach + 0.02f)),
                       stirry_grid_at(open, on_ray(centre, ray, 1.5f * core + reach + 0.02f)));

        around.figure +=
            stirry_grid_at(study->figure, on_ray(centre, ray, core + reach)) > 0.15f ? share : 0;
        float brightest = 0;
        for (int step = 0; step < RAY_STEPS; step++)
            brightest = stirry_max(
                brightest, stirry_grid_at(lightness, on_ray(centre, ray,
                                                            core + reach + 0.006f * (float)step)));
        around.crowding += brightest > stirry_max(last + 0.12f, 0.45f) ? share : 0;
        around.warmth +=
            share * stirry_grid_at(study->middle.b, on_ray(centre, ray, core + reach / 4));
    }
    return around;
}

/* Of the surroundings: a dark suit does not make it night. */
static float dark_share(const StirryStudy *study)
{
    float dark = 0, all = 1;
    for (int i = 0; i < stirry_grid_count(study->figure); i++)
        if (study->figure->values[i] < 0.2f) {
            dark += study->coarse.l->values[i] < 0.47f ? 1 : 0;
            all++;
        }
    return dark / all;
}

/* The sun and lamps burn out and glow: they fade slowly in every direction. Snow and glints end
 * at once, and a cloud is neither round nor warm. By day only the sun is a light. */
static gboolean glows(const Surround *around, float core, float level, gboolean night)
{
    if (around->fading <= 0.8f || around->fall <= 0.1f)
        return FALSE;
    if (night) {
        const gboolean burnt_out = level > 0.9f && around->fading > 0.88f &&
                                   around->abruptness < 0.38f &&
                                   (around->warmth > 0.015f || around->lightness < 0.52f);
        const gboolean amber = level > 0.7f && core > 0.002f && around->warmth > 0.05f &&
                               around->fading > 0.88f && around->lightness < 0.42f;
        /* A point among other points is a window or a lit eave, and rings would bury them. */
        const gboolean stands_out =
            core > 0.007f || (around->crowding < 0.06f && around->fading > 0.92f);
        return (burnt_out || amber) && stands_out && around->abruptness < 0.5f &&
               around->roundness > 0.5f && around->lightness < 0.6f + 6 * core;
    }
    return core > 0.012f && around->abruptness < 0.44f && around->roundness > 0.7f &&
           around->open > 0.25f && around->lightness > 0.62f && (level > 0.95f || core > 0.05f) &&
           (around->warmth > 0.022f || (around->fading > 0.95f && level > 0.95f));
}

/* The moon does not glow, but it stands alone in a dark, open sky, or is a disc on its edge. */
static gboolean is_moon(const Surround *around, float core)
{
    const gboolean alone = around->open > 0.96f && core < 0.03f;
    const gboolean disc = around->open > 0.55f && around->circularity > 0.75f &&
                          around->abruptness > 0.5f && core > 0.025f && core < 0.2f;
    return (alone || disc) && around->figure < 0.25f && core > 0.005f && around->lightness < 0.5f &&
           around->fall > 0.2f;
}

/* A star is a point in a dark, open sky, and one of many. The brightest in each part gets rings. */
static void add_stars(const StirryStudy *study, const StirryGrid *open, GArray *lights)
{
    const StirryGrid *fine = study->fine.l;
    const int part = STIRRY_FINE_CELLS / 7, bottom = fine->height * 2 / 3;
    g_autoptr(GArray) stars = g_array_new(FALSE, FALSE, sizeof(StirryLight));
    for (int top = part / 4; top < bottom - 3; top += part)
        for (int left = 3; left < fine->width - 3; left += part) {
            StirryLight star = {0};
            float brightest = 0.13f;
            for (int y = top; y < MIN(top + part, bottom); y++)
                for (int x = left; x < MIN(left + part, fine->width - 3); x++) {
                    const float *at = stirry_grid_row(fine, y) + x, *above = at - 3 * fine->width,
                                *below = at + 3 * fine->width;
                    if (*at - at[3] <= brightest)
                        continue;
                    float sky = stirry_max(at[-3], at[3]);
                    for (int k = -3; k <= 3; k++)
                        sky = stirry_max(sky, stirry_max(above[k], below[k]));
                    const StirryPoint centre = stirry_grid_centre(fine, x, y);
                    if (*at - sky > brightest && sky < 0.5f &&
                        stirry_grid_at(open, centre) > 0.9f) {
                        brightest = *at - sky;
                        star = (StirryLight){centre, 0.016f + 0.075f * stirry_min(brightest, 0.5f)};
                    }
                }
            if (star.radius > 0)
                g_array_append_val(stars, star);
        }
    if (stars->len >= 5)
        g_array_append_vals(lights, stars->data, stars->len);
}

static void add_spots(const StirryStudy *study, const StirryGrid *open, float level, gboolean night,
                      GArray *lights)
{
    const StirryGrid *lightness = study->middle.l;
    g_auto(StirryPatches) spots = stirry_patches_find(lightness, level, lightness);
    for (guint i = 0; i < spots.patches->len; i++) {
        const StirryPatch *spot = &g_array_index(spots.patches, StirryPatch, i);
        const float core = sqrtf((float)spot->cells / STIRRY_PI) / lightness->cells_per_unit.x;
        const Surround around = look_around(study, open, spot->centre, core, level);

        const gboolean in_upper_part = spot->centre.y < 0.75f * study->extent.height;
        /* A highlight on a figure, a gap between its limbs, or a scrap cut off by the frame. */
        if (stirry_grid_at(study->figure, spot->centre) > 0.2f || around.figure > 0.45f ||
            stirry_extent_depth(study->extent, spot->centre) < 0.008f)
            continue;
        if (glows(&around, core, level, night) ||
            (night && in_upper_part && is_moon(&around, core))) {
            const StirryLight light = {
                spot->centre,
                stirry_min(0.034f + 2.2f * core, stirry_max(0.14f + core / 4, 1.55f * core))};
            g_array_append_val(lights, light);
        }
    }
}

static int larger_first(const void *a, const void *b)
{
    const float first = ((const StirryLight *)a)->radius, second = ((const StirryLight *)b)->radius;
    return (first < second) - (first > second);
}

GArray *stirry_find_lights(const StirryStudy *study, const StirryGrid *open)
{
    const gboolean night = dark_share(study) > 0.7f;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(StirryLight));
    add_spots(study, open, 0.975f, night, found);
    add_spots(study, open, 0.92f, night, found);
    if (night) {
        add_spots(study, open, 0.74f, night, found);
        add_spots(study, open, 0.55f, night, found);
        add_stars(study, open, found);
    }
    g_array_sort(found, larger_first);

    GArray *lights = g_array_new(FALSE, FALSE, sizeof(StirryLight));
    for (guint i = 0; i < found->len && lights->len < (night ? MOST_LIGHTS : 1); i++) {
        const StirryLight *light = &g_array_index(found, StirryLight, i);
        float depth = INFINITY;
        const StirryLight *other =
            lights->len ? stirry_lights_nearest(lights, light->centre, &depth) : light;
        if (depth * other->radius > 0.65f * (other->radius + light->radius))
            g_array_append_val(lights, *light);
    }
    return lights;
}

const StirryLight *stirry_lights_nearest(const GArray *lights, StirryPoint at, float *depth)
{
    const StirryLight *nearest = &g_array_index(lights, StirryLight, 0);
    *depth = INFINITY;
    for (guint i = 0; i < lights->len; i++) {
        const StirryLight *light = &g_array_index(lights, StirryLight, i);
        const float radii = stirry_distance(at, light->centre) / light->radius;
        if (radii < *depth) {
            *depth = radii;
            nearest = light;
        }
    }
    return nearest;
}

static int ascending(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* A light's glow is as bright all the way round. What differs from the rest of its circle, then,
 * stands in front of it. */
static void add_halo(const StirryLight *light, const StirryGrid *lightness, StirryGrid *halo)
{
    enum { CIRCLES = 16 };
    const float outermost = 1.4f * light->radius;
    float usual[CIRCLES + 2];
    for (int circle = 0; circle < CIRCLES + 2; circle++) {
        float values[RAYS];
        for (int ray = 0; ray < RAYS; ray++)
            values[ray] = stirry_grid_at(
                lightness, on_ray(light->centre, ray, outermost * (float)circle / CIRCLES));
        qsort(values, RAYS, sizeof *values, ascending);
        usual[circle] = values[RAYS * 2 / 3];
    }
    const StirryPoint centre = light->centre;
    const int first =
        stirry_grid_index(halo, (StirryPoint){centre.x - outermost, centre.y - outermost});
    const int last =
        stirry_grid_index(halo, (StirryPoint){centre.x + outermost, centre.y + outermost});
    for (int y = first / halo->width; y <= last / halo->width; y++)
        for (int x = first % halo->width; x <= last % halo->width; x++) {
            const StirryPoint at = stirry_grid_centre(halo, x, y);
            const float out = stirry_unit(stirry_distance(at, centre) / outermost);
            const int circle = (int)(out * CIRCLES), i = y * halo->width + x;
            const float excess = lightness->values[i] - stirry_mix(usual[circle], usual[circle + 1],
                                                                   out * CIRCLES - (float)circle);
            const float behind =
                stirry_ramp(excess, -0.2f, -0.12f) * stirry_ramp(excess * out, 0.3f, 0.2f);
            halo->values[i] = stirry_max(halo->values[i], behind * stirry_ramp(out, 1, 0.75f));
        }
}

StirryGrid *stirry_lights_halo(const GArray *lights, const StirryGrid *lightness,
                               const StirryGrid *figure)
{
    StirryGrid *halo = stirry_grid_new_like(lightness);
    for (guint i = 0; i < lights->len; i++)
        add_halo(&g_array_index(lights, StirryLight, i), lightness, halo);
    for (int i = 0; lights->len && i < stirry_grid_count(halo); i++)
        if (halo->values[i] > 0)
            halo->values[i] *=
                stirry_ramp(stirry_grid_at(figure, stirry_grid_centre_of(halo, i)), 0.55f, 0.3f);
    return halo;
}
