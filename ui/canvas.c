#include "ui/canvas.h"

#include "ui/display.h"

enum { PROGRESS_HEIGHT = 3, CHECK_SIZE = 8 };

struct _StirryCanvas { /* NOLINT(bugprone-reserved-identifier): GObject's convention */
    GtkDrawingArea parent;
    StirryViewport viewport;
    StirryDisplay result, original;
    gboolean shows_original;
    double progress;

    float brush_radius, brush_hardness;
    StirryPoint pointer; /* in the widget */
    gboolean hovering, panning;
    guint button;      /* that is down, or 0 */
    gboolean dragging; /* that button pans */
    StirryPoint grip;  /* of the pointer on the picture while it does, in screen pixels */
    double scrolled;   /* toward a step of zoom; a touchpad sends small parts of one */
    gboolean has_pressure;
    StirryTouch touch;
};

G_DEFINE_FINAL_TYPE(StirryCanvas, stirry_canvas, GTK_TYPE_DRAWING_AREA)

static guint view_changed_signal, shown_signal, touched_signal;

static int density(StirryCanvas *self)
{
    return gtk_widget_get_scale_factor(GTK_WIDGET(self));
}

static void view_changed(StirryCanvas *self)
{
    gtk_widget_queue_draw(GTK_WIDGET(self));
    g_signal_emit(self, view_changed_signal, 0);
}

/* --- Drawing --- */

void stirry_set_accent(cairo_t *cr)
{
    cairo_set_source_rgb(cr, 0.96, 0.68, 0.08);
}

void stirry_stroke_outline(cairo_t *cr, double width, double opacity)
{
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    cairo_set_source_rgba(cr, 0, 0, 0, 0.45 * opacity);
    cairo_set_line_width(cr, width + 2);
    cairo_stroke_preserve(cr);
    cairo_set_source_rgba(cr, 1, 1, 1, 0.95 * opacity);
    cairo_set_line_width(cr, width);
    cairo_stroke(cr);
}

static double outline_radius(StirryCanvas *self)
{
    const StirryRect bounds = stirry_viewport_bounds(&self->viewport);
    return (double)self->brush_radius * MIN(bounds.width, bounds.height) / density(self);
}

static void draw_brush(StirryCanvas *self, cairo_t *cr)
{
    const double radius = outline_radius(self);
    if (radius <= 0 || !self->hovering || self->panning || self->dragging)
        return;
    cairo_arc(cr, self->pointer.x, self->pointer.y, radius, 0, 2 * G_PI);
    stirry_stroke_outline(cr, 1, 1);
    if (self->button)
        return;
    cairo_arc(cr, self->pointer.x, self->pointer.y, radius * self->brush_hardness, 0, 2 * G_PI);
    stirry_stroke_outline(cr, 1, 0.35);
}

static gboolean draw(GtkWidget *widget, cairo_t *cr)
{
    StirryCanvas *self = STIRRY_CANVAS(widget);
    cairo_save(cr);
    cairo_scale(cr, 1.0 / density(self), 1.0 / density(self));
    const gboolean original = self->shows_original || !self->result.latest.surface;
    stirry_display_draw(original ? &self->original : &self->result, &self->viewport,
                        CHECK_SIZE * density(self), cr);
    cairo_restore(cr);
    draw_brush(self, cr);
    if (self->progress >= 0) {
        cairo_rectangle(cr, 0, 0, gtk_widget_get_allocated_width(widget) * self->progress,
                        PROGRESS_HEIGHT);
        stirry_set_accent(cr);
        cairo_fill(cr);
    }
    return GDK_EVENT_PROPAGATE;
}

static void redraw_brush(StirryCanvas *self)
{
    const int reach = (int)outline_radius(self) + 4;
    if (self->brush_radius > 0)
        gtk_widget_queue_draw_area(GTK_WIDGET(self), (int)self->pointer.x - reach,
                                   (int)self->pointer.y - reach, 2 * reach, 2 * reach);
}

