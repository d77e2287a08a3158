#include "common/learning/bert/reading.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/text/unicode.h"
#include "common/language/text/visible.h"

/* The word being put together. */
struct word {
    struct buffer text;
    uint32_t owner;
    size_t owner_len;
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

    if (text.len == 0 || span_is(text, " "))
        return true;

    bool more = reader->take(reader->context, text, word->owner);

    word->text.len = word->owner_len = 0;
    buffer_putc(&word->text, ' ');
    return more;
}

/* Invisible characters would split a word, but those inside an emoji are part of it. */
static void put_typed(struct buffer *out, struct span text, bool lower)
{
    while (text.len > 0) {
        struct span emoji = span_between(text.data, emoji_end(text.data, span_end(text)));
        struct rune rune = utf8_decode(text.data, span_end(text));

        if (emoji.len > 0)
            buffer_put(out, emoji);
        else if (character_class(rune.code) != CHARACTER_INVISIBLE)
            utf8_append(out, lower ? character_lower(rune.code) : rune.code);
        text = span_after(text, emoji.len > 0 ? emoji.len : rune.len);
    }
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r';
}

/* Takes what comes before the next blank, which may be nothing, and that blank. */
static struct span cut_at_blank(struct span *rest)
{
    struct span typed = {rest->data, 0};

    while (typed.len < rest->len && !is_blank(typed.data[typed.len]))
        typed.len++;
    *rest = span_after(*rest, typed.len + (typed.len < rest->len));
    return typed;
}

static void read_raw(const struct word_reader *reader, const struct post *post, struct word *word)
{
    size_t ntokens = reader->owned ? post->ntokens : 0;
    struct span *places = allocate(ntokens, sizeof *places);
    struct visible visible = {0};
    struct span rest = reader->keeps_markup ? post->raw : visible_text(&visible, post->raw);
    uint32_t next = 0;

    if (reader->owned)
        post_locate(post, places);
    do {
        struct span typed = cut_at_blank(&rest);

        put_typed(&word->text, typed, reader->reading == READING_LOWER);
        if (next < ntokens && typed.len > 0 && visible_differs(&visible))
            typed = visible_source(&visible, typed);
        for (; next < ntokens && places[next].data < span_end(typed); next++)
            claim(word, next, places[next].len);
    } while (end_word(reader, word) && rest.len > 0);
    visible_free(&visible);
    free(places);
}

/* Punctuation is spaced as in print, whatever the writer did. */
static bool is_joined(struct span before, struct span after)
{
    return span_starts(before, "¿") || span_starts(before, "¡") || span_is(before, "(")
        || span_starts(after, "…") || span_is(after, ")") || span_is(after, ":")
        || span_is(after, ";") || (after.data[0] != '\0' && strchr(",.!?", after.data[0]) != NULL);
}

static void read_repaired(const struct word_reader *reader, const struct post *post,
                          struct word *word)
{
    for (uint32_t i = 0; i < post->ntokens; i++) {
        struct span token = post->tokens[i].word;
        bool goes_on = i + 1 < post->ntokens && is_joined(token, post->tokens[i + 1].word);

        buffer_put(&word->text, token);
        claim(word, i, token.len);
        if (!goes_on && !end_word(reader, word))
            return;
    }
}

void read_words(const struct word_reader *reader, const struct post *post)
{
    struct word word = {0};

    (reader->reading == READING_REPAIRED ? read_repaired : read_raw)(reader, post, &word);
    buffer_free(&word.text);
}
