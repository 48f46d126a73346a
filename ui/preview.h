/* A canvas, and the worker that keeps it filled with a scene. */
#pragma once

#include "ui/canvas.h"
#include "ui/worker.h"

/* What a dialog works on. */
typedef struct {
    StirryPicture *picture;
    const Babl *format; /* of its pixels */
    int threads;
} StirrySubject;

/* What the preview's owner does on the worker. */
typedef struct {
    StirryStepFunc step; /* brings the scene up to date, and calls stirry_preview_draw() */
    StirryHoldFunc hold;
    float tint; /* of obstacles, from 0 to 1 */
} StirryPreviewHooks;

typedef struct StirryPreview StirryPreview;

StirryPreview *stirry_preview_new(const StirrySubject *subject, StirryPreviewHooks hooks,
                                  void *owner);
/* Ends the worker as stirry_worker_free() does, and destroys the canvas. */
void stirry_preview_free(StirryPreview *preview, gboolean finish_tasks);

StirryCanvas *stirry_preview_canvas(const StirryPreview *preview);
StirryWorker *stirry_preview_worker(const StirryPreview *preview);
/* `space` is the monitor's, or NULL for sRGB. */
void stirry_preview_set_screen_space(StirryPreview *preview, const Babl *space);
void stirry_preview_mark_obstacles(StirryPreview *preview, gboolean marked);

/* --- On the worker's thread --- */

/* Replaces the scene. If `damage` is not NULL, no source pixel outside it looks any different. */
void stirry_preview_set_scene(StirryPreview *preview, StirryScene *scene, StirryQuality quality,
                              const StirryRect *damage);
/* Sends the canvas whatever it lacks. Returns FALSE if some of that must wait for another call. */
gboolean stirry_preview_draw(StirryPreview *preview);
StirryColouring stirry_preview_colouring(const StirryPreview *preview);
