#include "common/learning/bert/subwords.h"

#include <math.h>
#include <utf8proc.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/learning/bert/charmap.h"
#include "common/learning/bert/pairs.h"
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

void subwords_survey(struct subwords *subwords)
{
    subwords->lowest_score = INFINITY;
    for (uint32_t i = 0; i < subwords->spellings.count; i++) {
        struct span spelling = names_get(&subwords->spellings, i);
        const struct piece *piece = &subwords->pieces[i];

        if (spelling.len > subwords->longest)
            subwords->longest = spelling.len;
        subwords->lowest_score = fmin(subwords->lowest_score, piece->score);
        if (piece->is_added)
            subwords->starts_added[(unsigned char)spelling.data[0]] = true;
    }
}

bool subwords_finish(struct subwords *subwords, size_t vocabulary)
{
    const struct subword_rules *rules = &subwords->rules;
    size_t most = rules->kind >= SUBWORDS_BYTE_PAIRS ? WORD_MAX_BYTES : PIECE_MAX_BYTES;

    for (uint32_t i = 0; i < subwords->spellings.count; i++) {
        struct span spelling = names_get(&subwords->spellings, i);
        const struct piece *piece = &subwords->pieces[i];

        if (piece->id >= vocabulary || !isfinite(piece->score) || spelling.len > most
            || utf8_valid_prefix(spelling) < spelling.len)
            return false;
    }
    subwords_survey(subwords);
    return rules->unknown < vocabulary && rules->first < vocabulary && rules->last < vocabulary
        && rules->kind <= SUBWORDS_CHARACTER_PAIRS
        && (rules->kind != SUBWORDS_UNIGRAM || charmap_is_sound(buffer_span(&subwords->charmap)));
}

bool is_white_space(int32_t code)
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

struct span subwords_cut_stretch(struct span *rest)
{
    struct span stretch = {rest->data, rest->len < WORD_MAX_BYTES ? rest->len : WORD_MAX_BYTES};

    while (stretch.len < rest->len && (rest->data[stretch.len] & 0xC0) == 0x80)
        stretch.len++;
    *rest = span_after(*rest, stretch.len);
    return stretch;
}

static void encode_words(const struct subwords *subwords, struct span text, struct token_ids *out)
{
    bool unigram = subwords->rules.kind == SUBWORDS_UNIGRAM;
    struct buffer normal = {0};

    if (unigram)
        charmap_apply(buffer_span(&subwords->charmap), text, &normal);
    else
        wordpiece_normalize(&subwords->rules, text, &normal);
    for (struct span rest = buffer_span(&normal); rest.len > 0;) {
        struct span word = cut_word(&rest);

        if (!unigram && word.len > 0)
            wordpiece_encode(subwords, word, out);
        while (unigram && word.len > 0)
            unigram_encode(subwords, subwords_cut_stretch(&word), out);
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

void subwords_encode(const struct subwords *subwords, struct span text, struct token_ids *out)
{
    bool pairs = subwords->rules.kind >= SUBWORDS_BYTE_PAIRS;

    while (text.len > 0) {
        struct span added = find_added(subwords, text);

        (pairs ? pairs_encode : encode_words)(subwords, span_between(text.data, added.data), out);
        if (added.len > 0)
            token_ids_push(out, subwords_find(subwords, added)->id);
        text = span_between(span_end(added), span_end(text));
    }
}

void subwords_save(const struct subwords *subwords, struct archive_writer *writer)
{
    archive_add(writer, "subwords.rules", &subwords->rules, sizeof subwords->rules);
    archive_add_names(writer, "subwords.spellings", &subwords->spellings);
    archive_add(writer, "subwords.pieces", subwords->pieces,
                subwords->spellings.count * sizeof *subwords->pieces);
    archive_add(writer, "subwords.charmap", subwords->charmap.data, subwords->charmap.len);
    archive_add_names(writer, "subwords.merges", &subwords->merges);
}

bool subwords_load(struct subwords *subwords, const struct archive *archive, size_t vocabulary,
                   struct error *err)
{
    *subwords = (struct subwords){0};
    if (!archive_names(archive, "subwords.spellings", &subwords->spellings, err)
        || (archive->version > 1
            && !archive_names(archive, "subwords.merges", &subwords->merges, err)))
        return false;

    size_t count = subwords->spellings.count, charmap_len = 0;
    size_t rules_size =
        archive->version > 1 ? sizeof subwords->rules : offsetof(struct subword_rules, compose);
    const void *rules = archive_exactly(archive, "subwords.rules", rules_size, 1, err);
    const struct piece *pieces =
        archive_exactly(archive, "subwords.pieces", sizeof *pieces, count, err);
    const char *charmap = archive_array(archive, "subwords.charmap", 1, &charmap_len, err);

    if (rules == NULL || pieces == NULL || charmap == NULL)
        return false;
    memcpy(&subwords->rules, rules, rules_size);
    subwords->pieces = memcpy(allocate(count, sizeof *pieces), pieces, count * sizeof *pieces);
    subwords->capacity = count;
    buffer_append(&subwords->charmap, charmap, charmap_len);
    return subwords_finish(subwords, vocabulary)
        || archive_damaged(archive, "subwords.pieces", err);
}

void subwords_free(struct subwords *subwords)
{
    names_free(&subwords->spellings);
    names_free(&subwords->merges);
    buffer_free(&subwords->charmap);
    free(subwords->pieces);
    *subwords = (struct subwords){0};
}
