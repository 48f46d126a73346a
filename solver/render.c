/* Drawing a scene, tile by tile. */
#include "solver/paint/drift.h"
#include "solver/scene-private.h"

enum { SIDE = STIRRY_SURFACE_SIDE, YIELD = STIRRY_SURFACE_YIELD, TILES_IN_A_RUN = 4 };

typedef struct {
    const StirryScene *scene;
    StirryView view;
    StirryQuality quality;
    guint8 *pixels;
    size_t stride;
    StirryJob job; /* for one thread */
    int run_width, run_height, runs_across;
} Rendering;

/* A thread's memory for painting a tile. Pixel rows are SIDE pixels apart. */
typedef struct {
    StirrySurface surface;
    float painted[SIDE * SIDE * 4];
    float photograph[SIDE * SIDE * 4]; /* the picture as it has been moved */
    guint8 photograph_bytes[SIDE * SIDE * 4 * sizeof(float)];
    guint8 hold[SIDE * SIDE]; /* of the surface's pixels, if regions are mixed */
} Easel;

static guint8 *destination(const Rendering *work, int x, int y)
{
    return work->pixels + (size_t)(y - work->view.rect.y) * work->stride +
           (size_t)(x - work->view.rect.x) * stirry_depth_pixel_bytes(work->scene->picture->depth);
}

static void resample(const Rendering *work, StirryRect rect, void *pixels, size_t stride)
{
    stirry_resample(work->scene->picture, work->scene->motion, (StirryView){rect, work->view.scale},
                    work->quality, pixels, stride, &work->job);
}

static int source_pixel(const Rendering *work, int view_pixel)
{
    return (int)floor((view_pixel + 0.5) / work->view.scale);
}

static void find_regions(const Rendering *work, gboolean soft_edges, Easel *easel)
{
    StirrySurface *surface = &easel->surface;
    const StirryObstacles *obstacles = work->scene->guide->obstacles;
    const StirryRect area = surface->area;
    surface->region = 0;
    if (!obstacles)
        return;

    /* With a margin as far as the ground's wash is spread, so that no tile's choice shows. */
    const StirryPicture *picture = work->scene->picture;
    const int margin =
        2 + (int)(STIRRY_GROUND_REACH * (float)picture->width / picture->extent.width);
    int xs[SIDE] = {0};
    for (int x = 0; x < area.width; x++)
        xs[x] = source_pixel(work, area.x + x);
    const int top = source_pixel(work, area.y), bottom = source_pixel(work, area.y + area.height);
    surface->region = stirry_obstacles_region_filling(
        obstacles,
        (StirryRect){xs[0] - margin, top - margin, xs[area.width - 1] - xs[0] + 2 * margin,
                     bottom - top + 2 * margin});
    for (int y = 0; surface->region == STIRRY_REGION_MIXED && y < area.height; y++) {
        int regions[SIDE];
        stirry_obstacles_regions_in_row(obstacles, source_pixel(work, area.y + y), xs, area.width,
                                        regions);
        stirry_obstacles_hold_in_row(obstacles, source_pixel(work, area.y + y), xs, area.width,
                                     easel->hold + y * SIDE);
        for (int x = 0; x < area.width; x++) {
            StirryBlockRegions *block = &surface->regions[stirry_surface_block(surface, x, y)];
            const float from_half = fabsf((float)easel->hold[y * SIDE + x] - 127.5f);
            block->region[stirry_lane(x, y)] = regions[x];
            block->feather[stirry_lane(x, y)] = soft_edges ? 1 - from_half / 127.5f : 0;
        }
    }
}

/* Returns the index in the easel's rows of the first pixel shown in row `y` of the tile. */
static int easel_index(const Easel *easel, int y)
{
    return (easel->surface.shown.y + y) * SIDE + easel->surface.shown.x;
}

static void fetch_photograph(const Rendering *work, StirryRect tile, Easel *easel)
{
    const StirryDepth depth = work->scene->picture->depth;
    const size_t stride = (size_t)SIDE * stirry_depth_pixel_bytes(depth);
    resample(work, tile, easel->photograph_bytes, stride);
    for (int y = 0; y < tile.height; y++)
        stirry_pixels_to_float(depth, easel->photograph_bytes + y * stride,
                               easel->photograph + 4 * easel_index(easel, y), tile.width);
}

