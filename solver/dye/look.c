#include "solver/dye/look.h"

StirryLinear stirry_picture_colour(const StirryPicture *picture, guint32 rgb)
{
    float pixel[4] = {(float)(rgb >> 16) / 255, (float)(rgb >> 8 & 255) / 255,
                      (float)(rgb & 255) / 255, 1};
    if (picture->from_srgb)
        picture->from_srgb(pixel, 1, picture->convert_data);
    return stirry_linear_of(pixel);
}

gboolean stirry_look_init(StirryLook *look, const StirryPicture *picture,
                          const StirrySettings *settings, GError **error)
{
    guint32 paper = 0xffffff;
    if (*settings->paper && !stirry_parse_colour("paper", settings->paper, &paper, error))
        return FALSE;
    const float decay = settings->decay, *own = settings->dye_decay;
    const float gain = settings->brightness, *gains = settings->dye_brightness;
    *look = (StirryLook){settings->mixing,
                         {decay + own[0], decay + own[1], decay + own[2], decay + own[3], decay},
                         {gain * gains[0], gain * gains[1], gain * gains[2], gain * gains[3]},
                         stirry_picture_colour(picture, paper)};
    look->paper.a = settings->fade_to == STIRRY_FADE_TO_PAPER;
    for (int dye = 0; dye < STIRRY_DYES; dye++) {
        look->fades |= decay + own[dye] > 0;
        look->brightens |= gain * gains[dye] != 1;
    }
    return TRUE;
}

StirryFading stirry_look_fading(const StirryLook *look, float seconds)
{
    const StirryDyeAmounts rate = look->decay;
    return (StirryFading){{stirry_exp(-rate.red * seconds), stirry_exp(-rate.green * seconds),
                           stirry_exp(-rate.blue * seconds), stirry_exp(-rate.white * seconds),
                           stirry_exp(-rate.black * seconds)},
                          look->paper};
}
