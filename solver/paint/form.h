/* The lie of a picture's edges: its structure tensor. */
#pragma once

#include "solver/paint/copy.h"

/* A direction without a sign is kept as a vector at twice its angle, so that opposite directions
 * add up rather than cancel. The vector's length is its weight. */
static inline StirryPoint stirry_axis(float x, float y)
{
    return (StirryPoint){x * x - y * y, 2 * x * y};
}

/* Returns `vector` at a length of `length`; one that is all but 0 stays so. */
static inline StirryPoint stirry_scaled_to(StirryPoint vector, float length)
{
    const float factor = length / (stirry_length(vector.x, vector.y) + 1e-12f);
    return (StirryPoint){vector.x * factor, vector.y * factor};
}

typedef struct {
    StirryGrid *x, *y;  /* the axis along the edges, as long as they are strong and agree */
    StirryGrid *energy; /* the square of the change in colour per unit */
} StirryForm;

/* Returns the form of each cell alone. */
StirryForm stirry_form_of(const StirryColours *colours, const StirryJob *job);
/* Returns the form on the cells of `shape`, averaged over a distance of `sigma`. */
StirryForm stirry_form_pooled(const StirryForm *form, const StirryGrid *shape, float sigma,
                              const StirryJob *job);
void stirry_form_clear(StirryForm *form);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StirryForm, stirry_form_clear)

static inline float stirry_form_strength(const StirryForm *form, int index)
{
    return stirry_length(form->x->values[index], form->y->values[index]);
}

/* From 0, where edges run every way, to 1, where they all run one way. */
static inline float stirry_form_agreement(const StirryForm *form, int index)
{
    return stirry_form_strength(form, index) / (form->energy->values[index] + 1e-3f);
}
