/* Selected pieces that float. Within each, the fluid is made to move as a rigid body with the same
 * momentum (Patankar, 2001), so the maps carry and turn the piece whole, and it pushes back. */
#pragma once

#include "solver/flow/bath.h"

typedef struct StirryPieces StirryPieces;

/* Returns the pieces that `selected` makes on the fluid's `cells`. */
StirryPieces *stirry_pieces_new(const StirryObstacles *selected, const StirryGrid *cells);
/* Both accept NULL. */
StirryPieces *stirry_pieces_copy(const StirryPieces *pieces);
void stirry_pieces_free(StirryPieces *pieces);

/* Makes the bath's velocity rigid within each piece, and moves the pieces by one tick of it. */
void stirry_pieces_float(StirryPieces *pieces, StirryBath *bath);
