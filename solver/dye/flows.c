#include "solver/dye/flows.h"

#include "solver/dye/look.h"
#include "solver/flow/resample.h"

enum { LEVEL_CELLS = 384 };

typedef struct {
    StirryOpening *opening;
    const StirryPicture *picture;
    const StirrySettings *settings;
    StirryExtent extent;
    uint32_t key;
    float size;      /* of its waves, curls and drops */
    gboolean steady; /* the warp engine */
    float lightness; /* of the picture, 0 to 1 */
    guint32 rgb;     /* of its ink */
    StirryLinear ink;
    const StirryObstacles *obstacles; /* may be NULL */
} Flow;

static StirryLinear tint(const Flow *flow, guint32 rgb, float alpha)
{
    StirryLinear colour = stirry_picture_colour(flow->picture, rgb);
    colour.a = alpha;
    return colour;
}

static StirryLinear ink(const Flow *flow, float alpha)
{
    return (StirryLinear){flow->ink.r, flow->ink.g, flow->ink.b, alpha};
}

static float noise(const Flow *flow, uint32_t kind, StirryPoint at, float length)
{
    return stirry_noise_2d(flow->key + kind, (0.8f * at.x + 0.6f * at.y) / length + 40,
                           (0.8f * at.y - 0.6f * at.x) / length + 40);
}

/* From 0 to 1: fine layers, which the flow draws out into veils. */
static float layers(const Flow *flow, float x)
{
    return stirry_ramp(stirry_noise(flow->key, x) + 0.6f * stirry_noise(flow->key + 1, 2.7f * x),
                       -0.7f, 0.7f);
}

static StirryGrid *fill(const Flow *flow, float cells_per_unit,
                        float (*value)(const Flow *, StirryPoint))
{
    StirryGrid *grid = stirry_grid_new(flow->extent, cells_per_unit);
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++)
            stirry_grid_row(grid, y)[x] = value(flow, stirry_grid_centre(grid, x, y));
    return grid;
}

static void lay(const Flow *flow, float (*level)(const Flow *, StirryPoint),
                StirryLinear (*shade)(const Flow *, float level))
{
    if (flow->settings->flow_dye <= 0)
        return;
    g_autofree StirryLinear *shades = g_new(StirryLinear, STIRRY_COAT_SHADES);
    for (int i = 0; i < STIRRY_COAT_SHADES; i++) {
        shades[i] = shade(flow, (float)i / (STIRRY_COAT_SHADES - 1));
        shades[i].a *= flow->settings->flow_dye;
    }
    flow->opening->coat = stirry_coat_new_pattern(fill(flow, LEVEL_CELLS, level), shades);
}

/* Drag would stop a flow short, so it starts fast enough to get as far in its first second. */
static void launch(const Flow *flow, float (*stream)(const Flow *, StirryPoint))
{
    const float drag = flow->steady ? 0 : stirry_min(flow->settings->drag, 3);
    const float boost = drag > 0.01f ? drag / (1 - stirry_exp(-drag)) : 1;
    g_autoptr(StirryGrid) grid = fill(flow, (float)flow->settings->resolution, stream);
    g_autofree StirryPoint *slopes = g_new(StirryPoint, grid->width);
    StirryGrid *u = flow->opening->u = stirry_grid_new_like(grid);
    StirryGrid *v = flow->opening->v = stirry_grid_new_like(grid);
    for (int y = 0; y < grid->height; y++) {
        stirry_grid_slopes(grid, y, slopes);
        for (int x = 0; x < grid->width; x++) {
            stirry_grid_row(u, y)[x] = boost * slopes[x].y;
            stirry_grid_row(v, y)[x] = -boost * slopes[x].x;
        }
    }
}

/* Returns how far a point lies along gravity from the picture's middle, and across it. */
static StirryPoint fallen(const Flow *flow, StirryPoint at)
{
    const float angle = flow->settings->gravity_angle * (STIRRY_PI / 180);
    const float right = stirry_cos(angle), down = -stirry_sin(angle);
    const float x = at.x - flow->extent.width / 2, y = at.y - flow->extent.height / 2;
    return (StirryPoint){x * down - y * right, x * right + y * down};
}

/* Returns how far gravity leads from the picture's middle to its edge. */
static float depth_of(const Flow *flow)
{
    const float angle = flow->settings->gravity_angle * (STIRRY_PI / 180);
    return 0.5f / stirry_max(fabsf(stirry_cos(angle)) / flow->extent.width,
                             fabsf(stirry_sin(angle)) / flow->extent.height);
}