/* Paint takes the photograph's alpha. Obstacles that are `kept` are as they were, with the paint
 * thinning toward their feathered edge. */
static void store_row(const Rendering *work, StirryRect tile, int y, gboolean kept, Easel *easel)
{
    const StirryDepth depth = work->scene->picture->depth;
    const size_t size = stirry_depth_pixel_bytes(depth);
    const int first = easel_index(easel, y);
    const guint8 *hold = easel->hold + first;
    const float *photograph = easel->photograph + 4 * first;
    float *painted = easel->painted + 4 * first;
    for (int x = 0;
         stirry_result_has_alpha(work->scene->picture, work->scene->settings) && x < tile.width;
         x++)
        painted[4 * x + 3] = photograph[4 * x + 3];
    for (int x = 0; kept && x < tile.width; x++)
        for (int i = 4 * x; i < 4 * x + 4; i++)
            painted[i] =
                stirry_mix(painted[i], photograph[i], (float)hold[x] / STIRRY_HOLD_OBSTACLE);
    guint8 *out = destination(work, tile.x, tile.y + y);
    stirry_pixels_from_float(depth, painted, out, tile.width);
    for (int x = 0; kept && x < tile.width; x++)
        if (hold[x] >= STIRRY_HOLD_OBSTACLE)
            memcpy(out + x * size, easel->photograph_bytes + (y * SIDE + x) * size, size);
}

static void paint_tile(const Rendering *work, StirryRect tile, const int *strokes, int count,
                       Easel *easel)
{
    const StirryScene *scene = work->scene;
    const StirrySettings *settings = scene->settings;
    const gboolean keep_obstacles = stirry_settings_keep_obstacles(settings);
    StirrySurface *surface = &easel->surface;
    stirry_surface_place(surface, tile);
    find_regions(work, !keep_obstacles, easel);
    const gboolean mixed = surface->region == STIRRY_REGION_MIXED;
    if (keep_obstacles && !mixed && stirry_region_is_obstacle(surface->region)) {
        resample(work, tile, destination(work, tile.x, tile.y), work->stride);
        return;
    }

    const StirryPriming priming = {settings->canvas, stirry_ramp(settings->brushwork, 0.5f, 1),
                                   easel->photograph};
    if (mixed || priming.opacity < 1 || stirry_result_has_alpha(scene->picture, settings))
        fetch_photograph(work, tile, easel);
    stirry_ground_prime(scene->painting->ground, &priming, surface, &work->job);
    stirry_surface_brush(surface, (const StirryStroke *)scene->painting->strokes->data, strokes,
                         count, settings->canvas, &work->job);
    const float angle = settings->light_angle * (STIRRY_PI / 180);
    const StirryPoint light = {settings->relief * stirry_cos(angle),
                               -settings->relief * stirry_sin(angle)};
    stirry_surface_light(surface, light, easel->painted, &work->job);
    for (int y = 0; y < tile.height; y++)
        store_row(work, tile, y, mixed && keep_obstacles, easel);
}

/* In picture units, with the surface's border and a stroke's soft edge. */
static StirryBox box_around(StirryRect rect, float pixels_per_unit)
{
    return (StirryBox){(float)(rect.x - 7) / pixels_per_unit, (float)(rect.y - 7) / pixels_per_unit,
                       (float)(rect.x + rect.width + 7) / pixels_per_unit,
                       (float)(rect.y + rect.height + 7) / pixels_per_unit};
}

/* Spans are cut at the same places whatever the view: one past each multiple of the piece's size,
 * which with its border is where a block starts. */
static int first_cut(int start, int piece)
{
    return start - ((start - 1) % piece + piece) % piece;
}

static int count_pieces(int start, int length, int piece)
{
    return length > 0 ? (start + length - first_cut(start, piece) + piece - 1) / piece : 0;
}

