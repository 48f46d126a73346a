#include "ui/gallery.h"

#include "ui/widgets.h"

enum { THUMBNAIL_WIDTH = 128, LEAST_HEIGHT = 56, MOST_HEIGHT = 104, BORDER = 3 };

/* A thumbnail on its way to the worker and back. */
typedef struct {
    char *key;
    StirrySettings *settings;
    int density;
    StirryRendering *rendering;
} Order;

struct StirryGallery {
    StirryPicture *picture;
    StirryPreview *preview;
    const StirrySettings *settings;
    void (*chosen)(void *owner, const StirryPreset *preset);
    void *owner;

    char *folder;
    GPtrArray *presets;     /* in the order of the list's rows */
    GHashTable *thumbnails; /* of StirryRendering, by key; NULL while it is on order */
    GtkWidget *list, *delete, *popover, *name, *save;
    int current;     /* the preset that the settings match, or -1 */
    gboolean reveal; /* it is to be scrolled to */
    GQueue orders;   /* the worker's */
};

static const char *key_of(const StirryPreset *preset)
{
    return preset->path ? preset->path : preset->name;
}

static const StirryPreset *preset_of(const StirryGallery *self, GtkListBoxRow *row)
{
    return self->presets->pdata[gtk_list_box_row_get_index(row)];
}

/* --- Thumbnails --- */

static void free_order(void *data)
{
    Order *order = data;
    g_free(order->key);
    stirry_settings_free(order->settings);
    stirry_rendering_free(order->rendering);
    g_free(order);
}

static void take_order(void *owner, void *data)
{
    StirryGallery *self = owner;
    g_queue_push_tail(&self->orders, g_memdup2(data, sizeof(Order)));
    *(Order *)data = (Order){0};
}

static void take_thumbnail(void *owner, void *data)
{
    StirryGallery *self = owner;
    Order *order = data;
    g_hash_table_insert(self->thumbnails, g_steal_pointer(&order->key),
                        g_steal_pointer(&order->rendering));
    gtk_widget_queue_draw(self->list);
}

static int thumbnail_height(const StirryPicture *picture)
{
    return CLAMP(THUMBNAIL_WIDTH * picture->height / picture->width, LEAST_HEIGHT, MOST_HEIGHT);
}

/* Fills the thumbnail, and keeps more of the top than the bottom, for the sky's sake. */
static StirryView thumbnail_view(const StirryPicture *picture, int density)
{
    const int width = THUMBNAIL_WIDTH * density, height = thumbnail_height(picture) * density;
    const double scale = MAX((double)width / picture->width, (double)height / picture->height);
    StirryView view = stirry_view_whole(picture, MIN(scale, 1));
    const StirryRect whole = view.rect;
    view.rect.width = MIN(width, whole.width);
    view.rect.height = MIN(height, whole.height);
    view.rect.x = (whole.width - view.rect.width) / 2;
    view.rect.y = (whole.height - view.rect.height) / 4;
    return view;
}

gboolean stirry_gallery_work(StirryGallery *gallery, const StirryScene *previous)
{
    Order *order = g_queue_peek_head(&gallery->orders);
    if (!order)
        return FALSE;
    StirryWorker *worker = stirry_preview_worker(gallery->preview);
    StirryJob job = *stirry_worker_yielding_job(worker);
    job.progress = NULL;
    g_autoptr(StirryScene) scene =
        stirry_scene_new(gallery->picture, order->settings, previous, &job, NULL);
    if (scene)
        order->rendering = stirry_rendering_new(
            scene, thumbnail_view(gallery->picture, order->density), STIRRY_QUALITY_EXACT,
            stirry_preview_colouring(gallery->preview), &job);
    if (order->rendering || !stirry_job_cancelled(&job, NULL))
        stirry_worker_reply(worker, (StirryTask){take_thumbnail, gallery,
                                                 g_queue_pop_head(&gallery->orders), free_order});
    return TRUE;
}

