#include "common/language/text/copies.h"

#include <strings.h>
#include <utf8proc.h>

#include "common/base/hash.h"
#include "common/base/utf8.h"
#include "common/language/text/unicode.h"

static bool is_word(const struct token *token, const char *word)
{
    return token->text.len == strlen(word)
        && strncasecmp(token->text.data, word, token->text.len) == 0;
}

static bool is_incidental(const struct token *token, const struct token *end)
{
    bool before_mention = token + 1 < end && token[1].kind == TOKEN_MENTION;

    /* Corpora write URL in place of a link. */
    return token->kind == TOKEN_MENTION || token->kind == TOKEN_LINK || token->kind > TOKEN_EMOJI
        || is_word(token, "rt") || is_word(token, "url")
        || (before_mention
            && (is_word(token, "via") || is_word(token, "vía") || is_word(token, "mt")));
}

static bool is_punctuation(int32_t code)
{
    utf8proc_category_t category = utf8proc_category(code);

    return category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO;
}

uint64_t copy_key(struct span text, struct tokens *tokens)
{
    uint64_t key = 0;

    tokenize(text, tokens);
    for (size_t i = 0; i < tokens->count; i++) {
        struct span rest = tokens->items[i].text;

        if (is_incidental(&tokens->items[i], tokens->items + tokens->count))
            continue;
        while (rest.len > 0) {
            struct rune rune = utf8_decode(rest.data, span_end(rest));

            key = is_punctuation(rune.code) ? key
                                            : hash_mix(key, (uint64_t)character_lower(rune.code));
            rest = span_after(rest, rune.len);
        }
    }
    /* Posts that are nothing but mentions and links have only those to tell them apart. */
    return (key != 0 ? key : hash_span(text)) | 1;
}
