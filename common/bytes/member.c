#include "common/bytes/member.h"

#include <fnmatch.h>

enum { MAX_SHOWN = 8 };

enum rank { RANK_LITTER, RANK_OTHER, RANK_TEXT, RANK_EXPORT };

/* The first pattern that matches counts. */
static const struct {
    const char *pattern;
    enum rank rank;
} RANKS[] = {
    {"__MACOSX/*", RANK_LITTER},
    {"*.DS_Store", RANK_LITTER},
    {"_chat.txt", RANK_EXPORT},      /* WhatsApp on iOS */
    {"*WhatsApp*.txt", RANK_EXPORT}, /* and on Android */
    {"*data/tweet.js", RANK_EXPORT}, /* X's archive */
    {"*data/tweets.js", RANK_EXPORT},
    {"*data/tweet*-part*.js", RANK_EXPORT},
    {"outbox.json", RANK_EXPORT}, /* Mastodon's */
    {"*.txt", RANK_TEXT},
    {"*.[ct]sv", RANK_TEXT},
    {"*.js", RANK_TEXT},
    {"*.json", RANK_TEXT},
    {"*.jsonl", RANK_TEXT},
    {"*.ndjson", RANK_TEXT},
    {"*.log", RANK_TEXT},
    {"*.xlsx", RANK_TEXT},
};

static enum rank rank_of(struct span path)
{
    for (size_t i = 0; i < COUNT_OF(RANKS); i++)
        if (fnmatch(RANKS[i].pattern, path.data, FNM_CASEFOLD) == 0)
            return RANKS[i].rank;
    return RANK_OTHER;
}

static bool refuse_several(const struct names *members, enum rank best, const char *zip_name,
                           struct error *err)
{
    struct buffer list = {0};

    for (uint32_t i = 0, shown = 0; i < members->count && shown < MAX_SHOWN; i++)
        if (rank_of(names_get(members, i)) == best)
            buffer_printf(&list, "%s\"%.*s\"", shown++ > 0 ? ", " : "",
                          SPAN_QUOTED(names_get(members, i)));
    error_format(err, zip_name, 0,
                 "a zip of several files, such as %s; unpack it and name those that hold posts",
                 buffer_string(&list));
    buffer_free(&list);
    return false;
}

bool member_choose(struct bytes *zip, const struct names *members, struct error *err)
{
    size_t counts[RANK_EXPORT + 1] = {0};
    enum rank best = RANK_LITTER;

    if (names_find(members, SPAN("content.xml")) != NAME_MISSING)
        return error_at(err, zip->name, 0, "an OpenDocument file; save it as .xlsx or CSV");
    for (uint32_t i = 0; i < members->count; i++) {
        enum rank rank = rank_of(names_get(members, i));

        counts[rank]++;
        if (rank > best) {
            best = rank;
            zip->inner_name = names_get(members, i);
        }
    }
    if (best == RANK_LITTER)
        return error_at(err, zip->name, 0, "the zip is empty; check the file");
    if (counts[best] > 1)
        return refuse_several(members, best, zip->name, err);
    if (counts[RANK_OTHER] + counts[RANK_TEXT] + counts[RANK_EXPORT] > 1)
        bytes_remark(zip, 0, "of the files in the zip, only \"%.*s\" is read",
                     SPAN_QUOTED(zip->inner_name));
    return true;
}
