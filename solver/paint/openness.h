/* Where paint is free to flow: the large, calm parts of the background. */
#pragma once

#include "solver/paint/study.h"

/* Returns coarse cells, 1 in open space and 0 on the subject. A greater `hold` finds less space. A
 * `lenience` above 1 lets more texture flow, but no more lines. */
StirryGrid *stirry_find_open_space(const StirryStudy *study, float hold, float lenience,
                                   const StirryJob *job);
/* Returns how much each coarse cell would be missed; from about 1 up, it must not move. */
StirryGrid *stirry_find_interest(const StirryStudy *study, const StirryJob *job);
/* Returns where a swirl of this radius would harm the picture least, for one that has no space. */
StirryPoint stirry_find_dullest_place(const StirryGrid *interest, StirryExtent extent, float radius,
                                      const StirryJob *job);
