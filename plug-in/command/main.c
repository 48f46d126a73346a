/* The stirry command: Van Gogh Swirl on files, without GIMP. */
#include "plug-in/command/raster.h"
#include "plug-in/command/request.h"
#include "plug-in/pixels.h"
#include "plug-in/translations.h"
#include "solver/animation.h"

#include <errno.h>
#include <gio/gio.h>
#include <locale.h>
#include <unistd.h>

enum { EXIT_BAD_FILE = 1, EXIT_BAD_REQUEST = 2 };

typedef struct {
    const StirryRequest *request;
    gboolean to_folder;
    GBytes *mask; /* NULL if there is none */
    int mask_width, mask_height;
    GHashTable *read, *written; /* the identities of files that must not be replaced */
    StirryJob job;
    char *subject; /* the path that progress and errors are about */
    const char *task;
} Batch;

static void show_progress(double fraction, void *data)
{
    const Batch *batch = data;
    g_autofree char *name = g_filename_display_basename(batch->subject);
    g_autofree char *start = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), 50));
    g_printerr("\r%s %s %d%%\033[K", batch->task, start, (int)(100 * fraction));
}

static void turn_to(Batch *batch, const char *path)
{
    g_free(batch->subject);
    batch->subject = g_strdup(path);
}

static void begin_task(Batch *batch, const char *task, const char *path)
{
    batch->task = task;
    turn_to(batch, path);
    stirry_job_report(&batch->job, 0);
}

/* Clears the progress, and reports `error` if there is one. */
static void end_tasks(const Batch *batch, const GError *error)
{
    if (batch->job.progress)
        g_printerr("\r\033[K");
    g_autofree char *shown = g_filename_display_name(batch->subject);
    if (error)
        g_printerr("stirry: %s: %s\n", shown, error->message);
}

/* Returns what all names of one file have in common, or NULL if there is no such file. */
static char *identity_of(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInfo) info =
        g_file_query_info(file, G_FILE_ATTRIBUTE_ID_FILE, G_FILE_QUERY_INFO_NONE, NULL, NULL);
    return info ? g_file_info_get_attribute_as_string(info, G_FILE_ATTRIBUTE_ID_FILE) : NULL;
}

static void protect(GHashTable *files, const char *path)
{
    char *identity = path ? identity_of(path) : NULL;
    if (identity)
        g_hash_table_add(files, identity);
}

static gboolean may_write(const Batch *batch, const char *path, GError **error)
{
    g_autofree char *identity = identity_of(path);
    if (identity && g_hash_table_contains(batch->read, identity))
        return stirry_codec_fail(error, _("It is an input, and is never written over"));
    if (identity && g_hash_table_contains(batch->written, identity))
        return stirry_codec_fail(error, _("It already holds another picture of the same name"));
    return TRUE;
}

static char *output_path(const Batch *batch, const char *input)
{
    const StirryRequest *request = batch->request;
    if (!batch->to_folder)
        return g_strdup(request->output);
    g_autofree char *name = g_path_get_basename(input);
    const char *format = request->format;
    if (!stirry_codec_for(name, NULL))
        format = format ? format : "png";
    else if (format)
        *strrchr(name, '.') = '\0';
    g_autofree char *file = g_strjoin(".", name, format, NULL);
    return g_build_filename(request->output, file, NULL);
}

/* Returns `output` with the frame's number before its ending, if it is an animation's. */
static char *frame_path(const Batch *batch, const char *output, int frame)
{
    const char *ending = strrchr(output, '.');
    return batch->request->settings->frames == 1
               ? g_strdup(output)
               : g_strdup_printf("%.*s-%04d%s", (int)(ending - output), output, frame, ending);
}

static gboolean select_mask(const Batch *batch, StirryPicture *picture, GError **error)
{
    if (batch->mask_width != picture->width || batch->mask_height != picture->height) {
        g_set_error(error, STIRRY_ERROR, STIRRY_ERROR_BAD_INPUT,
                    _("It is %d × %d pixels, but the mask is %d × %d"), picture->width,
                    picture->height, batch->mask_width, batch->mask_height);
        return FALSE;
    }
    picture->selection = g_bytes_ref(batch->mask);
    return TRUE;
}

static gboolean write_scene(Batch *batch, const StirryScene *scene, const StirryPicture *picture,
                            const StirryRaster *source, const char *path, GError **error)
{
    begin_task(batch, _("Painting"), path);
    const StirryCodec *codec = stirry_codec_for(path, NULL);
    g_autoptr(StirryRaster) result = stirry_raster_new_like(
        source, codec, stirry_result_has_alpha(picture, batch->request->settings), error);
    if (!result)
        return FALSE;
    stirry_scene_to_sheet(scene, picture, stirry_raster_sheet(source), stirry_raster_sheet(result),
                          &batch->job);
    if (!stirry_raster_save(result, codec, batch->request->quality, path, error))
        return FALSE;
    protect(batch->written, path);
    return TRUE;
}

