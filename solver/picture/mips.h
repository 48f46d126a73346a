/* Ever smaller copies of a picture, for filtering over many of its pixels at once. */
#pragma once

#include "solver/picture/picture.h"

/* Returns the picture halved `level` times, rounding up, which is made when first asked for and
 * which the picture owns. Each pixel is the mean of four, weighted by their alpha. */
const StirryPicture *stirry_picture_mip(StirryPicture *picture, int level, const StirryJob *job);
