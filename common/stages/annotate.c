#include "common/stages/annotate.h"

#include "common/base/memory.h"
#include "common/formats/stream/conveyor.h"
#include "common/formats/stream/post_writer.h"
#include "common/formats/stream/relay.h"
#include "common/stages/views.h"

/* A row grows tenfold, and a block of them should stay in the processor's cache. */
enum { BLOCK_ROWS = 128 };

struct annotator {
    struct stage stage;
    const struct extractor *extractor;
    enum annotation annotation;
    uint32_t text_column, id_column;
    struct relay relay;
};

struct worker {
    const struct annotator *annotator;
    struct post_maker maker;
    struct buffer unescaped;
};

static bool start(struct stage *stage, const struct stream *in, struct output *out,
                  struct error *err)
{
    struct annotator *annotator = (struct annotator *)stage;
    struct names added = {0};

    annotator->id_column = stream_column(in, "id");
    annotator->text_column = stream_column(in, "raw");
    if (annotator->text_column == NO_COLUMN
        && !stream_require(in, "text", &annotator->text_column, err))
        return false;
    if (annotator->annotation != ANNOTATE_FEATURES) {
        buffer_puts(&out->pending,
                    annotator->annotation == ANNOTATE_TOKENS ? TOKENS_HEADER : MATCHES_HEADER);
        return output_end_row(out, err);
    }
    post_columns_add(&added, annotator->extractor);

    bool ok = relay_choose(&annotator->relay, in, NULL, err)
        && relay_put_header(&annotator->relay, in, &added, out, err);

    names_free(&added);
    return ok;
}

static void *open_worker(const struct stage *stage)
{
    static const struct needs only_tokens = {.tokens = TOKENS_ANALYSED};
    struct worker *worker = allocate(1, sizeof *worker);

    worker->annotator = (const struct annotator *)stage;
    post_maker_open(&worker->maker, worker->annotator->extractor, &only_tokens);
    return worker;
}

static void close_worker(void *state)
{
    struct worker *worker = state;

    post_maker_close(&worker->maker);
    buffer_free(&worker->unescaped);
    free(worker);
}

static void put_details(struct worker *worker, const struct stream *rows, struct span text,
                        struct buffer *out)
{
    const struct annotator *annotator = worker->annotator;
    struct extraction *extraction = worker->maker.extraction;
    const struct parse *parse = extract(extraction, text);
    char number[NUMBER_ROOM];
    struct span id = annotator->id_column != NO_COLUMN
        ? rows->cells[annotator->id_column]
        : span_between(number, format_integer(number, rows->line_number - 1));

    if (annotator->annotation == ANNOTATE_TOKENS)
        put_token_rows(out, id, parse);
    else
        put_match_rows(out, id, &extraction->tally);
    tally_measure(&extraction->tally);
}

static bool run(void *state, struct stream *rows, struct buffer *out, struct error *err)
{
    struct worker *worker = state;
    const struct annotator *annotator = worker->annotator;
    struct span text;

    while (stream_next(rows, err)
           && stream_text(rows, annotator->text_column, &worker->unescaped, &text, err)) {
        if (annotator->annotation != ANNOTATE_FEATURES) {
            put_details(worker, rows, text, out);
            continue;
        }
        post_make(&worker->maker, text);
        relay_row(&annotator->relay, rows, out);
        post_put_cells(out, &worker->maker);
        buffer_putc(out, '\n');
    }
    return !error_is_set(err);
}

bool annotate_stream(const struct extractor *extractor, enum annotation annotation,
                     struct output *out, struct error *err)
{
    struct annotator annotator = {
        .stage = {BLOCK_ROWS, start, open_worker, close_worker, run},
        .extractor = extractor,
        .annotation = annotation,
    };
    struct stream *in = stream_open(NULL, out, err);
    bool ok = in != NULL && convey_stream(&annotator.stage, in, extractor->nthreads, out, err);

    relay_free(&annotator.relay);
    stream_close(in);
    return ok;
}
