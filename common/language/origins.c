#include "common/language/origins.h"

#include "common/base/file.h"
#include "common/base/hash.h"
#include "common/base/memory.h"
#include "common/base/notice.h"

static const char PREFIX[] = "umustats.";

enum { HASH_DIGITS = 8, ARCHIVE_HEADER = 64 };

static void add_origin(struct names *origins, const char *name, struct span contents)
{
    char *origin = string_printf("%s%s.%08x", PREFIX, name, (uint32_t)hash_span(contents));

    names_add(origins, span_of(origin));
    free(origin);
}

static bool is_users(const struct word_list *list, struct arguments directories)
{
    for (size_t i = 0; list->rule == RULE_NONE && i < directories.count; i++)
        if (span_starts(span_of(list->path), directories.items[i]))
            return true;
    return false;
}

void origins_list(struct names *origins, const struct spanish *spanish,
                  struct arguments directories)
{
    const struct lexicon *lexicon = spanish->lexicon;

    /* An archive's header holds the checksum of the rest. */
    add_origin(origins, "forms",
               (struct span){spanish->dictionary.archive.file.data, ARCHIVE_HEADER});
    for (uint32_t i = 0; i < lexicon->list_names.count; i++) {
        struct error vanished = {0};
        struct span contents;

        if (!is_users(&lexicon->lists[i], directories)
            || !file_map(lexicon->lists[i].path, &contents, &vanished))
            continue;
        add_origin(origins, names_get(&lexicon->list_names, i).data, contents);
        file_unmap(contents);
    }
}

static bool reads_analysis(const struct needs *needs)
{
    for (uint32_t i = 0; i < needs->features.count; i++)
        if (span_starts(names_get(&needs->features, i), "lf."))
            return true;
    return needs->tokens == TOKENS_ANALYSED;
}

/* What an origin is of, as "forms"; empty for any other name. */
static struct span subject_of(struct span name)
{
    if (!span_starts(name, PREFIX) || name.len < sizeof PREFIX + HASH_DIGITS)
        return SPAN("");
    return span_between(name.data + strlen(PREFIX), span_end(name) - HASH_DIGITS - 1);
}

void origins_record(struct needs *needs, const struct names *offered)
{
    names_clear(&needs->origins);
    for (uint32_t i = 0; i < offered->count; i++)
        if (subject_of(names_get(offered, i)).len > 0 && reads_analysis(needs))
            names_add(&needs->origins, names_get(offered, i));
}

static bool offers_subject(const struct names *offered, struct span subject)
{
    for (uint32_t i = 0; i < offered->count; i++)
        if (span_equal(subject_of(names_get(offered, i)), subject))
            return true;
    return false;
}

bool origins_check(const struct needs *needs, const struct names *offered, struct error *err)
{
    for (uint32_t i = 0; i < needs->origins.count; i++) {
        struct span origin = names_get(&needs->origins, i), subject = subject_of(origin);
        bool is_table = span_is(subject, "forms");

        if (names_find(offered, origin) != NAME_MISSING)
            continue;
        if (!offers_subject(offered, subject) && !is_table)
            return error_set(err,
                             "the model was trained with your own word list \"%.*s\", which these "
                             "posts were analysed without; name its folder with --lexicons",
                             SPAN_QUOTED(subject));
        if (!is_table)
            notice("the word list \"%.*s\" has changed since the model was trained",
                   SPAN_QUOTED(subject));
        else if (offers_subject(offered, subject))
            notice("the model was trained with another table of word forms, so a few scores may "
                   "differ; the table is built from the system's Apertium and Hunspell");
    }
    return true;
}
