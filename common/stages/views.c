/* How an analysed post is written down. */
#include "common/base/memory.h"
#include "common/formats/stream/escape.h"
#include "common/language/features/context.h"
#include "common/stages/annotate.h"

const char *const TOKEN_COLUMNS[5] = {"tok.word", "tok.lemma", "tok.tag", "tok.role", "tok.raw"};

const char TOKENS_HEADER[] = "id\ttoken\tword\tlemma\ttag\tgender\tnumber\tperson\ttense\tmood\t"
                             "degree\tenclitics\trole";
const char MATCHES_HEADER[] = "id\tfeature\tcount\twords";

static const struct short_name ROLE_NAMES[NROLES] = {
    [ROLE_NONE] = SHORT_NAME("-"),
    [ROLE_INSULT_YOU] = SHORT_NAME("insult.you"),
    [ROLE_INSULT_THIRD] = SHORT_NAME("insult.third"),
    [ROLE_INSULT_GROUP] = SHORT_NAME("insult.group"),
    [ROLE_INSULT] = SHORT_NAME("insult"),
    [ROLE_INSULT_SELF] = SHORT_NAME("insult.self"),
    [ROLE_INSULT_THING] = SHORT_NAME("insult.thing"),
    [ROLE_INSULT_NEGATED] = SHORT_NAME("insult.negated"),
    [ROLE_THREAT] = SHORT_NAME("threat"),
    [ROLE_WISH] = SHORT_NAME("wish"),
    [ROLE_COMMAND] = SHORT_NAME("command"),
    [ROLE_DISMISSAL] = SHORT_NAME("dismissal"),
    [ROLE_SEXUAL] = SHORT_NAME("sexual"),
    [ROLE_DEHUMANISING] = SHORT_NAME("dehumanising"),
    [ROLE_SWEAR_PRAISE] = SHORT_NAME("swear.praise"),
    [ROLE_SWEAR_COMPLAINT] = SHORT_NAME("swear.complaint"),
    [ROLE_SWEAR_EXCLAMATION] = SHORT_NAME("swear.exclamation"),
    [ROLE_SWEAR_INTENSIFIER] = SHORT_NAME("swear.intensifier"),
    [ROLE_SWEAR] = SHORT_NAME("swear"),
    [ROLE_VIOLENCE] = SHORT_NAME("violence"),
    [ROLE_IDENTITY] = SHORT_NAME("identity"),
    [ROLE_NEGATION] = SHORT_NAME("negation"),
    [ROLE_PERSON] = SHORT_NAME("person"),
    [ROLE_NEGATIVE] = SHORT_NAME("negative"),
    [ROLE_POSITIVE] = SHORT_NAME("positive"),
    [ROLE_YOU] = SHORT_NAME("you"),
    [ROLE_ME] = SHORT_NAME("me"),
};

enum layer { WORDS, LEMMAS, TAGS, ROLES, AS_TYPED };

/* WORD_TEXT_SLACK bytes of an entry are readable. */
ALWAYS_INLINE struct span entry_of(const struct term *term, enum layer layer)
{
    const struct short_name *name =
        layer == TAGS ? &CLASS_NAMES[term->morphology.class] : &ROLE_NAMES[term->role];

    return layer == WORDS   ? term_form(term)
        : layer == LEMMAS   ? term_lemma(term)
        : layer == AS_TYPED ? term->typed
                            : (struct span){name->text, name->len};
}

/* An entry is escaped, and holds no space: "p u t o" becomes "p_u_t_o". */
static void put_layer_carefully(struct buffer *out, const struct post *post, enum layer layer)
{
    for (size_t i = 0; i < post->count; i++) {
        buffer_putc(out, i == 0 ? '\t' : ' ');
        size_t start = out->len;

        cell_put(out, entry_of(&post->terms[i], layer));
        for (; start < out->len; start++)
            if (out->data[start] == ' ')
                out->data[start] = '_';
    }
}

/* A copy of fixed size needs no branch on the length; the next entry overwrites the excess. */
ALWAYS_INLINE char *put_layer(char *at, const struct post *post, enum layer layer)
{
    const struct term *end = post->terms + post->count;
    char *start = at;

    for (const struct term *term = post->terms; term < end; term++) {
        struct span entry = entry_of(term, layer);

        *at++ = ' ';
        memcpy(at, entry.data, WORD_TEXT_SLACK);
        if (entry.len > WORD_TEXT_SLACK)
            memcpy(at, entry.data, entry.len);
        at += entry.len;
    }
    *start = '\t';
    return at + (post->count == 0);
}

static bool needs_care(const struct post *post)
{
    unsigned quirks = 0;

    for (size_t i = 0; i < post->count; i++)
        quirks |= post->terms[i].quirks;
    return (quirks & QUIRK_SPACED) != 0 || memchr(post->text.data, '\\', post->text.len) != NULL;
}

void put_token_cells(struct buffer *out, const struct post *post)
{
    if (needs_care(post)) {
        for (enum layer layer = WORDS; layer <= AS_TYPED; layer++)
            put_layer_carefully(out, post, layer);
        return;
    }
    char *at =
        buffer_reserve(out, (post->count + 1) * 3 * sizeof(struct spelling) + post->text.len);

    at = put_layer(at, post, WORDS);
    at = put_layer(at, post, LEMMAS);
    at = put_layer(at, post, TAGS);
    at = put_layer(at, post, ROLES);
    at = put_layer(at, post, AS_TYPED);
    out->len = (size_t)(at - out->data);
}

static void put_cell(struct buffer *out, struct span text)
{
    buffer_putc(out, '\t');
    cell_put(out, text);
}

void put_token_rows(struct buffer *out, struct span id, const struct post *post)
{
    static const char *const small_numbers[] = {"", "1", "2", "3"};

    for (const struct term *term = post->terms; term < post->terms + post->count; term++) {
        struct morphology is = term->morphology;
        const char *const details[] = {
            CLASS_NAMES[is.class].text, GENDER_NAMES[is.gender],   NUMBER_NAMES[is.number],
            small_numbers[is.person],   TENSE_NAMES[is.tense],     MOOD_NAMES[is.tense],
            DEGREE_NAMES[is.degree],    small_numbers[is.clitics], ROLE_NAMES[term->role].text};

        buffer_put(out, id);
        put_cell(out, term->typed);
        put_cell(out, term_form(term));
        put_cell(out, term_lemma(term));
        for (size_t i = 0; i < COUNT_OF(details); i++)
            put_cell(out, span_of(details[i]));
        buffer_putc(out, '\n');
    }
}

static int by_column_then_place(const void *left, const void *right)
{
    const struct match *a = left, *b = right;

    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

void put_match_rows(struct buffer *out, struct span id, struct tally *tally)
{
    if (tally->nmatches > 0)
        qsort(tally->matches, tally->nmatches, sizeof *tally->matches, by_column_then_place);
    for (size_t i = 0; i < tally->nmatches; i++) {
        const struct match *match = &tally->matches[i];

        if (i == 0 || match[-1].column != match->column) {
            buffer_put(out, id);
            put_cell(out, span_of(tally->catalogue->columns[match->column].name));
            buffer_putc(out, '\t');
            buffer_put_integer(out, tally->counts[match->column]);
            buffer_putc(out, '\t');
        }
        cell_put(out, span_between(match->first->typed.data, span_end(match->last->typed)));
        buffer_puts(out,
                    i + 1 < tally->nmatches && match[1].column == match->column ? " | " : "\n");
    }
}