/* --- The pointer --- */

static void update_cursor(StirryCanvas *self)
{
    GdkWindow *window = gtk_widget_get_window(GTK_WIDGET(self));
    g_autoptr(GdkCursor) cursor =
        gdk_cursor_new_from_name(gdk_window_get_display(window), self->dragging  ? "grabbing"
                                                                 : self->panning ? "grab"
                                                                                 : "crosshair");
    gdk_window_set_cursor(window, cursor);
    redraw_brush(self);
}

static void follow_pointer(StirryCanvas *self, double x, double y)
{
    redraw_brush(self);
    self->pointer = (StirryPoint){(float)x, (float)y};
    redraw_brush(self);
}

static void touch(StirryCanvas *self, StirryTouchPhase phase, const GdkEvent *event)
{
    const StirryViewport *viewport = &self->viewport;
    const double x = (double)self->pointer.x * density(self) - viewport->left;
    const double y = (double)self->pointer.y * density(self) - viewport->top;
    /* Some pens have the axis, but leave it at 0. */
    double pressure = 0;
    gdk_event_get_axis(event, GDK_AXIS_PRESSURE, &pressure);
    self->has_pressure = pressure > 0 || (self->has_pressure && phase != STIRRY_TOUCH_DOWN);
    self->touch = (StirryTouch){phase,
                                {(float)(x / (viewport->zoom * viewport->picture->width)),
                                 (float)(y / (viewport->zoom * viewport->picture->height))},
                                self->has_pressure ? (float)pressure : 1};
    gdk_event_get_state(event, &self->touch.modifiers);
    g_signal_emit(self, touched_signal, 0, &self->touch);
}

static gboolean press(GtkWidget *widget, GdkEventButton *event)
{
    StirryCanvas *self = STIRRY_CANVAS(widget);
    if (event->type != GDK_BUTTON_PRESS || self->button || event->button > GDK_BUTTON_MIDDLE)
        return GDK_EVENT_PROPAGATE;
    gtk_widget_grab_focus(widget);
    follow_pointer(self, event->x, event->y);
    self->button = event->button;
    self->dragging = self->panning || event->button == GDK_BUTTON_MIDDLE;
    self->grip = (StirryPoint){(float)(event->x * density(self) - self->viewport.left),
                               (float)(event->y * density(self) - self->viewport.top)};
    update_cursor(self);
    if (!self->dragging)
        touch(self, STIRRY_TOUCH_DOWN, (GdkEvent *)event);
    return GDK_EVENT_STOP;
}

static void let_go(StirryCanvas *self)
{
    if (self->button && !self->dragging) {
        self->touch.phase = STIRRY_TOUCH_UP;
        g_signal_emit(self, touched_signal, 0, &self->touch);
    }
    self->button = 0;
    self->dragging = FALSE;
    update_cursor(self);
}

static gboolean move(GtkWidget *widget, GdkEventMotion *event)
{
    StirryCanvas *self = STIRRY_CANVAS(widget);
    follow_pointer(self, event->x, event->y);
    if (self->dragging) {
        stirry_viewport_move_to(&self->viewport, (int)(event->x * density(self) - self->grip.x),
                                (int)(event->y * density(self) - self->grip.y));
        view_changed(self);
    } else if (self->button) {
        touch(self, STIRRY_TOUCH_MOVE, (GdkEvent *)event);
    }
    return GDK_EVENT_STOP;
}

static gboolean release(GtkWidget *widget, GdkEventButton *event)
{
    if (event->button == STIRRY_CANVAS(widget)->button)
        let_go(STIRRY_CANVAS(widget));
    return GDK_EVENT_STOP;
}

/* Another window has taken the pointer, so no release will come. */
static gboolean lose_grab(GtkWidget *widget, GdkEventGrabBroken *event)
{
    let_go(STIRRY_CANVAS(widget));
    return GDK_EVENT_PROPAGATE;
}

