#include "solver/paint/mixer.h"

/* What the guide says of one place. */
typedef struct {
    float free, tender, halo, band, ribbon, key;
} Place;

static Place look_at(const StirryGuide *guide, StirryPoint at)
{
    const int i = stirry_grid_index(guide->free, at);
    return (Place){guide->free->values[i],    guide->tender->values[i],
                   guide->halo->values[i],    guide->band->values[i],
                   guide->ribbons->values[i], stirry_grid_at(guide->key, at)};
}

/* Dark parts of the picture are brought into the light, dull colours are made rich, and what is
 * left of black and grey turns toward blue. */
static StirryLab heighten(const StirryMixer *mixer, StirryLab colour, const Place *place)
{
    const float boost = mixer->settings->colour_boost * mixer->settings->brushwork;
    const float bold = boost * (1 - 0.55f * place->tender), l = colour.l;
    const float chroma = stirry_length(colour.a, colour.b);
    const float blue = stirry_ramp(-colour.b / (chroma + 0.01f), 0, 0.7f),
                sky = blue * (0.75f + 0.25f * place->free);
    const float gloom = stirry_ramp(place->key, 0.62f, 0.28f) * (1 - 0.4f * sky);
    const float dark = stirry_ramp(l, 0.4f, 0.05f) * (1 - 0.75f * place->tender),
                middle = 4 * l * (1 - l);
    const float lift =
        boost * (0.06f * dark + (0.12f - 0.4f * sky + 0.72f * gloom) * l * (1 - l) * (1 - l)) +
        boost * (0.3f + 0.9f * (mixer->guide->faintness - 1) * (1 - place->tender)) * middle *
            (l - place->key) +
        mixer->pigments.brightening * middle * (1 - place->tender);
    /* Beyond what a real pigment has, more chroma looks like neon. Blues get there first. */
    const float wanted =
        chroma * (0.15f + (1.4f + 0.6f * gloom + 0.6f * sky) * stirry_exp(-chroma / 0.08f));
    const float spare = stirry_max(
        0.2f - 0.065f * blue - 0.04f * stirry_ramp(-colour.a, 0, 0.06f) - chroma, 0.012f);
    const float gain =
        1 + bold * wanted * spare / (stirry_length(wanted, spare) * (chroma + 1e-5f));
    const float cool =
        bold * stirry_ramp(chroma, 0.04f, 0.005f) * (0.026f * stirry_ramp(l, 0.8f, 0.4f) - 0.006f) +
        0.012f * boost * dark;
    return (StirryLab){l + lift, colour.a * gain - 0.2f * cool - 0.008f * boost * sky,
                       colour.b * gain - cool};
}

/* Lighter paint leans to yellow and darker paint to blue. Near white or black it turns back. */
static StirryLab shade(StirryLab colour, float amount)
{
    const float lightness = colour.l + amount;
    const float excess = stirry_max(lightness - 0.975f, 0) + stirry_min(lightness - 0.13f, 0);
    const float fade = 1 - 1.3f * colour.l * stirry_clamp(amount, -0.03f, 0.4f);
    return (StirryLab){
        lightness - 1.3f * excess, colour.a * fade - 0.06f * amount,
        colour.b * fade +
            amount *
                (amount > 0 ? 0.32f * stirry_ramp(lightness + 2 * colour.b, 0.25f, 0.75f) : 0.13f)};
}

static StirryLab show_current(const StirryMixer *mixer, StirryLab colour, const Place *place)
{
    const float strength = mixer->settings->ribbons * mixer->settings->brushwork * place->free;
    /* On a pale ground the band cannot be paler, so all but the band is darker. */
    const float pale = stirry_ramp(colour.l, 0.68f, 0.92f),
                dark = stirry_ramp(colour.l, 0.35f, 0.15f);
    const float band = place->band * (0.21f - 0.04f * pale - 0.02f * dark) - 0.012f - 0.1f * pale;
    return shade(colour, strength * (band + 0.05f * place->ribbon));
}

