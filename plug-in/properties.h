/* Settings as the properties of an object that has one of the same name for each. A choice may be a
 * string, or an enum whose values are the choices' places. */
#pragma once

#include "solver/settings.h"

#include <glib-object.h>

/* Returns the settings that `object` holds, or NULL with `error` set if one of them is wrong.
 * Those that it lacks have Van Gogh Swirl's defaults. */
StirrySettings *stirry_settings_from_object(GObject *object, GError **error);
void stirry_settings_to_object(const StirrySettings *settings, GObject *object);
