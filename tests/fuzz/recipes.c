/* Any parasite is either refused with a message, or is a recipe that is saved again unchanged. */
#include "plug-in/recipe.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(StirryRecipe) recipe = stirry_recipe_read((const char *)data, size, &error);
    if (!recipe)
        return check_refusal(error);
    g_assert_true(g_utf8_validate(recipe->origin.name, -1, NULL));

    /* The plug-in unpacks a selection only for a layer that is really of this size. */
    const gint64 pixels = (gint64)recipe->origin.width * recipe->origin.height;
    g_autoptr(GBytes) selection = NULL;
    if (recipe->deflated_selection && pixels <= 1 << 20) {
        if (!(selection = stirry_recipe_selection(recipe, &error)))
            return check_refusal(error);
        g_assert_cmpint(g_bytes_get_size(selection), ==, pixels);
    }
    g_autofree char *text = stirry_recipe_write(recipe->settings, &recipe->origin, selection);
    g_autoptr(StirryRecipe) again = stirry_recipe_read(text, strlen(text), &error);
    g_assert_no_error(error);
    g_assert_cmpstr(again->origin.name, ==, recipe->origin.name);
    g_assert_cmpint(stirry_settings_compare(again->settings, recipe->settings), ==,
                    STIRRY_STAGE_NONE);
    return 0;
}