/* A field or a wall of one colour is painted in drifts of the hues on either side of it. */
static StirryLab vary_masses(const StirryMixer *mixer, StirryLab colour, StirryPoint at,
                             const Place *place)
{
    const float strength = mixer->settings->colour_variety * mixer->settings->brushwork *
                           (1 - 0.7f * place->free) * stirry_ramp(place->tender, 0.7f, 0);
    const float wave = at.y + 0.035f * stirry_noise(mixer->key + 2, 7 * at.x);
    const float drift = strength * stirry_noise_2d(mixer->key + 3, 6 * at.x, 19 * wave);
    /* Yellows and greens can go far; a little takes red to pink, and blue to violet. */
    const float chroma = stirry_length(colour.a, colour.b) + 0.01f;
    const float turn = drift * (0.08f + 0.24f * stirry_ramp(colour.b / chroma, 0.4f, 0.9f));
    const float cosine = stirry_cos(turn), sine = stirry_sin(turn);
    colour = (StirryLab){colour.l, colour.a * cosine - colour.b * sine,
                         colour.a * sine + colour.b * cosine};
    return shade(colour, 0.045f * strength * stirry_noise_2d(mixer->key + 4, 9 * at.x, 30 * wave));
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

/* Chance and neighbourhood choose among the pigments that suit. A strong colour allows only its own
 * and those next to it; a weak one is mixed by the eye, from complements side by side. */
static int choose_pigment(const StirryPigments *pigments, StirryLab colour, StirryPoint leaning,
                          float chance, uint32_t key)
{
    const float rule = pigments->rule;
    float scores[STIRRY_MOST_PIGMENTS];
#pragma omp simd
    for (int i = 0; i < STIRRY_MOST_PIGMENTS; i++) {
        const float off = colour.l - pigments->lightness[i];
        scores[i] = (colour.a + leaning.x) * pigments->hue_a[i] +
                    (colour.b + leaning.y) * pigments->hue_b[i] -
                    (0.22f + 1.3f * rule) * off * off +
                    (0.02f + 0.05f * rule) * pigments->favour[i] +
                    chance * stirry_random(key, (uint32_t)i + 32);
    }
    int best = 0;
    for (int i = 1; i < pigments->count; i++)
        best = scores[i] > scores[best] ? i : best;
    return best;
}

/* Moves a colour toward a pigment that has been mixed with white or a dark to its lightness. */
static StirryLab tinge(const StirryPigments *pigments, int i, StirryLab colour, float share,
                       float least_chroma)
{
    const float own = pigments->lightness[i], rule = pigments->rule;
    const float lightness = stirry_mix(colour.l, own, 0.3f * rule * share);
    const float left =
        lightness > own ? (1.001f - lightness) / (1.001f - own) : lightness / (own + 1e-3f);
    const float most = pigments->chroma[i] * sqrtf(stirry_unit(left));
    const float wanted =
        stirry_max(stirry_length(colour.a, colour.b), stirry_min(least_chroma, most));
    const float chroma = stirry_mix(
        wanted, stirry_min(most, wanted + 0.85f * (most - wanted) * (most > wanted)), rule);
    return (StirryLab){lightness, stirry_mix(colour.a, chroma * pigments->hue_a[i], share),
                       stirry_mix(colour.b, chroma * pigments->hue_b[i], share)};
}

static StirryLab break_colour(const StirryMixer *mixer, const StirryDip *dip, const Place *place,
                              StirryLab colour, float variety, uint32_t key)
{
    const StirryPigments *pigments = &mixer->pigments;
    const StirryPoint leaning = {0.018f * stirry_noise(mixer->key, 9 * dip->at.x + 14 * dip->at.y),
                                 0.028f *
                                     stirry_noise(mixer->key + 1, 16 * dip->at.y - 7 * dip->at.x)};
    const int pigment = choose_pigment(pigments, colour, leaning, 0.09f * variety, key);
    const float share =
        stirry_max(stirry_min(0.25f + 0.9f * variety, 0.85f) * mixer->settings->brushwork *
                       stirry_min(mixer->settings->colour_variety, 1),
                   pigments->rule * (1 - 0.45f * place->tender));
    return tinge(
        pigments, pigment, colour, share * (1 - 0.6f * place->tender * (1 - pigments->rule)),
        (0.028f + 0.06f * variety) * (1 - 0.6f * place->tender) * mixer->settings->colour_boost);
}

void stirry_mix_paint(const StirryMixer *mixer, const StirryDip *dip, StirryRgb paint[2])
{
    const Place place = look_at(mixer->guide, dip->at);
    const float variety = dip->variety * mixer->settings->colour_variety *
                          mixer->settings->brushwork * (1 - 0.66f * place.tender);
    StirryLab colour = show_current(mixer, heighten(mixer, dip->seen, &place), &place);
    colour = vary_masses(mixer, colour, dip->at, &place);
    if (place.halo > 0)
        colour = add_rings(mixer, colour, dip->at, place.halo,
                           dip->variety > 0 ? stirry_random_signed(dip->key, 10) : 0);
    if (dip->ink) {
        const float depth =
            0.66f * (1 - 0.6f * place.tender) * (1 - 0.5f * stirry_ramp(colour.l, 0.5f, 0.8f));
        colour = stirry_lab_mix(
            colour,
            (StirryLab){0.19f, -0.004f,
                        -0.085f * (1 - place.tender) * (1 - stirry_lab_skin_likeness(dip->seen))},
            depth);
    }

    /* A painter mixes a few tones of each colour, not a continuum. */
    const float draw = stirry_random(dip->key, 11),
                in_band = place.free * stirry_max(place.band, 0);
    const float tone = draw < 0.27f                     ? -1.1f
                       : draw < 0.66f - 0.2f * in_band  ? 0
                       : draw < 0.92f - 0.15f * in_band ? 0.9f
                                                        : 1.7f;
    const float step = 0.115f * variety * (1 - 0.6f * place.halo) *
                       (stirry_mix(0.6f + colour.l, 1, place.free) + 0.4f * in_band);
    colour = shade(colour, step * (tone + 0.3f * stirry_random_signed(dip->key, 12)));
    /* Some strokes in the band are nearly pure Naples yellow, whatever they lie on. */
    if (stirry_random(dip->key, 16) < 0.3f * in_band * variety * mixer->settings->ribbons)
        colour =
            stirry_lab_mix(colour, (StirryLab){0.92f, -0.02f, 0.115f}, 0.4f + 0.45f * colour.l);
    const StirryLab second =
        shade(colour, (0.012f * mixer->settings->colour_variety + 0.75f * step) *
                          (stirry_random(dip->key, 13) < 0.55f ? 1 : -1));
    paint[0] = stirry_rgb_from_lab(break_colour(mixer, dip, &place, colour, variety, dip->key));
    paint[1] = dip->variety > 0 ? stirry_rgb_from_lab(break_colour(mixer, dip, &place, second,
                                                                   0.7f * variety, dip->key + 1))
                                : paint[0];
}