static gboolean write_frames(Batch *batch, StirryScene *scene, const StirryPicture *picture,
                             const StirryRaster *source, const char *output, GError **error)
{
    const StirryRequest *request = batch->request;
    g_autoptr(StirryAnimation) animation =
        stirry_animation_new(scene, request->settings, &batch->job, error);
    for (int number = request->first_frame; animation && number <= request->last_frame; number++) {
        g_autofree char *path = frame_path(batch, output, number);
        g_autoptr(StirryScene) frame =
            stirry_animation_frame(animation, number - 1, &batch->job, error);
        if (!frame || !write_scene(batch, frame, picture, source, path, error))
            return FALSE;
    }
    return animation != NULL;
}

static gboolean paint_file(Batch *batch, const char *input, const char *output, GError **error)
{
    for (int number = batch->request->first_frame; number <= batch->request->last_frame; number++) {
        g_autofree char *path = frame_path(batch, output, number);
        turn_to(batch, path);
        if (!may_write(batch, path, error))
            return FALSE;
    }
    begin_task(batch, _("Reading"), input);
    g_autoptr(StirryRaster) source = stirry_raster_load(input, error);
    if (!source)
        return FALSE;
    g_autoptr(StirryPicture) picture =
        stirry_picture_from_sheet(stirry_raster_sheet(source), &batch->job, error);
    if (!picture || (batch->mask && !select_mask(batch, picture, error)))
        return FALSE;
    begin_task(batch, _("Stirring"), input);
    g_autoptr(StirryScene) scene =
        stirry_scene_new(picture, batch->request->settings, NULL, &batch->job, error);
    return scene && write_frames(batch, scene, picture, source, output, error);
}

static gboolean load_mask(Batch *batch, GError **error)
{
    turn_to(batch, batch->request->mask);
    g_autoptr(StirryRaster) mask = stirry_raster_load(batch->request->mask, error);
    if (!mask)
        return FALSE;
    batch->mask_width = mask->width;
    batch->mask_height = mask->height;
    batch->mask = stirry_raster_whiteness(mask, error);
    return batch->mask != NULL;
}

static gboolean prepare_output(Batch *batch, GError **error)
{
    const StirryRequest *request = batch->request;
    const char *output = request->output;
    turn_to(batch, output);
    const gboolean named_folder =
        G_IS_DIR_SEPARATOR(output[strlen(output) - 1]) || g_file_test(output, G_FILE_TEST_IS_DIR);
    batch->to_folder =
        named_folder || request->inputs->len > 1 || request->from_folder || request->format;
    if (!batch->to_folder)
        return stirry_codec_for(output, error) != NULL;
    if (!named_folder && stirry_codec_for(output, NULL))
        return stirry_codec_fail(error, _("With several pictures or --format, -o names a folder"));
    return g_mkdir_with_parents(output, 0777) == 0 || stirry_codec_fail(error, g_strerror(errno));
}

static int paint_files(const StirryRequest *request)
{
    g_autoptr(GHashTable) read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Batch batch = {request, .read = read, .written = written,
                   .job = stirry_job_default(request->threads)};
    batch.job.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    batch.job.progress_data = &batch;
    protect(read, request->mask);
    protect(read, request->preset);
    protect(read, request->gestures);
    for (guint i = 0; i < request->inputs->len; i++)
        protect(read, request->inputs->pdata[i]);

    g_autoptr(GError) error = NULL;
    int status = EXIT_SUCCESS;
    if ((request->mask && !load_mask(&batch, &error)) || !prepare_output(&batch, &error)) {
        end_tasks(&batch, error);
        status = EXIT_BAD_REQUEST;
    }
    for (guint i = 0; status != EXIT_BAD_REQUEST && i < request->inputs->len; i++) {
        g_autofree char *output = output_path(&batch, request->inputs->pdata[i]);
        if (!paint_file(&batch, request->inputs->pdata[i], output, &error))
            status = EXIT_BAD_FILE;
        end_tasks(&batch, error);
        g_clear_error(&error);
    }
    g_free(batch.subject);
    g_clear_pointer(&batch.mask, g_bytes_unref);
    return status;
}

int main(int argc, char **argv)
{
    (void)setlocale(LC_ALL, "");
    stirry_bind_translations();
    g_setenv("GIO_USE_VFS", "local", TRUE); /* no remote files */
    g_setenv("BABL_LUT", "0", TRUE);        /* its tables cost more to weigh up than they save */
    babl_init();

#ifdef G_OS_WIN32
    g_auto(GStrv) arguments = g_win32_get_command_line(); /* argv is not in UTF-8 there */
#else
    g_auto(GStrv) arguments = g_strdupv(argv);
#endif
    g_autoptr(GError) error = NULL;
    g_autoptr(StirryRequest) request = stirry_request_parse(&arguments, &error);
    int status = EXIT_SUCCESS;
    if (!request) {
        g_printerr("stirry: %s\n", error->message);
        status = EXIT_BAD_REQUEST;
    } else if (request->version) {
        g_print("stirry %s\n", STIRRY_VERSION);
    } else {
        status = paint_files(request);
    }
    babl_exit();
    return status;
}
