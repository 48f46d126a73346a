#include "solver/paint/guide.h"

#include "solver/flow/resample.h"

typedef struct {
    const StirryStudy *study;
    const StirryObstacles *selected;
    const StirryComposition *composition;
    const StirryMotion *motion;
    StirryGuide *guide;
    uint32_t key;
    StirryGrid *origin_x, *origin_y; /* on fine cells, then on middle ones */
    StirryGrid *shore;               /* rises from 0 to 1 away from what holds */
    StirryGrid *across;              /* the composition's dye, moved */
    StirryAxes velocity;             /* a plain vector */
    StirryAxes current, lean, wave;
    StirryForm near_form, wide_form;
} Guiding;

static gboolean crosses_a_wall(const Guiding *work, int here, int origin)
{
    const StirryGrid *cells = work->study->fine.l;
    const StirryPoint from = stirry_grid_centre_of(cells, origin);
    if (stirry_obstacles_region_of(work->selected, from) ==
        stirry_obstacles_region_of(work->selected, stirry_grid_centre_of(cells, here)))
        return FALSE;
    /* Once the selection has been thawed, its regions no longer part the paint. */
    return work->guide->obstacles == work->selected ||
           stirry_region_is_obstacle(stirry_guide_region(work->guide, origin));
}

STIRRY_KERNEL(move_colours, Guiding)
{
    const StirryColours from = work->study->fine, to = work->guide->fine;
    const StirryGrid cells = *from.l;
    g_autofree int *origins = g_new(int, cells.width);
    for (int y = begin; y < end; y++) {
        const float *xs = stirry_grid_row(work->origin_x, y),
                    *ys = stirry_grid_row(work->origin_y, y);
#pragma omp simd
        for (int x = 0; x < cells.width; x++)
            origins[x] = stirry_grid_index(&cells, (StirryPoint){xs[x], ys[x]});
        for (int x = 0, here = y * cells.width; x < cells.width; x++, here++) {
            const gboolean stays =
                work->selected && origins[x] != here && crosses_a_wall(work, here, origins[x]);
            stirry_colours_set(&to, here, stirry_colours_get(&from, stays ? here : origins[x]));
        }
    }
}

STIRRY_KERNEL(move_dyes, Guiding)
{
    const StirryGuide *guide = work->guide;
    const StirryGrid across = *work->composition->across, band = *work->composition->band;
    const StirryGrid open = *work->composition->open, tender = *work->study->keen;
    const int width = work->across->width;
#pragma omp simd
    for (int i = begin * width; i < end * width; i++) {
        const StirryPoint origin = {work->origin_x->values[i], work->origin_y->values[i]};
        const StirryGridTap tap = stirry_grid_tap(&across, origin);
        const float below = stirry_grid_read(&across, tap);
        work->across->values[i] = below;
        guide->tender->values[i] =
            stirry_grid_read(&tender, tap) * (1 - stirry_grid_read(&open, tap));
        guide->band->values[i] = stirry_grid_read(&band, tap);
        guide->ribbons->values[i] = 0.8f * stirry_noise_2d(work->key, 3 * origin.x, 24 * below) +
                                    0.6f * stirry_noise_2d(work->key + 1, 7 * origin.x, 60 * below);
    }
}

/* Strokes lie between the current, which is smooth, and the dye's ribbons, which spiral into each
 * eddy, or else the way that the paint has been drawn out. Near a shore they run along it. Paint
 * that has been drawn out is free, whatever it shows. */
