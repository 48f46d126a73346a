/* Every setting, declared once. Procedures, dialogs, presets and the manual all read this table. */
#pragma once

#include "solver/base/error.h"

typedef enum { STIRRY_FILTER_SWIRL, STIRRY_FILTER_STIR, STIRRY_FILTERS } StirryFilter;

typedef enum { STIRRY_ENGINE_FLUID, STIRRY_ENGINE_WARP } StirryEngine;
typedef enum {
    STIRRY_FLOW_SWIRLS,
    STIRRY_FLOW_STILL,
    STIRRY_FLOW_KELVIN_HELMHOLTZ,
    STIRRY_FLOW_SOAP_FILM,
    STIRRY_FLOW_RAYLEIGH_TAYLOR,
    STIRRY_FLOW_INK,
    STIRRY_FLOW_SMOKE,
    STIRRY_FLOW_MARBLING
} StirryFlow;
typedef enum { STIRRY_EDGES_AUTO, STIRRY_EDGES_CLOSED, STIRRY_EDGES_OPEN } StirryEdges;
typedef enum { STIRRY_MIXING_PIGMENT, STIRRY_MIXING_LIGHT } StirryMixing;
typedef enum { STIRRY_FADE_TO_PAPER, STIRRY_FADE_TO_TRANSPARENCY } StirryFadeTo;
typedef enum { STIRRY_MELTS_DARK, STIRRY_MELTS_PALE, STIRRY_MELTS_WARM } StirryMelts;
typedef enum {
    STIRRY_ADVECTION_MAPS,
    STIRRY_ADVECTION_BACKWARD,
    STIRRY_ADVECTION_FORWARD,
    STIRRY_ADVECTION_EULERIAN,
    STIRRY_ADVECTION_MACCORMACK,
    STIRRY_ADVECTION_BFECC
} StirryAdvection;
enum { STIRRY_DYES = 4 }; /* red, green, blue and white */
typedef enum {
    STIRRY_SELECTION_OBSTACLE,
    STIRRY_SELECTION_CONTAINER,
    STIRRY_SELECTION_IGNORE
} StirrySelectionRole;
typedef enum {
    STIRRY_PALETTE_PHOTOGRAPH,
    STIRRY_PALETTE_STARRY_NIGHT,
    STIRRY_PALETTE_WHEAT_FIELD,
    STIRRY_PALETTE_SUNFLOWERS,
    STIRRY_PALETTE_IRISES,
    STIRRY_PALETTE_CUSTOM
} StirryPalette;

/* The table says what each means. Numbers are floats because GIMP stores a filter's so. */
typedef struct {
    int seed;
    StirryEngine engine;
    StirryFlow flow;
    float duration, swirl_size, hold, vorticity, viscosity, drag;
    int resolution;
    StirrySelectionRole selection;
    gboolean paint_obstacles;
    float brushwork, stroke_size, stroke_length, detail, contours, ribbons, lights;
    StirryPalette palette;
    char *pigments;
    float colour_boost, colour_variety;
    float relief, canvas, light_angle;
    char *gestures;
    int frames;
    gboolean loop;
    float loop_travel;
    float flow_dye;
    char *flow_colour;
    StirryEdges edges;
    float diffusion, decay, brightness;
    StirryMixing mixing;
    StirryFadeTo fade_to;
    char *paper;
    float dye_diffusion[STIRRY_DYES], dye_decay[STIRRY_DYES], dye_brightness[STIRRY_DYES];
    float gravity, gravity_angle, heat, buoyancy, cooling, conduction, stiffness;
    StirryMelts melts;
    float oil, surface_tension, bead_size;
    gboolean floating;
    StirryAdvection advection;
    int trace_order, dye_resolution;
    gboolean sticky_edges;
    int substeps;
    float tolerance;
} StirrySettings;

typedef enum {
    STIRRY_SETTING_INT,
    STIRRY_SETTING_FLOAT,
    STIRRY_SETTING_BOOLEAN,
    STIRRY_SETTING_CHOICE,
    STIRRY_SETTING_TEXT /* never NULL */
} StirrySettingType;

/* The first stage of the work that a setting changes. The stages before it can be kept. */
typedef enum {
    STIRRY_STAGE_MOTION,
    STIRRY_STAGE_STROKES,
    STIRRY_STAGE_RENDER,
    STIRRY_STAGE_NONE
} StirryStage;

/* The heading that a setting stands under, in a dialog's Advanced section and in the manual. */
typedef enum {
    STIRRY_GROUP_FLOW,
    STIRRY_GROUP_SELECTION,
    STIRRY_GROUP_STROKES,
    STIRRY_GROUP_COLOUR,
    STIRRY_GROUP_SURFACE,
    STIRRY_GROUP_ANIMATION,
    STIRRY_GROUP_DYES,
    STIRRY_GROUP_EACH_DYE,
    STIRRY_GROUP_WEIGHT,
    STIRRY_GROUP_OIL,
    STIRRY_GROUP_TRANSPORT,
    STIRRY_GROUPS
} StirryGroup;

typedef struct {
    const char *name, *label; /* a list of these ends with a NULL name */
} StirryChoice;

/* Labels and help are marked for translation but not yet translated. */
typedef struct {
    const char *name, *label, *help;
    StirrySettingType type;
    size_t offset;
    StirryStage stage;
    StirryGroup group;
    double minimum, maximum;
    double slider_minimum, slider_maximum; /* the useful part; both 0 if that is all of it */
    double defaults[STIRRY_FILTERS];       /* a choice's index; text starts empty */
    gboolean prominent[STIRRY_FILTERS];    /* among the dialog's main controls */
    gboolean per_picture; /* belongs to one picture, so is in no preset and no last values */
    const StirryChoice *choices;
} StirrySetting;

/* Ends with a NULL name. Script-Fu may pass arguments by position, so add only at the end. */
extern const StirrySetting stirry_setting_table[];
extern const char *const stirry_group_labels[STIRRY_GROUPS];

/* Returns the setting called `name`, or NULL with `error` set. */
const StirrySetting *stirry_setting_find(const char *name, GError **error);

StirrySettings *stirry_settings_new(StirryFilter filter);
StirrySettings *stirry_settings_copy(const StirrySettings *settings);
/* Accepts NULL. */
void stirry_settings_free(StirrySettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirrySettings, stirry_settings_free)

/* Any setting but text reads and writes as a number. Writing clamps it to its range. */
double stirry_settings_get_number(const StirrySettings *settings, const StirrySetting *setting);
void stirry_settings_set_number(StirrySettings *settings, const StirrySetting *setting,
                                double value);
/* Returns any setting's value as a user would type it, the same in every locale. */
char *stirry_settings_get_text(const StirrySettings *settings, const StirrySetting *setting);
/* Sets a value from such text. Returns FALSE, with `error` set and nothing changed, if there is no
 * such setting or it cannot take the value. */
gboolean stirry_settings_set_text(StirrySettings *settings, const char *name, const char *text,
                                  GError **error);
/* Reads a colour such as #1b2f7a. Returns FALSE, with `error` naming `name`, if it is none. */
gboolean stirry_parse_colour(const char *name, const char *text, guint32 *rgb, GError **error);
/* Returns TRUE if obstacles get no strokes. */
static inline gboolean stirry_settings_keep_obstacles(const StirrySettings *settings)
{
    return !settings->paint_obstacles || settings->selection == STIRRY_SELECTION_CONTAINER;
}

/* Returns the first stage that would come out differently. */
StirryStage stirry_settings_compare(const StirrySettings *a, const StirrySettings *b);
