#include "solver/paint/mixer.h"

/* The settings, as far as `brushwork` lets them act. */
typedef struct {
    float boost, variety, ribbons, faintness, brightening;
    uint32_t key;
} Taste;

/* What the guide says of one place. */
typedef struct {
    float free, tender, halo, band, ribbon, key;
} Place;

/* Dips on their way through the steps below, with an array for each property so that they
 * vectorise. */
enum { BATCH = 128 };
typedef struct {
    float x[BATCH], y[BATCH], variety[BATCH], ink[BATCH];
    float free[BATCH], tender[BATCH], halo[BATCH], band[BATCH], ribbon[BATCH], key[BATCH];
    float l[BATCH], a[BATCH], b[BATCH];
    uint32_t luck[BATCH];
    int pigment[BATCH];
} Dips;

static inline StirryLab colour_of(const Dips *dips, int i)
{
    return (StirryLab){dips->l[i], dips->a[i], dips->b[i]};
}

static inline void set_colour(Dips *dips, int i, StirryLab colour)
{
    dips->l[i] = colour.l, dips->a[i] = colour.a, dips->b[i] = colour.b;
}

static inline void look_at(const StirryGuide *guide, const StirryDip *dip, Dips *dips, int i)
{
    const int cell = stirry_grid_index(guide->free, dip->at);
    dips->x[i] = dip->at.x, dips->y[i] = dip->at.y;
    dips->variety[i] = dip->variety, dips->ink[i] = dip->ink ? 1 : 0, dips->luck[i] = dip->key;
    dips->free[i] = guide->free->values[cell], dips->tender[i] = guide->tender->values[cell];
    dips->halo[i] = guide->halo->values[cell], dips->band[i] = guide->band->values[cell];
    dips->ribbon[i] = guide->ribbons->values[cell],
    dips->key[i] = stirry_grid_at(guide->key, dip->at);
    set_colour(dips, i, dip->seen);
}

/* Dark parts of the picture are brought into the light, dull colours are made rich, and what is
 * left of black and grey turns toward blue. */
static inline StirryLab heighten(const Taste *taste, StirryLab colour, const Place *place)
{
    const float boost = taste->boost;
    const float bold = boost * (1 - 0.65f * place->tender), l = colour.l;
    const float chroma = stirry_length(colour.a, colour.b);
    const float blue = stirry_ramp(-colour.b / (chroma + 0.01f), 0, 0.7f),
                sky = blue * (0.75f + 0.25f * place->free);
    const float gloom = stirry_ramp(place->key, 0.62f, 0.28f) * (1 - 0.4f * sky) *
                        (1 - 0.3f * place->free * (1 - blue)) * (1 - 0.8f * place->tender);
    const float dark = stirry_ramp(l, 0.4f, 0.05f) * (1 - 0.75f * place->tender),
                middle = 4 * l * (1 - l);
    /* A dark yellow is mud, where a dark blue is still blue. */
    const float olive = stirry_ramp(colour.b - 0.8f * fabsf(colour.a), 0.01f, 0.05f) *
                        stirry_ramp(l, 0.7f, 0.45f) * stirry_ramp(l, 0.2f, 0.4f);
    const float lift =
        0.06f * boost * olive * (1 - place->tender) +
        boost * (0.06f * dark + (0.17f - 0.48f * sky + 0.76f * gloom) * l * (1 - l) * (1 - l)) +
        boost * (0.22f + 0.9f * (taste->faintness - 1) * (1 - place->tender)) * middle *
            (l - place->key) +
        taste->brightening * middle * (1 - place->tender);
    /* Beyond what a real pigment has, more chroma looks like neon. Blues get there first. */
    const float wanted =
        chroma * (0.15f + (1.4f + 0.6f * gloom + 0.6f * sky) * stirry_exp(-chroma / 0.08f));
    const float spare = stirry_max(
        0.2f - 0.065f * blue - 0.055f * stirry_ramp(colour.a, 0.06f, -0.01f) * (1 - blue) - chroma,
        0.012f);
    const float glare = stirry_ramp(chroma, 0.14f, 0.2f) * stirry_ramp(colour.a, 0.06f, 0);
    const float gain = 1 - 0.14f * stirry_min(boost, 1) * glare +
                       bold * wanted * spare / (stirry_length(wanted, spare) * (chroma + 1e-5f));
    const float cool = stirry_mix(bold, boost, stirry_ramp(chroma, 0.015f, 0)) *
                           stirry_ramp(chroma, 0.04f, 0.005f) *
                           (0.02f * stirry_ramp(l, 0.8f, 0.4f) + 0.003f) +
                       0.012f * boost * dark;
    /* Sallow skin gets some blood in it, since more of its own colour would be khaki. */
    const float blush = 0.02f * boost * place->tender * stirry_ramp(colour.a, 0.035f, 0.005f) *
                        stirry_ramp(colour.b, 0.005f, 0.03f);
    return (StirryLab){l + lift, colour.a * gain + blush - 0.2f * cool - 0.008f * boost * sky,
                       colour.b * gain - cool};
}