/* Takes some of the drag off what weight drives. */
static float drive(const Flow *flow)
{
    return 1 + 0.3f * stirry_min(flow->settings->drag, 3);
}

/* --- Kelvin–Helmholtz --- */

static float wavelength(const Flow *flow)
{
    return flow->extent.width / stirry_max(roundf(flow->extent.width / (0.36f * flow->size)), 1);
}

/* Two streams, which slacken far from the layer, with a row of eddies between them. */
static float shear_stream(const Flow *flow, StirryPoint at)
{
    const float length = wavelength(flow), y = (at.y - flow->extent.height / 2) / length;
    const float x = at.x / length + 0.1f * stirry_noise(flow->key, 0.7f * at.x / length);
    const float wave = stirry_cos(2 * STIRRY_PI * x) * (1 + 0.2f * stirry_noise(flow->key + 1, x));
    const float apart =
        flow->steady ? stirry_length(stirry_length(y, 0.1f), 0) : stirry_length(y, 0.05f);
    const float eddies =
        (flow->steady ? 0.11f : 0.03f) * wave * stirry_exp(-2 * STIRRY_PI * (apart - 0.05f));
    return -1.5f * length * length *
           (0.5f * (1 - stirry_exp(-(apart + apart * apart) * 1.6f)) + eddies);
}

static float shear_level(const Flow *flow, StirryPoint at)
{
    return 0.5f + (at.y - flow->extent.height / 2) / (2 * wavelength(flow));
}

static StirryLinear shear_shade(const Flow *flow, float level)
{
    const float grain = layers(flow, 130 * level);
    if (level < 0.5f)
        return tint(flow, 0x0b1c4a,
                    0.62f * stirry_ramp(level, 0.25f, 0.52f) * (0.75f + 0.25f * grain));
    const float foam = stirry_exp(-(level - 0.5f) * 22) * stirry_ramp(level, 0.75f, 0.5f);
    return ink(flow, foam * stirry_mix(0.35f + 0.65f * grain, 1, foam * foam));
}

static void kelvin_helmholtz(const Flow *flow)
{
    flow->opening->open_edges = TRUE;
    launch(flow, shear_stream);
    lay(flow, shear_level, shear_shade);
}

/* --- Soap film --- */

static float film_stream(const Flow *flow, StirryPoint at)
{
    const StirryExtent extent = flow->extent;
    const float margin = 0.2f * stirry_min(extent.width, extent.height), size = flow->size;
    const float free = stirry_ramp(stirry_min(at.x, extent.width - at.x), 0, margin) *
                       stirry_ramp(stirry_min(at.y, extent.height - at.y), 0, margin);
    float stream = 0;
    for (uint32_t wave = 0; wave < 28; wave++) {
        const uint32_t key = stirry_hash(flow->key, wave);
        const float angle = 2.4f * (float)wave, length = size * (0.5f - 0.013f * (float)wave);
        const float along = (at.x * stirry_cos(angle) + at.y * stirry_sin(angle)) / length;
        stream += length * stirry_sin(2 * STIRRY_PI * (along + stirry_random(key, 0)));
    }
    return 0.0075f * size * free * stream;
}

static float film_level(const Flow *flow, StirryPoint at)
{
    return 0.08f + 0.84f * at.y / flow->extent.height + 0.07f * noise(flow, 2, at, 0.4f);
}

/* The colours of a film that thickens downward, by interference at three wavelengths. */
static StirryLinear film_shade(const Flow *flow, float level)
{
    const float path = 380 + 1100 * level; /* in nanometres */
    const float r = stirry_sin(STIRRY_PI * path / 620), g = stirry_sin(STIRRY_PI * path / 535),
                b = stirry_sin(STIRRY_PI * path / 450);
    const float grain = stirry_ramp(layers(flow, 45 * level), 0.3f, 1.2f);
    return (StirryLinear){0.06f + 0.94f * r * r, 0.06f + 0.8f * g * g, 0.06f + 0.94f * b * b,
                          0.04f + 0.5f * grain * grain * grain * grain};
}

static void soap_film(const Flow *flow)
{
    launch(flow, film_stream);
    lay(flow, film_level, film_shade);
}

/* --- Rayleigh–Taylor --- */

