/* The two dialogs. gimp_ui_init() must have been called. */
#pragma once

#include "ui/preview.h"

/* Each opens on `*settings`. After OK it leaves the user's settings there and returns their scene,
 * which `job` finishes if the preview had not. Otherwise it returns NULL, with `error` set unless
 * the user cancelled. */
StirryScene *stirry_swirl_dialog_run(const StirrySubject *subject, StirrySettings **settings,
                                     const StirryJob *job, GError **error);
StirryScene *stirry_stir_dialog_run(const StirrySubject *subject, StirrySettings **settings,
                                    const StirryJob *job, GError **error);