/* Lighter paint leans to yellow and darker paint to blue. Near white or black it turns back. */
static inline StirryLab shade(StirryLab colour, float amount)
{
    const float lightness = colour.l + amount;
    const float excess = stirry_max(lightness - 0.975f, 0) + stirry_min(lightness - 0.13f, 0);
    const float fade = 1 - 1.3f * colour.l * stirry_clamp(amount, -0.03f, 0.4f);
    return (StirryLab){lightness - 1.3f * excess, colour.a * fade - 0.06f * amount,
                       colour.b * fade +
                           stirry_max(amount, 0) * 0.3f *
                               stirry_ramp(lightness + 2 * colour.b, 0.25f, 0.75f) +
                           0.13f * stirry_min(amount, 0)};
}

static inline StirryLab show_current(const Taste *taste, StirryLab colour, const Place *place)
{
    const float strength = taste->ribbons * place->free;
    /* On a pale ground the band cannot be paler, so all but the band is darker. */
    const float pale = stirry_ramp(colour.l, 0.68f, 0.92f),
                dark = stirry_ramp(colour.l, 0.35f, 0.15f);
    const float band = place->band * (0.21f - 0.04f * pale - 0.02f * dark) - 0.012f - 0.1f * pale;
    return shade(colour, strength * (band + 0.05f * place->ribbon));
}

/* A field or a wall of one colour is painted in drifts of the hues on either side of it. */
static inline StirryLab vary_masses(const Taste *taste, StirryLab colour, StirryPoint at,
                                    const Place *place)
{
    const float strength =
        taste->variety * (1 - 0.7f * place->free) * stirry_ramp(place->tender, 0.5f, 0);
    const float wave = at.y + 0.035f * stirry_noise(taste->key + 2, 7 * at.x);
    const float drift = strength * stirry_noise_2d(taste->key + 3, 6 * at.x, 19 * wave);
    /* Yellows and greens can go far; a little takes red to pink, and blue to violet. */
    const float chroma = stirry_length(colour.a, colour.b) + 0.01f;
    const float turn = drift * (1 - 0.6f * stirry_lab_skin_likeness(colour)) *
                       (0.08f + 0.24f * stirry_ramp(colour.b / chroma, 0.4f, 0.9f));
    const float cosine = stirry_cos(turn), sine = stirry_sin(turn);
    colour = (StirryLab){colour.l, colour.a * cosine - colour.b * sine,
                         colour.a * sine + colour.b * cosine};
    return shade(colour, 0.045f * strength * stirry_noise_2d(taste->key + 4, 9 * at.x, 30 * wave));
}

static inline void treat(const Taste *taste, int count, Dips *restrict dips)
{
    for (int i = 0; i < count; i++) {
        const Place place = {dips->free[i], dips->tender[i], dips->halo[i],
                             dips->band[i], dips->ribbon[i], dips->key[i]};
        const StirryLab colour =
            show_current(taste, heighten(taste, colour_of(dips, i), &place), &place);
        set_colour(dips, i,
                   vary_masses(taste, colour, (StirryPoint){dips->x[i], dips->y[i]}, &place));
        dips->variety[i] *= taste->variety * (1 - 0.62f * place.tender) /
                            stirry_mix(0.4f + 0.6f * taste->faintness, 1, place.free);
    }
}

