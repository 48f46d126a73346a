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
    const float bold = boost * (1 - 0.6f * place->tender), l = colour.l;
    const float gloom = stirry_ramp(place->key, 0.62f, 0.28f) * (1 - 0.55f * place->free);
    const float dark = stirry_ramp(l, 0.42f, 0.05f), middle = 4 * l * (1 - l);
    const float lift = boost * 0.085f * dark +
                       bold * (0.2f + 0.75f * gloom) * l * (1 - l) * (1 - l) +
                       bold * 0.16f * middle * (l - place->key) +
                       mixer->pigments.brightening * middle * (1 - place->tender);
    const float chroma = stirry_length(colour.a, colour.b);
    const float gain = 1 + bold * (0.1f + (1.25f + 0.6f * gloom) * stirry_exp(-chroma / 0.08f));
    const float cool =
        bold * stirry_ramp(chroma, 0.04f, 0.005f) * (0.024f * stirry_ramp(l, 0.8f, 0.4f) - 0.006f) +
        0.012f * boost * dark;
    return (StirryLab){l + lift, colour.a * gain - 0.15f * cool, colour.b * gain - cool};
}

/* Lighter paint leans to yellow and darker paint to blue. Near white or black it turns back. */
static StirryLab shade(StirryLab colour, float amount)
{
    const float lightness = colour.l + amount;
    const float excess = stirry_max(lightness - 0.975f, 0) + stirry_min(lightness - 0.13f, 0);
    const float fade = 1 - 1.1f * stirry_clamp(amount, -0.12f, 0.4f);
    return (StirryLab){lightness - 1.3f * excess, colour.a * fade - 0.04f * amount,
                       colour.b * fade + amount * (amount > 0 ? 0.27f : 0.15f)};
}

static StirryLab show_current(const StirryMixer *mixer, StirryLab colour, const Place *place)
{
    const float strength = mixer->settings->ribbons * mixer->settings->brushwork * place->free;
    /* On a pale ground the band cannot be paler, so all but the band is darker. */
    const float pale = stirry_ramp(colour.l, 0.68f, 0.92f),
                dark = stirry_ramp(colour.l, 0.35f, 0.15f);
    const float band = place->band * (0.17f - 0.04f * pale - 0.02f * dark) - 0.015f - 0.1f * pale;
    return shade(colour, strength * (band + 0.05f * place->ribbon));
}

static StirryLab add_rings(const StirryMixer *mixer, StirryLab colour, StirryPoint at, float halo,
                           float jitter)
{
    static const StirryLab core = {0.87f, 0.005f, 0.17f}, glow = {0.94f, -0.025f, 0.11f},
                           rim = {0.86f, -0.04f, 0.05f};
    float depth;
    const StirryLight *light = stirry_lights_nearest(mixer->guide->lights, at, &depth);
    const float ring = stirry_cos(depth * STIRRY_PI * (3.5f + 26 * light->radius));
    StirryLab paint = stirry_lab_mix(core, glow, stirry_ramp(depth, 0.2f, 0.36f));
    paint = stirry_lab_mix(paint, rim, stirry_ramp(depth, 0.45f, 0.85f));
    paint.l += 0.03f * ring * stirry_ramp(depth, 0.2f, 0.4f);
    paint.b -= 0.04f * ring * stirry_ramp(depth, 0.2f, 0.4f);
    /* Toward the outside, strokes of light and of sky alternate rather than blend. */
    const float share = stirry_ramp(depth - 0.1f * ring + 0.22f * jitter, 1.08f, 0.55f);
    return stirry_lab_mix(colour, paint, 0.95f * halo * share * mixer->settings->brushwork);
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
                    chance * stirry_random(key, (uint32_t)i + 16);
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
        wanted, stirry_min(most, wanted + 0.6f * (most - wanted) * (most > wanted)), rule);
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
                          mixer->settings->brushwork * (1 - 0.72f * place.tender);
    StirryLab colour = show_current(mixer, heighten(mixer, dip->seen, &place), &place);
    if (place.halo > 0)
        colour = add_rings(mixer, colour, dip->at, place.halo,
                           dip->variety > 0 ? stirry_random_signed(dip->key, 10) : 0);
    if (dip->ink) {
        const float depth = 0.55f * (1 - 0.6f * place.tender);
        colour =
            stirry_lab_mix(colour, (StirryLab){0.17f, 0.004f, -0.05f * (1 - place.tender)}, depth);
    }

    /* A painter mixes a few tones of each colour, not a continuum. */
    const float draw = stirry_random(dip->key, 11),
                in_band = place.free * stirry_max(place.band, 0);
    const float tone = draw < 0.27f                     ? -1.1f
                       : draw < 0.66f - 0.2f * in_band  ? 0
                       : draw < 0.92f - 0.15f * in_band ? 0.9f
                                                        : 1.7f;
    const float step = 0.115f * variety * (1 - 0.6f * place.halo) * (1 + 0.4f * in_band);
    colour = shade(colour, step * (tone + 0.3f * stirry_random_signed(dip->key, 12)));
    const StirryLab second =
        shade(colour, (0.012f + 0.75f * step) * (stirry_random(dip->key, 13) < 0.55f ? 1 : -1));
    paint[0] = stirry_rgb_from_lab(break_colour(mixer, dip, &place, colour, variety, dip->key));
    paint[1] = dip->variety > 0 ? stirry_rgb_from_lab(break_colour(mixer, dip, &place, second,
                                                                   0.7f * variety, dip->key + 1))
                                : paint[0];
}