static void order_thumbnail(StirryGallery *self, const StirryPreset *preset)
{
    Order *order = g_new(Order, 1);
    *order = (Order){g_strdup(key_of(preset)), stirry_settings_copy(self->settings),
                     gtk_widget_get_scale_factor(self->list)};
    stirry_preset_apply(preset, order->settings);
    if (stirry_preset_is_flow(preset)) /* finer dye would not show, and takes seconds */
        order->settings->dye_resolution = THUMBNAIL_WIDTH;
    g_hash_table_insert(self->thumbnails, g_strdup(order->key), NULL);
    stirry_worker_post(stirry_preview_worker(self->preview),
                       (StirryTask){take_order, self, order, free_order}, FALSE);
}

static gboolean draw_thumbnail(GtkWidget *area, cairo_t *cr, StirryGallery *self)
{
    GtkWidget *row = gtk_widget_get_ancestor(area, GTK_TYPE_LIST_BOX_ROW);
    const StirryRendering *rendering =
        g_hash_table_lookup(self->thumbnails, key_of(preset_of(self, GTK_LIST_BOX_ROW(row))));
    const int width = THUMBNAIL_WIDTH, height = thumbnail_height(self->picture);
    if (gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(row)) == self->current) {
        cairo_rectangle(cr, 1, 1, width + 2 * BORDER - 2, height + 2 * BORDER - 2);
        stirry_set_accent(cr);
        cairo_stroke(cr);
    }
    cairo_rectangle(cr, BORDER, BORDER, width, height);
    cairo_set_source_rgba(cr, 0.5, 0.5, 0.5, 0.25);
    cairo_fill(cr);
    if (rendering) {
        const StirryRect rect = rendering->view.rect;
        const double scale = MIN((double)width / rect.width, (double)height / rect.height);
        cairo_translate(cr, BORDER + width / 2.0, BORDER + height / 2.0);
        cairo_scale(cr, scale, scale);
        cairo_set_source_surface(cr, rendering->surface, -rect.width / 2.0, -rect.height / 2.0);
        cairo_paint(cr);
    }
    return GDK_EVENT_PROPAGATE;
}

/* --- The list --- */

static GtkWidget *row_new(StirryGallery *self, const StirryPreset *preset)
{
    GtkWidget *column = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    /* A built-in preset keeps its English name for scripts. */
    const char *name = preset->path ? preset->name : _(preset->name);
    GtkWidget *area = gtk_drawing_area_new(), *label = gtk_label_new(name);
    gtk_widget_set_size_request(area, THUMBNAIL_WIDTH + 2 * BORDER,
                                thumbnail_height(self->picture) + 2 * BORDER);
    gtk_widget_set_halign(area, GTK_ALIGN_CENTER);
    g_signal_connect(area, "draw", G_CALLBACK(draw_thumbnail), self);
    gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_END);
    gtk_label_set_max_width_chars(GTK_LABEL(label), 1);
    gtk_container_add(GTK_CONTAINER(column), area);
    gtk_container_add(GTK_CONTAINER(column), label);
    gtk_container_set_border_width(GTK_CONTAINER(column), 1);
    const gboolean described = preset->description && *preset->description;
    gtk_widget_set_tooltip_text(column, described ? preset->description : name);
    return column;
}

static const char *heading_of(const StirryPreset *preset)
{
    return preset->path                    ? N_("Your own")
           : stirry_preset_is_flow(preset) ? N_("Flows")
                                           : N_("Paintings");
}

static void head_row(GtkListBoxRow *row, GtkListBoxRow *before, void *data)
{
    const char *heading = g_object_get_data(G_OBJECT(gtk_bin_get_child(GTK_BIN(row))), "heading");
    if (!heading || gtk_list_box_row_get_header(row))
        return;
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_widget_set_margin_top(box, STIRRY_SECTION_SPACING);
    stirry_section_add(box, _(heading));
    gtk_widget_show_all(box);
    gtk_list_box_row_set_header(row, box);
}