/* Returns how far a point lies above the rippled underside of the heavy layer. */
static float above_underside(const Flow *flow, StirryPoint at)
{
    const StirryPoint place = fallen(flow, at);
    const float length = 0.27f * flow->size, x = place.x / length;
    const float ripple =
        stirry_cos(2 * STIRRY_PI * (x + 0.3f * stirry_noise(flow->key, 0.8f * x))) *
        (1 + 0.5f * stirry_noise(flow->key + 1, x));
    return 0.04f * length * ripple - 0.25f * depth_of(flow) - place.y;
}

static float layer_load(const Flow *flow, StirryPoint at)
{
    return 2.1f * flow->size * drive(flow) *
           stirry_ramp(above_underside(flow, at), -0.008f, 0.008f);
}

static float layer_level(const Flow *flow, StirryPoint at)
{
    return 0.25f + above_underside(flow, at);
}

static StirryLinear layer_shade(const Flow *flow, float level)
{
    const float above = level - 0.25f, grain = layers(flow, 110 * level);
    if (above < 0)
        return tint(flow, flow->lightness < 0.42f ? 0x050a20 : 0xfff6e3,
                    0.6f * stirry_ramp(above, -0.03f, 0) * grain);
    const float dense = stirry_exp(-above * 11) * stirry_ramp(above, 0.3f, 0.1f);
    return ink(flow, dense * stirry_mix(0.45f + 0.55f * grain, 1, dense * dense));
}

static void rayleigh_taylor(const Flow *flow)
{
    flow->opening->load = fill(flow, LEVEL_CELLS, layer_load);
    lay(flow, layer_level, layer_shade);
}

/* --- Ink --- */

/* Returns a point's place from the middle of the drop, in its radii. */
static StirryPoint in_radii(const Flow *flow, StirryPoint at)
{
    const float depth = depth_of(flow), radius = 0.3f * stirry_min(depth, 0.5f) * flow->size;
    const StirryPoint place = fallen(flow, at);
    return (StirryPoint){place.x / radius, (place.y + depth) / radius - 1.25f};
}

/* Is 1 on the rim of the drop, which has splashed into lobes. */
static float from_drop(const Flow *flow, StirryPoint off)
{
    return stirry_length(0.8f * off.x, 1.1f * off.y) *
           (1 + 0.15f * noise(flow, 3, off, 0.4f) + 0.05f * noise(flow, 4, off, 0.17f));
}

static float drop_load(const Flow *flow, StirryPoint at)
{
    return 6 * depth_of(flow) * drive(flow) *
           stirry_ramp(from_drop(flow, in_radii(flow, at)), 1.05f, 0.9f);
}

/* A neck joins the drop to the ink that it left on the surface, and feeds its wake. */
static float drop_level(const Flow *flow, StirryPoint at)
{
    const StirryPoint off = in_radii(flow, at);
    const float below = stirry_max(off.y + 1.25f, 0);
    const float neck =
        fabsf(off.x) / (0.45f + 1.5f * stirry_exp(-5 * below)) + 0.35f + 2 * stirry_max(off.y, 0);
    return stirry_min(stirry_min(from_drop(flow, off), neck) / 2, 1);
}

/* Thin ink is paler and purer, as light passes through it. Dark ink has clear water around it. */
static StirryLinear drop_shade(const Flow *flow, float level)
{
    const float radius = 2 * level, grain = layers(flow, 15 * radius);
    const float dense =
        radius < 1 ? 0.3f + 0.68f * grain : 0.7f * stirry_ramp(radius, 1.5f, 0.9f) * grain * grain;
    const float deep = stirry_luminance(flow->ink) > 0.2f ? stirry_mix(0.3f, 1, grain)
                                                          : stirry_mix(3.5f, 0.5f, grain);
    const StirryLinear veil = {stirry_unit(flow->ink.r * deep), stirry_unit(flow->ink.g * deep),
                               stirry_unit(flow->ink.b * deep), dense * (2 - dense)};
    return stirry_linear_over(veil, tint(flow, 0xcfe4ff, 0.3f * stirry_ramp(radius, 1.7f, 0.8f)));
}

static void ink_drop(const Flow *flow)
{
    flow->opening->load = fill(flow, LEVEL_CELLS, drop_load);
    lay(flow, drop_level, drop_shade);
}

/* --- Smoke --- */

static float draught_stream(const Flow *flow, StirryPoint at)
{
    return 0.0012f * noise(flow, 5, at, 0.25f);
}

static float dusk_level(const Flow *flow, StirryPoint at)
{
    return stirry_unit(fabsf(fallen(flow, at).x) / (0.95f * flow->size));
}

