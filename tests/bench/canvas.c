/* Replays a stir on a 24 MP photograph through the real canvas, with the hand's own timing, and
 * reports the time from each new frame on the screen to the next. Arguments: PHOTOGRAPH WIDTH
 * HEIGHT. */
#include "ui/stirring.h"

enum { POINTER_INTERVAL_MS = 8 };

static const char recording[] =
    "stir 0.1,0.3,0 0.3,0.18,0.3 0.5,0.35,0.6 0.7,0.2,0.9 0.9,0.4,1.2\n"
    "stir 0.8,0.7,0 0.6,0.85,0.25 0.4,0.6,0.6 0.55,0.45,0.8 0.65,0.6,1 0.2,0.8,1.6\n"
    "stir 0.3,0.2,0 0.45,0.4,0.2 0.3,0.6,0.4 0.15,0.4,0.6 0.3,0.2,0.8 0.45,0.4,1 0.3,0.6,1.2\n"
    "stir 0.9,0.1,0 0.1,0.9,0.5 0.9,0.9,1 0.1,0.1,1.5\n"
    "stir 0.5,0.1,0 0.7,0.5,0.5 0.5,0.9,1 0.3,0.5,1.5 0.5,0.1,2\n";

typedef struct {
    StirryStirring *stirring;
    StirryCanvas *canvas;
    GPtrArray *gestures;
    guint played;
    gint64 gesture_start, last_frame; /* 0 before each */
    gboolean started, fresh;
    gboolean restless; /* the paint would never come to rest by itself */
    GArray *intervals; /* milliseconds */
} Bench;

static StirryPicture *load(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GdkPixbuf) rgb = gdk_pixbuf_new_from_file_at_scale(path, 6000, 4000, FALSE, &error);
    g_assert_no_error(error);
    g_autoptr(GdkPixbuf) rgba = gdk_pixbuf_add_alpha(rgb, FALSE, 0, 0, 0);
    StirryPicture *picture = stirry_picture_new(6000, 4000, STIRRY_DEPTH_U8, NULL);
    memcpy(picture->pixels, gdk_pixbuf_read_pixels(rgba), picture->stride * picture->height);
    return picture;
}

static void send_pointer(const Bench *bench, GdkEventType type, StirryPoint at)
{
    const StirryPoint place = stirry_canvas_locate(bench->canvas, at);
    GdkEvent *event = gdk_event_new(type);
    event->any.window = g_object_ref(gtk_widget_get_window(GTK_WIDGET(bench->canvas)));
    gdk_event_set_device(
        event, gdk_seat_get_pointer(gdk_display_get_default_seat(gdk_display_get_default())));
    if (type == GDK_MOTION_NOTIFY) {
        event->motion.x = place.x;
        event->motion.y = place.y;
    } else if (type != GDK_ENTER_NOTIFY) {
        event->button.x = place.x;
        event->button.y = place.y;
        event->button.button = GDK_BUTTON_PRIMARY;
    }
    gtk_widget_event(GTK_WIDGET(bench->canvas), event);
    gdk_event_free(event);
}

static gboolean move_hand(void *data)
{
    Bench *bench = data;
    const StirryGesture *gesture = bench->gestures->pdata[bench->played];
    const gboolean first = !bench->gesture_start;
    if (first)
        bench->gesture_start = g_get_monotonic_time();
    const float beat = (float)(g_get_monotonic_time() - bench->gesture_start) *
                       STIRRY_BEATS_PER_SECOND / G_USEC_PER_SEC;
    guint next = 1;
    while (next + 1 < gesture->points->len &&
           (float)stirry_gesture_point(gesture, next).beat < beat)
        next++;
    const StirryGesturePoint a = stirry_gesture_point(gesture, next - 1);
    const StirryGesturePoint b = stirry_gesture_point(gesture, next);
    const float share = stirry_unit((beat - (float)a.beat) / (float)(b.beat - a.beat));
    const StirryPoint at = {stirry_mix(a.x, b.x, share), stirry_mix(a.y, b.y, share)};
    send_pointer(bench, first ? GDK_BUTTON_PRESS : GDK_MOTION_NOTIFY, at);
    if (beat > (float)b.beat) {
        send_pointer(bench, GDK_BUTTON_RELEASE, at);
        bench->gesture_start = 0;
        bench->played++;
    }
    if (bench->played == bench->gestures->len && bench->restless)
        stirry_stirring_act(bench->stirring, STIRRY_ACTION_SETTLE);
    return bench->played < bench->gestures->len;
}

