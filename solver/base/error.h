/* The errors that Stirry reports. Each message names the cause, for a user to read. */
#pragma once

#include <glib.h>

#include <glib/gi18n-lib.h>

#define STIRRY_ERROR (stirry_error_quark())
GQuark stirry_error_quark(void);

typedef enum {
    STIRRY_ERROR_CANCELLED,
    STIRRY_ERROR_TOO_LARGE,
    STIRRY_ERROR_BAD_SETTING,
    STIRRY_ERROR_BAD_GESTURE,
    STIRRY_ERROR_BAD_INPUT,
} StirryError;
