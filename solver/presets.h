/* Presets: key files of settings. Some are built in, and a user's are in a folder of theirs.
 *
 *     [Preset]
 *     Version=1
 *     Name=Starry night
 *     Description=Deep blues and lemon yellow
 *
 *     [Settings]
 *     palette=starry-night
 *
 * A setting that the file leaves out has its default. Those that belong to one picture, such as
 * `gestures`, are never saved, and applying a preset leaves them, and the seed, as they are. */
#pragma once

#include "solver/settings.h"

typedef struct {
    char *name, *description;
    char *path; /* NULL if it is built in */
    GKeyFile *file;
} StirryPreset;

void stirry_preset_free(StirryPreset *preset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryPreset, stirry_preset_free)

/* Returns the preset in `text`, which a NUL follows, or NULL with `error` set. `path` is the file
 * that it came from. */
StirryPreset *stirry_preset_parse(const char *text, size_t length, const char *path,
                                  GError **error);
/* Returns the folder of the user's presets, which every host shares. It may not exist yet. */
char *stirry_presets_folder(void);
/* Returns the built-in presets, then those in `folder` by name. If `problems` is not NULL, it gets
 * a line for each file that could not be read. */
GPtrArray *stirry_presets_list(const char *folder, GString *problems);
/* Returns the preset of this name, in any case and with - for a space, or else the one in the file
 * at this path. Returns NULL with `error` set if there is neither, or the file is wrong. */
StirryPreset *stirry_preset_find(const char *name_or_path, const char *folder, GError **error);
/* Returns TRUE for a preset of the flows, which dialogs list apart: its file has Group=Flows. */
gboolean stirry_preset_is_flow(const StirryPreset *preset);
/* Overwrites `settings` with the preset's. */
void stirry_preset_apply(const StirryPreset *preset, StirrySettings *settings);
/* Saves `settings` in `folder`, replacing the user's preset of that name, and returns the preset.
 */
StirryPreset *stirry_preset_save(const char *name, const StirrySettings *settings,
                                 const char *folder, GError **error);
/* Deletes a user's preset. */
gboolean stirry_preset_delete(const StirryPreset *preset, GError **error);
