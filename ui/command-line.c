#include "ui/command-line.h"

#include "ui/widgets.h"

enum { LONGEST_ARGUMENT = 100000 }; /* Linux refuses one of 128 KiB */

static char *quoted(const char *text)
{
    const gboolean plain = !text[strspn(text, G_CSET_a_2_z G_CSET_DIGITS ".+-")];
    return plain ? g_strdup(text) : g_shell_quote(text);
}

static char *command_for(const StirrySettings *settings, gboolean has_selection)
{
    g_autoptr(StirrySettings) defaults = stirry_settings_new(STIRRY_FILTER_SWIRL);
    GString *line = g_string_new("stirry photo.png -o painting.png");
    if (has_selection)
        g_string_append(line, " --mask mask.png");
    for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++) {
        g_autofree char *text = stirry_settings_get_text(settings, setting);
        g_autofree char *usual = stirry_settings_get_text(defaults, setting);
        g_autofree char *word = quoted(text);
        if (setting->offset == offsetof(StirrySettings, gestures) &&
            strlen(text) > LONGEST_ARGUMENT) {
            g_autofree char *pipe = g_strconcat("printf %s ", word, " | ", NULL);
            g_string_append(g_string_prepend(line, pipe), " --gestures /dev/stdin");
        } else if (!g_str_equal(text, usual)) {
            g_string_append_printf(line, " %s=%s", setting->name, word);
        }
    }
    return g_string_free(line, FALSE);
}

void stirry_command_line_copy(const StirrySettings *settings, gboolean has_selection)
{
    g_autofree char *line = command_for(settings, has_selection);
    GtkClipboard *clipboard = gtk_clipboard_get(GDK_SELECTION_CLIPBOARD);
    gtk_clipboard_set_text(clipboard, line, -1);
    gtk_clipboard_store(clipboard); /* the plug-in's process ends with the dialog */
}

GtkWidget *stirry_command_line_button_add(GtkWidget *toolbar, GCallback clicked, void *owner)
{
    return stirry_button_add(toolbar, "edit-copy", NULL, _("Copy as command"), clicked, owner);
}
