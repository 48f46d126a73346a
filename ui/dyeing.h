/* Stir Paint's widgets for dyes and flows. */
#pragma once

#include "solver/dye/fixtures.h"
#include "solver/presets.h"
#include "ui/canvas.h"

/* The options that only some brushes have. */
typedef struct {
    GtkWidget *colour, *heat, *tines;
} StirryDyeOptions;

/* Adds them to `section`. The colour starts as GIMP's foreground. */
StirryDyeOptions stirry_dye_options_add(GtkWidget *section);
/* Shows only those that `tool` has. */
void stirry_dye_options_show(const StirryDyeOptions *options, StirryTool tool);
void stirry_dye_options_read(const StirryDyeOptions *options, StirryBrush *brush);

/* Returns a button with a menu of the flows' presets. */
GtkWidget *stirry_flow_menu_new(void (*chosen)(void *owner, const StirryPreset *preset),
                                void *owner);

/* Outlines each StirryFixture in `fixtures`. */
void stirry_fixtures_draw(StirryCanvas *canvas, cairo_t *cr, GBytes *fixtures, StirryExtent extent);