STIRRY_KERNEL(follow_current, Guiding)
{
    const int width = work->across->width;
    g_autofree StirryPoint *dye = g_new(StirryPoint, 4 * width);
    StirryPoint *of_x = dye + width, *of_y = of_x + width, *offshore = of_y + width;
    for (int y = begin; y < end; y++) {
        stirry_grid_slopes(work->across, y, dye);
        stirry_grid_slopes(work->shore, y, offshore);
        stirry_grid_slopes(work->origin_x, y, of_x);
        stirry_grid_slopes(work->origin_y, y, of_y);
        float *axis_x = stirry_grid_row(work->current.x, y),
              *axis_y = stirry_grid_row(work->current.y, y);
        float *free = stirry_grid_row(work->guide->free, y);
        const float *u = stirry_grid_row(work->velocity.x, y),
                    *v = stirry_grid_row(work->velocity.y, y);
#pragma omp simd
        for (int x = 0; x < width; x++) {
            const StirryPoint ribbon = stirry_axis(dye[x].y, -dye[x].x);
            const StirryPoint first = stirry_axis(of_x[x].y, -of_x[x].x);
            const StirryPoint second = stirry_axis(of_y[x].y, -of_y[x].x);
            const StirryPoint drawn = {first.x + second.x, first.y + second.y};
            const StirryPoint wound =
                stirry_scaled_to((StirryPoint){free[x] * ribbon.x + 0.12f * drawn.x,
                                               free[x] * ribbon.y + 0.12f * drawn.y},
                                 1);
            const float speed = stirry_length(u[x], v[x]);
            const StirryPoint stream =
                stirry_scaled_to(stirry_axis(u[x], v[x]), 0.95f * speed / (speed + 0.02f));
            const StirryPoint shore = stirry_axis(0.16f * offshore[x].y, -0.16f * offshore[x].x);
            axis_x[x] = wound.x + stream.x + shore.x;
            axis_y[x] = wound.y + stream.y + shore.y;
            free[x] = stirry_max(free[x], stirry_ramp(stirry_length(drawn.x, drawn.y), 1, 4));
        }
    }
}

/* Where forms say little, strokes flicker like flames about the way that they lean. This is that
 * turning, as an axis to multiply by. */
static StirryAxes make_waves(const Guiding *work, const StirryGrid *shape, const StirryJob *job)
{
    g_autoptr(StirryGrid) x = stirry_grid_new_like(work->study->busy), y = stirry_grid_new_like(x);
    for (int j = 0; j < x->height; j++)
        for (int i = 0; i < x->width; i++) {
            const StirryPoint at = stirry_grid_centre(x, i, j);
            const float angle =
                1.45f * stirry_noise_2d(work->key + 2, 16 * at.x + 5 * at.y, 13 * at.y);
            stirry_grid_row(x, j)[i] = stirry_cos(angle);
            stirry_grid_row(y, j)[i] = stirry_sin(angle);
        }
    return (StirryAxes){stirry_grid_resized(x, shape, job), stirry_grid_resized(y, shape, job)};
}

static inline StirryPoint blend_axes(StirryPoint from, StirryPoint to, float share)
{
    from = stirry_scaled_to(from, 1 - share);
    return (StirryPoint){from.x + share * to.x, from.y + share * to.y};
}

