#include "solver/flow/map.h"

#include "solver/flow/cubic.h"

/* Node k of a layer stands at (k − ½) × spacing. A tile serves TILE × TILE cells between nodes, and
 * repeats the nodes around them that interpolation needs. */
enum {
    TILE_SHIFT = 5,
    TILE = 1 << TILE_SHIFT,
    SIDE = TILE + 3,
    PLANE = 2 * SIDE * SIDE, /* floats; a plane holds two channels, interleaved */
};

typedef struct {
    gatomicrefcount references;
    int planes; /* the rest are zero */
    float nodes[];
} Tile;

typedef struct {
    StirryPoint spacing;
    int columns, rows;
    int planes;    /* the most in any tile */
    Tile *tiles[]; /* NULL where all is zero */
} Layer;

struct StirryMap {
    int width, height;
    int count;
    Layer *layers[STIRRY_MAX_LAYERS]; /* coarsest first */
};

/* Nodes or tiles, up to and including the last. */
typedef struct {
    int first, last;
} Span;

static Tile *tile_ref(Tile *tile)
{
    if (tile)
        g_atomic_ref_count_inc(&tile->references);
    return tile;
}

static void tile_unref(Tile *tile)
{
    if (tile && g_atomic_ref_count_dec(&tile->references))
        g_free(tile);
}

static void clear_layer(void *data)
{
    Layer *layer = data;
    for (int i = 0; i < layer->columns * layer->rows; i++)
        tile_unref(layer->tiles[i]);
}

static void clear_map(void *data)
{
    StirryMap *map = data;
    for (int i = 0; i < map->count; i++)
        g_atomic_rc_box_release_full(map->layers[i], clear_layer);
}

StirryMap *stirry_map_new(int width, int height)
{
    StirryMap *map = g_atomic_rc_box_new0(StirryMap);
    map->width = width;
    map->height = height;
    return map;
}

StirryMap *stirry_map_ref(StirryMap *map)
{
    return g_atomic_rc_box_acquire(map);
}

void stirry_map_unref(StirryMap *map)
{
    g_atomic_rc_box_release_full(map, clear_map);
}

/* --- Reading --- */

static inline float in_nodes(float position, int size, float spacing)
{
    return stirry_clamp(position, 0, (float)size) * (1 / spacing) + 0.5f;
}

static int tile_at(float position, int size, float spacing)
{
    return (int)in_nodes(position, size, spacing) >> TILE_SHIFT;
}

int stirry_map_channels(const StirryMap *map)
{
    int planes = 0;
    for (int i = 0; i < map->count; i++)
        planes = MAX(planes, map->layers[i]->planes);
    return MIN(2 * planes, STIRRY_CHANNELS);
}

gboolean stirry_map_touches(const StirryMap *map, float spacing, StirryBox box)
{
    for (int i = 0; i < map->count; i++) {
        const Layer *layer = map->layers[i];
        if (spacing != 0 && spacing != layer->spacing.x)
            continue;
        const int left = tile_at(box.left, map->width, layer->spacing.x);
        const int right = tile_at(box.right, map->width, layer->spacing.x);
        const int bottom = tile_at(box.bottom, map->height, layer->spacing.y);
        for (int y = tile_at(box.top, map->height, layer->spacing.y); y <= bottom; y++)
            for (int x = left; x <= right; x++)
                if (layer->tiles[y * layer->columns + x])
                    return TRUE;
    }
    return FALSE;
}

typedef struct {
    const StirryMap *map;
    float finest;
    const StirryPoints *at;
    int channels;
    StirryMapValues *values;
} Read;

/* Where a batch of points falls in one layer. */
typedef struct {
    int tile[STIRRY_BATCH], node[STIRRY_BATCH];
    float right[STIRRY_BATCH], down[4][STIRRY_BATCH];
} Taps;

static inline void find_taps(const Read *read, const Layer *layer, int count, Taps *restrict taps)
{
    const int width = read->map->width, height = read->map->height, columns = layer->columns;
    const StirryPoint spacing = layer->spacing;
    const StirryPoints *at = read->at;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const float u = in_nodes(at->x[i], width, spacing.x);
        const float v = in_nodes(at->y[i], height, spacing.y);
        const int x = (int)u, y = (int)v;
        taps->tile[i] = (y >> TILE_SHIFT) * columns + (x >> TILE_SHIFT);
        taps->node[i] = 2 * ((y & (TILE - 1)) * SIDE + (x & (TILE - 1)));
        taps->right[i] = u - (float)x;
#pragma GCC unroll 4
        for (int j = 0; j < 4; j++)
            taps->down[j][i] = stirry_cubic_weight(j, v - (float)y);
    }
}

