/* A small copy of the picture, in Oklab, with as many cells whatever the picture's size. */
#pragma once

#include "solver/paint/oklab.h"
#include "solver/picture/picture.h"

/* Cells to the unit of the three sizes of grid that the painter works on. */
enum { STIRRY_FINE_CELLS = 768, STIRRY_MIDDLE_CELLS = 384, STIRRY_COARSE_CELLS = 128 };

typedef struct {
    StirryGrid *l, *a, *b;
} StirryColours;

/* Returns the picture on fine cells. Each has the colour of the one region at its centre, and what
 * is transparent takes the colour of what is near. `obstacles` may be NULL.  */
StirryColours stirry_colours_from_picture(const StirryPicture *picture,
                                          const StirryObstacles *obstacles, const StirryJob *job);
StirryColours stirry_colours_new_like(const StirryGrid *shape);
/* Returns the colours on the cells of `shape`, then blurred by `sigma`. Regions run together. */
StirryColours stirry_colours_softened(const StirryColours *colours, const StirryGrid *shape,
                                      float sigma, const StirryJob *job);
void stirry_colours_clear(StirryColours *colours);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StirryColours, stirry_colours_clear)

static inline StirryLab stirry_colours_get(const StirryColours *colours, int index)
{
    return (StirryLab){colours->l->values[index], colours->a->values[index],
                       colours->b->values[index]};
}

static inline void stirry_colours_set(const StirryColours *colours, int index, StirryLab colour)
{
    colours->l->values[index] = colour.l;
    colours->a->values[index] = colour.a;
    colours->b->values[index] = colour.b;
}

/* Returns the colour of the cell nearest to `at`. */
static inline StirryLab stirry_colours_near(const StirryColours *colours, StirryPoint at)
{
    return stirry_colours_get(colours, stirry_grid_index(colours->l, at));
}
