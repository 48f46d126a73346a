#include "solver/paint/layers.h"

#include "solver/paint/draft.h"
#include "solver/paint/trace.h"

typedef enum {
    EVERYWHERE,
    ACCENTS,       /* scattered, and not on faces */
    RINGS,         /* around lights */
    CONTOURS,      /* along strong edges */
    WHERE_MISSING, /* where the layers so far differ from the picture */
} Placing;

typedef struct {
    Placing placing;
    float radius;    /* in picture units */
    float length;    /* half of it, in radii */
    float spacing;   /* in radii */
    float tolerance; /* of colour along a stroke */
    float variety, dryness, thickness;
    float missing; /* the error that calls for a stroke */
    gboolean narrow;
} Layer;

static const Layer layers[] = {
    {EVERYWHERE, 0.0078f, 4.0f, 2.75f, 0.10f, 0.25f, 0.45f, 0.55f},
    {EVERYWHERE, 0.0048f, 5.4f, 3.8f, 0.10f, 0.55f, 0.60f, 1.00f},
    {ACCENTS, 0.0035f, 6.0f, 6.6f, 0.10f, 1.00f, 0.70f, 1.25f},
    {RINGS, 0.0021f, 4.5f, 4.2f, 0.25f, 0.75f, 0.60f, 1.30f},
    {WHERE_MISSING, 0.0029f, 4.8f, 2.7f, 0.09f, 0.45f, 0.45f, 1.00f, 0.05f},
    {WHERE_MISSING, 0.0016f, 4.5f, 2.4f, 0.10f, 0.20f, 0.25f, 0.90f, 0.060f, TRUE},
    {WHERE_MISSING, 0.0010f, 3.5f, 2.2f, 0.10f, 0.08f, 0.10f, 0.60f, 0.095f, TRUE},
    {CONTOURS, 0.0021f, 15.0f, 5.0f, 0, 0.30f, 0.45f, 0.80f},
};

/* One layer's strokes: at most one in each square of a lattice. Its random numbers come from the
 * square, so a change in one part of the picture changes no stroke elsewhere. */
typedef struct {
    const StirryMixer *mixer;
    const Layer *layer;
    uint32_t key;
    float radius, pitch;
    int columns, rows;
    const StirryGrid *error;
    StirryStroke *strokes; /* one a square, with a radius of 0 if there is none */
    StirryLab *seen;       /* the picture's colour under each */
} Laying;

/* Returns the greatest magnitude in the square, and moves `seed` there. */
static float find_peak(const StirryGrid *grid, StirryPoint corner, float pitch, StirryPoint *seed)
{
    const int left = MIN((int)(corner.x * grid->cells_per_unit.x), grid->width - 1);
    const int top = MIN((int)(corner.y * grid->cells_per_unit.y), grid->height - 1);
    const int right =
        CLAMP((int)((corner.x + pitch) * grid->cells_per_unit.x), left + 1, grid->width);
    const int bottom =
        CLAMP((int)((corner.y + pitch) * grid->cells_per_unit.y), top + 1, grid->height);
    float peak = 0;
    int peak_x = left, peak_y = top;
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            const float value = fabsf(stirry_grid_row(grid, y)[x]);
            peak_x = value > peak ? x : peak_x;
            peak_y = value > peak ? y : peak_y;
            peak = stirry_max(peak, value);
        }
    *seed = stirry_grid_centre(grid, peak_x, peak_y);
    return peak;
}

/* Features on a face matter most, and specks in grass or in the current least. */
static float error_allowed(const Laying *work, StirryPoint at)
{
    const StirryGuide *guide = work->mixer->guide;
    const int middle = stirry_grid_index(guide->free, at);
    const float tender = guide->tender->values[middle];
    const float texture = stirry_grid_at(guide->texture, at) * stirry_ramp(tender, 0.6f, 0) *
                          (1 - 0.6f * guide->straight->values[middle]);
    const float gloom = stirry_ramp(stirry_grid_at(guide->key, at), 0.55f, 0.25f) * (1 - texture);
    return (1 + (work->layer->narrow ? 1.6f : 0.8f) * texture +
            1.5f * stirry_ramp(guide->free->values[middle], 0.5f, 1) +
            20 * guide->halo->values[middle]) *
           (1 - 0.5f * tender) * (1 - 0.4f * gloom * (1 - tender));
}