/* Pale smoke shows only against the dark. */
static StirryLinear dusk_shade(const Flow *flow, float level)
{
    const float left = stirry_clamp(0.25f / (flow->lightness + 0.01f), 0.5f, 1);
    const float dimmed = stirry_mix(1, left, stirry_ramp(level, 1, 0));
    return tint(flow, 0x04060e, 1 - dimmed * dimmed * dimmed);
}

/* Returns the lowest place on the picture's middle line that is clear of obstacles. */
static StirryPoint foot_of_smoke(const Flow *flow)
{
    const float angle = flow->settings->gravity_angle * (STIRRY_PI / 180), depth = depth_of(flow);
    const StirryPoint down = {depth * stirry_cos(angle), -depth * stirry_sin(angle)};
    StirryPoint at = {0};
    for (int step = 0, clear = 0; step < 80 && clear < 3; step++) {
        const float way = 0.92f - 0.02f * (float)step;
        at = (StirryPoint){flow->extent.width / 2 + way * down.x,
                           flow->extent.height / 2 + way * down.y};
        const gboolean held =
            flow->obstacles &&
            stirry_region_is_obstacle(stirry_obstacles_region_of(flow->obstacles, at));
        clear = held ? -2 : clear + 1;
    }
    return at;
}

static void smoke(const Flow *flow)
{
    StirryOpening *opening = flow->opening;
    const float heat = 0.45f * drive(flow) * drive(flow) * sqrtf(drive(flow));
    opening->open_edges = TRUE;
    opening->source = (StirryFixture){
        {STIRRY_TOOL_SOURCE, 0.036f * flow->size, 1, 0.5f, .colour = flow->rgb, .heat = heat},
        foot_of_smoke(flow),
        .waver = 0.005f * flow->size,
        .faintness = 1 - flow->settings->flow_dye};
    opening->slip = 0.97f * flow->settings->flow_dye;
    opening->haste = 4;
    opening->head_start = STIRRY_TICKS_PER_SECOND;
    launch(flow, draught_stream);
    /* Obstacles cannot be dimmed, and would stand out as cut-outs. */
    if (stirry_luminance(flow->ink) > 0.2f && !flow->obstacles)
        lay(flow, dusk_level, dusk_shade);
}

/* --- Marbling --- */

static float stone_level(const Flow *flow, StirryPoint at)
{
    const float size = flow->size;
    return 0.5f + 0.3f * noise(flow, 7, at, 0.3f * size) + 0.16f * noise(flow, 8, at, 0.13f * size);
}

/* Veins of ink, with the picture between them. */
static StirryLinear stone_shade(const Flow *flow, float level)
{
    const float place = 6 * level, part = place - floorf(place);
    if (part < 0.035f || (part > 0.21f && part < 0.25f))
        return tint(flow, 0xfff6e3, 1);
    if (part < 0.21f)
        return (int)place % 2 ? ink(flow, 1) : tint(flow, 0xdfa636, 1);
    return tint(flow, 0x0c1230, part < 0.28f ? 0.85f : 0);
}

static void add_combing(const Flow *flow, float seconds, StirryComb comb)
{
    StirryOpening *opening = flow->opening;
    const StirryCombing *last =
        opening->combing_count ? &opening->combings[opening->combing_count - 1] : NULL;
    comb.origin = (StirryPoint){flow->extent.width / 2, flow->extent.height / 2};
    comb.shift *= flow->size;
    comb.falloff *= flow->size;
    comb.spacing *= flow->size;
    comb.drift = comb.tines ? -2 * comb.falloff / comb.spacing : 0; /* so the picture stays put */
    opening->combings[opening->combing_count++] =
        (StirryCombing){comb, last ? last->first_tick + last->ticks : 0,
                        (int)lroundf(seconds * STIRRY_TICKS_PER_SECOND)};
}

/* To and fro, then down with a fine comb for the nonpareil, which is then waved and gathered. */
static void marbling(const Flow *flow)
{
    lay(flow, stone_level, stone_shade);
    add_combing(flow, 0.4f, (StirryComb){.way = {1, 0}, .shift = 0.2f, .spacing = 0.19f});
    add_combing(flow, 0.6f, (StirryComb){.way = {0, -1}, -0.2f, 0.022f, 0.06f, 4001});
    add_combing(flow, 1, (StirryComb){.way = {1, 0}, .shift = 0.05f, .spacing = 0.42f});
    add_combing(flow, 1, (StirryComb){.way = {0, 1}, 0.3f, 0.06f, 0.3f, 4001});
}

