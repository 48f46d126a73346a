/* A backward map: for each point, the way back to where its paint lay a little earlier.
 *
 * Positions and lengths are in source pixels, the first pixel's centre being 0.5,0.5. A map is the
 * sum of a few layers, each a sparse grid of nodes with a spacing of its own, read by cubic
 * interpolation. It never changes once made: a rewritten map shares the tiles that stay the same.
 */
#pragma once

#include "solver/base/grid.h"

typedef struct StirryMap StirryMap;

/* If D is the displacement that the older maps give, a map gives
 * (1 − restored) × (shift + D(point + shift)) + offset. All but the shift serve the brushes that
 * undo older motion. */
typedef enum {
    STIRRY_SHIFT_X,
    STIRRY_SHIFT_Y,
    STIRRY_OFFSET_X,
    STIRRY_OFFSET_Y,
    STIRRY_RESTORED,
    STIRRY_CHANNELS
} StirryChannel;

enum {
    STIRRY_BATCH = 272, /* a tile's row with its margins */
    STIRRY_SHIFT_CHANNELS = 2,
    STIRRY_MAX_LAYERS = 12
};

typedef struct {
    int count;
    float x[STIRRY_BATCH], y[STIRRY_BATCH];
} StirryPoints;

typedef struct {
    float of[STIRRY_CHANNELS + 1][STIRRY_BATCH]; /* channels are read in pairs */
} StirryMapValues;

/* How a map is read: up to which detail, and with which instructions. */
typedef struct {
    float finest; /* layers with a smaller spacing are left out; 0 reads all */
    StirryVectorLevel level;
} StirryReading;

/* What a map is to become. */
typedef struct {
    StirryBox box;       /* nodes outside it stay as they are */
    StirryPoint spacing; /* of the layer that takes the change; coarser layers stay as they are */
    int channels;        /* that `values` writes */
    /* Writes the new map's values, reading other maps only as `reading` says. A NaN for the first
     * channel leaves that node as it is. Called from any thread. */
    void (*values)(const void *data, StirryReading reading, const StirryPoints *at,
                   StirryMapValues *values);
    /* The maps whose finer layers `values` reads, and whether it may read the layer that `reading`
     * ends at for a point in `box`. */
    const StirryMap *detailed[2];
    gboolean (*has_detail)(const void *data, StirryReading reading, StirryBox box);
    const void *data;
} StirryRewrite;

/* Returns a map that moves nothing. */
StirryMap *stirry_map_new(int width, int height);
StirryMap *stirry_map_ref(StirryMap *map);
void stirry_map_unref(StirryMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryMap, stirry_map_unref)

/* Returns a new map: `map`, changed as `rewrite` says. */
StirryMap *stirry_map_rewritten(const StirryMap *map, const StirryRewrite *rewrite,
                                const StirryJob *job);
/* Returns the same for a map that moves nothing, of the size of `shape`. */
StirryMap *stirry_map_written(const StirryMap *shape, const StirryRewrite *rewrite,
                              const StirryJob *job);

/* Writes the first `channels` values at each point. Beyond the picture its edges repeat. */
void stirry_map_read(const StirryMap *map, StirryReading reading, const StirryPoints *at,
                     int channels, StirryMapValues *values);
/* Returns how many channels are in use: none, the shift's, or all. */
int stirry_map_channels(const StirryMap *map);
/* Returns FALSE if the layers with this spacing, or with 0 all layers, are zero all over `box`. */
gboolean stirry_map_touches(const StirryMap *map, float spacing, StirryBox box);

/* Returns the share of older motion that is left. The last of it snaps to 0, so that rounding
 * leaves nothing behind. */
static inline float stirry_map_kept(float restored)
{
    return restored > 0.9995f ? 0 : 1 - restored;
}

static inline StirryBox stirry_box_grown(StirryBox box, float margin)
{
    return (StirryBox){box.left - margin, box.top - margin, box.right + margin,
                       box.bottom + margin};
}

static inline StirryBox stirry_box_with(StirryBox box, StirryPoint point)
{
    return (StirryBox){stirry_min(box.left, point.x), stirry_min(box.top, point.y),
                       stirry_max(box.right, point.x), stirry_max(box.bottom, point.y)};
}

static inline StirryBox stirry_box_between(StirryPoint a, StirryPoint b)
{
    return stirry_box_with((StirryBox){a.x, a.y, a.x, a.y}, b);
}

#define STIRRY_EVERYWHERE ((StirryBox){-1e9f, -1e9f, 1e9f, 1e9f})
#define STIRRY_NOWHERE ((StirryBox){1e9f, 1e9f, -1e9f, -1e9f})
