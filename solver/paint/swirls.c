#include "solver/paint/swirls.h"

/* Radians a second at an eddy's centre, and units a second on either side of the layer. */
static const float eddy_turning = 6.2f, layer_speed = 0.09f;

/* Of the largest. Unequal neighbours read as waves; equal ones read as wallpaper. */
static const float eddy_sizes[] = {1, 0.62f, 0.75f, 0.45f, 0.4f};

StirrySwirls stirry_swirls_new(int seed)
{
    const uint32_t key = stirry_hash((uint32_t)seed, 1);
    return (StirrySwirls){.eddies = g_array_new(FALSE, FALSE, sizeof(StirryEddy)),
                          .key = key,
                          .tilt = 0.16f * stirry_random_signed(key, 0)};
}

void stirry_swirls_clear(StirrySwirls *swirls)
{
    g_array_unref(swirls->eddies);
}

float stirry_swirls_radius(float size)
{
    return 0.21f * size;
}

/* The layer climbs into each of its eddies and goes on level. */
static float layer_height(const StirrySwirls *swirls, float x, float blur)
{
    float sum = 0, total = 1e-20f;
    for (guint i = 0; i < swirls->eddies->len; i++) {
        const StirryEddy *eddy = &g_array_index(swirls->eddies, StirryEddy, i);
        const float away = x - eddy->centre.x;
        const float spread = away * away + 0.7f * eddy->radius * eddy->radius + blur * blur;
        const float weight =
            eddy->on_layer ? fabsf(eddy->spin) * eddy->radius * eddy->radius / (spread * spread)
                           : 0;
        sum += weight * (eddy->centre.y + swirls->tilt * away / sqrtf(1 + 9 * away * away));
        total += weight;
    }
    return sum / total + 0.02f * stirry_noise(swirls->key + 1, 2.5f * x);
}

/* Returns how large an eddy could be here. It may lean on its neighbours and on the frame. */
static float room_at(const StirrySwirls *swirls, StirryPoint at, float clear, StirryExtent extent)
{
    const float from_frame = stirry_extent_depth(extent, at);
    const float narrow = stirry_min(extent.width, extent.height) < 0.3f ? 2 : 1.2f;
    float room = stirry_min(1.1f * clear, narrow * from_frame);
    for (guint i = 0; i < swirls->eddies->len; i++) {
        const StirryEddy *eddy = &g_array_index(swirls->eddies, StirryEddy, i);
        room = stirry_min(room, stirry_distance(at, eddy->centre) - 1.05f * eddy->radius);
    }
    return room;
}

/* The layer can take in an eddy that is further along it than it is off it. */
static gboolean layer_can_reach(const StirrySwirls *swirls, StirryPoint at)
{
    for (guint i = 0; i < swirls->eddies->len; i++) {
        const StirryEddy *eddy = &g_array_index(swirls->eddies, StirryEddy, i);
        if (eddy->on_layer && fabsf(at.y - eddy->centre.y) > 0.6f * fabsf(at.x - eddy->centre.x))
            return FALSE;
    }
    return TRUE;
}

/* Scores are smooth in the position, so that a slightly different picture moves an eddy slightly.
 */
static StirryEddy best_eddy(const StirrySwirls *swirls, const StirryGrid *room, StirryExtent extent,
                            float wanted)
{
    const uint32_t key = stirry_hash(swirls->key, swirls->eddies->len);
    /* Once a sky has its swirl, what is open far below it is ground or water, and only ripples. */
    const StirryEddy first =
        swirls->eddies->len ? g_array_index(swirls->eddies, StirryEddy, 0) : (StirryEddy){0};
    const float lowest =
        first.on_layer && first.radius > 0.095f
            ? stirry_max(first.centre.y + 0.3f * extent.height, 0.62f * extent.height)
            : INFINITY;
    StirryEddy best = {0};
    float best_score = -INFINITY;
    for (int i = 0; i < stirry_grid_count(room); i++) {
        if (room->values[i] < 0.3f * wanted)
            continue;
        const StirryPoint at = stirry_grid_centre_of(room, i);
        if (at.y > lowest)
            break;
        const float space = room_at(swirls, at, room->values[i], extent);
        const float fit = stirry_min(space / wanted, 1);
        if (fit + 0.6f < best_score)
            continue;
        const gboolean on_layer = layer_can_reach(swirls, at);
        const float score =
            fit + 0.2f * stirry_noise_2d(key, 4 * at.x, 4 * at.y) + (on_layer ? 0.25f : 0) -
            0.12f * stirry_max(space - wanted, 0) / wanted -
            0.5f * fabsf(at.y / extent.height - 0.3f) - 0.35f * fabsf(at.x / extent.width - 0.5f);
        if (score > best_score) {
            best_score = score;
            best =
                (StirryEddy){at, fit * wanted, on_layer ? swirls->shear : -swirls->shear, on_layer};
        }
    }
    return best;
}

