/* What the command line asks for. */
#pragma once

#include "solver/settings.h"

typedef struct {
    GPtrArray *inputs;    /* of paths */
    gboolean from_folder; /* some of them were found in one */
    char *output, *mask, *preset, *gestures;
    char *format; /* the ending of the files written to a folder, or NULL for each input's own */
    char *frame_range;
    int first_frame, last_frame; /* from 1 */
    int quality, threads;
    gboolean version;
    StirrySettings *settings;
} StirryRequest;

/* Returns the options, which write into `request`. The list ends with an empty entry. */
GOptionEntry *stirry_request_options(StirryRequest *request);
/* Returns what `arguments` ask for, or NULL with `error` set. With --help it prints and exits. */
StirryRequest *stirry_request_parse(char ***arguments, GError **error);
void stirry_request_free(StirryRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryRequest, stirry_request_free)

/* Returns the values that a setting takes, in words. */
char *stirry_setting_describe_range(const StirrySetting *setting);
/* Returns a setting's default, as it would be typed. */
char *stirry_setting_describe_default(const StirrySetting *setting, StirryFilter filter);
