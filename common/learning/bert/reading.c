#include "common/learning/bert/reading.h"

#include <utf8proc.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/text/unicode.h"

/* The word being put together. */
struct word {
    struct buffer text;
    uint32_t owner;
    size_t owner_len;
    bool has_accent; /* apart from its letter */
};

static void claim(struct word *word, uint32_t token, size_t len)
{
    if (len > word->owner_len) {
        word->owner = token;
        word->owner_len = len;
    }
}

/* Hands the word over, unless it is empty, and starts the next. */
static bool end_word(const struct word_reader *reader, struct word *word)
{
    struct span text = buffer_span(&word->text);
    utf8proc_uint8_t *composed = NULL;

    if (text.len == 0 || span_is(text, " "))
        return true;

    utf8proc_ssize_t len = !(reader->composes && word->has_accent)
        ? -1
        : utf8proc_map((const utf8proc_uint8_t *)text.data, (utf8proc_ssize_t)text.len, &composed,
                       UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    bool more =
        reader->take(reader->context,
                     len >= 0 ? (struct span){(char *)composed, (size_t)len} : text, word->owner);

    free(composed);
    word->text.len = word->owner_len = 0;
    word->has_accent = false;
    buffer_putc(&word->text, ' ');
    return more;
}

/* Invisible characters would split a word, but those inside an emoji are part of it. Returns how
 * many bytes it took. */
static size_t put_character(struct word *word, struct span text, bool lower)
{
    struct span emoji = span_between(text.data, emoji_end(text.data, span_end(text)));
    struct rune rune = utf8_decode(text.data, span_end(text));

    if (emoji.len > 0) {
        buffer_put(&word->text, emoji);
        return emoji.len;
    }
    if (character_class(rune.code) != CHARACTER_INVISIBLE)
        utf8_append(&word->text, lower ? character_lower(rune.code) : rune.code);
    word->has_accent |= rune.code >= 0x300 && rune.code < 0x370;
    return rune.len;
}

static bool read_raw(const struct word_reader *reader, const struct post *post, struct word *word)
{
    size_t ntokens = reader->owned ? post->ntokens : 0;
    struct span *places = allocate(ntokens, sizeof *places);
    uint32_t next = 0;
    bool more = true;

    if (reader->owned)
        post_locate(post, places);
    for (struct span rest = post->raw; more && rest.len > 0;) {
        char byte = rest.data[0];

        if (byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r') {
            more = end_word(reader, word);
            rest = span_after(rest, 1);
            continue;
        }
        rest = span_after(rest, put_character(word, rest, reader->reading == READING_LOWER));
        for (; next < ntokens && places[next].data < rest.data; next++)
            claim(word, next, places[next].len);
    }
    free(places);
    return more;
}

/* Punctuation is spaced as in print, whatever the writer did. */
static bool is_joined(struct span before, struct span after)
{
    return span_starts(before, "¿") || span_starts(before, "¡") || span_is(before, "(")
        || span_starts(after, "…") || span_is(after, ")") || span_is(after, ":")
        || span_is(after, ";") || (after.data[0] != '\0' && strchr(",.!?", after.data[0]) != NULL);
}

static bool read_repaired(const struct word_reader *reader, const struct post *post,
                          struct word *word)
{
    for (uint32_t i = 0; i < post->ntokens; i++) {
        struct span token = post->tokens[i].word;

        if (i > 0 && !is_joined(post->tokens[i - 1].word, token) && !end_word(reader, word))
            return false;
        buffer_put(&word->text, token);
        claim(word, i, token.len);
    }
    return true;
}

void read_words(const struct word_reader *reader, const struct post *post)
{
    struct word word = {0};

    if ((reader->reading == READING_REPAIRED ? read_repaired : read_raw)(reader, post, &word))
        end_word(reader, &word);
    buffer_free(&word.text);
}
