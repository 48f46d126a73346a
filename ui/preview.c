#include "ui/preview.h"

enum {
    DAMAGE_MARGIN = 3, /* for the resampler's reach, and an obstacle's outline */
    MOST_BACKLOG = 4,
    DRAFT_US = 7000,              /* of a frame; the fluid and the screen need the rest */
    FEWEST_DRAFT_PIXELS = 250000, /* below this, the frames slow down instead */
    PROGRESS_DELAY_US = 200000,
    PROGRESS_INTERVAL_US = 40000,
};

/* What the main thread wants to see. */
typedef struct {
    StirryView view;
    const Babl *screen_space;
    gboolean original, obstacles;
} Wish;

struct StirryPreview {
    StirrySubject subject;
    StirryPreviewHooks hooks;
    void *owner;
    StirryWorker *worker;
    StirryCanvas *canvas;
    Wish wish;

    /* The worker's. */
    Wish granted;
    StirryScene *scene, *original;
    StirryQuality quality;
    gboolean result_stale, original_stale;
    gboolean result_reduced; /* so it cannot be patched */
    StirryRect damage;       /* in the view's pixels */
    double draft_cost;       /* microseconds a pixel, of late */
    gint64 next_progress;    /* 0 while no long work is under way */
};

static gboolean same_rect(StirryRect a, StirryRect b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static GdkRectangle to_gdk(StirryRect rect)
{
    return (GdkRectangle){rect.x, rect.y, rect.width, rect.height};
}

static void show_result(void *canvas, void *rendering)
{
    stirry_canvas_show(canvas, rendering, FALSE);
}

static void show_original(void *canvas, void *rendering)
{
    stirry_canvas_show(canvas, rendering, TRUE);
}

static void show_patch(void *canvas, void *rendering)
{
    stirry_canvas_patch(canvas, rendering);
}

static void show_progress(void *canvas, void *fraction)
{
    stirry_canvas_set_progress(canvas, fraction ? *(double *)fraction : -1);
}

static void send_rendering(StirryPreview *self, void (*show)(void *, void *),
                           StirryRendering *rendering)
{
    stirry_worker_reply(self->worker, (StirryTask){show, self->canvas, rendering,
                                                   (GDestroyNotify)stirry_rendering_free});
}

static void report_progress(double fraction, void *data)
{
    StirryPreview *self = data;
    const gint64 now = g_get_monotonic_time();
    if (!self->next_progress)
        self->next_progress = now + PROGRESS_DELAY_US;
    if (now < self->next_progress)
        return;
    self->next_progress = now + PROGRESS_INTERVAL_US;
    stirry_worker_reply(self->worker, (StirryTask){show_progress, self->canvas,
                                                   g_memdup2(&fraction, sizeof fraction), g_free});
}

StirryColouring stirry_preview_colouring(const StirryPreview *preview)
{
    return (StirryColouring){preview->subject.format, preview->granted.screen_space};
}

/* A draft is quick, and were it to give way to the pointer it would never be seen. */
static StirryJob drawing_job(const StirryPreview *self, StirryQuality quality)
{
    StirryJob job = quality == STIRRY_QUALITY_DRAFT ? *stirry_worker_firm_job(self->worker)
                                                    : *stirry_worker_yielding_job(self->worker);
    job.progress = NULL;
    return job;
}

static gboolean draw_original(StirryPreview *self)
{
    const StirryJob job = drawing_job(self, STIRRY_QUALITY_EXACT);
    if (!self->original) {
        g_autoptr(StirrySettings) untouched = stirry_settings_new(STIRRY_FILTER_STIR);
        untouched->duration = 0;
        self->original = stirry_scene_new(self->subject.picture, untouched, NULL, &job, NULL);
    }
    StirryRendering *rendering =
        self->original
            ? stirry_rendering_new(self->original, self->granted.view, STIRRY_QUALITY_EXACT,
                                   stirry_preview_colouring(self), &job)
            : NULL;
    self->original_stale = !rendering;
    if (rendering)
        send_rendering(self, show_original, rendering);
    return rendering != NULL;
}

/* Returns the same part of the picture in about this many pixels, or as it is. The scale moves in
 * steps, since a new one at every frame would shimmer. */
static StirryView reduced(StirryView view, double pixels)
{
    const StirryRect rect = view.rect;
    const double ratio = MAX(round(8 * sqrt(pixels / ((double)rect.width * rect.height))), 1) / 8;
    if (ratio >= 1)
        return view;
    const int left = (int)(rect.x * ratio), top = (int)(rect.y * ratio);
    return (StirryView){{left, top, MAX(1, (int)lround((rect.x + rect.width) * ratio) - left),
                         MAX(1, (int)lround((rect.y + rect.height) * ratio) - top)},
                        view.scale * ratio};
}

static gboolean draw_result(StirryPreview *self)
{
    if (stirry_worker_backlog(self->worker) > MOST_BACKLOG)
        return FALSE;
    const StirryJob job = drawing_job(self, self->quality);
    StirryView view = self->granted.view;
    const gboolean patch =
        !self->result_stale && !self->result_reduced && !same_rect(view.rect, self->damage);
    const gboolean hurried =
        self->quality == STIRRY_QUALITY_DRAFT && same_rect(view.rect, self->damage);
    if (patch)
        view.rect = self->damage;
    else if (hurried)
        view = reduced(view, MAX(DRAFT_US / self->draft_cost, FEWEST_DRAFT_PIXELS));
    const gint64 start = g_get_monotonic_time();
    StirryRendering *rendering = stirry_rendering_new(self->scene, view, self->quality,
                                                      stirry_preview_colouring(self), &job);
    if (!rendering)
        return FALSE;
    if (hurried) {
        const double cost =
            (double)(g_get_monotonic_time() - start + 1) / view.rect.width / view.rect.height;
        self->draft_cost += (cost - self->draft_cost) / 8;
    }
    if (self->granted.obstacles)
        stirry_rendering_mark_obstacles(rendering, self->hooks.hold, self->owner, self->hooks.tint,
                                        &job);
    send_rendering(self, patch ? show_patch : show_result, rendering);
    self->result_stale = FALSE;
    self->result_reduced = view.scale != self->granted.view.scale;
    self->damage = (StirryRect){0};
    return TRUE;
}

gboolean stirry_preview_draw(StirryPreview *preview)
{
    if (preview->original_stale && (preview->granted.original || !preview->scene) &&
        !draw_original(preview))
        return FALSE;
    if (preview->scene && (preview->result_stale || preview->damage.width) && !draw_result(preview))
        return FALSE;
    if (preview->next_progress)
        stirry_worker_reply(preview->worker, (StirryTask){show_progress, preview->canvas});
    preview->next_progress = 0;
    return TRUE;
}

static void add_damage(StirryPreview *self, StirryRect source)
{
    const double scale = self->granted.view.scale;
    const int left = (int)(source.x * scale) - DAMAGE_MARGIN;
    const int top = (int)(source.y * scale) - DAMAGE_MARGIN;
    GdkRectangle rect = {left, top,
                         (int)ceil((source.x + source.width) * scale) + DAMAGE_MARGIN - left,
                         (int)ceil((source.y + source.height) * scale) + DAMAGE_MARGIN - top};
    const GdkRectangle visible = to_gdk(self->granted.view.rect), earlier = to_gdk(self->damage);
    if (!gdk_rectangle_intersect(&rect, &visible, &rect))
        return;
    if (self->damage.width)
        gdk_rectangle_union(&rect, &earlier, &rect);
    self->damage = (StirryRect){rect.x, rect.y, rect.width, rect.height};
}

void stirry_preview_set_scene(StirryPreview *preview, StirryScene *scene, StirryQuality quality,
                              const StirryRect *damage)
{
    stirry_scene_ref(scene);
    g_clear_pointer(&preview->scene, stirry_scene_unref);
    preview->scene = scene;
    preview->quality = quality;
    if (damage)
        add_damage(preview, *damage);
    else
        preview->result_stale = TRUE;
}

static void grant(void *owner, void *data)
{
    StirryPreview *self = owner;
    const Wish *wish = data, *old = &self->granted;
    const gboolean moved = wish->view.scale != old->view.scale ||
                           wish->screen_space != old->screen_space ||
                           !same_rect(wish->view.rect, old->view.rect);
    self->original_stale |= moved;
    self->result_stale |= moved || wish->obstacles != old->obstacles;
    self->granted = *wish;
}

static void post_wish(StirryPreview *self)
{
    if (gtk_widget_get_allocated_width(GTK_WIDGET(self->canvas)) <= 1)
        return;
    self->wish.view = stirry_canvas_view(self->canvas);
    self->wish.original = stirry_canvas_shows_original(self->canvas);
    stirry_worker_post(self->worker,
                       (StirryTask){grant, self, g_memdup2(&self->wish, sizeof(Wish)), g_free},
                       FALSE);
}

static gint64 step(void *data)
{
    StirryPreview *self = data;
    if (self->granted.view.scale == 0)
        return STIRRY_NEVER;
    if (!self->scene) /* something to look at meanwhile */
        stirry_preview_draw(self);
    return self->hooks.step(self->owner);
}

StirryPreview *stirry_preview_new(const StirrySubject *subject, StirryPreviewHooks hooks,
                                  void *owner)
{
    StirryPreview *self = g_new(StirryPreview, 1);
    *self = (StirryPreview){*subject, hooks, owner, .wish.obstacles = TRUE,
                            .draft_cost = (double)DRAFT_US / FEWEST_DRAFT_PIXELS};
    self->canvas = g_object_ref_sink(stirry_canvas_new(subject->picture));
    StirryJob job = stirry_job_default(subject->threads);
    job.progress = report_progress;
    job.progress_data = self;
    self->worker = stirry_worker_new(&job, step, self);
    g_signal_connect_swapped(self->canvas, "view-changed", G_CALLBACK(post_wish), self);
    return self;
}

void stirry_preview_free(StirryPreview *preview, gboolean finish_tasks)
{
    gtk_widget_destroy(GTK_WIDGET(preview->canvas));
    stirry_worker_free(preview->worker, finish_tasks);
    g_object_unref(preview->canvas);
    g_clear_pointer(&preview->scene, stirry_scene_unref);
    g_clear_pointer(&preview->original, stirry_scene_unref);
    g_free(preview);
}

StirryCanvas *stirry_preview_canvas(const StirryPreview *preview)
{
    return preview->canvas;
}

StirryWorker *stirry_preview_worker(const StirryPreview *preview)
{
    return preview->worker;
}

void stirry_preview_set_screen_space(StirryPreview *preview, const Babl *space)
{
    preview->wish.screen_space = space;
    post_wish(preview);
}

void stirry_preview_mark_obstacles(StirryPreview *preview, gboolean marked)
{
    preview->wish.obstacles = marked;
    post_wish(preview);
}
