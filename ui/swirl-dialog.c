#include "ui/command-line.h"
#include "ui/controls.h"
#include "ui/dialogs.h"
#include "ui/gallery.h"
#include "ui/marks.h"
#include "ui/widgets.h"
#include "ui/window.h"

enum { CLICK_SLOP = 5, RETRY_US = 16000, PATIENCE_MS = 200 };

typedef struct {
    StirryPicture *picture;
    StirrySettings *settings;
    StirryPreview *preview;
    StirryWindow *window;
    StirryControls *controls;
    StirryGallery *gallery;

    GPtrArray *history; /* of settings */
    guint present;      /* in the history */
    const StirrySetting *last_changed;

    StirryScene *shown; /* for its lights */
    GArray *trail;      /* of StirryPoint: the drag under way, or waiting to be painted */
    gboolean touching, dragged;

    guint patience;     /* runs while the painting under way may yet finish */
    gboolean overtaken; /* the settings have changed since that began */

    struct {
        StirrySettings *wanted; /* NULL once it has been tried */
        StirryScene *scene;
        StirrySelectionRole role;
    } worker;
} Dialog;

static StirryCanvas *canvas_of(const Dialog *self)
{
    return stirry_preview_canvas(self->preview);
}

/* --- What the worker does --- */

static void clear_trail(Dialog *self)
{
    if (self->touching)
        return;
    g_array_set_size(self->trail, 0);
    gtk_widget_queue_draw(GTK_WIDGET(canvas_of(self)));
}

static void picture_shown(Dialog *self)
{
    g_clear_handle_id(&self->patience, g_source_remove);
    clear_trail(self);
}

static void scene_made(void *owner, void *scene)
{
    Dialog *self = owner;
    g_clear_pointer(&self->shown, stirry_scene_unref);
    self->shown = stirry_scene_ref(scene);
    stirry_window_set_problem(self->window, NULL, FALSE);
}

static void scene_failed(void *owner, void *error)
{
    Dialog *self = owner;
    stirry_window_set_problem(self->window, ((GError *)error)->message, TRUE);
    clear_trail(self);
}

static void make_scene(Dialog *self)
{
    StirryWorker *worker = stirry_preview_worker(self->preview);
    const StirryJob *job = stirry_worker_yielding_job(worker);
    g_autoptr(GError) error = NULL;
    StirryScene *scene =
        stirry_scene_new(self->picture, self->worker.wanted, self->worker.scene, job, &error);
    if (g_error_matches(error, STIRRY_ERROR, STIRRY_ERROR_CANCELLED))
        return;
    if (scene) {
        g_clear_pointer(&self->worker.scene, stirry_scene_unref);
        self->worker.scene = scene;
        self->worker.role = self->worker.wanted->selection;
        stirry_preview_set_scene(self->preview, scene, STIRRY_QUALITY_EXACT, NULL);
        stirry_worker_reply(worker, (StirryTask){scene_made, self, stirry_scene_ref(scene),
                                                 (GDestroyNotify)stirry_scene_unref});
    } else {
        stirry_worker_reply(worker, (StirryTask){scene_failed, self, g_steal_pointer(&error),
                                                 (GDestroyNotify)g_error_free});
    }
    g_clear_pointer(&self->worker.wanted, stirry_settings_free);
}

static gint64 step(void *owner)
{
    Dialog *self = owner;
    if (self->worker.wanted)
        make_scene(self);
    if (self->worker.wanted || !stirry_preview_draw(self->preview))
        return g_get_monotonic_time() + RETRY_US;
    return stirry_gallery_work(self->gallery, self->worker.scene) ? STIRRY_NOW : STIRRY_NEVER;
}

static gboolean draw_hold(void *owner, StirryView view, guint8 *hold, size_t stride)
{
    const Dialog *self = owner;
    const StirryObstacles *obstacles = stirry_picture_obstacles(self->picture, self->worker.role);
    if (!obstacles)
        return FALSE;
    g_autofree int *columns = g_new(int, view.rect.width);
    for (int i = 0; i < view.rect.width; i++)
        columns[i] = stirry_view_source_pixel(view, view.rect.x + i, self->picture->width);
    for (int j = 0; j < view.rect.height; j++)
        stirry_obstacles_hold_in_row(
            obstacles, stirry_view_source_pixel(view, view.rect.y + j, self->picture->height),
            columns, view.rect.width, hold + j * stride);
    return TRUE; /* NOLINT(clang-analyzer-unix.Malloc): it does not know g_autofree */
}

static void want(void *owner, void *settings)
{
    Dialog *self = owner;
    stirry_settings_free(self->worker.wanted);
    self->worker.wanted = stirry_settings_copy(settings);
}

