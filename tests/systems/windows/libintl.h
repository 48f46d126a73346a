/* Debian has no gettext for Windows, and the solver's tests need only English. */
#pragma once

static inline char *gettext(const char *text)
{
    return (char *)text;
}

static inline char *ngettext(const char *one, const char *many, unsigned long count)
{
    return gettext(count == 1 ? one : many);
}

static inline char *textdomain(const char *domain)
{
    return (char *)domain;
}

static inline char *bindtextdomain(const char *domain, const char *folder)
{
    return (char *)folder;
}

#define bind_textdomain_codeset(domain, codeset) ((void)0)
#define dgettext(domain, text) gettext(text)
#define dcgettext(domain, text, category) gettext(text)
#define dngettext(domain, one, many, count) ngettext(one, many, count)
