#include "solver/dye/stain.h"

#include "solver/dye/coat.h"
#include "solver/flow/cubic.h"
#include "solver/flow/gestures.h"

enum { WIDTH = STIRRY_ORIGINS_WIDTH };

typedef float Cell __attribute__((vector_size(32), may_alias, aligned(4)));
G_STATIC_ASSERT(sizeof(Cell) == STIRRY_CELL_PARTS * sizeof(float));

/* Less dye than this changes no pixel. */
static const float UNSEEN = 2e-5f;

void stirry_stain_free(StirryStain *stain)
{
    if (!stain)
        return;
    g_free(stain->cells);
    g_clear_pointer(&stain->regions, g_bytes_unref);
    g_free(stain);
}

/* A coat, with the maps that came after it. */
typedef struct {
    const StirryCoat *coat;
    StirryMotion motion;
    StirryOrigins *origins;
    StirryPlaces places[2]; /* of even rows and odd ones */
    StirryFading fading;
} Coating;

typedef struct {
    const StirryPicture *picture;
    const StirryMotion *motion;
    const StirryStain *stain;
    StirryView view;
    guint8 *pixels;
    size_t stride;
    StirryVectorLevel level;
    float pixel_units; /* the size of a pixel of the view */
    int coat_count;
    Coating coats[STIRRY_CHAIN_COATS];

    /* Of each column: its source pixel, the first cell that it reads, and the cells' weights. */
    int columns[WIDTH], first_cells[WIDTH];
    StirryFloat4 across[WIDTH];
} Drawing;

typedef struct {
    int count, regions[WIDTH];
    float reached[WIDTH]; /* how much the dyes change each pixel */
    StirryLinearRow ink, colours;
    float cells[WIDTH][STIRRY_CELL_PARTS];
} Row;

/* --- Coats --- */

static inline void find_places(const Drawing *work, Coating *coating, int y)
{
    StirryOriginRow origins;
    StirryPlaces *places = &coating->places[y & 1];
    stirry_origins_row(coating->origins, y, &origins);
    const float size = work->pixel_units, source_size = size * (float)work->view.scale;
    const int left = work->view.rect.x, count = work->view.rect.width + 1;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        places->x[i] = stirry_view_centre(left + i, size) + origins.dx[i + 1] * source_size;
        places->y[i] = stirry_view_centre(y, size) + origins.dy[i + 1] * source_size;
    }
}

static inline void fade_row(StirryLinearRow *colours, int count, StirryFading fading)
{
#pragma omp simd
    for (int i = 0; i < count; i++)
        stirry_row_set(colours, i, stirry_faded(stirry_row_get(colours, i), &fading));
}

static inline void lay_over(const StirryLinearRow *top, StirryLinearRow *restrict bottom, int count)
{
#pragma omp simd
    for (int i = 0; i < count; i++)
        stirry_row_set(bottom, i,
                       stirry_linear_over(stirry_row_get(top, i), stirry_row_get(bottom, i)));
}

static inline void read_coats(Drawing *work, int y, Row *row)
{
    for (int n = 0; n < work->coat_count; n++) {
        Coating *coating = &work->coats[n];
        StirryLinearRow newer, *ink = n == 0 ? &row->ink : &newer;
        find_places(work, coating, y + 1);
        stirry_coat_read(coating->coat, &coating->places[y & 1], &coating->places[~y & 1],
                         row->regions, row->count, ink, work->level);
        if (work->stain->look.fades)
            fade_row(ink, row->count, coating->fading);
        if (n > 0)
            lay_over(ink, &row->ink, row->count);
    }
    for (int i = 0; work->coat_count > 0 && i < row->count; i++)
        row->reached[i] += row->ink.a[i];
}

/* --- The grid --- */

/* Returns the first of four cells along one axis. A B-spline shows no trace of the cells. */
static inline int spline_taps(float cell, StirryFloat4 *weights)
{
    const int whole = stirry_floor(cell - 0.5f);
    const float t = cell - 0.5f - (float)whole;
    const StirryFloat4 cubes = {-1, 3, -3, 1}, squares = {3, -6, 3, 0};
    const StirryFloat4 slopes = {-3, 0, 3, 0}, constants = {1, 4, 1, 0};
    *weights = (((cubes * t + squares) * t + slopes) * t + constants) * (1 / 6.f);
    return whole - 1;
}

/* A column of four cells, blended, and the region that they all lie in. */
typedef struct {
    Cell blend;
    int region;
} Column;

