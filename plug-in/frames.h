/* An animation as layers. */
#pragma once

#include <libgimp/gimp.h>

/* Returns the name that gives a frame, counted from 1, its place and its time on the screen. */
char *stirry_frame_name(int number);
/* Returns a new image whose layers are copies of those in `group`. GIMP plays and exports only an
 * image's outermost layers, and takes a group for one frame. */
GimpImage *stirry_frames_as_image(GimpItem *group);

#define STIRRY_FRAMES_PROCEDURE "plug-in-stirry-frames"
/* Returns the procedure that does that for the selected group. */
GimpProcedure *stirry_frames_procedure_new(GimpPlugIn *plug_in);