static void shadow(GtkWidget *widget, gboolean was_grabbed)
{
    if (!was_grabbed && gtk_widget_get_realized(widget))
        let_go(STIRRY_CANVAS(widget));
}

static gboolean cross(GtkWidget *widget, GdkEventCrossing *event)
{
    StirryCanvas *self = STIRRY_CANVAS(widget);
    self->hovering = event->type == GDK_ENTER_NOTIFY;
    follow_pointer(self, event->x, event->y);
    update_cursor(self);
    return GDK_EVENT_PROPAGATE;
}

static gboolean scroll(GtkWidget *widget, GdkEventScroll *event)
{
    StirryCanvas *self = STIRRY_CANVAS(widget);
    if (self->button)
        return GDK_EVENT_STOP;
    self->scrolled +=
        event->direction == GDK_SCROLL_SMOOTH
            ? -event->delta_y
            : (event->direction == GDK_SCROLL_UP) - (event->direction == GDK_SCROLL_DOWN);
    if (fabs(self->scrolled) < 1)
        return GDK_EVENT_STOP;
    stirry_viewport_step(&self->viewport, self->scrolled > 0 ? 1 : -1, event->x * density(self),
                         event->y * density(self));
    self->scrolled = 0;
    view_changed(self);
    return GDK_EVENT_STOP;
}

static gboolean press_key(GtkWidget *widget, GdkEventKey *event)
{
    StirryViewport *viewport = &STIRRY_CANVAS(widget)->viewport;
    const int across = (event->keyval == GDK_KEY_Left) - (event->keyval == GDK_KEY_Right);
    const int down = (event->keyval == GDK_KEY_Up) - (event->keyval == GDK_KEY_Down);
    if (!across && !down)
        return GDK_EVENT_PROPAGATE;
    stirry_viewport_move_to(viewport, viewport->left + across * viewport->width / 8,
                            viewport->top + down * viewport->height / 8);
    view_changed(STIRRY_CANVAS(widget));
    return GDK_EVENT_STOP;
}

/* --- The widget --- */

static void follow_size(StirryCanvas *self)
{
    const int width = gtk_widget_get_allocated_width(GTK_WIDGET(self)) * density(self);
    const int height = gtk_widget_get_allocated_height(GTK_WIDGET(self)) * density(self);
    if (width == self->viewport.width && height == self->viewport.height)
        return;
    stirry_viewport_resize(&self->viewport, width, height);
    view_changed(self);
}

static void finalize(GObject *object)
{
    StirryCanvas *self = STIRRY_CANVAS(object);
    stirry_display_clear(&self->result);
    stirry_display_clear(&self->original);
    G_OBJECT_CLASS(stirry_canvas_parent_class)->finalize(object);
}

