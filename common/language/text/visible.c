/* Layers of markup nest: a script may print the escapes of the mojibake of a tag. So each layer
 * has a pass, and each pass notes its edits, through which a place is traced back to the raw text.
 * Most posts need no pass at all. */
#include "common/base/bytemask.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/text/rewrite.h"
#include "common/language/text/unicode.h"

/* Offsets before and after a pass. */
struct edit {
    uint32_t from, from_end, to, to_end;
};

enum layer { DECOMPOSED = 1, ESCAPES = 2, MOJIBAKE = 4, MARKUP = 8 };

static const uint8_t LAYERS_OF_ASCII[128] = {
    ['\\'] = ESCAPES, ['&'] = ESCAPES, ['<'] = ESCAPES | MARKUP, ['>'] = MARKUP, ['*'] = MARKUP,
    ['_'] = MARKUP,   ['~'] = MARKUP,  ['|'] = MARKUP,           ['`'] = MARKUP, ['['] = MARKUP,
    [']'] = MARKUP,   ['#'] = MARKUP,  ['!'] = MARKUP,
};

static unsigned layers_at(struct span text, const char *at)
{
    char next = at + 1 < span_end(text) ? at[1] : 0;

    /* The commonest emoji, hashtags and names such as @ana_luz are let through at once. */
    if ((*at == '\xF0' && next == '\x9F') || (*at == '#' && next != ' ')
        || (*at == '_' && next != '_' && at > text.data && is_ascii_alnum(at[-1])))
        return 0;
    if ((unsigned char)*at < 0x80)
        return LAYERS_OF_ASCII[(unsigned char)*at];
    return (at - text.data >= 2 && opens_mojibake(at - 2) ? MOJIBAKE : 0)
        | (may_change_in_nfc(utf8_decode(at, span_end(text)).code) ? DECOMPOSED : 0);
}

/* Looks closely only at a few signs, and at characters that are not Latin-1's letters. */
VECTORISED static unsigned layers_in(struct span text)
{
    unsigned layers = is_bytes_literal(text) ? ESCAPES : 0;

    for (size_t base = 0; base < text.len; base += sizeof(byte_vector)) {
        byte_vector bytes = byte_vector_load(text.data + base), folded = bytes | 0x20;
        /* The lead bytes but 0xC3 come out above 0x42. A sum compiles better than an or. */
        uint64_t suspects = byte_vector_bits(((bytes ^ (signed char)0x81) > 0x42) + (folded > 'z')
                                             + (bytes == '`') + ((bytes | 2) == '>')
                                             + (bytes == '&') + (bytes == '*') + (bytes == '#'));

        for (; suspects != 0; suspects &= suspects - 1) {
            size_t at = base + (size_t)__builtin_ctzll(suspects);

            if (at < text.len)
                layers |= layers_at(text, text.data + at);
        }
    }
    return layers;
}

bool may_look_different(struct span raw)
{
    return layers_in(raw) != 0;
}

static void copy_up_to(struct rewrite *rewrite, const char *at)
{
    buffer_put(rewrite->out, span_between(rewrite->copied, at));
    rewrite->copied = at;
}

static size_t first_edit_of(const struct visible *visible, size_t pass)
{
    return pass > 0 ? visible->pass_ends[pass - 1] : 0;
}

const char *rewrite_as(struct rewrite *rewrite, const char *start, const char *end,
                       struct span replacement)
{
    struct visible *visible = rewrite->visible;

    copy_up_to(rewrite, start);
    RESERVE(visible->edits, visible->capacity, visible->nedits + 1);
    visible->edits[visible->nedits++] =
        (struct edit){start - rewrite->start, end - rewrite->start, rewrite->out->len,
                      rewrite->out->len + replacement.len};
    buffer_put(rewrite->out, replacement);
    return rewrite->copied = end;
}

const char *rewrite_as_gap(struct rewrite *rewrite, const char *start, const char *end, char gap)
{
    copy_up_to(rewrite, start);
    const struct buffer *out = rewrite->out;
    char last = out->len > 0 ? out->data[out->len - 1] : '\n';
    bool is_needless = last == '\n' || last == gap
        || (gap == ' ' && is_ascii_space(rewrite_peek(rewrite, end, 0)));

    return rewrite_as(rewrite, start, end, (struct span){&gap, !is_needless});
}

const char *rewrite_as_code(struct rewrite *rewrite, const char *start, const char *end,
                            int32_t code)
{
    char bytes[4];

    return rewrite_as(rewrite, start, end, character_encode(code, bytes));
}

/* Composes a character with the marks that follow it. */
static const char *read_cluster(struct rewrite *rewrite, const char *at)
{
    struct rune first = utf8_decode(at, rewrite->end);
    const char *start = at, *end = at + first.len, *kept_end = end;

    if (!may_change_in_nfc(first.code))
        return end;
    if (joins_previous(first.code) && start > rewrite->copied)
        for (start--; (*start & 0xC0) == 0x80;)
            start--;
    for (size_t marks = 1; end < rewrite->end; marks++) {
        struct rune next = utf8_decode(end, rewrite->end);

        if (!joins_previous(next.code))
            break;
        end += next.len;
        kept_end = marks < MAX_MARKS ? end : kept_end;
    }
    struct buffer cluster = {0};

    buffer_put(&cluster, span_between(start, kept_end));
    compose_from(&cluster, 0);
    if (!span_equal(buffer_span(&cluster), span_between(start, end)))
        rewrite_as(rewrite, start, end, buffer_span(&cluster));
    buffer_free(&cluster);
    return end;
}

