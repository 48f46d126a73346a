/* What each reader's harness gives to libFuzzer, or to replay.c. */
#pragma once

#include <glib.h>

/* Aborts if the reader mishandles these bytes, and otherwise returns 0. */
int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

/* A refusal has to say something that a dialog can show. */
static inline int check_refusal(const GError *error)
{
    g_assert_nonnull(error);
    g_assert_true(*error->message && g_utf8_validate(error->message, -1, NULL));
    return 0;
}
