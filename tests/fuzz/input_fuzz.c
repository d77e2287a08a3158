/* Users' files. The first byte picks the options. Whatever normalize accepts must come out as a
 * sound stream, which normalize then leaves as it is. */
#include "common/base/utf8.h"
#include "common/formats/input/normalize.h"
#include "common/formats/stream/stream.h"
#include "tests/fuzz/support.h"

static const struct input_options OPTIONS[] = {
    {0},
    {.rejects_path = "/dev/null"},
    {.format = INPUT_LINES, .rejects_path = "/dev/null"},
    {.format = INPUT_TSV, .positive = "a,2"},
    {.format = INPUT_CSV, .rejects_path = "/dev/null"},
    {.format = INPUT_JSONL, .rejects_path = "/dev/null"},
    {.chosen = {[COLUMN_TEXT] = "2", [COLUMN_LABEL] = "1"}},
    {.chosen = {[COLUMN_TEXT] = "post.body", [COLUMN_ID] = "n"}, .rejects_path = "/dev/null"},
    {.columns = "id,text,", .rejects_path = "/dev/null"},
    {.encoding = "UTF-16LE", .rejects_path = "/dev/null"},
};

static bool run(struct span file, const struct input_options *options, struct buffer *written)
{
    char *path = (char *)fuzz_path(file.data, file.len);
    struct output out = fuzz_output_open();
    struct error err = {0};
    bool ok = normalize(&path, 1, options, &out, &err);

    fuzz_require(ok != error_is_set(&err));
    *written = fuzz_output_close(&out);
    return ok;
}

static void require_sound(struct span stream)
{
    struct error err = {0};
    struct stream *in = stream_open(fuzz_path(stream.data, stream.len), NULL, &err);

    fuzz_require(in != NULL && utf8_valid_prefix(stream) == stream.len);
    while (stream_next(in, &err))
        continue;
    fuzz_require(!error_is_set(&err));
    stream_close(in);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer once = {0}, twice = {0};

    if (size == 0)
        return 0;
    if (run((struct span){(const char *)data + 1, size - 1},
            &OPTIONS[(uint8_t)(data[0] - '0') % COUNT_OF(OPTIONS)], &once)) {
        require_sound(buffer_span(&once));
        fuzz_require(run(buffer_span(&once), &OPTIONS[0], &twice));
        fuzz_require(span_equal(buffer_span(&once), buffer_span(&twice)));
    }
    buffer_free(&once);
    buffer_free(&twice);
    return 0;
}
