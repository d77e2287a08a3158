#include "common/learning/bert/wordpiece.h"

#include <ctype.h>
#include <utf8proc.h>

#include "common/base/utf8.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD, DOTTED_CAPITAL_I = 0x130, MAX_DECOMPOSITION = 8 };

static bool is_control(int32_t code)
{
    utf8proc_category_t category = utf8proc_category(code);

    if (code == '\t' || code == '\n' || code == '\r')
        return false;
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF
        || category == UTF8PROC_CATEGORY_CO || code == REPLACEMENT_CHARACTER;
}

/* The ranges are those of `tokenizers`, which starts extension E late. */
static bool is_ideograph(int32_t code)
{
    static const int32_t ranges[][2] = {
        {0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},   {0x20000, 0x2A6DF},
        {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F},
    };

    for (size_t i = 0; i < COUNT_OF(ranges) && code >= ranges[i][0]; i++)
        if (code <= ranges[i][1])
            return true;
    return false;
}

/* To BERT, every ASCII symbol is punctuation. */
static bool is_punctuation(int32_t code)
{
    utf8proc_category_t category = utf8proc_category(code);

    return code < 0x80 ? ispunct(code) != 0
                       : category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO;
}

static void put_character(const struct subword_rules *rules, int32_t code, struct buffer *out)
{
    bool alone = (rules->kind == SUBWORDS_WORDPIECE && is_punctuation(code))
        || (rules->isolate_ideographs && is_ideograph(code));

    if (alone)
        buffer_putc(out, ' ');
    if (rules->lowercase && code == DOTTED_CAPITAL_I)
        buffer_puts(out, "i\u0307"); /* the one letter whose lower case is two characters */
    else
        utf8_append(out, rules->lowercase ? utf8proc_tolower(code) : code);
    if (alone)
        buffer_putc(out, ' ');
}

static void put_unaccented(const struct subword_rules *rules, int32_t code, struct buffer *out)
{
    int32_t parts[MAX_DECOMPOSITION];
    utf8proc_ssize_t count =
        utf8proc_decompose_char(code, parts, MAX_DECOMPOSITION, UTF8PROC_DECOMPOSE, NULL);

    for (utf8proc_ssize_t i = 0; i < count; i++)
        if (utf8proc_category(parts[i]) != UTF8PROC_CATEGORY_MN)
            put_character(rules, parts[i], out);
}

void wordpiece_normalize(const struct subword_rules *rules, struct span text, struct buffer *out)
{
    while (text.len > 0) {
        struct rune rune = utf8_decode(text.data, span_end(text));

        text = span_after(text, rune.len);
        if (!(rules->drop_controls && is_control(rune.code)))
            (rules->strip_accents ? put_unaccented : put_character)(rules, rune.code, out);
    }
}

/* Takes the longest piece from the start of rest, or returns NULL. Inside a word, pieces are
 * spelt with "##" before them. */
static const struct piece *cut_piece(const struct subwords *subwords, struct span *rest,
                                     bool inside)
{
    char spelling[2 + PIECE_MAX_BYTES] = "##";
    size_t mark = inside ? 2 : 0;
    size_t len = rest->len < subwords->longest ? rest->len : subwords->longest;

    memcpy(spelling + mark, rest->data, len);
    for (; len > 0; len--) {
        const struct piece *piece = subwords_find(subwords, (struct span){spelling, mark + len});

        if (piece != NULL) {
            *rest = span_after(*rest, len);
            return piece;
        }
    }
    return NULL;
}

static bool encode_pieces(const struct subwords *subwords, struct span word, struct token_ids *out)
{
    for (bool inside = false; word.len > 0; inside = true) {
        const struct piece *piece = cut_piece(subwords, &word, inside);

        if (piece == NULL)
            return false;
        token_ids_push(out, piece->id);
    }
    return true;
}

void wordpiece_encode(const struct subwords *subwords, struct span word, struct token_ids *out)
{
    size_t before = out->count;

    if (utf8_length(word) > subwords->rules.max_word_characters
        || !encode_pieces(subwords, word, out)) {
        out->count = before;
        token_ids_push(out, subwords->rules.unknown);
    }
}