static void cut_piece(int *start, int *length, int piece, int index)
{
    const int cut = first_cut(*start, piece) + index * piece,
              end = MIN(cut + piece, *start + *length);
    *start = MAX(cut, *start);
    *length = end - *start;
}

/* Returns FALSE if the tile is not as it was in an earlier frame. */
static gboolean copy_from_earlier(const Rendering *work, StirryRect tile, float pixels_per_unit)
{
    const StirryPicture *earlier = work->scene->earlier;
    if (!earlier || work->view.scale != 1 || tile.x < 0 || tile.y < 0 ||
        tile.x + tile.width > earlier->width || tile.y + tile.height > earlier->height)
        return FALSE;
    const StirryGrid *astir = work->scene->astir;
    const StirryRect cells = stirry_grid_cells_in(astir, box_around(tile, pixels_per_unit));
    for (int y = cells.y; y < cells.y + cells.height; y++)
        for (int x = cells.x; x < cells.x + cells.width; x++)
            if (stirry_grid_row(astir, y)[x] > 0)
                return FALSE;
    for (int y = tile.y; y < tile.y + tile.height; y++)
        memcpy(destination(work, tile.x, y), stirry_picture_pixel(earlier, tile.x, y),
               (size_t)tile.width * stirry_depth_pixel_bytes(earlier->depth));
    return TRUE;
}

static void paint_run(const Rendering *work, StirryRect run)
{
    const StirryPainting *painting = work->scene->painting;
    const StirryPicture *picture = work->scene->picture;
    const float pixels_per_unit =
        (float)(work->view.scale * sqrt((double)picture->width * picture->height));
    const int total = (int)painting->strokes->len;
    g_autofree int *in_run = g_new(int, total + 1);
    const int count =
        stirry_painting_find(painting, box_around(run, pixels_per_unit), NULL, total, in_run);
    g_autofree int *in_tile = g_new(int, count + 1);
    g_autofree void *memory = g_malloc(sizeof(Easel) + 64);
    Easel *easel =
        (Easel *)(((guintptr)memory + 63) & ~(guintptr)63); /* a block starts a cache line */
    easel->surface.pixels_per_unit = pixels_per_unit;
    for (int i = 0; i < count_pieces(run.x, run.width, YIELD); i++) {
        StirryRect tile = run;
        cut_piece(&tile.x, &tile.width, YIELD, i);
        if (copy_from_earlier(work, tile, pixels_per_unit))
            continue;
        paint_tile(work, tile, in_tile,
                   stirry_painting_find(painting, box_around(tile, pixels_per_unit), in_run, count,
                                        in_tile),
                   easel);
    }
}

STIRRY_KERNEL(render_runs, Rendering)
{
    for (int i = begin; i < end && !stirry_job_cancelled(&work->job, NULL); i++) {
        StirryRect run = work->view.rect;
        cut_piece(&run.x, &run.width, work->run_width, i % work->runs_across);
        cut_piece(&run.y, &run.height, work->run_height, i / work->runs_across);
        if (work->scene->painting)
            paint_run(work, run);
        else if (work->scene->round.copies[0])
            stirry_round_resample(work->scene->picture, &work->scene->round,
                                  (StirryView){run, work->view.scale}, work->quality,
                                  destination(work, run.x, run.y), work->stride, &work->job);
        else
            resample(work, run, destination(work, run.x, run.y), work->stride);
    }
}

gboolean stirry_scene_render(const StirryScene *scene, StirryView view, StirryQuality quality,
                             void *pixels, size_t stride, const StirryJob *job)
{
    Rendering work = {scene, view, quality, pixels, stride, *job};
    work.job.threads = 1;
    work.job.progress = NULL;
    work.run_width = scene->painting ? TILES_IN_A_RUN * YIELD : 256;
    work.run_height = scene->painting ? YIELD : 128;
    work.runs_across = count_pieces(view.rect.x, view.rect.width, work.run_width);
    const int runs_down = count_pieces(view.rect.y, view.rect.height, work.run_height);
    stirry_run(job, &render_runs, &work, work.runs_across * runs_down, 1);
    return !stirry_job_cancelled(job, NULL);
}
