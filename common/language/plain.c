#include "common/language/plain.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/text/unicode.h"

static void put_word(struct buffer *out, const struct token *token)
{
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
    tokenize(text, &plain->cut);
    RESERVE(plain->items, plain->capacity, plain->cut.count + 1);
    plain->words.len = 0;
    for (size_t i = 0; i < plain->cut.count; i++) {
        size_t start = plain->words.len;

        put_word(&plain->words, &plain->cut.items[i]);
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