STIRRY_KERNEL(choose_directions, Guiding)
{
    const StirryGuide *guide = work->guide;
    const float quiet = 1 / (guide->faintness * guide->faintness);
    const StirryForm near = work->near_form, wide = work->wide_form;
    const int width = guide->free->width;
#pragma omp simd
    for (int i = begin * width; i < end * width; i++) {
        const StirryPoint close = {near.x->values[i], near.y->values[i]};
        const StirryPoint lean = stirry_scaled_to(
            (StirryPoint){work->lean.x->values[i] + 0.01f, work->lean.y->values[i]}, 1);
        const float tender = guide->tender->values[i];
        const StirryPoint wave = {work->wave.x->values[i] + 3 * tender, work->wave.y->values[i]};
        const StirryPoint flame = {lean.x * wave.x - lean.y * wave.y,
                                   lean.x * wave.y + lean.y * wave.x};

        /* An edge leads the strokes as far as it stands out from the texture around it. */
        const float clutter =
            stirry_max(wide.energy->values[i] - stirry_form_strength(&wide, i), 0);
        const float standing = stirry_form_strength(&near, i) / (clutter + 6 * quiet);
        const float leads =
            stirry_max(stirry_ramp(standing, 0.3f, 2.2f),
                       stirry_ramp(stirry_form_strength(&wide, i) / (wide.energy->values[i] + 1),
                                   0.55f, 0.9f) *
                           stirry_ramp(standing, 0, 0.5f));
        const StirryPoint form = blend_axes(flame, stirry_scaled_to(close, 1), leads);
        const StirryPoint current = stirry_scaled_to(
            (StirryPoint){work->current.x->values[i], work->current.y->values[i]}, 1);
        const StirryPoint broad = blend_axes(form, current, guide->free->values[i]);
        guide->broad.x->values[i] = broad.x;
        guide->broad.y->values[i] = broad.y;
        /* A silhouette against open space is outlined sooner, and what is out of focus hardly at
         * all. */
        const float shore = work->shore->values[i];
        const float focus =
            stirry_ramp(stirry_length(guide->narrow.x->values[i], guide->narrow.y->values[i]) /
                            (guide->edge->values[i] + 1e-3f),
                        1.02f, 1.25f);
        guide->band->values[i] *=
            0.4f + 0.6f * stirry_ramp(shore, 0.45f, 0.9f); /* cramped, it would be clutter */
        guide->edge->values[i] *= stirry_ramp(guide->halo->values[i], 0.2f, 0) *
                                  stirry_ramp(guide->free->values[i], 0.95f, 0.5f) *
                                  stirry_form_agreement(&near, i) *
                                  stirry_ramp(tender, 0.7f, 0.35f) *
                                  (0.45f + focus * (0.55f + 3 * stirry_ramp(shore, 0.08f, 0.25f))) /
                                  (2.6f * clutter + 30 * quiet);
        guide->straight->values[i] = stirry_ramp(stirry_form_agreement(&near, i), 0.55f, 0.9f);
        guide->narrow.x->values[i] += 10 * broad.x;
        guide->narrow.y->values[i] += 10 * broad.y;
    }
}

static void circle_the_lights(const StirryGuide *guide)
{
    for (int i = 0; guide->lights->len && i < stirry_grid_count(guide->halo); i++) {
        const float halo = guide->halo->values[i];
        if (halo <= 0)
            continue;
        float depth;
        const StirryPoint at = stirry_grid_centre_of(guide->halo, i);
        const StirryPoint centre = stirry_lights_nearest(guide->lights, at, &depth)->centre;
        const StirryPoint ring = stirry_scaled_to(stirry_axis(centre.y - at.y, at.x - centre.x), 1);
        const StirryPoint axis = blend_axes(
            (StirryPoint){guide->broad.x->values[i], guide->broad.y->values[i]}, ring, halo);
        guide->broad.x->values[i] = axis.x;
        guide->broad.y->values[i] = axis.y;
        guide->free->values[i] = stirry_max(guide->free->values[i], halo);
    }
}

static StirryGrid *find_texture(const StirryStudy *study, const StirryGrid *energy,
                                const StirryJob *job)
{
    /* Capped, an edge counts for no more than grain does, and so only grain all over adds up. */
    g_autoptr(StirryGrid) grain = stirry_grid_new_like(energy);
    for (int i = 0; i < stirry_grid_count(grain); i++)
        grain->values[i] = stirry_min(energy->values[i] * (1 / 60.f), 1);
    StirryGrid *texture = stirry_grid_softened(grain, study->skin, 0.022f, job);
    /* What has the colour of skin may be a hand, or a face that was not found. */
    g_autoptr(StirryGrid) skin = stirry_grid_softened(study->skin, study->skin, 0.01f, job);
    for (int i = 0; i < stirry_grid_count(texture); i++)
        texture->values[i] =
            stirry_ramp(texture->values[i], 0.4f, 0.9f) * (1 - 0.7f * skin->values[i]);
    return texture;
}