/* --- Changes, and taking them back --- */

static void post_settings(Dialog *self, gboolean interrupt)
{
    self->overtaken = !interrupt;
    stirry_worker_post(stirry_preview_worker(self->preview),
                       (StirryTask){want, self, stirry_settings_copy(self->settings),
                                    (GDestroyNotify)stirry_settings_free},
                       interrupt);
}

static void lose_patience(void *owner)
{
    Dialog *self = owner;
    self->patience = 0;
    if (self->overtaken)
        post_settings(self, TRUE);
}

static void show_settings(Dialog *self)
{
    /* Were every change to restart a quick painting, a moving slider would show nothing. */
    post_settings(self, !self->patience);
    if (!self->patience)
        self->patience = g_timeout_add_once(PATIENCE_MS, lose_patience, self);
    stirry_gallery_refresh(self->gallery);
    gtk_widget_set_sensitive(self->window->undo, self->present > 0);
    gtk_widget_set_sensitive(self->window->redo, self->present + 1 < self->history->len);
    const StirrySettings *first = self->history->pdata[0];
    self->window->has_work = !g_str_equal(first->gestures, self->settings->gestures);
}

/* A run of changes to one setting is one step. `setting` is NULL for a step that stands alone. */
static void record(void *owner, const StirrySetting *setting)
{
    Dialog *self = owner;
    self->present += !setting || setting != self->last_changed;
    self->last_changed = setting;
    g_ptr_array_set_size(self->history, (int)self->present);
    g_ptr_array_add(self->history, stirry_settings_copy(self->settings));
    show_settings(self);
}

static void change_to(Dialog *self, const StirrySettings *settings)
{
    stirry_controls_load(self->controls, settings);
    record(self, NULL);
}

static void go_to_step(Dialog *self, guint index)
{
    if (index >= self->history->len)
        return;
    self->present = index;
    self->last_changed = NULL;
    stirry_controls_load(self->controls, self->history->pdata[index]);
    show_settings(self);
}

static void undo(Dialog *self)
{
    go_to_step(self, self->present - 1);
}

static void redo(Dialog *self)
{
    go_to_step(self, self->present + 1);
}

static void reset(Dialog *self)
{
    g_autoptr(StirrySettings) defaults = stirry_settings_new(STIRRY_FILTER_SWIRL);
    change_to(self, defaults);
}

static void new_seed(Dialog *self)
{
    StirrySettings settings = *self->settings;
    while (settings.seed == self->settings->seed)
        settings.seed = g_random_int_range(1, 100000);
    change_to(self, &settings);
}

static void preset_chosen(void *owner, const StirryPreset *preset)
{
    Dialog *self = owner;
    g_autoptr(StirrySettings) settings = stirry_settings_copy(self->settings);
    stirry_preset_apply(preset, settings);
    change_to(self, settings);
}

/* --- Marks on the preview --- */

