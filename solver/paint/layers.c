#include "solver/paint/layers.h"

#include "solver/paint/draft.h"
#include "solver/paint/seeds.h"
#include "solver/paint/trace.h"

static const StirryLayer layers[] = {
    {STIRRY_EVERYWHERE, 0.0078f, 4.0f, 2.75f, 0.10f, 0.25f, 0.45f, 0.55f},
    {STIRRY_EVERYWHERE, 0.0048f, 5.4f, 3.8f, 0.10f, 0.55f, 0.70f, 1.05f},
    {STIRRY_ACCENTS, 0.0035f, 6.0f, 6.6f, 0.10f, 1.00f, 0.85f, 1.30f},
    {STIRRY_RINGS, 0.0021f, 4.5f, 4.2f, 0.25f, 0.75f, 0.60f, 1.30f},
    {STIRRY_WHERE_MISSING, 0.0029f, 4.8f, 2.7f, 0.09f, 0.45f, 0.45f, 1.00f, 0.05f},
    {STIRRY_WHERE_MISSING, 0.0016f, 4.5f, 2.4f, 0.10f, 0.20f, 0.25f, 0.90f, 0.060f, TRUE},
    {STIRRY_WHERE_MISSING, 0.0010f, 3.5f, 2.2f, 0.10f, 0.08f, 0.10f, 0.60f, 0.095f, TRUE},
    {STIRRY_CONTOURS, 0.0021f, 15.0f, 5.0f, 0, 0.45f, 0.80f, 0.90f},
};

typedef struct {
    StirryStroke stroke;
    StirryDip dip;
} Planned;

typedef struct {
    const StirryMixer *mixer;
    StirryLattice lattice;
    float radius;
    GArray **bands; /* of Planned, for each BAND_ROWS rows of the lattice */
} Laying;

enum { BAND_ROWS = 8 };

static void reverse(StirryStroke *stroke)
{
    stroke->axis = (StirryPoint){-stroke->axis.x, -stroke->axis.y};
    stroke->bend[0] = -stroke->bend[0];
    stroke->bend[2] = -stroke->bend[2];
}