/* Only the blend of rows goes point by point: one load fetches four nodes of two channels. */
static inline void add_plane(const Layer *layer, int plane, const Taps *taps, int count,
                             float *restrict even, float *restrict odd)
{
    static const float zeros[8 * SIDE];
    float blends[8 * STIRRY_BATCH] __attribute__((aligned(64)));
    for (int i = 0; i < count; i++) {
        const Tile *tile = layer->tiles[taps->tile[i]];
        const float *nodes =
            tile && tile->planes > plane ? tile->nodes + plane * PLANE + taps->node[i] : zeros;
        const float a = taps->down[0][i], b = taps->down[1][i], c = taps->down[2][i],
                    d = taps->down[3][i];
#pragma omp simd
        for (int k = 0; k < 8; k++)
            blends[8 * i + k] = (nodes[k] * a + nodes[2 * SIDE + k] * b) +
                                (nodes[4 * SIDE + k] * c + nodes[6 * SIDE + k] * d);
    }
#pragma omp simd
    for (int i = 0; i < count; i++) {
#define NODE(j, channel) \
    (blends[8 * i + 2 * (j) + (channel)] * stirry_cubic_weight(j, taps->right[i]))
        even[i] += (NODE(0, 0) + NODE(1, 0)) + (NODE(2, 0) + NODE(3, 0));
        odd[i] += (NODE(0, 1) + NODE(1, 1)) + (NODE(2, 1) + NODE(3, 1));
#undef NODE
    }
}

STIRRY_KERNEL(read_points, Read)
{
    const StirryMap *map = work->map;
    const int planes = (work->channels + 1) / 2;
    float(*sums)[STIRRY_BATCH] = work->values->of;
    for (int channel = 0; channel < 2 * planes; channel++)
        memset(sums[channel], 0, sizeof(float) * end);
    for (int i = 0; i < map->count && map->layers[i]->spacing.x >= work->finest; i++) {
        Taps taps;
        find_taps(work, map->layers[i], end, &taps);
        for (int plane = 0; plane < MIN(planes, map->layers[i]->planes); plane++)
            add_plane(map->layers[i], plane, &taps, end, sums[2 * plane], sums[2 * plane + 1]);
    }
}

void stirry_map_read(const StirryMap *map, StirryReading reading, const StirryPoints *at,
                     int channels, StirryMapValues *values)
{
    const Read work = {map, reading.finest, at, channels, values};
    read_points.at_level[reading.level](&work, 0, at->count);
}

/* --- Rewriting --- */

typedef struct {
    const StirryMap *old;
    const StirryRewrite *rewrite;
    StirryVectorLevel level;
    Layer *layer;
    float coarser; /* the spacing of the layer rewritten before this one, or 0 */
    Span nodes_x, nodes_y, tiles_x, tiles_y;
} Bake;

static inline float node_position(int node, float spacing)
{
    return ((float)node - 0.5f) * spacing;
}

/* A layer holds what the coarser ones lack. Values too small to matter become zero, which keeps
 * layers sparse. */
static inline void layer_values(const Bake *bake, const StirryPoints *at, StirryMapValues *values)
{
    const StirryRewrite *rewrite = bake->rewrite;
    const float spacing = bake->layer->spacing.x;
    StirryMapValues coarse;
    rewrite->values(rewrite->data, (StirryReading){spacing, bake->level}, at, values);
    if (bake->coarser != 0)
        rewrite->values(rewrite->data, (StirryReading){bake->coarser, bake->level}, at, &coarse);
    else
        stirry_map_read(bake->old, (StirryReading){spacing * 1.01f, bake->level}, at,
                        rewrite->channels, &coarse);
    const float tiny_length = 2e-7f * (float)MAX(bake->old->width, bake->old->height);
    for (int channel = 0; channel < rewrite->channels; channel++) {
        const float tiny = channel == STIRRY_RESTORED ? 1e-6f : tiny_length;
#pragma omp simd
        for (int i = 0; i < at->count; i++) {
            const float value = values->of[channel][i] - coarse.of[channel][i];
            values->of[channel][i] = fabsf(value) < tiny ? 0 : value;
        }
    }
}

