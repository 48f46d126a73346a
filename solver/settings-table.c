#include "solver/settings.h"

#define AT(field, kind) .offset = offsetof(StirrySettings, field), .type = STIRRY_SETTING_##kind
#define NUMBER(field, low, high) AT(field, FLOAT), .minimum = (low), .maximum = (high)
#define WHOLE(field, low, high) AT(field, INT), .minimum = (low), .maximum = (high)
#define BOOLEAN(field) AT(field, BOOLEAN), .maximum = 1
#define CHOICE(field, list) \
    AT(field, CHOICE), .choices = (list), .maximum = (int)(G_N_ELEMENTS(list) - 2)
#define TEXT(field) AT(field, TEXT)
#define SLIDER(low, high) .slider_minimum = (low), .slider_maximum = (high)
#define IN(heading, first_stage) \
    .group = STIRRY_GROUP_##heading, .stage = STIRRY_STAGE_##first_stage

const char *const stirry_group_labels[STIRRY_GROUPS] = {
    N_("Flow"), N_("Selection"), N_("Strokes"), N_("Colour"), N_("Surface"), N_("Animation"),
};

static const StirryChoice engines[] = {{"fluid", N_("Fluid")}, {"warp", N_("Warp")}, {NULL}};

static const StirryChoice flows[] = {{"swirls", N_("Swirls")}, {"still", N_("Still")}, {NULL}};

static const StirryChoice selection_roles[] = {
    {"obstacle", N_("Flow around")},
    {"container", N_("Flow inside")},
    {"ignore", N_("Ignore")},
    {NULL},
};

static const StirryChoice palettes[] = {
    {"photograph", N_("The photograph’s own")},
    {"starry-night", N_("Starry Night")},
    {"wheat-field", N_("Wheat field")},
    {"sunflowers", N_("Sunflowers")},
    {"irises", N_("Irises")},
    {"custom", N_("My own pigments")},
    {NULL},
};