static inline void blend_column(const StirryStain *stain, const int *regions, const int rows[4],
                                const StirryFloat4 *down, int x, Column *column)
{
    x = CLAMP(x, 0, stain->shape.width - 1);
    const Cell *cells = (const Cell *)stain->cells + x;
    column->blend = (cells[rows[0]] * (*down)[0] + cells[rows[1]] * (*down)[1]) +
                    (cells[rows[2]] * (*down)[2] + cells[rows[3]] * (*down)[3]);
    column->region = regions ? regions[rows[0] + x] : 0;
    for (int j = 1; regions && j < 4; j++)
        if (regions[rows[j] + x] != column->region)
            column->region = STIRRY_REGION_MIXED;
}

/* Beside a wall, a pixel reads only the cells of its own region. */
static inline void blend_own_cells(const Drawing *work, const int *regions, const int rows[4],
                                   const StirryFloat4 *down, int i, Row *row)
{
    const StirryStain *stain = work->stain;
    Cell sum = {0};
    sum[STIRRY_CELL_OIL] = -1e-20f; /* with no cell to read, it is far from any oil */
    float total = 1e-20f;
    for (int tap = 0; tap < 16 && !stirry_region_is_obstacle(row->regions[i]); tap++) {
        const int cell =
            rows[tap / 4] + CLAMP(work->first_cells[i] + tap % 4, 0, stain->shape.width - 1);
        const float weight = regions[cell] == row->regions[i]
                                 ? (*down)[tap / 4] * work->across[i][tap % 4] + 1e-6f
                                 : 0;
        sum += *(const Cell *)stain->cells[cell] * weight;
        total += weight;
    }
    *(Cell *)row->cells[i] = sum / total;
}

static inline void read_cells(const Drawing *work, int y, Row *row)
{
    const StirryStain *stain = work->stain;
    const int *regions = stain->regions ? g_bytes_get_data(stain->regions, NULL) : NULL;
    StirryFloat4 down;
    const int top = spline_taps(
        stirry_view_centre(y, work->pixel_units) * stain->shape.cells_per_unit.y, &down);
    int rows[4];
    for (int j = 0; j < 4; j++)
        rows[j] = CLAMP(top + j, 0, stain->shape.height - 1) * stain->shape.width;
    Column ring[4] = {0};
    for (int i = 0, next = G_MININT; i < row->count; i++) {
        const int first = work->first_cells[i];
        for (next = MAX(next, first); next < first + 4; next++)
            blend_column(stain, regions, rows, &down, next, &ring[next & 3]);
        const StirryFloat4 across = work->across[i];
#define TAP(n) (ring[(first + (n)) & 3].blend * across[n])
        *(Cell *)row->cells[i] = (TAP(0) + TAP(1)) + (TAP(2) + TAP(3));
#undef TAP
        const int own = row->regions[i];
        if (regions && (ring[0].region != own || ring[1].region != own || ring[2].region != own ||
                        ring[3].region != own))
            blend_own_cells(work, regions, rows, &down, i, row);
        row->reached[i] += row->cells[i][STIRRY_CELL_COVER];
    }
}

static inline void mix_in_paint(Row *row, StirryMixing mixing)
{
#pragma omp simd
    for (int i = 0; i < row->count; i++) {
        const float sharp = stirry_unit(1 - row->cells[i][STIRRY_CELL_COVER]);
        const StirryPaint own = stirry_paint_of(stirry_row_get(&row->colours, i), mixing);
#define PART(n) (sharp * own.of[n] + row->cells[i][n])
        stirry_row_set(
            &row->colours, i,
            stirry_colour_of((StirryPaint){{PART(0), PART(1), PART(2), PART(3), PART(4)}}, mixing));
#undef PART
    }
}

static inline float bump(float x, float middle, float width)
{
    return stirry_ramp(fabsf(x - middle), width, 0);
}

/* Paint in the wrong liquid gives up its lightness for that liquid's, but keeps its hue if it can.
 */