static void fill_list(StirryGallery *self, GString *problems)
{
    gtk_container_foreach(GTK_CONTAINER(self->list),
                          (GtkCallback)(void (*)(void))gtk_widget_destroy, NULL);
    g_clear_pointer(&self->presets, g_ptr_array_unref);
    self->presets = stirry_presets_list(self->folder, problems);
    for (guint i = 0; i < self->presets->len; i++) {
        const StirryPreset *preset = self->presets->pdata[i];
        GtkWidget *row = row_new(self, preset);
        if (i > 0 && !g_str_equal(heading_of(preset), heading_of(self->presets->pdata[i - 1])))
            g_object_set_data(G_OBJECT(row), "heading", (void *)heading_of(preset));
        gtk_container_add(GTK_CONTAINER(self->list), row);
        if (!g_hash_table_contains(self->thumbnails, key_of(preset)))
            order_thumbnail(self, preset);
    }
    gtk_widget_show_all(self->list);
    self->current = -1;
    stirry_gallery_refresh(self);
}

static gboolean matches(const StirryGallery *self, int index)
{
    g_autoptr(StirrySettings) applied = stirry_settings_copy(self->settings);
    stirry_preset_apply(self->presets->pdata[index], applied);
    return stirry_settings_compare(applied, self->settings) == STIRRY_STAGE_NONE;
}

/* Of presets that are alike, it keeps to the one that was chosen, or else takes the last. */
void stirry_gallery_refresh(StirryGallery *gallery)
{
    int *current = &gallery->current;
    if (*current < 0 || !matches(gallery, *current))
        for (*current = (int)gallery->presets->len - 1;
             *current >= 0 && !matches(gallery, *current);)
            --*current;
    const StirryPreset *preset = *current < 0 ? NULL : gallery->presets->pdata[*current];
    gtk_widget_set_sensitive(gallery->delete, preset && preset->path);
    gtk_widget_queue_draw(gallery->list);
}

static void row_activated(StirryGallery *self, GtkListBoxRow *row)
{
    self->current = gtk_list_box_row_get_index(row);
    if (!matches(self, self->current))
        self->chosen(self->owner, preset_of(self, row));
    stirry_gallery_refresh(self);
}

/* --- Saving and deleting --- */

static void name_changed(StirryGallery *self)
{
    g_autofree char *name = g_strstrip(g_strdup(gtk_entry_get_text(GTK_ENTRY(self->name))));
    g_autoptr(StirryPreset) namesake = stirry_preset_find(name, self->folder, NULL);
    gtk_button_set_label(GTK_BUTTON(self->save),
                         namesake && namesake->path ? _("Replace") : _("Save"));
    gtk_widget_set_sensitive(self->save, *name != '\0');
}

static void ask_for_name(StirryGallery *self)
{
    gtk_entry_set_text(GTK_ENTRY(self->name), "");
    name_changed(self);
    gtk_popover_popup(GTK_POPOVER(self->popover));
    gtk_widget_grab_focus(self->name);
}

static void save(StirryGallery *self)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(StirryPreset) preset = stirry_preset_save(gtk_entry_get_text(GTK_ENTRY(self->name)),
                                                        self->settings, self->folder, &error);
    gtk_widget_hide(self->popover);
    if (!preset) {
        stirry_complain(self->list, _("The preset was not saved"), error->message);
        return;
    }
    order_thumbnail(self, preset);
    fill_list(self, NULL);
    for (guint i = 0; i < self->presets->len; i++)
        if (g_str_equal(key_of(self->presets->pdata[i]), key_of(preset)))
            self->current = (int)i;
    self->reveal = TRUE;
}

/* A new row has no place to scroll to until the list has been laid out. */
static void reveal_saved(GtkListBox *list, GtkAllocation *size, StirryGallery *self)
{
    GtkWidget *row = GTK_WIDGET(gtk_list_box_get_row_at_index(list, self->current));
    if (!self->reveal || !row)
        return;
    self->reveal = FALSE;
    GtkAllocation place;
    gtk_widget_get_allocation(row, &place);
    gtk_adjustment_clamp_page(gtk_list_box_get_adjustment(list), place.y, place.y + place.height);
}