/* Pairs are for Van Gogh Swirl and for Stir Paint. */
const StirrySetting stirry_setting_table[] = {
    {"seed", N_("Seed"), N_("Another seed gives other swirls and strokes"),
     WHOLE(seed, G_MININT, G_MAXINT), IN(FLOW, MOTION)},
    {"engine", N_("Engine"),
     N_("A fluid with momentum, or a steady field that the picture is carried along"),
     CHOICE(engine, engines), IN(FLOW, MOTION)},
    {"flow", N_("Flow"), N_("What sets the paint moving"), CHOICE(flow, flows), IN(FLOW, MOTION),
     .defaults = {STIRRY_FLOW_SWIRLS, STIRRY_FLOW_STILL}},
    {"duration", N_("Stirring time"),
     N_("Seconds that the fluid runs on after the last gesture; longer winds the swirls tighter"),
     NUMBER(duration, 0, 600), SLIDER(0, 3), IN(FLOW, MOTION), .defaults = {1, 1},
     .prominent = {TRUE, FALSE}},
    {"swirl-size", N_("Swirl size"), N_("How large the swirls are, where there is room"),
     NUMBER(swirl_size, 0.2, 3), SLIDER(0.3, 2), IN(FLOW, MOTION), .defaults = {1, 1},
     .prominent = {TRUE, FALSE}},
    {"hold", N_("Subject holds"),
     N_("How firmly the detailed parts of the picture stay put; at 0 everything flows"),
     NUMBER(hold, 0, 1), IN(FLOW, MOTION), .defaults = {0.8, 0}, .prominent = {TRUE, FALSE}},
    {"vorticity", N_("Vorticity"), N_("Keeps eddies spinning, and breeds small ones"),
     NUMBER(vorticity, 0, 1000), SLIDER(0, 10), IN(FLOW, MOTION), .defaults = {0.4, 1},
     .prominent = {FALSE, TRUE}},
    {"viscosity", N_("Viscosity"), N_("How thick the paint is, from water at 0 to honey at 1"),
     NUMBER(viscosity, 0, 100), SLIDER(0, 1), IN(FLOW, MOTION), .defaults = {0, 0.1},
     .prominent = {FALSE, TRUE}},
    {"drag", N_("Drag"), N_("How quickly moving paint comes to rest; at 0 it never does"),
     NUMBER(drag, 0, 100), SLIDER(0, 6), IN(FLOW, MOTION), .defaults = {0, 1.5},
     .prominent = {FALSE, TRUE}},
    {"resolution", N_("Fluid cells"),
     N_("Cells across a square picture; more give finer eddies and take longer"),
     WHOLE(resolution, 32, 1024), SLIDER(64, 384), IN(FLOW, MOTION), .defaults = {128, 192}},
    {"selection", N_("Selection"),
     N_("Whether paint flows around the selection, only inside it, or as if there were none"),
     CHOICE(selection, selection_roles), IN(SELECTION, MOTION), .prominent = {TRUE, TRUE},
     .per_picture = TRUE},
    {"paint-obstacles", N_("Paint obstacles too"),
     N_("Obstacles stay in place but get strokes; if off, their pixels are kept exactly"),
     BOOLEAN(paint_obstacles), IN(SELECTION, STROKES), .defaults = {TRUE, TRUE},
     .prominent = {TRUE, FALSE}, .per_picture = TRUE},
    {"brushwork", N_("Brushwork"),
     N_("How much is repainted in strokes; at 0 the picture is only marbled"),
     NUMBER(brushwork, 0, 1), IN(STROKES, STROKES), .defaults = {1, 0}, .prominent = {TRUE, TRUE}},
    {"stroke-size", N_("Stroke size"), N_("How wide the brushes are"), NUMBER(stroke_size, 0.4, 4),
     SLIDER(0.4, 2.5), IN(STROKES, STROKES), .defaults = {1, 1}, .prominent = {TRUE, FALSE}},
    {"stroke-length", N_("Stroke length"), N_("From short dabs to long ribbons"),
     NUMBER(stroke_length, 0.1, 3), IN(STROKES, STROKES), .defaults = {1, 1}},
    {"detail", N_("Detail"), N_("How much the fine brushes bring back of small things"),
     NUMBER(detail, 0, 1), IN(STROKES, STROKES), .defaults = {0.5, 0.5}},
    {"contours", N_("Contours"), N_("How boldly forms are outlined"), NUMBER(contours, 0, 1),
     IN(STROKES, STROKES), .defaults = {0.5, 0.5}},
    {"ribbons", N_("Ribbons"), N_("The light and dark bands that show a current in an empty sky"),
     NUMBER(ribbons, 0, 2), IN(COLOUR, STROKES), .defaults = {1, 1}},
    {"lights", N_("Rings around lights"),
     N_("How large the rings around the sun, the moon, lamps and stars are; at 0 there are none"),
     NUMBER(lights, 0, 2), IN(COLOUR, MOTION), .defaults = {1, 1}},
    {"palette", N_("Palette"), N_("The pigments that the picture is painted with"),
     CHOICE(palette, palettes), IN(COLOUR, STROKES), .prominent = {TRUE, FALSE}},
    {"pigments", N_("Pigments"),
     N_("The colours of the custom palette, in sRGB, such as “#1b2f7a #f2c12e #fff8e0”"),
     TEXT(pigments), IN(COLOUR, STROKES)},
    {"colour-boost", N_("Colour boost"), N_("How far dull and dark colours are heightened"),
     NUMBER(colour_boost, 0, 2), IN(COLOUR, STROKES), .defaults = {1, 1}},
    {"colour-variety", N_("Colour variety"), N_("How much neighbouring strokes differ"),
     NUMBER(colour_variety, 0, 2), IN(COLOUR, STROKES), .defaults = {1, 1}},
    {"relief", N_("Relief"), N_("How thickly the paint stands on the canvas"), NUMBER(relief, 0, 3),
     SLIDER(0, 2), IN(SURFACE, RENDER), .defaults = {1, 1}, .prominent = {TRUE, FALSE}},
    {"canvas", N_("Bare canvas"), N_("How much canvas shows between the strokes"),
     NUMBER(canvas, 0, 1), IN(SURFACE, RENDER), .defaults = {0.3, 0.3}},
    {"light-angle", N_("Light from"),
     N_("Where the light on the relief comes from, in degrees anticlockwise from the right"),
     NUMBER(light_angle, 0, 360), IN(SURFACE, RENDER), .defaults = {125, 125}},
    {"gestures", N_("Gestures"), N_("What the hand did, one gesture a line"), TEXT(gestures),
     IN(FLOW, MOTION), .per_picture = TRUE},
    {"frames", N_("Frames"),
     N_("More than 1 makes an animation, with the frames spread evenly over the run"),
     WHOLE(frames, 1, 9999), SLIDER(1, 96), IN(ANIMATION, NONE), .defaults = {1, 1},
     .per_picture = TRUE},
    {"loop", N_("Endless loop"),
     N_("The finished picture flows along its last current, and ends where it began"),
     BOOLEAN(loop), IN(ANIMATION, NONE), .per_picture = TRUE},
    {"loop-travel", N_("Loop travel"), N_("How far the paint travels in one round of a loop"),
     NUMBER(loop_travel, 0.1, 4), IN(ANIMATION, NONE), .defaults = {1, 1}, .per_picture = TRUE},
    {NULL},
};
