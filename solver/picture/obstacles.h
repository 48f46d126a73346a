/* What stands still, exact to the pixel, and the regions that it cuts the picture into.
 *
 * A region is a patch of obstacle pixels, or of free ones. Colour never passes from one region to
 * another. Free pixels join only by their sides, so a diagonal line one pixel wide divides.
 * Obstacles never change once made, and threads may share them. */
#pragma once

#include "solver/base/grid.h"

typedef struct StirryObstacles StirryObstacles;

typedef struct {
    int x, y, width, height;
} StirryRect;

enum {
    STIRRY_HOLD_OBSTACLE = 128, /* a pixel that is held this much, of 255, is an obstacle */
    STIRRY_REGION_MIXED = -1,
};

static inline gboolean stirry_region_is_obstacle(int region)
{
    return region & 1;
}

/* `mask` has a byte a pixel: how firmly it is held or, if `inverted`, how free it is. */
StirryObstacles *stirry_obstacles_new(GBytes *mask, int width, int height, gboolean inverted);
StirryObstacles *stirry_obstacles_ref(StirryObstacles *obstacles);
void stirry_obstacles_unref(StirryObstacles *obstacles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryObstacles, stirry_obstacles_unref)

/* Returns the region of a pixel. Here and below, beyond the picture its edges repeat. */
int stirry_obstacles_region_at(const StirryObstacles *obstacles, int x, int y);
/* The same, for a point in picture units. */
int stirry_obstacles_region_of(const StirryObstacles *obstacles, StirryPoint at);
/* Writes the regions of `count` pixels of row `y`, at the ascending columns `xs`. */
void stirry_obstacles_regions_in_row(const StirryObstacles *obstacles, int y, const int *xs,
                                     int count, int *regions);
/* Returns the region that fills `rect`, or STIRRY_REGION_MIXED if an edge, hard or feathered, is in
 * it or within a few pixels. */
int stirry_obstacles_region_filling(const StirryObstacles *obstacles, StirryRect rect);
/* Returns TRUE only if one region fills all within `reach` of a pixel, each way. It is quick
 * however far that is, but may say FALSE up to 32 pixels early. */
gboolean stirry_obstacles_are_clear(const StirryObstacles *obstacles, int x, int y, int reach);
/* Writes how firmly each pixel of row `y` is held. */
void stirry_obstacles_hold_row(const StirryObstacles *obstacles, int y, guint8 *hold);
/* Writes how firmly, from 0 to 255, `count` pixels of row `y` are held, at the columns `xs`. */
void stirry_obstacles_hold_in_row(const StirryObstacles *obstacles, int y, const int *xs, int count,
                                  guint8 *hold);
/* Returns, on the cells of `shape`, the share of each that obstacles cover. It is above 0 wherever
 * an obstacle pixel touches the cell. */
StirryGrid *stirry_obstacles_coverage(const StirryObstacles *obstacles, const StirryGrid *shape);
/* The same, with the cells laid over `rect`, which may reach beyond the picture. */
StirryGrid *stirry_obstacles_coverage_of(const StirryObstacles *obstacles, StirryRect rect,
                                         const StirryGrid *shape);