struct pass {
    enum layer layer;
    const char *(*read)(struct rewrite *rewrite, const char *at);
};

/* Composing comes first, so that both forms of a text go the same way, and last, for the marks that
 * were escaped. Text is often misread twice. */
static const struct pass PASSES[] = {
    {DECOMPOSED, read_cluster}, {ESCAPES, read_escape}, {MOJIBAKE, read_mojibake},
    {MOJIBAKE, read_mojibake},  {MARKUP, read_markup},  {DECOMPOSED, read_cluster},
};

static void read_all(struct rewrite *rewrite, const struct pass *pass)
{
    const char *at = rewrite->start, *end = rewrite->end;
    bool is_wrapped = pass->layer == ESCAPES && is_bytes_literal(span_between(at, end));

    if (is_wrapped) {
        at = rewrite_drop(rewrite, at, at + 2);
        rewrite->end--;
    }
    while (at < rewrite->end) {
        unsigned char byte = *at;
        unsigned layers = byte < 0x80 ? LAYERS_OF_ASCII[byte]
            : byte >= 0xC0            ? DECOMPOSED | MOJIBAKE
                                      : 0;
        const char *after = (layers & pass->layer) != 0 ? pass->read(rewrite, at) : at;

        at = after > at ? after : at + 1;
    }
}

static struct rewrite start_pass(struct visible *visible)
{
    struct span text = visible->text;
    struct buffer *out = &visible->copies[visible->npasses % 2];

    out->len = 0;
    return (struct rewrite){.visible = visible,
                            .start = text.data,
                            .end = span_end(text),
                            .copied = text.data,
                            .out = out};
}

/* Returns whether it changed the text. */
static bool finish_pass(struct rewrite *rewrite, bool trims)
{
    struct visible *visible = rewrite->visible;
    struct buffer *out = rewrite->out;

    if (visible->nedits == first_edit_of(visible, visible->npasses))
        return false;
    copy_up_to(rewrite, rewrite->end);
    while (trims && out->len > 0 && is_ascii_space(out->data[out->len - 1]))
        out->len--;
    memset(buffer_reserve(out, VISIBLE_SLACK), 0, VISIBLE_SLACK);
    visible->text = buffer_span(out);
    visible->pass_ends[visible->npasses++] = visible->nedits;
    return true;
}

static bool run_pass(struct visible *visible, const struct pass *pass)
{
    struct rewrite rewrite = start_pass(visible);

    read_all(&rewrite, pass);
    return finish_pass(&rewrite, pass->layer != DECOMPOSED);
}

struct span visible_text(struct visible *visible, struct span raw)
{
    unsigned layers = layers_in(raw);

    visible->raw = visible->text = raw;
    visible->nedits = visible->npasses = 0;
    for (size_t i = 0; layers != 0 && i < COUNT_OF(PASSES); i++)
        if ((layers & PASSES[i].layer) != 0 && run_pass(visible, &PASSES[i]))
            layers = layers_in(visible->text);
    return visible->text;
}

void visible_mark(struct visible *visible, struct span part)
{
    RESERVE(visible->marked, visible->marked_capacity, visible->nmarked + 1);
    struct span *next = &visible->marked[visible->nmarked];

    if (visible->nmarked > 0 && span_trim(span_between(span_end(next[-1]), part.data)).len == 0)
        next[-1] = span_between(next[-1].data, span_end(part));
    else
        visible->marked[visible->nmarked++] = part;
}

bool visible_omit_marked(struct visible *visible, char gap)
{
    _Static_assert(COUNT_OF(PASSES) + 2 == VISIBLE_PASSES, "each omission is a pass");
    struct rewrite rewrite = start_pass(visible);

    for (size_t i = 0; i < visible->nmarked; i++) {
        const char *end = span_end(visible->marked[i]);

        end += rewrite_peek(&rewrite, end, 0) == ' ';
        rewrite_as_gap(&rewrite, visible->marked[i].data, end, gap);
    }
    visible->nmarked = 0;
    return finish_pass(&rewrite, true);
}

/* Where the byte at an offset came from: the start of its source, or the end. */
static size_t trace_back(const struct edit *edits, size_t count, size_t offset, bool wants_end)
{
    size_t low = 0;

    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;

        if (edits[middle].to <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return offset + wants_end;
    const struct edit *edit = &edits[low - 1];

    if (offset < edit->to_end)
        return wants_end ? edit->from_end : edit->from;
    return edit->from_end + (offset - edit->to_end) + wants_end;
}

struct span visible_source(const struct visible *visible, struct span part)
{
    size_t start = (size_t)(part.data - visible->text.data), end = start + part.len;

    for (size_t pass = visible->npasses; pass-- > 0;) {
        const struct edit *edits = visible->edits + first_edit_of(visible, pass);
        size_t count = visible->pass_ends[pass] - first_edit_of(visible, pass);

        start = trace_back(edits, count, start, false);
        end = part.len > 0 ? trace_back(edits, count, end - 1, true) : start;
    }
    return (struct span){visible->raw.data + start, end - start};
}

void visible_free(struct visible *visible)
{
    buffer_free(&visible->copies[0]);
    buffer_free(&visible->copies[1]);
    free(visible->edits);
    free(visible->marked);
    *visible = (struct visible){0};
}
