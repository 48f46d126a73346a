/* What a result layer remembers of how it was made. It is stored as a key file:
 *
 *     [Stirry]
 *     Version=1
 *     Source=Background   the source layer's name,
 *     Tattoo=3            tattoo
 *     Width=1600          and size
 *     Height=1200
 *     Selection=eJzt...   a byte a pixel, deflated, in base 64; absent if there was none
 *
 *     [Settings]
 *     seed=0
 */
#pragma once

#include "solver/settings.h"

#define STIRRY_RECIPE_PARASITE "stirry-recipe"

/* A copy of the image keeps a layer's name but not its tattoo; renaming does the opposite. */
typedef struct {
    char *name;
    guint tattoo;
    int width, height;
} StirryOrigin;

typedef struct {
    StirryOrigin origin;
    GBytes *deflated_selection; /* NULL if nothing was selected */
    StirrySettings *settings;
} StirryRecipe;

/* `selection` has a byte a pixel, or is NULL. */
char *stirry_recipe_write(const StirrySettings *settings, const StirryOrigin *origin,
                          GBytes *selection);
/* Returns NULL with `error` set if the text, which may be anyone's, is not a recipe that this
 * release can follow. */
StirryRecipe *stirry_recipe_read(const char *text, size_t length, GError **error);
/* Returns the selection of a recipe that has one, a byte a pixel, or NULL with `error` set. */
GBytes *stirry_recipe_selection(const StirryRecipe *recipe, GError **error);
void stirry_recipe_free(StirryRecipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StirryRecipe, stirry_recipe_free)