static inline void store_row(float *restrict nodes, const StirryMapValues *values, int channels,
                             int first, int count)
{
    const float *marks = values->of[0] + first;
    for (int channel = 0; channel < channels; channel += 2, nodes += PLANE) {
        const float *even = values->of[channel] + first;
        const float *odd = values->of[MIN(channel + 1, channels - 1)] + first;
#pragma omp simd
        for (int i = 0; i < count; i++) {
            const float a = nodes[2 * i], b = nodes[2 * i + 1], c = even[i], d = odd[i];
            nodes[2 * i] = stirry_choose(isnan(marks[i]), a, c);
            nodes[2 * i + 1] = stirry_choose(isnan(marks[i]), b, d);
        }
    }
}

/* Rewrites the nodes `across` and `down` of the tile whose first node is `left`, `top`. */
static inline void bake_nodes(const Bake *bake, Tile *tile, int left, int top, Span across,
                              Span down)
{
    const StirryPoint spacing = bake->layer->spacing;
    const int width = across.last - across.first + 1, batch_rows = STIRRY_BATCH / width;
    for (int y = down.first; y <= down.last; y += batch_rows) {
        const int rows = MIN(batch_rows, down.last - y + 1);
        StirryPoints at;
        at.count = rows * width;
        for (int j = 0; j < rows; j++)
#pragma omp simd
            for (int i = 0; i < width; i++) {
                at.x[j * width + i] = node_position(across.first + i, spacing.x);
                at.y[j * width + i] = node_position(y + j, spacing.y);
            }
        StirryMapValues values;
        layer_values(bake, &at, &values);
        for (int j = 0; j < rows; j++)
            store_row(tile->nodes + 2 * ((y + j - top) * SIDE + across.first - left), &values,
                      bake->rewrite->channels, j * width, width);
    }
}

static inline Tile *tile_copy(const Tile *old, int planes)
{
    const int kept = old ? old->planes : 0;
    planes = MAX(planes, kept);
    Tile *tile = g_malloc(sizeof(Tile) + sizeof(float) * planes * PLANE);
    g_atomic_ref_count_init(&tile->references);
    tile->planes = planes;
    if (old)
        memcpy(tile->nodes, old->nodes, sizeof(float) * kept * PLANE);
    memset(tile->nodes + kept * PLANE, 0, sizeof(float) * (planes - kept) * PLANE);
    return tile;
}

static inline Tile *tile_trimmed(Tile *tile)
{
    int used = tile->planes * PLANE;
    while (used > 0 && tile->nodes[used - 1] == 0)
        used--;
    tile->planes = (used + PLANE - 1) / PLANE;
    if (used > 0)
        return g_realloc(tile, sizeof(Tile) + sizeof(float) * tile->planes * PLANE);
    g_free(tile);
    return NULL;
}

STIRRY_KERNEL(bake_tiles, Bake)
{
    const StirryRewrite *rewrite = work->rewrite;
    const StirryPoint spacing = work->layer->spacing;
    const int columns = work->tiles_x.last - work->tiles_x.first + 1;
    for (int i = begin; i < end; i++) {
        const int x = work->tiles_x.first + i % columns, y = work->tiles_y.first + i / columns;
        const int left = x * TILE - 1, top = y * TILE - 1;
        const Span across = {MAX(left, work->nodes_x.first),
                             MIN(left + SIDE - 1, work->nodes_x.last)};
        const Span down = {MAX(top, work->nodes_y.first), MIN(top + SIDE - 1, work->nodes_y.last)};
        const StirryBox box = {
            node_position(across.first, spacing.x), node_position(down.first, spacing.y),
            node_position(across.last, spacing.x), node_position(down.last, spacing.y)};
        if (across.first > across.last || down.first > down.last ||
            (work->coarser != 0 &&
             !rewrite->has_detail(rewrite->data, (StirryReading){spacing.x, work->level}, box)))
            continue;
        Tile **place = &work->layer->tiles[y * work->layer->columns + x];
        Tile *tile = tile_copy(*place, (rewrite->channels + 1) / 2);
        bake_nodes(work, tile, left, top, across, down);
        tile_unref(*place);
        *place = tile_trimmed(tile);
    }
}