void stirry_swirls_place(StirrySwirls *swirls, const StirryGrid *room, StirryExtent extent,
                         float size)
{
    swirls->shear = stirry_random(swirls->key, 2) < 0.5f ? 1 : -1;
    /* Smaller swirls, or a panorama, have room for the same sizes several times over. */
    const float widths = stirry_max(extent.width, extent.height) / 1.4f;
    const int rounds = (int)stirry_clamp(widths / (size * sqrtf(size)) + 0.4f, 1, 8);
    float largest =
        stirry_min(stirry_swirls_radius(size), 0.5f * stirry_min(extent.width, extent.height));
    for (int i = 0; i < rounds * (int)G_N_ELEMENTS(eddy_sizes); i++) {
        const float wanted = largest * eddy_sizes[i / rounds];
        StirryEddy eddy = best_eddy(swirls, room, extent, wanted);
        /* One that barely fits barely turns, so it does not matter which side of the line it falls.
         */
        const float least = swirls->eddies->len ? (eddy.on_layer ? 0.25f : 0.38f) * largest : 0;
        if (least > 0)
            eddy.spin *= stirry_ramp(eddy.radius, least, least + 0.13f * largest);
        if (eddy.radius > least)
            g_array_append_val(swirls->eddies, eddy);
        /* Where the first is cramped, the rest are smaller still: two alike look like eyes. */
        if (i == 0)
            largest = stirry_clamp(1.1f * eddy.radius, 0.55f * largest, largest);
    }
}

/* Far from the layer, the current follows only its broad lie, and undulates. */
void stirry_swirls_across(const StirrySwirls *swirls, StirryGrid *across)
{
    for (int x = 0; x < across->width; x++) {
        const float east = stirry_grid_centre(across, x, 0).x;
        const float near = layer_height(swirls, east, 0), far = layer_height(swirls, east, 0.45f);
        for (int y = 0; y < across->height; y++) {
            const float south = stirry_grid_centre(across, x, y).y;
            const float away = stirry_ramp(fabsf(south - near), 0, 0.32f);
            const float phase =
                7 * east + 2.5f * stirry_noise_2d(swirls->key + 3, 1.3f * east, 2.2f * south);
            stirry_grid_row(across, y)[x] =
                south - stirry_mix(near, far + 0.045f * stirry_sin(phase), away);
        }
    }
}

void stirry_swirls_stream(const StirrySwirls *swirls, const StirryGrid *across, StirryGrid *stream)
{
    for (int y = 0; y < stream->height; y++) {
        float *row = stirry_grid_row(stream, y);
        for (int x = 0; x < stream->width; x++)
            row[x] =
                -swirls->shear * layer_speed * stirry_length(stirry_grid_row(across, y)[x], 0.05f);
        for (guint i = 0; i < swirls->eddies->len; i++) {
            const StirryEddy eddy = g_array_index(swirls->eddies, StirryEddy, i);
            const float core = 1.1f * eddy.radius * eddy.radius;
            for (int x = 0; x < stream->width; x++) {
                const StirryPoint at = stirry_grid_centre(stream, x, y);
                const float dx = at.x - eddy.centre.x, dy = at.y - eddy.centre.y;
                const float fall = 1 / (1 + (dx * dx + dy * dy) / core);
                row[x] += eddy.spin * eddy_turning * core / 4 * fall * fall;
            }
        }
    }
}

static float bell(float distance, float width)
{
    return stirry_exp(-distance * distance / (width * width));
}

/* An eddy winds the pale on one side of the layer and the dark on the other into two interlocking
 * waves. The flanks sweep on around it. */
static float layer_dye(float below, float width)
{
    return bell(below - 0.65f * width, 0.8f * width) -
           0.55f * bell(below + 0.5f * width, 0.5f * width) +
           0.85f * bell(below + 1.9f * width, 0.6f * width) -
           0.35f * bell(below - 2.2f * width, 0.45f * width) +
           0.8f * bell(below - 3.5f * width, 0.7f * width);
}

void stirry_swirls_band(const StirrySwirls *swirls, const StirryGrid *across, StirryGrid *band)
{
    float widest = 0.02f;
    for (guint i = 0; i < swirls->eddies->len; i++)
        widest = stirry_max(widest, 0.33f * g_array_index(swirls->eddies, StirryEddy, i).radius);
    for (int y = 0; y < across->height; y++) {
        const float *below = stirry_grid_row(across, y);
        float *pale = stirry_grid_row(band, y);
        for (int x = 0; x < across->width; x++)
            pale[x] = fabsf(swirls->shear) * layer_dye(below[x], widest);
        for (guint i = 0; i < swirls->eddies->len; i++) {
            const StirryEddy eddy = g_array_index(swirls->eddies, StirryEddy, i);
            for (int x = 0; x < across->width; x++) {
                const StirryPoint at = stirry_grid_centre(across, x, y);
                const float dx = at.x - eddy.centre.x, dy = at.y - eddy.centre.y;
                const float near =
                    stirry_unit(fabsf(eddy.spin)) *
                    stirry_ramp(stirry_length(dx, dy), 2.4f * eddy.radius, eddy.radius);
                if (near <= 0)
                    continue;
                /* The layer's band narrows in a small eddy, which it would otherwise fill. */
                pale[x] =
                    eddy.on_layer
                        ? stirry_mix(pale[x], layer_dye(below[x], 0.33f * eddy.radius), near * near)
                        : stirry_max(pale[x],
                                     0.8f * near *
                                         bell(dy - 0.2f * eddy.radius, 0.26f * eddy.radius));
            }
        }
    }
}
