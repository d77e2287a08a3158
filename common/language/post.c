#include "common/language/post.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/text/unicode.h"
#include "common/language/text/visible.h"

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

/* Where in the raw text the first character of a part of the visible one comes from. */
static const char *origin_of(const struct visible *visible, struct span rest)
{
    struct span first = {rest.data, utf8_decode(rest.data, span_end(rest)).len};

    return visible_differs(visible) ? visible_source(visible, first).data : rest.data;
}

static struct span after_character(struct span text)
{
    return span_after(text, utf8_decode(text.data, span_end(text)).len);
}

/* A token starts only where a person sees something, and never inside a tag or a link's address. */
void post_locate(const struct post *post, struct span *places)
{
    /* A token that is not there costs a search to the end, so only a few may. */
    enum { MOST_MISSES = 8, NEAR = 64 };
    char *copy = memcpy(allocate(post->raw.len + VISIBLE_SLACK, 1), post->raw.data, post->raw.len);
    const char *done = copy, *end = copy + post->raw.len;
    struct visible visible = {0};
    struct span rest = visible_text(&visible, span_between(copy, end));
    size_t misses = 0;

    for (size_t i = 0; i < post->ntokens; i++) {
        size_t reach = misses < MOST_MISSES ? SIZE_MAX : NEAR, len = 0;

        while (rest.len > 0 && origin_of(&visible, rest) < done)
            rest = after_character(rest);
        for (struct span at = rest; at.len > 0 && len == 0 && reach-- > 0;
             at = after_character(at)) {
            const char *start = origin_of(&visible, at);

            len = length_as_typed(span_between(start, end), post->tokens[i].typed);
            done = len > 0 ? start + len : done;
        }
        places[i] = (struct span){post->raw.data + (done - copy) - len, len};
        misses += len == 0;
    }
    visible_free(&visible);
    free(copy);
}