static void add_mark(Dialog *self)
{
    const StirryPoint *path = (const StirryPoint *)self->trail->data;
    if (!self->dragged && (stirry_unit(path->x) != path->x || stirry_unit(path->y) != path->y)) {
        clear_trail(self);
        return;
    }
    int light_count = 0;
    const StirryLight *lights = self->shown ? stirry_scene_lights(self->shown, &light_count) : NULL;
    const StirryExtent extent = self->picture->extent;
    g_autoptr(StirryGesture) mark = self->dragged
                                        ? stirry_mark_for_drag(path, (int)self->trail->len, extent)
                                        : stirry_mark_for_click(*path, lights, light_count, extent);
    g_autoptr(GString) text = g_string_new(self->settings->gestures);
    if (text->len && text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
    stirry_gesture_write(mark, text);
    stirry_settings_set_text(self->settings, "gestures", text->str, NULL);
    record(self, NULL);
}

static void touched(Dialog *self, const StirryTouch *touch)
{
    self->touching = touch->phase != STIRRY_TOUCH_UP;
    if (!self->touching) {
        add_mark(self);
        return;
    }
    if (touch->phase == STIRRY_TOUCH_DOWN) {
        g_array_set_size(self->trail, 0);
        self->dragged = FALSE;
    }
    g_array_append_val(self->trail, touch->at);
    const StirryPoint now = stirry_canvas_locate(canvas_of(self), touch->at);
    const StirryPoint start =
        stirry_canvas_locate(canvas_of(self), g_array_index(self->trail, StirryPoint, 0));
    self->dragged |= stirry_distance(now, start) > CLICK_SLOP;
    gtk_widget_queue_draw(GTK_WIDGET(canvas_of(self)));
}

static gboolean draw_trail(StirryCanvas *canvas, cairo_t *cr, Dialog *self)
{
    for (guint i = 0; i < self->trail->len; i++) {
        const StirryPoint at =
            stirry_canvas_locate(canvas, g_array_index(self->trail, StirryPoint, i));
        if (self->dragged)
            cairo_line_to(cr, at.x, at.y);
        else if (i == 0)
            cairo_arc(cr, at.x, at.y, CLICK_SLOP, 0, 2 * G_PI);
    }
    stirry_stroke_outline(cr, 2.5, 1);
    return GDK_EVENT_PROPAGATE;
}

/* --- The window --- */

static void copy_as_command(Dialog *self)
{
    stirry_command_line_copy(self->settings, self->picture->selection != NULL);
}

static void fill_window(Dialog *self)
{
    StirryWindow *window = self->window;
    GtkWidget *swirls = stirry_section_add(window->panel, _("Swirls"));
    stirry_controls_add_group(self->controls, swirls, STIRRY_GROUP_FLOW);
    stirry_button_add(swirls, "view-refresh", _("_New Seed"),
                      _("Other swirls, on the same settings"), G_CALLBACK(new_seed), self);
    GtkWidget *paint = stirry_section_add(window->panel, _("Paint"));
    stirry_controls_add_group(self->controls, paint, STIRRY_GROUP_STROKES);
    stirry_controls_add_group(self->controls, paint, STIRRY_GROUP_SURFACE);
    stirry_controls_add_group(self->controls, paint, STIRRY_GROUP_COLOUR);
    /* A layer from Stir Paint may have frozen parts. */
    stirry_controls_add_selection(self->controls, window->panel,
                                  self->picture->selection ||
                                      strstr(self->settings->gestures, "freeze"));
    stirry_controls_add_advanced(self->controls, window->panel);

    stirry_window_add_shortcut(
        window, stirry_command_line_button_add(window->toolbar, G_CALLBACK(copy_as_command), self),
        "<Primary><Shift>c");
    stirry_window_set_hint(
        window, _("Drag to add a current, circle to add a swirl, click to add or remove a light."));
    gtk_widget_set_tooltip_text(window->reset, _("Goes back to the defaults; this can be undone"));
    g_signal_connect_swapped(window->undo, "clicked", G_CALLBACK(undo), self);
    g_signal_connect_swapped(window->redo, "clicked", G_CALLBACK(redo), self);
    g_signal_connect_swapped(window->reset, "clicked", G_CALLBACK(reset), self);
    g_signal_connect_swapped(canvas_of(self), "touched", G_CALLBACK(touched), self);
    g_signal_connect_swapped(canvas_of(self), "shown", G_CALLBACK(picture_shown), self);
    g_signal_connect_after(canvas_of(self), "draw", G_CALLBACK(draw_trail), self);
}

StirryScene *stirry_swirl_dialog_run(const StirrySubject *subject, StirrySettings **settings,
                                     const StirryJob *job, GError **error)
{
    g_autoptr(GPtrArray) history =
        g_ptr_array_new_with_free_func((GDestroyNotify)stirry_settings_free);
    g_autoptr(GArray) trail = g_array_new(FALSE, FALSE, sizeof(StirryPoint));
    g_ptr_array_add(history, stirry_settings_copy(*settings));
    Dialog self = {subject->picture, *settings, .history = history, .trail = trail};
    self.preview = stirry_preview_new(subject, (StirryPreviewHooks){step, draw_hold, 0}, &self);
    self.window = stirry_window_new(_("Van Gogh Swirl"), self.preview);
    self.controls = stirry_controls_new(*settings, STIRRY_FILTER_SWIRL, record, &self);
    self.gallery = stirry_gallery_new(self.window->side, self.picture, self.preview, *settings,
                                      preset_chosen, &self);
    fill_window(&self);
    show_settings(&self);
    const gboolean accepted = stirry_window_run(self.window);

    g_clear_handle_id(&self.patience, g_source_remove);
    g_signal_handlers_disconnect_by_data(canvas_of(&self), &self);
    stirry_window_free(self.window);
    stirry_preview_free(self.preview, FALSE);
    stirry_gallery_free(self.gallery);
    stirry_controls_free(self.controls);
    stirry_settings_free(self.worker.wanted);
    g_clear_pointer(&self.shown, stirry_scene_unref);
    g_autoptr(StirryScene) previewed = self.worker.scene;
    return accepted ? stirry_scene_new(self.picture, *settings, previewed, job, error) : NULL;
}