static gboolean find_seed(const Laying *work, StirryPoint corner, uint32_t key, StirryPoint *seed)
{
    const StirryGuide *guide = work->mixer->guide;
    const StirrySettings *settings = work->mixer->settings;
    const float luck = stirry_random(key, 2);
    *seed = (StirryPoint){corner.x + work->pitch * stirry_random(key, 0),
                          corner.y + work->pitch * stirry_random(key, 1)};
    if (stirry_random(key, 3) >= settings->brushwork)
        return FALSE;
    switch (work->layer->placing) {
    case EVERYWHERE:
        return TRUE;
    case ACCENTS:
        return luck < (0.6f + 0.3f * stirry_grid_at(guide->free, *seed)) *
                          (1 - 2 * stirry_grid_at(guide->tender, *seed));
    case RINGS: {
        float depth;
        const float halo = guide->halo->values[stirry_grid_index(guide->halo, *seed)];
        return halo > 0.5f &&
               luck * stirry_lights_nearest(guide->lights, *seed, &depth)->radius < 0.06f;
    }
    case CONTOURS: {
        const float edge = find_peak(guide->edge, corner, work->pitch, seed);
        return edge * 2 * settings->contours > 0.9f + luck;
    }
    default: {
        const float least =
            work->layer->missing * (0.8f + 0.4f * luck) * stirry_exp(2 * (0.5f - settings->detail));
        const float error = find_peak(work->error, corner, work->pitch, seed);
        return error > 0.5f * least && error > least * error_allowed(work, *seed);
    }
    }
}

static void reverse(StirryStroke *stroke)
{
    stroke->axis = (StirryPoint){-stroke->axis.x, -stroke->axis.y};
    stroke->bend[0] = -stroke->bend[0];
    stroke->bend[2] = -stroke->bend[2];
}

static gboolean make_stroke(const Laying *work, StirryPoint seed, uint32_t key,
                            StirryStroke *stroke, StirryLab *seen)
{
    const StirryGuide *guide = work->mixer->guide;
    const StirrySettings *settings = work->mixer->settings;
    const Layer *layer = work->layer;
    const float free = stirry_grid_at(guide->free, seed),
                tender = stirry_grid_at(guide->tender, seed);
    const gboolean contour = layer->placing == CONTOURS, exact = contour || layer->narrow;
    const float loose = exact ? 0 : 1 - tender; /* no hand follows a field exactly */
    const StirryPath path = {
        .seed = seed,
        .radius = work->radius * (0.72f + 0.5f * stirry_random(key, 4)) *
                  (contour ? (0.6f + 0.8f * settings->contours) * (1 - 0.35f * tender) : 1),
        .half_length = work->radius * layer->length * (0.6f + 0.8f * stirry_random(key, 5)) *
                       (exact ? 1 : settings->stroke_length * (1 - 0.25f * tender)),
        .tolerance = layer->tolerance * (1 - 0.5f * tender + 0.6f * free) /
                     stirry_mix(guide->faintness, 1, free),
        .skew = loose * 0.09f * stirry_random_signed(key, 6),
        .curl = loose * (0.3f - 0.18f * free) * stirry_random_signed(key, 7),
        .narrow = layer->narrow,
        .contour = contour};
    if (!stirry_trace(guide, &path, stroke, seen))
        return FALSE;
    /* A dot is a glint in an eye, but in grass or gravel it is dirt. */
    if (layer->narrow && tender < 0.3f &&
        stroke->half_length < stroke->radius * (0.45f + 2 * stirry_grid_at(guide->texture, seed)))
        return FALSE;
    /* Averaging along its way has paled a small thing, so it is set off from what is around it. */
    if (layer->placing == WHERE_MISSING)
        seen->l = stirry_unit(seen->l + 0.3f * settings->colour_boost * (1 - tender) *
                                            (seen->l - stirry_grid_at(guide->soft.l, seed)));
    if (stirry_random(key, 8) < 0.5f)
        reverse(stroke);
    stroke->key = key;
    stroke->taper = 0.15f + 0.45f * stirry_random(key, 9);
    stroke->dryness = layer->dryness * (0.5f + stirry_random(key, 14)) * (1 - 0.4f * tender);
    stroke->thickness = layer->thickness * (0.55f + 0.9f * stirry_random(key, 15)) *
                        (0.8f + 0.35f * seen->l) * (1 - 0.35f * tender);
    stroke->opacity = stirry_min(2.5f * settings->brushwork, 1);

    StirryRgb paint[2];
    stirry_mix_paint(work->mixer, &(StirryDip){seed, *seen, layer->variety, contour, key}, paint);
    memcpy(stroke->colours, paint, sizeof paint);
    return TRUE;
}