static StirryLab add_rings(const StirryMixer *mixer, StirryLab colour, StirryPoint at, float halo,
                           float jitter)
{
    static const StirryLab core = {0.85f, 0.01f, 0.17f}, glow = {0.93f, -0.03f, 0.13f},
                           rim = {0.85f, -0.05f, 0.045f};
    float depth;
    const StirryLight *light = stirry_lights_nearest(mixer->guide->lights, at, &depth);
    const float ring = stirry_cos(depth * STIRRY_PI * (3.5f + 26 * light->radius)) *
                       stirry_ramp(depth, 0.2f, 0.4f);
    StirryLab paint = stirry_lab_mix(core, glow, stirry_ramp(depth, 0.16f, 0.3f));
    paint = stirry_lab_mix(paint, rim, stirry_ramp(depth + 0.2f * jitter, 0.35f, 0.85f));
    paint.l += 0.03f * ring;
    paint.b -= 0.04f * ring;
    /* Toward the outside, strokes of light and of sky alternate rather than blend. */
    const float share = stirry_ramp(depth * (1 + 0.55f * jitter) - 0.1f * ring, 1.25f, 0.2f);
    return stirry_lab_mix(colour, paint, halo * share * mixer->settings->brushwork);
}

/* A contour is Prussian blue, but brown on skin and hair, and paler around pale things. */
static inline void add_ink(int count, Dips *restrict dips)
{
    for (int i = 0; i < count; i++) {
        const StirryLab colour = colour_of(dips, i);
        const float cold = (1 - dips->tender[i]) * (1 - stirry_lab_skin_likeness(colour));
        const float depth = (0.45f + 0.3f * stirry_random(dips->luck[i], 17)) *
                            (1 - 0.6f * dips->tender[i]) *
                            (1 - 0.4f * stirry_ramp(colour.l, 0.5f, 0.8f));
        set_colour(dips, i,
                   stirry_lab_mix(colour,
                                  (StirryLab){0.2f, 0.035f - 0.04f * cold, 0.03f - 0.115f * cold},
                                  depth * dips->ink[i]));
    }
}

/* A painter mixes a few tones of each colour, and lays several strokes of one before the next. */
static inline void choose_tones(const Taste *taste, int count, gboolean second, Dips *restrict dips)
{
    const float streak = second ? 1 : 0;
    for (int i = 0; i < count; i++) {
        const uint32_t luck = dips->luck[i];
        const float variety = dips->variety[i],
                    in_band = dips->free[i] * stirry_max(dips->band[i], 0);
        const float patch = stirry_noise_2d(taste->key + 5, 24 * dips->x[i], 34 * dips->y[i]);
        const float draw = 0.1f + 0.8f * stirry_random(luck, 11) + 0.25f * patch;
        const float tone = (draw < 0.27f ? -1.15f : 0) +
                           (draw > 0.66f - 0.2f * in_band ? 0.9f : 0) +
                           (draw > 0.92f - 0.15f * in_band ? 0.8f : 0);
        const float step =
            0.115f * variety * (1 - 0.6f * dips->halo[i]) *
            (stirry_mix(0.9f + 0.45f * dips->l[i], 1, dips->free[i]) + 0.4f * in_band);
        StirryLab colour =
            shade(colour_of(dips, i), step * (tone + 0.3f * stirry_random_signed(luck, 12)));

        /* Some strokes in the band are nearly pure Naples yellow, whatever they lie on. */
        const float yellow = 0.4f + 0.45f * colour.l,
                    odds = 0.3f * in_band * variety * taste->ribbons * (1 + 1.5f * patch);
        colour = stirry_lab_mix(colour, (StirryLab){0.91f, -0.02f, 0.1f},
                                stirry_random(luck, 16) < odds ? yellow : 0);

        const float other = (0.016f * taste->variety + 0.85f * step) *
                            (stirry_random(luck, 13) < 0.5f ? 1.f : -1.f);
        set_colour(dips, i, shade(colour, streak * other));
        dips->variety[i] *= 1 - 0.3f * streak;
        dips->luck[i] += (uint32_t)second;
    }
}

/* Chance and neighbourhood choose among the pigments that suit. A strong colour allows only its own
 * and those next to it; a weak one is mixed by the eye, from complements side by side. */
