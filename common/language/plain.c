#include "common/language/plain.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/text/unicode.h"

/* Whether it is a long number, or one group of a number that is long in all: "55 1234 5678". */
static bool is_private_figure(const struct tokens *tokens, size_t index)
{
    size_t digits = 0;

    for (size_t i = index > 2 ? index - 2 : 0; i <= index + 2 && i < tokens->count; i++)
        if (tokens->items[i].kind == TOKEN_NUMBER)
            digits += count_digits(tokens->items[i].text);
    return digits >= PRIVATE_DIGITS;
}

static void put_word(struct buffer *out, const struct tokens *tokens, size_t index)
{
    const struct token *token = &tokens->items[index];

    if (token->kind == TOKEN_NUMBER ? is_private_figure(tokens, index)
                                    : token->text.len > PRIVATE_DIGITS && token->kind < TOKEN_NUMBER
                && count_digits(token->text) >= PRIVATE_DIGITS) {
        buffer_puts(out, token->kind == TOKEN_NUMBER ? "<number>" : "<code>");
        return;
    }
    if (token->kind == TOKEN_MENTION || token->kind == TOKEN_LINK) {
        buffer_puts(out, token->kind == TOKEN_MENTION ? "@user" : "<link>");
        return;
    }
    for (const char *at = token->text.data; at < span_end(token->text);) {
        if (*at >= 'a' && *at <= 'z') {
            buffer_putc(out, *at++);
            continue;
        }
        struct rune rune = utf8_decode(at, span_end(token->text));

        utf8_append(out, character_lower(rune.code));
        at += rune.len;
    }
}

void plain_tokens_make(struct plain_tokens *plain, struct span text, struct post *post)
{
    plain->cut.most = POST_MAX_TOKENS;
    tokenize(text, &plain->cut);
    RESERVE(plain->items, plain->capacity, plain->cut.count + 1);
    plain->words.len = 0;
    for (size_t i = 0; i < plain->cut.count; i++) {
        size_t start = plain->words.len;

        put_word(&plain->words, &plain->cut, i);
        plain->items[i] = (struct post_token){.word.len = plain->words.len - start,
                                              .typed = plain->cut.items[i].text};
    }
    buffer_reserve(&plain->words, WORD_SLACK);

    /* Only now has the buffer stopped moving. */
    const char *next = plain->words.data;

    for (struct post_token *token = plain->items; token < plain->items + plain->cut.count;
         token++) {
        token->word.data = next;
        token->lemma = token->word;
        next += token->word.len;
    }
    post->tokens = plain->items;
    post->ntokens = plain->cut.count;
}

void plain_tokens_free(struct plain_tokens *plain)
{
    free(plain->items);
    tokens_free(&plain->cut);
    buffer_free(&plain->words);
    *plain = (struct plain_tokens){0};
}
