/* The part of stream.h that knows what columns mean. */
#include "common/base/utf8.h"
#include "common/formats/stream/escape.h"
#include "common/formats/stream/stream.h"

static const struct {
    const char *prefix;
    const char *cure;
} ORIGINS[] = {
    {"lf.", "pipe the stream through umustats, with the word lists and options used in training"},
    {"tok.", "pipe the stream through umustats"},
    {"emb.", "pipe the stream through embed"},
    {"label", "give normalize labelled data, if need be with --label-column or --labels"},
    {"prediction", "pipe the stream through svmpredict or nnpredict"},
    {"probability", "pipe the stream through svmpredict or nnpredict"},
    {"score", "pipe the stream through svmpredict or nnpredict"},
    {"text", "pipe the input through normalize"},
    {"raw", "pipe the input through normalize"},
    {"", "check the header"},
};

uint32_t stream_column(const struct stream *in, const char *name)
{
    return names_find(&in->columns, span_of(name));
}

bool stream_require(const struct stream *in, const char *name, uint32_t *column, struct error *err)
{
    size_t origin = 0;

    *column = stream_column(in, name);
    if (*column != NO_COLUMN)
        return true;
    while (!span_starts(span_of(name), ORIGINS[origin].prefix))
        origin++;
    return error_at(err, in->name, 1, "no column \"%s\"; %s", name, ORIGINS[origin].cure);
}

bool stream_text(const struct stream *in, uint32_t column, struct buffer *scratch,
                 struct span *text, struct error *err)
{
    *text = cell_text(in->cells[column], scratch);
    return utf8_valid_prefix(*text) == text->len
        || error_at(err, in->name, in->line_number,
                    "invalid UTF-8 in column \"%s\"; convert the input with normalize --encoding",
                    names_get(&in->columns, column).data);
}

void stream_refuse_number(const struct stream *in, uint32_t column, struct error *err)
{
    error_format(err, in->name, in->line_number,
                 "\"%.*s\" in column %u, \"%s\", is not a number; write it like 0.5, with a point",
                 SPAN_QUOTED(in->cells[column]), column + 1, names_get(&in->columns, column).data);
}
