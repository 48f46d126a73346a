#include "solver/paint/mixer.h"

/* What the guide says of one place. */
typedef struct {
    float free, skin, halo, band, ribbon;
} Place;

static Place look_at(const StirryGuide *guide, StirryPoint at)
{
    const int i = stirry_grid_index(guide->free, at);
    return (Place){guide->free->values[i], stirry_grid_at(guide->skin, at), guide->halo->values[i],
                   guide->band->values[i], guide->ribbons->values[i]};
}

/* Richer where it is dull, with the shadows opened and turned toward blue. */
static StirryLab heighten(const StirryMixer *mixer, StirryLab colour, const Place *place)
{
    const float boost = mixer->settings->colour_boost * mixer->settings->brushwork;
    const float chroma = stirry_length(colour.a, colour.b);
    const float gain =
        1 + boost * (0.12f + 1.05f * stirry_exp(-chroma / 0.085f)) * (1 - 0.62f * place->skin);
    const float dark = stirry_ramp(colour.l, 0.45f, 0.05f), middle = 4 * colour.l * (1 - colour.l);
    const float lift =
        boost * (0.1f * dark + 0.06f * middle * (1 - colour.l) * (1 - 0.7f * place->free)) +
        mixer->pigments.brightening * middle * (1 - place->skin);
    return (StirryLab){colour.l + lift, colour.a * gain - 0.003f * boost * dark,
                       colour.b * gain - 0.016f * boost * dark};
}

/* Lighter paint leans to yellow and darker paint to blue. Near white or black it turns back. */
static StirryLab shade(StirryLab colour, float amount)
{
    const float lightness = colour.l + amount;
    const float excess = stirry_max(lightness - 0.975f, 0) + stirry_min(lightness - 0.13f, 0);
    const float fade = 1 - 1.1f * stirry_clamp(amount, -0.12f, 0.4f);
    return (StirryLab){lightness - 1.3f * excess, colour.a * fade - 0.04f * amount,
                       colour.b * fade + amount * (amount > 0 ? 0.2f : 0.13f)};
}

static StirryLab show_current(const StirryMixer *mixer, StirryLab colour, const Place *place)
{
    const float strength = mixer->settings->ribbons * mixer->settings->brushwork * place->free;
    /* On a pale ground the band cannot be paler, so all but the band is darker. */
    const float pale = stirry_ramp(colour.l, 0.68f, 0.92f),
                dark = stirry_ramp(colour.l, 0.35f, 0.15f);
    const float band = place->band * (0.19f - 0.04f * pale - 0.06f * dark) - 0.02f - 0.085f * pale;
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
    const StirryPoint leaning = {0.012f * stirry_noise(mixer->key, 9 * dip->at.x + 14 * dip->at.y),
                                 0.02f *
                                     stirry_noise(mixer->key + 1, 16 * dip->at.y - 7 * dip->at.x)};
    const int pigment = choose_pigment(pigments, colour, leaning, 0.075f * variety, key);
    const float share =
        stirry_max(stirry_min(0.25f + 0.9f * variety, 0.85f) * mixer->settings->brushwork *
                       stirry_min(mixer->settings->colour_variety, 1),
                   pigments->rule * (1 - 0.45f * place->skin));
    return tinge(pigments, pigment, colour, share * (1 - 0.6f * place->skin * (1 - pigments->rule)),
                 (0.02f + 0.05f * variety) * mixer->settings->colour_boost);
}

void stirry_mix_paint(const StirryMixer *mixer, const StirryDip *dip, StirryRgb paint[2])
{
    const Place place = look_at(mixer->guide, dip->at);
    const float variety = dip->variety * mixer->settings->colour_variety *
                          mixer->settings->brushwork * (1 - 0.72f * place.skin);
    StirryLab colour = show_current(mixer, heighten(mixer, dip->seen, &place), &place);
    if (place.halo > 0)
        colour = add_rings(mixer, colour, dip->at, place.halo,
                           dip->variety > 0 ? stirry_random_signed(dip->key, 10) : 0);
    if (dip->ink) {
        const float depth = 0.55f * (1 - 0.6f * place.skin);
        colour =
            stirry_lab_mix(colour, (StirryLab){0.17f, 0.004f, -0.05f * (1 - place.skin)}, depth);
    }

    /* A painter mixes a few tones of each colour, not a continuum. */
    const float draw = stirry_random(dip->key, 11);
    const float tone = draw < 0.27f ? -1 : draw < 0.68f ? 0 : draw < 0.93f ? 0.9f : 1.7f;
    const float step = 0.115f * variety * (1 - 0.6f * place.halo);
    colour = shade(colour, step * (tone + 0.3f * stirry_random_signed(dip->key, 12)));
    const StirryLab second = shade(colour, 0.6f * step * stirry_random_signed(dip->key, 13));
    paint[0] = stirry_rgb_from_lab(break_colour(mixer, dip, &place, colour, variety, dip->key));
    paint[1] = dip->variety > 0 ? stirry_rgb_from_lab(break_colour(mixer, dip, &place, second,
                                                                   0.7f * variety, dip->key + 1))
                                : paint[0];
}
