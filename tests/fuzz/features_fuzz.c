/* A text, through the extractor and each of its views. */
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/stages/annotate.h"
#include "tests/fuzz/support.h"

static size_t count_byte(struct span text, char byte)
{
    size_t count = 0;

    for (size_t i = 0; i < text.len; i++)
        count += text.data[i] == byte;
    return count;
}

static struct buffer row_of(struct extractor *extractor, struct span text)
{
    const struct parse *post = extract(extractor, text);
    struct buffer row = {0}, views = {0};

    put_token_rows(&views, SPAN("1"), post);
    fuzz_require(count_byte(buffer_span(&views), '\n') == post->count);
    put_match_rows(&views, SPAN("1"), &extractor->tally);
    fuzz_require(utf8_valid_prefix(buffer_span(&views)) == views.len);
    buffer_free(&views);

    tally_write(&extractor->tally, &row);
    put_token_cells(&row, post);
    fuzz_require(count_byte(buffer_span(&row), '\t')
                 == extractor->catalogue.count + COUNT_OF(TOKEN_COLUMNS));
    fuzz_require(count_byte(buffer_span(&row), ' ')
                 == (post->count - (post->count > 0)) * COUNT_OF(TOKEN_COLUMNS));
    fuzz_require(utf8_valid_prefix(buffer_span(&row)) == row.len);
    return row;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct extractor *extractor;
    struct error err = {0};

    if (extractor == NULL)
        extractor = extractor_open(&(struct extractor_options){.keeps_matches = true}, &err);
    fuzz_require(extractor != NULL);

    /* The stream's reader refuses what is not UTF-8. */
    size_t len = utf8_valid_prefix((struct span){(const char *)data, size});
    char *text = allocate(len + TEXT_SLACK, 1);

    memcpy(text, data, len);
    struct buffer first = row_of(extractor, (struct span){text, len});

    /* Neither the cache of words nor the bytes after the text may matter. */
    memset(text + len, 'a', TEXT_SLACK);
    struct buffer second = row_of(extractor, (struct span){text, len});

    fuzz_require(span_equal(buffer_span(&first), buffer_span(&second)));
    buffer_free(&first);
    buffer_free(&second);
    free(text);
    return 0;
}