STIRRY_KERNEL(lay_rows, Laying)
{
    for (int y = begin; y < end; y++)
        for (int x = 0, i = y * work->columns; x < work->columns; x++, i++) {
            const uint32_t key = stirry_hash(stirry_hash(work->key, (uint32_t)y), (uint32_t)x);
            const StirryPoint corner = {(float)x * work->pitch, (float)y * work->pitch};
            StirryPoint seed;
            if (!find_seed(work, corner, key, &seed) ||
                !make_stroke(work, seed, key, &work->strokes[i], &work->seen[i]))
                work->strokes[i].radius = 0;
        }
}

/* Returns the squares that have a stroke, shuffled: in rows, strokes would overlap like tiles. */
static int *shuffled_squares(const Laying *work, int *count)
{
    enum { TURNS = 256 };
    const int squares = work->columns * work->rows;
    int starts[TURNS + 1] = {0};
    for (int i = 0; i < squares; i++)
        if (work->strokes[i].radius > 0)
            starts[work->strokes[i].key % TURNS + 1]++;
    for (int turn = 0; turn < TURNS; turn++)
        starts[turn + 1] += starts[turn];
    *count = starts[TURNS];
    int *order = g_new0(int, *count + 1);
    for (int i = 0; i < squares; i++)
        if (work->strokes[i].radius > 0)
            order[starts[work->strokes[i].key % TURNS]++] = i;
    return order;
}

static void lay(const StirryMixer *mixer, const Layer *layer, StirryDraft *draft, GArray *strokes,
                const StirryJob *job)
{
    const StirryGuide *guide = mixer->guide;
    /* The finest brushes grow less, so that eyes survive a bold painting. */
    const float size =
        layer->narrow ? sqrtf(mixer->settings->stroke_size) : mixer->settings->stroke_size;
    const float shortness = layer->placing <= ACCENTS
                                ? stirry_min(0.2f + 0.8f * mixer->settings->stroke_length, 1.3f)
                                : 1;
    Laying work = {.mixer = mixer,
                   .layer = layer,
                   .key = stirry_hash(mixer->key, (uint32_t)(layer - layers)),
                   .radius = layer->radius * size,
                   .pitch = layer->radius * size * layer->spacing * sqrtf(shortness)};
    work.columns = (int)(guide->extent.width / work.pitch) + 1;
    work.rows = (int)(guide->extent.height / work.pitch) + 1;
    g_autoptr(StirryGrid) error =
        layer->placing == WHERE_MISSING
            ? stirry_draft_error(draft, &guide->fine, 0.55f * work.radius, job)
            : NULL;
    g_autofree StirryStroke *squares = g_new(StirryStroke, (size_t)work.columns * work.rows);
    g_autofree StirryLab *seen = g_new(StirryLab, (size_t)work.columns * work.rows);
    work.error = error;
    work.strokes = squares;
    work.seen = seen;
    stirry_run(job, &lay_rows, &work, work.rows, 4);

    int count;
    g_autofree int *order = shuffled_squares(&work, &count);
    g_autofree StirryStroke *drafted = g_new(StirryStroke, count);
    for (int i = 0; i < count; i++) {
        drafted[i] = squares[order[i]];
        g_array_append_val(strokes, drafted[i]);
        memcpy(drafted[i].colours[0], &seen[order[i]], sizeof *seen);
    }
    if (layer->placing != CONTOURS && layer[1].placing != CONTOURS)
        stirry_draft_add(draft, drafted, count, job);
}

GArray *stirry_plan_strokes(const StirryMixer *mixer, const StirryJob *job, GError **error)
{
    g_autoptr(GArray) strokes = g_array_new(FALSE, FALSE, sizeof(StirryStroke));
    g_autoptr(StirryDraft) draft = stirry_draft_new(mixer->guide->fine.l, &mixer->guide->soft, job);
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        if (stirry_job_cancelled(job, error))
            return NULL;
        if (layers[i].placing != RINGS || mixer->guide->lights->len)
            lay(mixer, &layers[i], draft, strokes, job);
    }
    return g_steal_pointer(&strokes);
}
