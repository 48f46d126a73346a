#include "solver/paint/painting.h"

#include "solver/paint/layers.h"

static StirryPainting *assemble(StirryGround *ground, GArray *strokes, StirryPainting *base)
{
    StirryPainting *painting = g_atomic_rc_box_new(StirryPainting);
    *painting = (StirryPainting){ground, strokes, g_new(StirryBox, strokes->len), base};
    for (guint i = 0; i < strokes->len; i++)
        painting->boxes[i] = stirry_stroke_box(&g_array_index(strokes, StirryStroke, i));
    return painting;
}

StirryPainting *stirry_painting_new(const StirryGuide *guide, const StirryPicture *picture,
                                    const StirrySettings *settings, const StirryJob *job,
                                    GError **error)
{
    StirryMixer mixer = {guide, settings, picture, .key = stirry_hash((uint32_t)settings->seed, 3)};
    if (!stirry_pigments_load(&mixer.pigments, settings, error))
        return NULL;
    GArray *strokes = stirry_plan_strokes(&mixer, job, error);
    if (!strokes)
        return NULL;

    return assemble(stirry_ground_new(&mixer, job), strokes, NULL);
}

StirryPainting *stirry_painting_with_strokes(StirryPainting *base, GArray *strokes)
{
    return assemble(base->ground, strokes, stirry_painting_ref(base));
}

StirryPainting *stirry_painting_ref(StirryPainting *painting)
{
    return g_atomic_rc_box_acquire(painting);
}

static void clear(void *data)
{
    StirryPainting *painting = data;
    if (painting->base)
        stirry_painting_unref(painting->base);
    else
        stirry_ground_free(painting->ground);
    g_array_unref(painting->strokes);
    g_free(painting->boxes);
}

void stirry_painting_unref(StirryPainting *painting)
{
    g_atomic_rc_box_release_full(painting, clear);
}

int stirry_painting_find(const StirryPainting *painting, StirryBox box, const int *among, int count,
                         int *found)
{
    int total = 0;
    for (int k = 0; k < count; k++) {
        const int i = among ? among[k] : k;
        const StirryBox own = painting->boxes[i];
        found[total] = i;
        total += (own.left < box.right) & (own.right > box.left) & (own.top < box.bottom) &
                 (own.bottom > box.top);
    }
    return total;
}
