/* How the dyes' settings turn into colours. */
#pragma once

#include "solver/dye/colour.h"
#include "solver/picture/picture.h"

typedef struct {
    StirryMixing mixing;
    StirryDyeAmounts decay; /* a second */
    StirryDyeAmounts brightness;
    StirryLinear paper;
    gboolean fades, brightens;
} StirryLook;

/* Returns FALSE, with `error` set, if the paper's colour cannot be read. */
gboolean stirry_look_init(StirryLook *look, const StirryPicture *picture,
                          const StirrySettings *settings, GError **error);
/* Returns what is left of the dyes after `seconds`. */
StirryFading stirry_look_fading(const StirryLook *look, float seconds);
/* Returns an sRGB colour, 0xrrggbb, in the picture's own colour space. */
StirryLinear stirry_picture_colour(const StirryPicture *picture, guint32 rgb);