static inline StirryLinear sort_dyes(StirryLinear own, StirryOilLook look, float inside)
{
    const float water = sqrtf(stirry_luminance(look.water));
    const float oil = sqrtf(stirry_luminance(look.oil)) + 1e-3f;
    const float light = sqrtf(stirry_luminance(own)) + 1e-3f;
    const float gap = fabsf(oil - water) + 1e-3f;
    const float too_pale = stirry_max(light - water, 0), too_dark = stirry_max(oil - light, 0);
    /* Some of the excess is left, or the picture would be lost. */
    const float wanted = light - (1 - inside) * too_pale * (1 - 0.6f * gap / (gap + 2 * too_pale)) +
                         inside * too_dark * (1 - 0.6f * gap / (gap + 2 * too_dark));
    const float peak = stirry_max(own.r, stirry_max(own.g, own.b)) + 1e-3f;
    const float gain = stirry_min(wanted * wanted / (light * light), stirry_min(3, 1.002f / peak));
    const float lack = stirry_max(wanted * wanted - gain * light * light, 0) / (oil * oil);
    return (StirryLinear){gain * own.r + lack * look.oil.r, gain * own.g + lack * look.oil.g,
                          gain * own.b + lack * look.oil.b, own.a};
}

/* The oil stands in lenses with a dark rim and a glint. */
static inline void show_oil(Row *row, StirryOilLook look, float pixel_units)
{
#pragma omp simd
    for (int i = 0; i < row->count; i++) {
        const float depth = row->cells[i][STIRRY_CELL_OIL],
                    facing = row->cells[i][STIRRY_CELL_FACING];
        const float inside = stirry_unit(0.5f + depth / pixel_units);
        const StirryLinear own = stirry_row_get(&row->colours, i);
        const StirryLinear sorted = sort_dyes(own, look, inside);

        const float rim = inside * stirry_ramp(depth, 0.007f, -0.003f) * (0.75f + 0.35f * facing);
        const float shadow =
            (1 - inside) * stirry_ramp(depth, -0.012f, 0.006f) * (0.4f - 0.4f * facing);
        const float glint = 0.9f * bump(depth, 0.0062f, 0.0028f) * stirry_ramp(facing, 0.72f, 1);
        const float glow = 0.9f * bump(depth, 0.004f, 0.007f) * inside * stirry_ramp(facing, 0, -1);
        const float shade = stirry_max(1 - rim - shadow, 0) + glow;
        const StirryLinear lit = {sorted.r * shade + glint, sorted.g * shade + glint,
                                  sorted.b * shade + glint, own.a};
        stirry_row_set(&row->colours, i, stirry_linear_mix(own, lit, look.amount));
    }
}

/* --- Pixels --- */

static inline void dye_colours(const Drawing *work, Row *row)
{
    const StirryStain *stain = work->stain;
    const StirryDyeAmounts gains = stain->look.brightness;
    if (stain->look.fades)
        fade_row(&row->colours, row->count,
                 stirry_look_fading(&stain->look, (float)stain->tick / STIRRY_TICKS_PER_SECOND));
    if (work->coat_count > 0)
        lay_over(&row->ink, &row->colours, row->count);
    if (stain->has_paint && stain->look.mixing == STIRRY_MIXING_LIGHT)
        mix_in_paint(row, STIRRY_MIXING_LIGHT);
    else if (stain->has_paint)
        mix_in_paint(row, STIRRY_MIXING_PIGMENT);
    if (stain->oil.amount > 0)
        show_oil(row, stain->oil, work->pixel_units);
    if (stain->look.brightens)
#pragma omp simd
        for (int i = 0; i < row->count; i++)
            stirry_row_set(&row->colours, i,
                           stirry_dyes_scaled(stirry_row_get(&row->colours, i), gains));
}

/* What lay beyond black and white stays, as far as the pixel has not been dyed over. */
static inline float encoded(float linear, float old, float kept)
{
    const float beyond_white = sqrtf(stirry_max(linear, 1)) - 1;
    return stirry_srgb_from_linear(linear) + 0.85f * beyond_white + kept * (old - stirry_unit(old));
}