/* Returns a copy of the map's layer with this spacing, or an empty one. */
static Layer *layer_copy(const StirryMap *map, StirryPoint spacing)
{
    const int columns = tile_at(INFINITY, map->width, spacing.x) + 1;
    const int rows = tile_at(INFINITY, map->height, spacing.y) + 1;
    Layer *layer = g_atomic_rc_box_alloc0(sizeof(Layer) + sizeof(Tile *) * columns * rows);
    *layer = (Layer){spacing, columns, rows};
    for (int i = 0; i < map->count; i++)
        if (map->layers[i]->spacing.x == spacing.x)
            for (int j = 0; j < columns * rows; j++)
                layer->tiles[j] = tile_ref(map->layers[i]->tiles[j]);
    return layer;
}

/* Returns the nodes from `from` to `to` that any point of the picture reads. */
static Span nodes_between(float from, float to, int size, float spacing)
{
    const float last = (float)((int)in_nodes(INFINITY, size, spacing) + 2);
    return (Span){(int)ceilf(stirry_clamp(from / spacing + 0.5f, -1, last + 1)),
                  (int)floorf(stirry_clamp(to / spacing + 0.5f, -2, last))};
}

static Span tiles_holding(Span nodes, int count)
{
    return (Span){MAX(nodes.first - 2, 0) >> TILE_SHIFT,
                  MIN(MAX(nodes.last + 1, 0) >> TILE_SHIFT, count - 1)};
}

static void add_rewritten_layer(StirryMap *map, Bake *bake, StirryPoint spacing,
                                const StirryJob *job)
{
    const StirryBox box = bake->rewrite->box;
    Layer *layer = bake->layer = layer_copy(bake->old, spacing);
    bake->nodes_x = nodes_between(box.left, box.right, map->width, spacing.x);
    bake->nodes_y = nodes_between(box.top, box.bottom, map->height, spacing.y);
    bake->tiles_x = tiles_holding(bake->nodes_x, layer->columns);
    bake->tiles_y = tiles_holding(bake->nodes_y, layer->rows);
    const int count = MAX(bake->tiles_x.last - bake->tiles_x.first + 1, 0) *
                      MAX(bake->tiles_y.last - bake->tiles_y.first + 1, 0);
    stirry_run(job, &bake_tiles, bake, count, 6 + count / 64);
    bake->coarser = spacing.x;

    for (int i = 0; i < layer->columns * layer->rows; i++)
        if (layer->tiles[i])
            layer->planes = MAX(layer->planes, layer->tiles[i]->planes);
    g_assert(map->count < STIRRY_MAX_LAYERS);
    if (layer->planes > 0)
        map->layers[map->count++] = layer;
    else
        g_atomic_rc_box_release(layer);
}

/* Returns the coarsest spacing below `limit` in the maps that a rewrite reads, or 0. */
static StirryPoint next_finer(const StirryRewrite *rewrite, float limit)
{
    StirryPoint best = {0, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(rewrite->detailed); i++)
        for (int j = 0; rewrite->detailed[i] && j < rewrite->detailed[i]->count; j++) {
            const StirryPoint spacing = rewrite->detailed[i]->layers[j]->spacing;
            if (spacing.x < limit && spacing.x > best.x)
                best = spacing;
        }
    return best;
}

StirryMap *stirry_map_rewritten(const StirryMap *map, const StirryRewrite *rewrite,
                                const StirryJob *job)
{
    StirryMap *result = stirry_map_new(map->width, map->height);
    for (int i = 0; i < map->count && map->layers[i]->spacing.x > rewrite->spacing.x; i++)
        result->layers[result->count++] = g_atomic_rc_box_acquire(map->layers[i]);
    Bake bake = {map, rewrite, job->vector_level};
    for (StirryPoint spacing = rewrite->spacing; spacing.x > 0;
         spacing = next_finer(rewrite, spacing.x))
        add_rewritten_layer(result, &bake, spacing, job);
    return result;
}

StirryMap *stirry_map_written(const StirryMap *shape, const StirryRewrite *rewrite,
                              const StirryJob *job)
{
    const StirryMap still = {shape->width, shape->height};
    return stirry_map_rewritten(&still, rewrite, job);
}