/* Carries the lie of each edge far into the plain areas beside it, so that they echo their outline.
 */
static StirryAxes find_lean(const StirryForm *wide, const StirryGrid *shape, const StirryJob *job)
{
    g_autoptr(StirryGrid) x = stirry_grid_copy(wide->x), y = stirry_grid_copy(wide->y);
    for (int i = 0; i < stirry_grid_count(x); i++) {
        x->values[i] /= wide->energy->values[i] + 8;
        y->values[i] /= wide->energy->values[i] + 8;
    }
    stirry_grid_blur(x, 0.028f, job);
    stirry_grid_blur(y, 0.028f, job);
    return (StirryAxes){stirry_grid_resized(x, shape, job), stirry_grid_resized(y, shape, job)};
}

static void read_forms(Guiding *work, const StirryJob *job)
{
    StirryGuide *guide = work->guide;
    const StirryGrid *middle = work->study->middle.l, *coarse = work->study->busy;
    guide->soft = stirry_colours_softened(&guide->fine, middle, 0, job);
    g_auto(StirryForm) sharp = stirry_form_of(&guide->soft, job);
    guide->narrow = (StirryAxes){stirry_grid_softened(sharp.x, middle, 0.0025f, job),
                                 stirry_grid_softened(sharp.y, middle, 0.0025f, job)};
    guide->key = stirry_grid_softened(guide->soft.l, coarse, 0.06f, job);
    guide->texture = find_texture(work->study, sharp.energy, job);

    stirry_grid_blur(guide->soft.l, 0.0026f, job);
    stirry_grid_blur(guide->soft.a, 0.0026f, job);
    stirry_grid_blur(guide->soft.b, 0.0026f, job);
    g_auto(StirryForm) form = stirry_form_of(&guide->soft, job);
    g_auto(StirryForm) wide = stirry_form_pooled(&form, coarse, 0.022f, job);
    work->near_form = stirry_form_pooled(&form, middle, 0.007f, job);
    work->wide_form = stirry_form_pooled(&wide, middle, 0, job);
    work->lean = find_lean(&wide, middle, job);
    guide->edge = g_steal_pointer(&form.energy);
}

static void move_picture(Guiding *work, const StirryJob *job)
{
    StirryGuide *guide = work->guide;
    const StirryGrid *fine = work->study->fine.l, *middle = work->study->middle.l;
    g_autoptr(StirryGrid) x = stirry_grid_new_like(fine), y = stirry_grid_new_like(fine);
    stirry_motion_origins(work->motion, x, y, job);
    work->origin_x = x;
    work->origin_y = y;
    guide->fine = stirry_colours_new_like(fine);
    stirry_run(job, &move_colours, work, fine->height, 32);

    g_autoptr(StirryGrid) middle_x = stirry_grid_resized(x, middle, job);
    g_autoptr(StirryGrid) middle_y = stirry_grid_resized(y, middle, job);
    g_autoptr(StirryGrid) across = stirry_grid_new_like(middle);
    work->origin_x = middle_x;
    work->origin_y = middle_y;
    work->across = across;
    guide->tender = stirry_grid_new_like(middle);
    guide->band = stirry_grid_new_like(middle);
    guide->ribbons = stirry_grid_new_like(middle);
    stirry_run(job, &move_dyes, work, middle->height, 32);

    guide->free = stirry_grid_resized(work->composition->open, middle, job);
    work->current = (StirryAxes){stirry_grid_new_like(middle), stirry_grid_new_like(middle)};
    work->velocity =
        (StirryAxes){stirry_grid_resized(stirry_motion_velocity(work->motion, 0), middle, job),
                     stirry_grid_resized(stirry_motion_velocity(work->motion, 1), middle, job)};
    g_autoptr(StirryGrid) shore =
        stirry_grid_softened(work->composition->open, work->composition->open, 0.024f, job);
    work->shore = stirry_grid_resized(shore, middle, job);
    stirry_run(job, &follow_current, work, middle->height, 32);
    stirry_grid_blur(work->current.x, 0.007f, job);
    stirry_grid_blur(work->current.y, 0.007f, job);
    work->origin_x = work->origin_y = work->across = NULL;
}