static inline void choose_pigments(const StirryPigments *pigments, uint32_t key, int count,
                                   Dips *restrict dips)
{
    float a[BATCH], b[BATCH], best[BATCH];
    for (int i = 0; i < count; i++) {
        a[i] = dips->a[i] + 0.03f * dips->tender[i] +
               0.02f * stirry_noise_2d(key, 9 * dips->x[i], 16 * dips->y[i]);
        b[i] = dips->b[i] + 0.03f * stirry_noise_2d(key + 1, 9 * dips->x[i], 16 * dips->y[i]);
        best[i] = -INFINITY;
        dips->pigment[i] = 0;
    }
    for (int k = 0; k < pigments->count; k++) {
        const float hue_a = pigments->hue_a[k], hue_b = pigments->hue_b[k],
                    lightness = pigments->lightness[k];
        const float strictness = 0.22f + 1.3f * pigments->rule,
                    favour = (0.02f + 0.05f * pigments->rule) * pigments->favour[k];
        for (int i = 0; i < count; i++) {
            const float off = dips->l[i] - lightness;
            const float score =
                a[i] * hue_a + b[i] * hue_b - strictness * off * off + favour +
                0.075f * dips->variety[i] * stirry_random(dips->luck[i], (uint32_t)k + 32);
            const int chosen = dips->pigment[i];
            dips->pigment[i] = score > best[i] ? k : chosen;
            best[i] = stirry_max(score, best[i]);
        }
    }
}

/* Moves each colour toward its pigment, mixed with white or a dark to the same lightness. */
static inline void tinge(const StirryPigments *restrict pigments, const Taste *taste, int count,
                         Dips *restrict dips)
{
    const float rule = pigments->rule, willing = stirry_min(taste->variety, 1);
    for (int i = 0; i < count; i++) {
        const int k = dips->pigment[i];
        const float gentle = 1 - 0.6f * dips->tender[i], own = pigments->lightness[k];
        const float share =
            stirry_max(stirry_min(0.25f + 0.9f * dips->variety[i], 0.85f) * willing * gentle,
                       rule * (1 - 0.45f * dips->tender[i]));
        const float lightness = stirry_mix(dips->l[i], own, 0.3f * rule * share);
        const float left =
            stirry_min((1.001f - lightness) / (1.001f - own), lightness / (own + 1e-3f));
        const float most = pigments->chroma[k] * sqrtf(stirry_unit(left));
        const float least = (0.03f + 0.06f * dips->variety[i]) * gentle * taste->boost;
        const float wanted =
            stirry_max(stirry_length(dips->a[i], dips->b[i]), stirry_min(least, most));
        const float chroma =
            stirry_mix(wanted, stirry_min(most, stirry_mix(wanted, most, 0.85f)), rule);
        set_colour(dips, i,
                   (StirryLab){lightness,
                               stirry_mix(dips->a[i], chroma * pigments->hue_a[k], share),
                               stirry_mix(dips->b[i], chroma * pigments->hue_b[k], share)});
    }
}

typedef struct {
    const StirryMixer *mixer;
    const StirryDip *dips;
    gboolean second;
    float (*paints)[4];
} Mixing;

STIRRY_KERNEL(mix_batch, Mixing)
{
    const StirryMixer *mixer = work->mixer;
    const StirrySettings *settings = mixer->settings;
    const Taste taste = {settings->colour_boost * settings->brushwork,
                         settings->colour_variety * settings->brushwork,
                         settings->ribbons * settings->brushwork,
                         mixer->guide->faintness,
                         mixer->pigments.brightening,
                         mixer->key};
    const int count = end - begin;
    Dips dips;
    for (int i = 0; i < count; i++)
        look_at(mixer->guide, &work->dips[begin + i], &dips, i);
    treat(&taste, count, &dips);
    for (int i = 0; i < count; i++)
        if (dips.halo[i] > 0)
            set_colour(&dips, i,
                       add_rings(mixer, colour_of(&dips, i), work->dips[begin + i].at, dips.halo[i],
                                 dips.variety[i] > 0 ? stirry_random_signed(dips.luck[i], 10) : 0));
    add_ink(count, &dips);
    choose_tones(&taste, count, work->second, &dips);
    choose_pigments(&mixer->pigments, mixer->key, count, &dips);
    tinge(&mixer->pigments, &taste, count, &dips);

    float(*restrict paints)[4] = work->paints + begin;
    for (int i = 0; i < count; i++) {
        const StirryRgb paint = stirry_rgb_from_lab(colour_of(&dips, i));
        paints[i][0] = paint.r, paints[i][1] = paint.g, paints[i][2] = paint.b, paints[i][3] = 1;
    }
    if (mixer->picture->from_srgb)
        mixer->picture->from_srgb(*paints, count, mixer->picture->convert_data);
}

void stirry_mix_paints(const StirryMixer *mixer, const StirryDip *dips, int count, gboolean second,
                       float (*paints)[4], const StirryJob *job)
{
    stirry_run(job, &mix_batch, &(Mixing){mixer, dips, second, paints}, count, BATCH);
}
