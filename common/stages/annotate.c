#include "common/stages/annotate.h"

#include "common/base/notice.h"
#include "common/formats/stream/relay.h"

static bool put_header(const struct catalogue *catalogue, const struct stream *in, enum view view,
                       struct relay *relay, struct output *out, struct error *err)
{
    struct names added = {0};

    if (view != VIEW_FEATURES) {
        buffer_puts(&out->pending, view == VIEW_TOKENS ? TOKENS_HEADER : MATCHES_HEADER);
        return output_end_row(out, err);
    }
    for (size_t i = 0; i < catalogue->count; i++)
        names_add(&added, span_of(catalogue->columns[i].name));
    for (size_t i = 0; i < COUNT_OF(TOKEN_COLUMNS); i++)
        names_add(&added, span_of(TOKEN_COLUMNS[i]));
    bool ok = relay_header(relay, in, &added, NULL, out, err);

    names_free(&added);
    return ok;
}

static void put_details(struct tally *tally, const struct post *post, const struct stream *in,
                        enum view view, struct buffer *out)
{
    uint32_t id_column = stream_column(in, "id");
    char number[NUMBER_ROOM];
    struct span id = id_column != NO_COLUMN
        ? in->cells[id_column]
        : span_between(number, format_integer(number, in->line_number - 1));

    if (view == VIEW_TOKENS)
        put_token_rows(out, id, post);
    else
        put_match_rows(out, id, tally);
    tally_clear(tally);
}

bool annotate(struct extractor *extractor, struct stream *in, enum view view, struct output *out,
              struct error *err)
{
    uint32_t column = stream_column(in, "raw");
    struct relay relay = {0};
    struct buffer scratch = {0};
    struct span text;
    bool ok = (column != NO_COLUMN || stream_require(in, "text", &column, err))
        && put_header(&extractor->catalogue, in, view, &relay, out, err);

    output_write_behind(out);
    while (ok && stream_next(in, err) && stream_text(in, column, &scratch, &text, err)) {
        const struct post *post = extract(extractor, text);

        if (view == VIEW_FEATURES) {
            relay_row(&relay, in, &out->pending);
            tally_write(&extractor->tally, &out->pending);
            put_token_cells(&out->pending, post);
            buffer_putc(&out->pending, '\n');
        } else {
            put_details(&extractor->tally, post, in, view, &out->pending);
        }
        ok = output_commit(out, err);
        notice_rows(in->line_number - 1);
    }
    relay_free(&relay);
    buffer_free(&scratch);
    return !error_is_set(err);
}