static inline void dye_pixels(const Drawing *work, Row *row, const guint8 *hold, guint8 *pixels)
{
    const StirryDepth depth = work->picture->depth;
    const int count = row->count, bytes = stirry_depth_pixel_bytes(depth);
    const float always =
        work->stain->look.fades || work->stain->look.brightens || work->stain->oil.amount > 0;
    float floats[4 * WIDTH], dyed[4 * WIDTH], shares[WIDTH];
    guint8 changed[WIDTH];
#pragma omp simd
    for (int i = 0; i < count; i++) {
        shares[i] = stirry_unit(1 - (float)hold[i] / STIRRY_HOLD_OBSTACLE);
        changed[i] = shares[i] * (row->reached[i] + always) > UNSEEN;
    }
    if (!memchr(changed, TRUE, count))
        return;
    stirry_pixels_to_float(depth, pixels, floats, count);
#pragma omp simd
    for (int i = 0; i < count; i++)
        stirry_row_set(&row->colours, i, stirry_linear_of(floats + 4 * i));
    dye_colours(work, row);
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const float *old = floats + 4 * i, kept = stirry_unit(1 - row->reached[i]);
        dyed[4 * i] = stirry_mix(old[0], encoded(row->colours.r[i], old[0], kept), shares[i]);
        dyed[4 * i + 1] = stirry_mix(old[1], encoded(row->colours.g[i], old[1], kept), shares[i]);
        dyed[4 * i + 2] = stirry_mix(old[2], encoded(row->colours.b[i], old[2], kept), shares[i]);
        dyed[4 * i + 3] = stirry_mix(old[3], stirry_unit(row->colours.a[i]), shares[i]);
    }
    for (int i = 0;
         !stirry_stain_is_translucent(work->stain) && !work->picture->has_alpha && i < count; i++)
        dyed[4 * i + 3] = 1;
    for (const guint8 *run = changed, *end = changed + count;
         (run = memchr(run, TRUE, end - run));) {
        const guint8 *after = memchr(run, FALSE, end - run);
        after = after ? after : end;
        stirry_pixels_from_float(depth, dyed + 4 * (run - changed),
                                 pixels + bytes * (run - changed), (int)(after - run));
        run = after;
    }
}

STIRRY_KERNEL(draw_rows, Drawing)
{
    Drawing *drawing = (Drawing *)work;
    const StirryRect rect = work->view.rect;
    const StirryObstacles *guard = work->motion->guard;
    Row row = {rect.width};
    guint8 hold[WIDTH] = {0};
    for (int n = 0; n < work->coat_count; n++)
        find_places(work, &drawing->coats[n], rect.y);
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        const int source = stirry_view_source_pixel(work->view, y, work->picture->height);
        if (guard) {
            stirry_obstacles_regions_in_row(guard, source, work->columns, rect.width, row.regions);
            stirry_obstacles_hold_in_row(guard, source, work->columns, rect.width, hold);
        }
        memset(row.reached, 0, sizeof row.reached);
        read_coats(drawing, y, &row);
        if (work->stain->cells)
            read_cells(work, y, &row);
        dye_pixels(work, &row, hold, work->pixels + (y - rect.y) * work->stride);
    }
}

static void begin_coating(Drawing *work, int link, StirryQuality quality)
{
    const StirryChain *chain = &work->motion->chain;
    Coating *coating = &work->coats[work->coat_count++];
    coating->coat = chain->coats[link];
    coating->motion =
        (StirryMotion){work->motion->width, work->motion->height, stirry_chain_after(chain, link),
                       link == 0 ? work->motion->summary : NULL};
    coating->origins = stirry_origins_new(&coating->motion, work->view, quality, work->level);
    coating->fading =
        stirry_look_fading(&work->stain->look, (float)(work->stain->tick - coating->coat->tick) /
                                                   STIRRY_TICKS_PER_SECOND);
}

void stirry_stain_draw(const StirryPicture *picture, const StirryMotion *motion, StirryView view,
                       StirryQuality quality, guint8 *pixels, size_t stride, const StirryJob *job)
{
    const float unit = stirry_pixels_per_unit(picture->width, picture->height);
    g_autofree Drawing *work = g_new(Drawing, 1);
    *work = (Drawing){picture,
                      motion,
                      motion->stain,
                      view,
                      .stride = stride,
                      .level = job->vector_level,
                      .pixel_units = (float)(1 / (view.scale * unit))};
    work->pixels = pixels;
    for (int i = 0; i < view.rect.width; i++) {
        work->columns[i] = stirry_view_source_pixel(view, view.rect.x + i, picture->width);
        work->first_cells[i] = spline_taps(stirry_view_centre(view.rect.x + i, work->pixel_units) *
                                               work->stain->shape.cells_per_unit.x,
                                           &work->across[i]);
    }
    for (int link = 0; link <= motion->chain.count; link++)
        if (motion->chain.coats[link])
            begin_coating(work, link, quality);
    draw_rows.at_level[job->vector_level](work, 0, 1);
    for (int n = 0; n < work->coat_count; n++)
        g_free(work->coats[n].origins);
}