/* What is mostly transparent keeps the colour that it was given from what is near. */
static void take_dyed_colours(const StirryGuide *guide, StirryPicture *picture,
                              const StirryMotion *motion, const StirryJob *job)
{
    const int count = stirry_grid_count(guide->fine.l);
    g_autofree float *pixels = stirry_resample_cells(picture, motion, guide->fine.l, job);
    if (picture->to_srgb)
        picture->to_srgb(pixels, count, picture->convert_data);
    const StirryColours fine = guide->fine;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const float *pixel = pixels + 4 * i;
        const StirryLab dyed = stirry_lab_from_rgb((StirryRgb){pixel[0], pixel[1], pixel[2]});
        stirry_colours_set(
            &fine, i,
            stirry_lab_mix(stirry_colours_get(&fine, i), dyed, stirry_ramp(pixel[3], 0, 0.2f)));
    }
}

static void clear_axes(StirryAxes *axes)
{
    stirry_grid_free(axes->x);
    stirry_grid_free(axes->y);
}

StirryGuide *stirry_guide_new(const StirryStudy *study, const StirryObstacles *selected,
                              const StirryComposition *composition, StirryPicture *picture,
                              const StirryMotion *motion, int seed, const StirryJob *job)
{
    const StirryGrid *middle = study->middle.l;
    StirryGuide *guide = g_atomic_rc_box_new0(StirryGuide);
    StirryObstacles *obstacles = stirry_motion_obstacles(motion);
    guide->extent = study->extent;
    guide->faintness = study->faintness;
    guide->obstacles = obstacles ? stirry_obstacles_ref(obstacles) : NULL;
    guide->lights = g_array_ref(composition->lights);

    Guiding work = {study, selected, composition, motion, guide, stirry_hash((uint32_t)seed, 2)};
    move_picture(&work, job);
    if (stirry_motion_is_dyed(motion))
        take_dyed_colours(guide, picture, motion, job);
    read_forms(&work, job);
    work.wave = make_waves(&work, middle, job);
    guide->halo = stirry_lights_halo(guide->lights, guide->soft.l, study->figure);
    if (guide->lights->len)
        stirry_grid_blur(guide->halo, 0.003f, job);
    guide->broad = (StirryAxes){stirry_grid_new_like(middle), stirry_grid_new_like(middle)};
    guide->straight = stirry_grid_new_like(middle);
    stirry_run(job, &choose_directions, &work, middle->height, 32);
    circle_the_lights(guide);

    stirry_grid_free(work.shore);
    clear_axes(&work.velocity);
    clear_axes(&work.current);
    clear_axes(&work.lean);
    clear_axes(&work.wave);
    stirry_form_clear(&work.near_form);
    stirry_form_clear(&work.wide_form);
    return guide;
}

StirryGuide *stirry_guide_ref(StirryGuide *guide)
{
    return g_atomic_rc_box_acquire(guide);
}

static void clear(void *data)
{
    StirryGuide *guide = data;
    g_clear_pointer(&guide->obstacles, stirry_obstacles_unref);
    g_array_unref(guide->lights);
    stirry_colours_clear(&guide->fine);
    stirry_colours_clear(&guide->soft);
    clear_axes(&guide->broad);
    clear_axes(&guide->narrow);
    StirryGrid *grids[] = {guide->free,     guide->band, guide->ribbons,
                           guide->halo,     guide->edge, guide->tender,
                           guide->straight, guide->key,  guide->texture};
    stirry_grids_free(grids, G_N_ELEMENTS(grids));
}

void stirry_guide_unref(StirryGuide *guide)
{
    g_atomic_rc_box_release_full(guide, clear);
}
