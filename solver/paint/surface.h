/* A tile of canvas while it is being painted: colour, and the height of the paint. */
#pragma once

#include "solver/paint/footprint.h"

/* It yields less than it holds, since light needs each pixel's neighbours. */
enum {
    STIRRY_SURFACE_SIDE = 128,
    STIRRY_SURFACE_YIELD = STIRRY_SURFACE_SIDE - STIRRY_BLOCK_SIDE,
    STIRRY_SURFACE_COLUMNS = STIRRY_SURFACE_SIDE / STIRRY_BLOCK_SIDE,
    STIRRY_SURFACE_BLOCKS = STIRRY_SURFACE_COLUMNS * STIRRY_SURFACE_COLUMNS,
};

typedef struct {
    float colour[3][STIRRY_LANES]; /* in the picture's colour space */
    float height[STIRRY_LANES];    /* in pixels */
    float tooth[STIRRY_LANES];     /* the weave, from -1 in its hollows to 1 */
} StirryBlock;

enum { STIRRY_BLOCK_FLOATS = sizeof(StirryBlock) / sizeof(float) };

typedef struct {
    int region[STIRRY_LANES];
    float feather[STIRRY_LANES]; /* 1 in the middle of a soft edge, 0 away from it */
} StirryBlockRegions;

typedef struct {
    StirryBlock blocks[STIRRY_SURFACE_BLOCKS];
    StirryBlockRegions regions[STIRRY_SURFACE_BLOCKS]; /* only if `region` is mixed */
    StirryRect area;                                   /* in the view's pixels, in whole blocks */
    StirryRect shown; /* the part that is wanted, from the corner of the area */
    float pixels_per_unit;
    int region; /* of every pixel, or STIRRY_REGION_MIXED */
} StirrySurface;

/* Sets the area to hold `tile` and a border. Blocks lie at the same places in every view, so that a
 * stroke marks the same ones. */
static inline void stirry_surface_place(StirrySurface *surface, StirryRect tile)
{
    const int whole = -STIRRY_BLOCK_SIDE, x = (tile.x - 1) & whole, y = (tile.y - 1) & whole;
    surface->shown = (StirryRect){tile.x - x, tile.y - y, tile.width, tile.height};
    surface->area = (StirryRect){x, y, (surface->shown.x + tile.width + STIRRY_BLOCK_SIDE) & whole,
                                 (surface->shown.y + tile.height + STIRRY_BLOCK_SIDE) & whole};
}

static inline int stirry_surface_block(const StirrySurface *surface, int x, int y)
{
    return y / STIRRY_BLOCK_SIDE * (surface->area.width / STIRRY_BLOCK_SIDE) +
           x / STIRRY_BLOCK_SIDE;
}

/* For walking one plane of the blocks along a row of pixels: where the row starts, counted from
 * that plane of the first block, and how far on the next four pixels are. */
static inline int stirry_surface_row_offset(const StirrySurface *surface, int y)
{
    return stirry_surface_block(surface, 0, y) * STIRRY_BLOCK_FLOATS + stirry_lane(0, y);
}

/* Lays the given strokes on the surface, in order. `bareness` is the `canvas` setting. */
void stirry_surface_brush(StirrySurface *surface, const StirryStroke *strokes, const int *chosen,
                          int count, float bareness, const StirryJob *job);
/* Lights the relief, and writes the area but for its border as rows of R'G'B'A, STIRRY_SURFACE_SIDE
 * pixels apart. `light` points toward the lamp, and its length is the relief's depth. */
void stirry_surface_light(const StirrySurface *surface, StirryPoint light, float *pixels,
                          const StirryJob *job);