static gboolean plan_stroke(const Laying *work, StirryPoint seed, uint32_t key, float reach,
                            Planned *planned)
{
    StirryStroke *stroke = &planned->stroke;
    StirryLab *seen = &planned->dip.seen;
    const StirryGuide *guide = work->mixer->guide;
    const StirrySettings *settings = work->mixer->settings;
    const StirryLayer *layer = work->lattice.layer;
    const float free = stirry_grid_at(guide->free, seed),
                tender = stirry_grid_at(guide->tender, seed);
    const float texture = stirry_grid_at(guide->texture, seed);
    const gboolean contour = layer->placing == STIRRY_CONTOURS, exact = contour || layer->narrow;
    const float loose = exact ? 0 : 1 - tender; /* no hand follows a field exactly */
    /* Strokes come in bundles that share a slant, and in passages of broader and of finer work. */
    const float bundle = stirry_noise_2d(work->lattice.key, 27 * seed.x, 27 * seed.y);
    const float passage = loose * stirry_noise_2d(work->mixer->key + 6, 7 * seed.x, 9 * seed.y);
    const float dashes = loose * (1 - free) * texture;
    const StirryPath path = {
        .seed = seed,
        .radius = work->radius * (0.66f + 0.62f * stirry_random(key, 4) + 0.2f * passage) *
                  (contour ? (0.6f + 0.8f * settings->contours) * (1 - 0.35f * tender) : 1),
        .half_length =
            reach * work->radius * layer->length * (0.6f + 0.8f * stirry_random(key, 5)) *
            (exact
                 ? 1
                 : settings->stroke_length * (1 - 0.3f * tender - 0.2f * dashes + 0.22f * passage)),
        .tolerance = layer->tolerance * (1 - 0.5f * tender + 0.6f * free) /
                     stirry_mix(guide->faintness, 1, free),
        .skew = loose * (0.08f * stirry_random_signed(key, 6) + 0.2f * bundle),
        .curl = loose * (0.25f - 0.13f * free + 0.45f * dashes) *
                (0.6f * stirry_random_signed(key, 7) + bundle),
        .narrow = layer->narrow,
        .contour = contour};
    if (!stirry_trace(guide, &path, stroke, seen))
        return FALSE;
    /* A dot is a glint in an eye, but in grass or gravel it is dirt. */
    if (layer->narrow && tender < 0.3f &&
        stroke->half_length < stroke->radius * (0.45f + 2 * texture))
        return FALSE;
    /* Averaging along its way has paled a small thing, so it is set off from what is around it. */
    if (layer->placing == STIRRY_WHERE_MISSING)
        seen->l =
            stirry_unit(seen->l + 0.3f * settings->colour_boost * (1 - tender) * (1 - texture) *
                                      (seen->l - stirry_grid_at(guide->soft.l, seed)));
    if (stirry_random(key, 8) < 0.5f)
        reverse(stroke);
    stroke->key = key;
    stroke->taper = 0.15f + 0.45f * stirry_random(key, 9);
    stroke->dryness = layer->dryness * (0.5f + stirry_random(key, 14)) * (1 - 0.4f * tender);
    stroke->thickness = layer->thickness * (0.55f + 0.9f * stirry_random(key, 15)) *
                        (0.8f + 0.35f * seen->l + 0.45f * passage) * (1 - 0.55f * tender);
    stroke->opacity = stirry_min(2.5f * settings->brushwork, 1);

    memcpy(stroke->colours[0], seen, sizeof *seen); /* for the draft, until its paint is mixed */
    planned->dip = (StirryDip){seed, *seen, layer->variety * (1 - 0.3f * dashes), contour, key};
    return TRUE;
}

/* In the eye of a swirl a long stroke cannot make the turn, and would leave the canvas bare. */
static void add_commas(const Laying *work, StirrySeed seed, const StirryStroke *laid, GArray *band)
{
    const StirryLattice *lattice = &work->lattice;
    const float wanted =
        work->radius * lattice->layer->length * stirry_min(lattice->settings->stroke_length, 1);
    if (lattice->layer->placing != STIRRY_EVERYWHERE || laid->half_length > 0.5f * wanted ||
        stirry_grid_at(lattice->guide->free, seed.at) < 0.7f)
        return;
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t key = stirry_hash(seed.key, 200 + i);
        const StirryPoint at = {seed.at.x + 0.8f * lattice->pitch * stirry_random_signed(key, 0),
                                seed.at.y + 0.8f * lattice->pitch * stirry_random_signed(key, 1)};
        Planned planned;
        if (plan_stroke(work, at, key, 0.45f, &planned))
            g_array_append_val(band, planned);
    }
}

STIRRY_KERNEL(lay_rows, Laying)
{
    GArray *band = work->bands[begin / BAND_ROWS] = g_array_new(FALSE, FALSE, sizeof(Planned));
    g_autofree StirrySeed *seeds = g_new(StirrySeed, work->lattice.columns);
    for (int row = begin; row < end; row++)
        for (int i = 0, count = stirry_find_seeds(&work->lattice, row, seeds); i < count; i++) {
            Planned planned;
            if (!plan_stroke(work, seeds[i].at, seeds[i].key, 1, &planned))
                continue;
            g_array_append_val(band, planned);
            add_commas(work, seeds[i], &planned.stroke, band);
        }
}

