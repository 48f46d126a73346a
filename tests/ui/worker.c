/* The dialogs' thread, used as they use it. This is also what ThreadSanitizer watches. */
#include "ui/worker.h"
#include "tests/solver/scenery.h"

enum { WIDTH = 160, HEIGHT = 120, CHANGES = 12 };
static const StirryView whole = {{0, 0, WIDTH, HEIGHT}, 1};

typedef struct {
    StirryWorker *worker;
    StirryPicture *picture;
    StirrySettings *wanted; /* the worker's; NULL once it has been made */
    StirryScene *made;      /* the worker's */
    StirryScene *shown;     /* the main thread's */
    int last_posted, last_replied;
} Dialog;

static void note_reply(void *owner, void *number)
{
    Dialog *self = owner;
    g_assert_cmpint(GPOINTER_TO_INT(number), ==, ++self->last_replied);
}

static void echo(void *owner, void *number)
{
    Dialog *self = owner;
    g_assert_cmpint(GPOINTER_TO_INT(number), ==, ++self->last_posted);
    stirry_worker_reply(self->worker, (StirryTask){note_reply, self, number});
}

static void wish(void *owner, void *number)
{
    Dialog *self = owner;
    stirry_settings_free(self->wanted);
    self->wanted = stirry_settings_new(STIRRY_FILTER_SWIRL);
    self->wanted->resolution = 48;
    self->wanted->seed = GPOINTER_TO_INT(number) / 2;
    self->wanted->relief = (float)(GPOINTER_TO_INT(number) % 2);
    self->last_posted = GPOINTER_TO_INT(number);
}

static void show(void *owner, void *scene)
{
    Dialog *self = owner;
    g_clear_pointer(&self->shown, stirry_scene_unref);
    self->shown = stirry_scene_ref(scene);
}

static void note_shown(void *owner, void *number)
{
    ((Dialog *)owner)->last_replied = GPOINTER_TO_INT(number);
}

static gint64 step(void *owner)
{
    Dialog *self = owner;
    if (!self->wanted)
        return STIRRY_NEVER;
    const StirryJob *job = stirry_worker_yielding_job(self->worker);
    StirryScene *scene = stirry_scene_new(self->picture, self->wanted, self->made, job, NULL);
    if (!scene)
        return STIRRY_NOW;
    g_clear_pointer(&self->wanted, stirry_settings_free);
    g_clear_pointer(&self->made, stirry_scene_unref);
    self->made = scene;
    stirry_worker_reply(self->worker, (StirryTask){show, self, stirry_scene_ref(scene),
                                                   (GDestroyNotify)stirry_scene_unref});
    stirry_worker_reply(self->worker,
                        (StirryTask){note_shown, self, GINT_TO_POINTER(self->last_posted)});
    return STIRRY_NEVER;
}

static void tasks_and_replies_keep_their_order(void)
{
    const StirryJob job = stirry_job_default(2);
    Dialog dialog = {0};
    dialog.worker = stirry_worker_new(&job, step, &dialog);
    for (int number = 1; number <= 2000; number++) {
        stirry_worker_post(dialog.worker, (StirryTask){echo, &dialog, GINT_TO_POINTER(number)},
                           number % 3 == 0);
        g_main_context_iteration(NULL, FALSE);
    }
    while (dialog.last_replied < 2000)
        g_main_context_iteration(NULL, TRUE);
    g_assert_cmpint(stirry_worker_backlog(dialog.worker), ==, 0);
    stirry_worker_free(dialog.worker, FALSE);
}

static void interrupted_work_leaves_no_trace(void)
{
    const StirryJob job = stirry_job_default(2);
    g_autoptr(StirryPicture) picture = scenery_picture(scenery_landscape, WIDTH, HEIGHT);
    Dialog dialog = {.picture = picture};
    dialog.worker = stirry_worker_new(&job, step, &dialog);
    for (int number = 1; number <= CHANGES; number++) {
        stirry_worker_post(dialog.worker, (StirryTask){wish, &dialog, GINT_TO_POINTER(number)},
                           TRUE);
        if (dialog.shown) /* drawn here while the worker builds on it */
            g_free(scenery_draw(dialog.shown, whole, &job));
        g_usleep(3000 * number);
        while (number % 6 == 0 && dialog.last_replied < number)
            g_main_context_iteration(NULL, TRUE);
    }
    stirry_worker_post(dialog.worker, (StirryTask){wish, &dialog, GINT_TO_POINTER(99)}, TRUE);
    stirry_worker_free(dialog.worker, FALSE);

    g_autofree guint8 *drawn = scenery_draw(dialog.shown, whole, &job);
    g_autofree guint8 *expected = scenery_paint(picture, "resolution=48 seed=6 relief=0");
    g_assert_cmpmem(drawn, 4 * WIDTH * HEIGHT, expected, 4 * WIDTH * HEIGHT);
    stirry_settings_free(dialog.wanted);
    stirry_scene_unref(dialog.made);
    stirry_scene_unref(dialog.shown);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/worker/tasks-and-replies-keep-their-order",
                    tasks_and_replies_keep_their_order);
    g_test_add_func("/worker/interrupted-work-leaves-no-trace", interrupted_work_leaves_no_trace);
    return g_test_run();
}
