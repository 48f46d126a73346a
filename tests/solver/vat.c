#include "tests/solver/vat.h"

StirryPicture *vat_new(guint32 (*colour)(float x, float y))
{
    StirryPicture *picture = stirry_picture_new(VAT_SIDE, VAT_SIDE, STIRRY_DEPTH_FLOAT, NULL);
    EACH_PIXEL {
        const guint32 rgb = colour(((float)x + 0.5f) / VAT_SIDE, ((float)y + 0.5f) / VAT_SIDE);
        stirry_pixels_to_float(STIRRY_DEPTH_U8, (guint8[]){rgb >> 16, rgb >> 8, rgb, 255},
                               (float *)stirry_picture_pixel(picture, x, y), 1);
    }
    return picture;
}

GBytes *vat_after(StirryPicture *picture, const char *changes, const char *gestures)
{
    const StirryJob job = stirry_job_default(0);
    g_autofree char *all = g_strconcat("resolution=100 dye-resolution=200 ", changes, NULL);
    g_autoptr(StirrySettings) settings = canvas_settings(g_strchomp(all));
    g_autoptr(StirrySimulation) simulation = canvas_play(picture, settings, gestures, &job);
    return canvas_pixels(picture, simulation);
}

static float linear(float value)
{
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

StirryLinear vat_at(GBytes *pixels, int x, int y)
{
    const float *pixel = (const float *)g_bytes_get_data(pixels, NULL) + 4 * (y * VAT_SIDE + x);
    return (StirryLinear){linear(pixel[0]), linear(pixel[1]), linear(pixel[2]), pixel[3]};
}

double vat_red(GBytes *pixels, int left, int right)
{
    double sum = 0;
    EACH_PIXEL
        sum += x >= left && x < right ? vat_at(pixels, x, y).r : 0;
    return sum / (VAT_SIDE * (right - left));
}

guint32 vat_black(float x, float y)
{
    return 0;
}
