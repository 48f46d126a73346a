/* One run of a filter, from GIMP's call to the new layer. */
#pragma once

#include "solver/settings.h"

#include <libgimp/gimp.h>

/* Returns the new layer. Otherwise the image is as it was, and `error` is set unless the user
 * cancelled. */
GimpLayer *stirry_run_filter(StirryFilter filter, GimpRunMode mode, GimpDrawable **drawables,
                             GimpProcedureConfig *config, GError **error);