static void stirry_canvas_class_init(StirryCanvasClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    widget->draw = draw;
    widget->button_press_event = press;
    widget->motion_notify_event = move;
    widget->button_release_event = release;
    widget->grab_broken_event = lose_grab;
    widget->grab_notify = shadow;
    widget->enter_notify_event = widget->leave_notify_event = cross;
    widget->scroll_event = scroll;
    widget->key_press_event = press_key;
    view_changed_signal = g_signal_new("view-changed", STIRRY_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);
    shown_signal = g_signal_new("shown", STIRRY_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
    touched_signal = g_signal_new("touched", STIRRY_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void stirry_canvas_init(StirryCanvas *self)
{
    self->progress = -1;
    gtk_widget_set_can_focus(GTK_WIDGET(self), TRUE);
    gtk_widget_add_events(GTK_WIDGET(self), GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK |
                                                GDK_POINTER_MOTION_MASK | GDK_SCROLL_MASK |
                                                GDK_SMOOTH_SCROLL_MASK | GDK_ENTER_NOTIFY_MASK |
                                                GDK_LEAVE_NOTIFY_MASK);
    g_signal_connect_after(self, "size-allocate", G_CALLBACK(follow_size), NULL);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(follow_size), NULL);
}

StirryCanvas *stirry_canvas_new(const StirryPicture *picture)
{
    StirryCanvas *self = g_object_new(STIRRY_TYPE_CANVAS, NULL);
    self->viewport.picture = picture;
    stirry_viewport_fit(&self->viewport);
    return self;
}

StirryView stirry_canvas_view(StirryCanvas *canvas)
{
    return stirry_viewport_view(&canvas->viewport);
}

double stirry_canvas_zoom(StirryCanvas *canvas)
{
    return canvas->viewport.zoom;
}

void stirry_canvas_set_zoom(StirryCanvas *canvas, double zoom)
{
    StirryViewport *viewport = &canvas->viewport;
    stirry_viewport_zoom(viewport, zoom, viewport->width / 2.0, viewport->height / 2.0);
    view_changed(canvas);
}

void stirry_canvas_step_zoom(StirryCanvas *canvas, int direction)
{
    StirryViewport *viewport = &canvas->viewport;
    stirry_viewport_step(viewport, direction, viewport->width / 2.0, viewport->height / 2.0);
    view_changed(canvas);
}

void stirry_canvas_fit(StirryCanvas *canvas)
{
    stirry_viewport_fit(&canvas->viewport);
    view_changed(canvas);
}

StirryPoint stirry_canvas_locate(StirryCanvas *canvas, StirryPoint at)
{
    const StirryRect bounds = stirry_viewport_bounds(&canvas->viewport);
    const float scale = (float)density(canvas);
    return (StirryPoint){((float)bounds.x + at.x * (float)bounds.width) / scale,
                         ((float)bounds.y + at.y * (float)bounds.height) / scale};
}

void stirry_canvas_show(StirryCanvas *canvas, const StirryRendering *rendering, gboolean original)
{
    stirry_display_show(original ? &canvas->original : &canvas->result, rendering,
                        canvas->viewport.picture);
    gtk_widget_queue_draw(GTK_WIDGET(canvas));
    if (!original)
        g_signal_emit(canvas, shown_signal, 0);
}

void stirry_canvas_patch(StirryCanvas *canvas, const StirryRendering *patch)
{
    stirry_display_patch(&canvas->result, patch);
    const StirryRect rect = patch->view.rect;
    const StirryViewport *viewport = &canvas->viewport;
    const double size = viewport->zoom / patch->view.scale / density(canvas);
    const StirryPoint corner = stirry_canvas_locate(canvas, (StirryPoint){0, 0});
    gtk_widget_queue_draw_area(GTK_WIDGET(canvas), (int)(corner.x + (rect.x - 1) * size) - 1,
                               (int)(corner.y + (rect.y - 1) * size) - 1,
                               (int)((rect.width + 2) * size) + 3,
                               (int)((rect.height + 2) * size) + 3);
    g_signal_emit(canvas, shown_signal, 0);
}

void stirry_canvas_show_original(StirryCanvas *canvas, gboolean original)
{
    if (canvas->shows_original == original)
        return;
    canvas->shows_original = original;
    view_changed(canvas);
}

gboolean stirry_canvas_shows_original(StirryCanvas *canvas)
{
    return canvas->shows_original;
}

void stirry_canvas_set_progress(StirryCanvas *canvas, double fraction)
{
    GtkWidget *widget = GTK_WIDGET(canvas);
    canvas->progress = fraction;
    gtk_widget_queue_draw_area(widget, 0, 0, gtk_widget_get_allocated_width(widget),
                               PROGRESS_HEIGHT);
}

void stirry_canvas_set_brush(StirryCanvas *canvas, float radius, float hardness)
{
    redraw_brush(canvas);
    canvas->brush_radius = radius;
    canvas->brush_hardness = hardness;
    redraw_brush(canvas);
}

gboolean stirry_canvas_set_panning(StirryCanvas *canvas, gboolean panning)
{
    canvas->panning = panning && canvas->hovering;
    update_cursor(canvas);
    return canvas->hovering;
}
