/* Going on with a layer that a filter made earlier. */
#pragma once

#include "plug-in/source.h"

/* If `layer` remembers how it was made, asks the user whether to go on editing. On a yes it sets
 * `*source` to what the layer was made from, with the selection of that time, and replaces
 * `*settings`. Returns FALSE if the user cancels. */
gboolean stirry_offer_to_resume(GimpLayer *layer, StirryFilter filter, const char *title,
                                StirrySource **source, StirrySettings **settings,
                                const StirryJob *job);
