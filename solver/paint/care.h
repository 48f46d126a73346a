/* Where the brush must go gently: on faces, skin and figures. */
#pragma once

#include "solver/paint/study.h"

/* Makes the study's `figure`, `tender` and `keen` from its colours and `skin`. */
void stirry_mark_care(StirryStudy *study, const StirryJob *job);