/* Appends the bands' strokes, shuffled: in rows, they would overlap like tiles. */
static void shuffle_into(GArray *const *bands, int band_count, GArray *strokes, GArray *dips)
{
    enum { TURNS = 256 };
    guint starts[TURNS + 1] = {strokes->len};
    for (int band = 0; band < band_count; band++)
        for (guint i = 0; i < bands[band]->len; i++)
            starts[g_array_index(bands[band], Planned, i).dip.key % TURNS + 1]++;
    for (int turn = 0; turn < TURNS; turn++)
        starts[turn + 1] += starts[turn];
    g_array_set_size(strokes, starts[TURNS]);
    g_array_set_size(dips, starts[TURNS]);
    for (int band = 0; band < band_count; band++) {
        for (guint i = 0; i < bands[band]->len; i++) {
            const Planned *planned = &g_array_index(bands[band], Planned, i);
            const guint place = starts[planned->dip.key % TURNS]++;
            g_array_index(strokes, StirryStroke, place) = planned->stroke;
            g_array_index(dips, StirryDip, place) = planned->dip;
        }
        g_array_unref(bands[band]);
    }
}

static void lay(const StirryMixer *mixer, const StirryLayer *layer, StirryDraft *draft,
                GArray *strokes, GArray *dips, const StirryJob *job)
{
    const StirryGuide *guide = mixer->guide;
    const StirrySettings *settings = mixer->settings;
    /* The finest brushes grow less, so that eyes survive a bold painting. */
    const float radius =
        layer->radius * (layer->narrow ? sqrtf(settings->stroke_size) : settings->stroke_size);
    const float length = layer->placing <= STIRRY_ACCENTS
                             ? stirry_min(0.2f + 0.8f * settings->stroke_length, 1.3f)
                             : 1;
    const float pitch = radius * layer->spacing * sqrtf(length);
    g_autoptr(StirryGrid) error = layer->placing == STIRRY_WHERE_MISSING
                                      ? stirry_draft_error(draft, &guide->fine, 0.55f * radius, job)
                                      : NULL;
    const StirryLattice lattice = {guide,
                                   settings,
                                   layer,
                                   error,
                                   stirry_hash(mixer->key, (uint32_t)(layer - layers)),
                                   pitch,
                                   (int)(guide->extent.width / pitch) + 2,
                                   (int)(guide->extent.height / pitch) + 2};
    const int band_count = (lattice.rows + BAND_ROWS - 1) / BAND_ROWS;
    g_autofree GArray **bands = g_new(GArray *, band_count);
    stirry_run(job, &lay_rows, &(Laying){mixer, lattice, radius, bands}, lattice.rows, BAND_ROWS);

    const guint first = strokes->len;
    shuffle_into(bands, band_count, strokes, dips);
    if (layer->placing != STIRRY_CONTOURS && layer[1].placing != STIRRY_CONTOURS)
        stirry_draft_add(draft, (StirryStroke *)strokes->data + first, (int)(strokes->len - first),
                         job);
}

GArray *stirry_plan_strokes(const StirryMixer *mixer, const StirryJob *job, GError **error)
{
    g_autoptr(GArray) strokes = g_array_new(FALSE, FALSE, sizeof(StirryStroke));
    g_autoptr(GArray) dips = g_array_new(FALSE, FALSE, sizeof(StirryDip));
    g_autoptr(StirryDraft) draft = stirry_draft_new(mixer->guide->fine.l, &mixer->guide->soft, job);
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        if (stirry_job_cancelled(job, error))
            return NULL;
        if (layers[i].placing != STIRRY_RINGS || mixer->guide->lights->len)
            lay(mixer, &layers[i], draft, strokes, dips, job);
    }

    g_autofree float(*paints)[4] = g_malloc_n(strokes->len, sizeof *paints);
    for (int which = 0; which < 2; which++) {
        stirry_mix_paints(mixer, (StirryDip *)dips->data, (int)dips->len, which, paints, job);
        for (guint i = 0; i < strokes->len; i++)
            memcpy(g_array_index(strokes, StirryStroke, i).colours[which], paints[i],
                   3 * sizeof(float));
    }
    return g_steal_pointer(&strokes);
}