static void touched(Bench *bench, const StirryTouch *touch)
{
    stirry_stirring_touch(bench->stirring, stirry_brush_default(STIRRY_TOOL_STIR), touch);
}

static void shown(Bench *bench)
{
    bench->fresh = bench->started;
    if (bench->started)
        return;
    bench->started = TRUE;
    send_pointer(bench, GDK_ENTER_NOTIFY, (StirryPoint){0, 0});
    g_timeout_add(POINTER_INTERVAL_MS, move_hand, bench);
}

static void painted(Bench *bench)
{
    if (!bench->fresh)
        return;
    gdk_display_sync(gdk_display_get_default());
    const gint64 now = g_get_monotonic_time();
    const double milliseconds = (double)(now - bench->last_frame) / 1000;
    if (bench->last_frame)
        g_array_append_val(bench->intervals, milliseconds);
    bench->last_frame = now;
    bench->fresh = FALSE;
}

static void state_changed(void *owner, const StirryStirringState *state)
{
    const Bench *bench = owner;
    g_assert_null(state->problem);
    if (bench->played == bench->gestures->len && !state->moving)
        gtk_main_quit();
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    gtk_init(&argc, &argv);
    babl_init();
    g_autoptr(StirryPicture) picture = load(argv[1]);
    g_autoptr(StirrySettings) settings = stirry_settings_new(STIRRY_FILTER_STIR);
    for (int i = 4; i + 1 < argc; i += 2) /* names and values */
        g_assert_true(stirry_settings_set_text(settings, argv[i], argv[i + 1], NULL));
    g_autoptr(GPtrArray) gestures = stirry_gestures_parse(recording, NULL);
    g_autoptr(GArray) intervals = g_array_new(FALSE, FALSE, sizeof(double));
    Bench bench = {.gestures = gestures, .intervals = intervals, .restless = argc > 4};
    bench.stirring = stirry_stirring_new(&(StirrySubject){picture, babl_format("R'G'B'A u8")},
                                         settings, state_changed, &bench);
    bench.canvas = stirry_preview_canvas(stirry_stirring_preview(bench.stirring));
    stirry_canvas_set_brush(bench.canvas, 0.1f, 0.5f);
    g_signal_connect_swapped(bench.canvas, "touched", G_CALLBACK(touched), &bench);
    g_signal_connect_swapped(bench.canvas, "shown", G_CALLBACK(shown), &bench);

    GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
    const int width = (int)g_ascii_strtoll(argv[2], NULL, 10),
              height = (int)g_ascii_strtoll(argv[3], NULL, 10);
    gtk_widget_set_size_request(GTK_WIDGET(bench.canvas), width, height);
    gtk_container_add(GTK_CONTAINER(window), GTK_WIDGET(bench.canvas));
    gtk_widget_show_all(window);
    g_signal_connect_swapped(gtk_widget_get_frame_clock(window), "after-paint", G_CALLBACK(painted),
                             &bench);
    gtk_main();
    stirry_stirring_free(bench.stirring);

    g_array_sort(intervals, ascending);
    const double *sorted = (const double *)intervals->data, median = sorted[intervals->len / 2];
    g_print("stirring 6000x4000 on a %dx%d canvas, %u frames: median %.1f ms (%.0f a second), "
            "99th percentile %.1f ms, longest %.1f ms\n",
            width, height, intervals->len, median, 1000 / median, sorted[intervals->len * 99 / 100],
            sorted[intervals->len - 1]);
    return 0;
}
