/* The painting so far, in flat, untreated colours on fine cells. Beside the picture, it shows the
 * finer brushes what is still missing. */
#pragma once

#include "solver/paint/copy.h"
#include "solver/paint/stroke.h"

typedef struct StirryDraft StirryDraft;

/* Returns a draft with the cells of `shape`, washed in with the colours of `wash`. */
StirryDraft *stirry_draft_new(const StirryGrid *shape, const StirryColours *wash,
                              const StirryJob *job);
void stirry_draft_free(StirryDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryDraft, stirry_draft_free)

/* Adds strokes, each in its first colour, which is Oklab. */
void stirry_draft_add(StirryDraft *draft, const StirryStroke *strokes, int count,
                      const StirryJob *job);
/* Returns how far each cell is from `picture`, both as seen through a blur of `sigma`. */
StirryGrid *stirry_draft_error(const StirryDraft *draft, const StirryColours *picture, float sigma,
                               const StirryJob *job);
