#include "common/learning/bert/subwords.h"

#include <math.h>
#include <utf8proc.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/learning/bert/charmap.h"
#include "common/learning/bert/unigram.h"
#include "common/learning/bert/wordpiece.h"

struct piece *subwords_add(struct subwords *subwords, struct span spelling)
{
    uint32_t fresh = subwords->spellings.count;
    uint32_t number = names_add(&subwords->spellings, spelling);

    RESERVE(subwords->pieces, subwords->capacity, (size_t)fresh + 1);
    subwords->pieces[fresh] = (struct piece){0};
    return &subwords->pieces[number];
}

const struct piece *subwords_find(const struct subwords *subwords, struct span spelling)
{
    uint32_t number = names_find(&subwords->spellings, spelling);

    return number != NAME_MISSING ? &subwords->pieces[number] : NULL;
}

bool subwords_finish(struct subwords *subwords, size_t vocabulary)
{
    const struct subword_rules *rules = &subwords->rules;

    subwords->lowest_score = INFINITY;
    for (uint32_t i = 0; i < subwords->spellings.count; i++) {
        struct span spelling = names_get(&subwords->spellings, i);
        const struct piece *piece = &subwords->pieces[i];

        if (piece->id >= vocabulary || !isfinite(piece->score) || spelling.len > PIECE_MAX_BYTES
            || utf8_valid_prefix(spelling) < spelling.len)
            return false;
        if (spelling.len > subwords->longest)
            subwords->longest = spelling.len;
        subwords->lowest_score = fmin(subwords->lowest_score, piece->score);
        if (piece->is_added)
            subwords->starts_added[(unsigned char)spelling.data[0]] = true;
    }
    return rules->unknown < vocabulary && rules->first < vocabulary && rules->last < vocabulary
        && (rules->kind == SUBWORDS_WORDPIECE
            || (rules->kind == SUBWORDS_UNIGRAM
                && charmap_is_sound(buffer_span(&subwords->charmap))));
}

/* Unicode's White_Space property. */
static bool is_white_space(int32_t code)
{
    utf8proc_category_t category = utf8proc_category(code);

    return (code >= '\t' && code <= '\r') || code == 0x85 || category == UTF8PROC_CATEGORY_ZS
        || category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

/* Takes from rest what comes before the next white space, which may be nothing, and that space. */
static struct span cut_word(struct span *rest)
{
    struct span word = {rest->data, 0};

    while (rest->len > 0) {
        struct rune rune = utf8_decode(rest->data, span_end(*rest));

        *rest = span_after(*rest, rune.len);
        if (is_white_space(rune.code))
            break;
        word.len += rune.len;
    }
    return word;
}

static void encode_plain(const struct subwords *subwords, struct span text, struct token_ids *out)
{
    bool unigram = subwords->rules.kind == SUBWORDS_UNIGRAM;
    struct buffer normal = {0};

    if (unigram)
        charmap_apply(buffer_span(&subwords->charmap), text, &normal);
    else
        wordpiece_normalize(&subwords->rules, text, &normal);
    for (struct span rest = buffer_span(&normal); rest.len > 0 && out->count < out->limit;) {
        struct span word = cut_word(&rest);

        if (word.len > 0)
            (unigram ? unigram_encode : wordpiece_encode)(subwords, word, out);
    }
    buffer_free(&normal);
}

/* The leftmost added token in text, and of those the longest; else nothing, at the end. */
static struct span find_added(const struct subwords *subwords, struct span text)
{
    for (; text.len > 0; text = span_after(text, 1)) {
        if (!subwords->starts_added[(unsigned char)text.data[0]])
            continue;
        struct span found = {text.data,
                             text.len < subwords->longest ? text.len : subwords->longest};

        for (; found.len > 0; found.len--) {
            const struct piece *piece = subwords_find(subwords, found);

            if (piece != NULL && piece->is_added)
                return found;
        }
    }
    return text;
}

size_t subwords_encode(const struct subwords *subwords, struct span text, uint32_t *ids,
                       size_t limit)
{
    struct token_ids out = {ids, 0, limit - 1};

    token_ids_push(&out, subwords->rules.first);
    while (text.len > 0 && out.count < out.limit) {
        struct span added = find_added(subwords, text);

        encode_plain(subwords, span_between(text.data, added.data), &out);
        if (added.len > 0)
            token_ids_push(&out, subwords_find(subwords, added)->id);
        text = span_between(span_end(added), span_end(text));
    }
    ids[out.count] = subwords->rules.last;
    return out.count + 1;
}

void subwords_save(const struct subwords *subwords, struct archive_writer *writer)
{
    archive_add(writer, "subwords.rules", &subwords->rules, sizeof subwords->rules);
    archive_add_names(writer, "subwords.spellings", &subwords->spellings);
    archive_add(writer, "subwords.pieces", subwords->pieces,
                subwords->spellings.count * sizeof *subwords->pieces);
    archive_add(writer, "subwords.charmap", subwords->charmap.data, subwords->charmap.len);
}

bool subwords_load(struct subwords *subwords, const struct archive *archive, size_t vocabulary,
                   struct error *err)
{
    *subwords = (struct subwords){0};
    if (!archive_names(archive, "subwords.spellings", &subwords->spellings, err))
        return false;

    size_t count = subwords->spellings.count, charmap_len = 0;
    const struct subword_rules *rules =
        archive_exactly(archive, "subwords.rules", sizeof *rules, 1, err);
    const struct piece *pieces =
        archive_exactly(archive, "subwords.pieces", sizeof *pieces, count, err);
    const char *charmap = archive_array(archive, "subwords.charmap", 1, &charmap_len, err);

    if (rules == NULL || pieces == NULL || charmap == NULL)
        return false;
    subwords->rules = *rules;
    subwords->pieces = memcpy(allocate(count, sizeof *pieces), pieces, count * sizeof *pieces);
    subwords->capacity = count;
    buffer_append(&subwords->charmap, charmap, charmap_len);
    return subwords_finish(subwords, vocabulary)
        || archive_damaged(archive, "subwords.pieces", err);
}

void subwords_free(struct subwords *subwords)
{
    names_free(&subwords->spellings);
    buffer_free(&subwords->charmap);
    free(subwords->pieces);
    *subwords = (struct subwords){0};
}
