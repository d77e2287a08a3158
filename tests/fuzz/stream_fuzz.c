/* The stream, through tsvexport, which reads every kind of cell. The first byte picks the form.
 * The reader's vector scan must cut rows as a plain one does, and exported JSON must parse. */
#include "common/base/json.h"
#include "common/formats/export/export.h"
#include "tests/fuzz/support.h"

static void require_plain_cuts(const char *path)
{
    struct error err = {0};
    struct stream *in = stream_open(path, NULL, &err);

    while (in != NULL && stream_next(in, &err)) {
        struct span rest = in->line;

        for (uint32_t column = 0; column < in->columns.count; column++)
            fuzz_require(span_equal(in->cells[column], span_cut(&rest, '\t')));
        fuzz_require(rest.len == 0);
    }
    stream_close(in);
}

static void require_json(struct span lines)
{
    struct json_parser *parser = json_parser_new(SIZE_MAX);
    struct error reason;
    bool ok = true;

    while (ok && lines.len > 0)
        ok = json_parse(parser, span_cut(&lines, '\n'), &reason) != NULL;
    fuzz_require(ok);
    json_parser_free(parser);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;

    const struct export_options options = {.form = (uint8_t)(data[0] - '0') % (EXPORT_TSV + 1)};
    const char *path = fuzz_path(data + 1, size - 1);
    struct output out = fuzz_output_open();
    struct error err = {0};
    struct stream *in = stream_open(path, &out, &err);
    bool ok = in != NULL && export_stream(in, &options, &out, &err);
    struct buffer written = fuzz_output_close(&out);

    fuzz_require(ok != error_is_set(&err));
    require_plain_cuts(path);
    if (options.form == EXPORT_JSONL)
        require_json(buffer_span(&written));
    buffer_free(&written);
    stream_close(in);
    return 0;
}
