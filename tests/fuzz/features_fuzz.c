/* A text, through the readers of markup, the extractor and each of its views. */
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/formats/stream/post_reader.h"
#include "common/formats/stream/post_writer.h"
#include "common/language/text/clean.h"
#include "common/stages/views.h"
#include "tests/fuzz/support.h"

static size_t count_byte(struct span text, char byte)
{
    size_t count = 0;

    for (size_t i = 0; i < text.len; i++)
        count += text.data[i] == byte;
    return count;
}

/* Spans are found in the raw text through this. */
static void require_slices_in_order(const struct parse *post, struct span text)
{
    const char *done = text.data;

    for (const struct term *term = post->terms; term < post->terms + post->count; term++) {
        fuzz_require(term->typed.len > 0 && term->typed.data >= done);
        fuzz_require(term_form(term).len > 0 && term_lemma(term).len > 0);
        done = span_end(term->typed);
    }
    fuzz_require(done <= span_end(text));
}

static void require_clean(struct span text)
{
    struct buffer cleaned = {0};

    fuzz_require(clean_text(text, &cleaned));
    fuzz_require(utf8_valid_prefix(buffer_span(&cleaned)) == cleaned.len);
    buffer_free(&cleaned);
}

static struct buffer row_of(struct post_maker *maker, struct span text)
{
    const struct parse *post = extract(maker->extraction, text);
    struct tally *tally = &maker->extraction->tally;
    struct buffer row = {0}, views = {0};

    require_slices_in_order(post, text);
    put_token_rows(&views, SPAN("1"), post);
    fuzz_require(count_byte(buffer_span(&views), '\n') == post->count);
    put_match_rows(&views, SPAN("1"), tally);
    fuzz_require(utf8_valid_prefix(buffer_span(&views)) == views.len);
    buffer_free(&views);

    tally_measure(tally);
    post_make(maker, text);
    post_put_cells(&row, maker);
    fuzz_require(count_byte(buffer_span(&row), '\t')
                 == tally->catalogue->count + COUNT_OF(TOKEN_COLUMNS));
    fuzz_require(count_byte(buffer_span(&row), ' ')
                 == (post->count - (post->count > 0)) * COUNT_OF(TOKEN_COLUMNS));
    fuzz_require(utf8_valid_prefix(buffer_span(&row)) == row.len);
    return row;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct needs needs = {.tokens = TOKENS_ANALYSED};
    static struct post_maker maker;
    struct error err = {0};

    if (maker.extraction == NULL) {
        struct extractor *extractor =
            extractor_open(&(struct extractor_options){.keeps_matches = true}, &err);

        fuzz_require(extractor != NULL);
        post_maker_open(&maker, extractor, &needs);
    }

    /* The stream's reader refuses what is not UTF-8. */
    size_t len = utf8_valid_prefix((struct span){(const char *)data, size});
    char *text = allocate(len + TEXT_SLACK, 1);

    memcpy(text, data, len);
    require_clean((struct span){text, len});
    struct buffer first = row_of(&maker, (struct span){text, len});

    /* Neither the cache of words nor the bytes after the text may matter. */
    memset(text + len, 'a', TEXT_SLACK);
    struct buffer second = row_of(&maker, (struct span){text, len});

    fuzz_require(span_equal(buffer_span(&first), buffer_span(&second)));
    buffer_free(&first);
    buffer_free(&second);
    free(text);
    return 0;
}
