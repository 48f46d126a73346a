#include "plug-in/translations.h"

#include "solver/base/error.h"

void stirry_bind_translations(void)
{
    g_autofree char *own = g_build_filename(g_get_user_data_dir(), "stirry", "locale", NULL);
    bindtextdomain(GETTEXT_PACKAGE,
                   g_file_test(own, G_FILE_TEST_IS_DIR) ? own : STIRRY_LOCALE_FOLDER);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
}