static void delete_selected(StirryGallery *self)
{
    const StirryPreset *preset = self->presets->pdata[self->current];
    g_autofree char *question = g_strdup_printf(_("Delete the preset “%s”?"), preset->name);
    if (!stirry_confirm(self->list, question, _("The settings in this window stay as they are."),
                        _("_Keep"), _("_Delete")))
        return;
    g_autoptr(GError) error = NULL;
    if (!stirry_preset_delete(preset, &error))
        stirry_complain(self->list, _("The preset was not deleted"), error->message);
    fill_list(self, NULL);
}

static void add_buttons(StirryGallery *self, GtkWidget *section)
{
    GtkWidget *row = stirry_linked_new();
    gtk_container_add(GTK_CONTAINER(section), row);
    GtkWidget *add =
        stirry_button_add(row, NULL, _("_Save…"), _("Saves these settings as a preset"),
                          G_CALLBACK(ask_for_name), self);
    gtk_container_child_set(GTK_CONTAINER(row), add, "expand", TRUE, NULL);
    self->delete = stirry_button_add(row, NULL, _("_Delete"), _("Deletes a preset of your own"),
                                     G_CALLBACK(delete_selected), self);
    gtk_container_child_set(GTK_CONTAINER(row), self->delete, "expand", TRUE, NULL);

    GtkWidget *form = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, STIRRY_SPACING);
    gtk_container_set_border_width(GTK_CONTAINER(form), 8);
    self->name = gtk_entry_new();
    gtk_container_add(GTK_CONTAINER(form), stirry_labelled_new(_("Name"), self->name));
    self->save = stirry_button_add(form, NULL, _("Save"), NULL, G_CALLBACK(save), self);
    g_signal_connect_swapped(self->name, "changed", G_CALLBACK(name_changed), self);
    g_signal_connect_swapped(self->name, "activate", G_CALLBACK(save), self);
    self->popover = gtk_popover_new(add);
    gtk_container_add(GTK_CONTAINER(self->popover), form);
    gtk_widget_show_all(form);
}

StirryGallery *stirry_gallery_new(GtkWidget *box, StirryPicture *picture, StirryPreview *preview,
                                  const StirrySettings *settings,
                                  void (*chosen)(void *owner, const StirryPreset *preset),
                                  void *owner)
{
    StirryGallery *self = g_new(StirryGallery, 1);
    *self = (StirryGallery){picture, preview, settings, chosen, owner, stirry_presets_folder()};
    self->thumbnails = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                             (GDestroyNotify)stirry_rendering_free);

    GtkWidget *section = stirry_section_add(box, _("Presets"));
    GtkWidget *scrolled = stirry_scroller_new();
    self->list = gtk_list_box_new();
    gtk_list_box_set_header_func(GTK_LIST_BOX(self->list), head_row, NULL, NULL);
    /* A selection would follow the focus, so that merely tabbing past would choose a preset. */
    gtk_list_box_set_selection_mode(GTK_LIST_BOX(self->list), GTK_SELECTION_NONE);
    g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(row_activated), self);
    g_signal_connect_after(self->list, "size-allocate", G_CALLBACK(reveal_saved), self);
    gtk_container_add(GTK_CONTAINER(scrolled), self->list);
    gtk_container_add(GTK_CONTAINER(section), scrolled);
    add_buttons(self, section);

    g_autoptr(GString) problems = g_string_new(NULL);
    fill_list(self, problems);
    if (problems->len) {
        GtkWidget *note = stirry_note_new(_("Some were not read"));
        gtk_widget_set_tooltip_text(note, g_strchomp(problems->str));
        gtk_container_add(GTK_CONTAINER(section), note);
    }
    return self;
}

void stirry_gallery_free(StirryGallery *gallery)
{
    g_queue_clear_full(&gallery->orders, free_order);
    g_hash_table_unref(gallery->thumbnails);
    g_ptr_array_unref(gallery->presets);
    g_free(gallery->folder);
    g_free(gallery);
}
