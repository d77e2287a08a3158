#include "common/language/post.h"

#include "common/base/utf8.h"
#include "common/language/text/unicode.h"

const char *const NOTE_NAMES[NNOTES] = {"", "empty", "not_spanish", "error"};

struct needs needs_copy(const struct needs *needs)
{
    struct needs copy = *needs;

    copy.features = copy.origins = (struct names){0};
    names_add_all(&copy.origins, &needs->origins);
    names_add_all(&copy.features, &needs->features);
    return copy;
}

void needs_free(struct needs *needs)
{
    names_free(&needs->features);
    names_free(&needs->origins);
}

/* How much of the text the token is, or 0. A token has _ for a space, and may be in lower case. */
static size_t length_as_typed(struct span text, struct span token)
{
    size_t len = 0;

    while (token.len > 0 && len < text.len) {
        struct rune found = utf8_decode(text.data + len, span_end(text));
        struct rune wanted = utf8_decode(token.data, span_end(token));

        if (wanted.code != found.code
            && wanted.code != (found.code == ' ' ? '_' : character_lower(found.code)))
            return 0;
        len += found.len;
        token = span_after(token, wanted.len);
    }
    return token.len == 0 ? len : 0;
}

void post_locate(const struct post *post, struct span *places)
{
    /* A token that is not there costs a search to the end, so only a few may. */
    enum { MOST_MISSES = 8, NEAR = 64 };
    struct span rest = post->raw;
    size_t misses = 0;

    for (size_t i = 0; i < post->ntokens; i++) {
        size_t reach = misses < MOST_MISSES || rest.len < NEAR ? rest.len : NEAR;
        size_t gap = 0, len = 0;

        while (gap < reach
               && (len = length_as_typed(span_after(rest, gap), post->tokens[i].typed)) == 0)
            gap += utf8_decode(rest.data + gap, span_end(rest)).len;
        places[i] = (struct span){rest.data + (len > 0 ? gap : 0), len};
        rest = span_between(span_end(places[i]), span_end(rest));
        misses += len == 0;
    }
}
