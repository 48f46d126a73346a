/* Fills a page of the manual with what the tables say: `manual TEMPLATE` prints it. */
#include "plug-in/command/request.h"

#include <stdio.h>

static void append_roff(GString *page, const char *text)
{
    g_string_append(page, "\\&");
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar letter = g_utf8_get_char(text);
        if (letter < 128 && !strchr("-\\", *text))
            g_string_append_c(page, *text);
        else
            g_string_append_printf(page, letter == '-' ? "\\-" : "\\[u%04X]", letter);
    }
    g_string_append_c(page, '\n');
}

static void append_entry(GString *page, const char *term, const char *text)
{
    g_string_append(page, ".TP\n.B\n");
    append_roff(page, term);
    append_roff(page, text);
}

static void list_options(GString *page)
{
    StirryRequest unused;
    g_autofree GOptionEntry *options = stirry_request_options(&unused);
    for (const GOptionEntry *option = options; option->long_name; option++) {
        g_autoptr(GString) term = g_string_new(NULL);
        if (option->short_name)
            g_string_printf(term, "-%c, ", option->short_name);
        g_string_append_printf(term, "--%s %s", option->long_name,
                               option->arg_description ? option->arg_description : "");
        g_autofree char *text = g_strconcat(option->description, ".", NULL);
        append_entry(page, g_strchomp(term->str), text);
    }
}

static void list_setting(GString *page, const StirrySetting *setting, gboolean markdown)
{
    g_autofree char *range = stirry_setting_describe_range(setting);
    g_autofree char *swirl = stirry_setting_describe_default(setting, STIRRY_FILTER_SWIRL);
    g_autofree char *stir = stirry_setting_describe_default(setting, STIRRY_FILTER_STIR);
    g_autofree char *term = g_strconcat(setting->name, "=", swirl, NULL);
    g_autofree char *text = g_strdup_printf("%s (%s).", setting->help, range);
    if (markdown)
        g_string_append_printf(page, "| `%s` | %s | %s | %s | %s | %s. |\n", setting->name,
                               setting->label, range, swirl, stir, setting->help);
    else
        append_entry(page, term, text);
}

static void list_settings(GString *page, gboolean markdown)
{
    for (StirryGroup group = 0; group < STIRRY_GROUPS; group++) {
        g_string_append_printf(page,
                               markdown ? "\n## %s\n\n"
                                          "| name | label | values | Swirl | Stir | meaning |\n"
                                          "|---|---|---|---|---|---|\n"
                                        : ".SS %s\n",
                               stirry_group_labels[group]);
        for (const StirrySetting *setting = stirry_setting_table; setting->name; setting++)
            if (setting->group == group)
                list_setting(page, setting, markdown);
    }
}

int main(int argc, char **argv)
{
    g_autofree char *template = NULL;
    if (argc != 2 || !g_file_get_contents(argv[1], &template, NULL, NULL)) {
        g_printerr("Usage: manual TEMPLATE\n");
        return EXIT_FAILURE;
    }
    g_autoptr(GString) page = g_string_new(template), options = g_string_new(NULL),
                       settings = g_string_new(NULL);
    list_options(options);
    list_settings(settings, g_str_has_suffix(argv[1], ".md.in"));
    g_string_replace(page, "@OPTIONS@\n", options->str, 0);
    g_string_replace(page, "@SETTINGS@\n", settings->str, 0);
    g_string_replace(page, "@VERSION@", STIRRY_VERSION, 0);
    return fputs(page->str, stdout) == EOF;
}