/* --- All --- */

static float lightness_of(StirryPicture *picture, const StirryJob *job)
{
    const StirryGrid cells = stirry_grid_shape(picture->extent, 16);
    const StirryMotion still = {picture->width, picture->height};
    g_autofree float *pixels = stirry_resample_cells(picture, &still, &cells, job);
    float total = 0;
    for (int i = 0; i < stirry_grid_count(&cells); i++)
        total += stirry_mix(1, sqrtf(stirry_luminance(stirry_linear_of(pixels + 4 * i))),
                            stirry_unit(pixels[4 * i + 3]));
    return total / (float)stirry_grid_count(&cells);
}

static const struct {
    void (*open)(const Flow *);
    guint32 on_dark, on_pale; /* its ink */
    float dark;               /* the lightness below which a picture counts as that */
    gboolean has_steady_form;
} kinds[] = {
    [STIRRY_FLOW_SWIRLS] = {.has_steady_form = TRUE},
    [STIRRY_FLOW_STILL] = {.has_steady_form = TRUE},
    [STIRRY_FLOW_KELVIN_HELMHOLTZ] = {kelvin_helmholtz, 0xfff6e3, 0x2a6fb5, 0.8f, TRUE},
    [STIRRY_FLOW_SOAP_FILM] = {soap_film, .has_steady_form = TRUE},
    [STIRRY_FLOW_RAYLEIGH_TAYLOR] = {rayleigh_taylor, 0xffe2a8, 0x0e2160, 0.42f},
    [STIRRY_FLOW_INK] = {ink_drop, 0x9fdcff, 0x0c2278, 0.25f},
    [STIRRY_FLOW_SMOKE] = {smoke, 0xf2f6ff, 0xf2f6ff},
    [STIRRY_FLOW_MARBLING] = {marbling, 0x1d5c8c, 0x14306e, 0.42f, TRUE},
};

gboolean stirry_flows_check(const StirrySettings *settings, GError **error)
{
    const char *name = !kinds[settings->flow].has_steady_form ? "flow"
                       : settings->gravity > 0                ? "gravity"
                       : settings->heat > 0                   ? "heat"
                       : settings->stiffness > 0              ? "stiffness"
                       : settings->floating                   ? "floating"
                                                              : NULL;
    if (name && settings->engine == STIRRY_ENGINE_WARP) {
        g_autofree char *value =
            stirry_settings_get_text(settings, stirry_setting_find(name, NULL));
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_SETTING,
                    _("%s=%s needs engine=fluid, and the engine is warp"), name, value);
        return FALSE;
    }
    if (settings->floating && settings->selection == STIRRY_SELECTION_CONTAINER) {
        g_set_error_literal(error, STIRRY_ERROR, STIRRY_ERROR_BAD_SETTING,
                            _("floating=true needs selection=obstacle: a container cannot float"));
        return FALSE;
    }
    return TRUE;
}

StirryOpening *stirry_opening_new(StirryPicture *picture, const StirrySettings *settings,
                                  const StirryJob *job, GError **error)
{
    Flow flow = {NULL,
                 picture,
                 settings,
                 picture->extent,
                 stirry_hash((uint32_t)settings->seed, 8),
                 settings->swirl_size,
                 settings->engine == STIRRY_ENGINE_WARP,
                 lightness_of(picture, job)};
    flow.rgb = flow.lightness < kinds[settings->flow].dark ? kinds[settings->flow].on_dark
                                                           : kinds[settings->flow].on_pale;
    if (*settings->flow_colour &&
        !stirry_parse_colour("flow-colour", settings->flow_colour, &flow.rgb, error))
        return NULL;
    flow.ink = stirry_picture_colour(picture, flow.rgb);
    flow.obstacles =
        settings->floating ? NULL : stirry_picture_obstacles(picture, settings->selection);
    flow.opening = g_atomic_rc_box_new0(StirryOpening);
    kinds[settings->flow].open(&flow);
    return flow.opening;
}

static void clear(void *data)
{
    StirryOpening *opening = data;
    stirry_grids_free((StirryGrid *[]){opening->u, opening->v, opening->load}, 3);
    g_clear_pointer(&opening->coat, stirry_coat_unref);
}

void stirry_opening_unref(StirryOpening *opening)
{
    g_atomic_rc_box_release_full(opening, clear);
}
