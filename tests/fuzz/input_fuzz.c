/* Users' files. The first byte picks the options. Whatever normalize accepts must come out as a
 * sound stream, which normalize then leaves as it is. */
#include <archive.h>
#include <archive_entry.h>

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
    {.format = INPUT_JSON, .piece_values = 6, .rejects_path = "/dev/null"},
    {.records_path = "a.b", .piece_values = 6},
    {.format = INPUT_WHATSAPP, .rejects_path = "/dev/null"},
    {.format = INPUT_TWITCH, .skipped_lines = 1},
    {.chosen = {[COLUMN_LABEL] = "a,b"}, .conditions = {(char *[]){"a!=x"}, 1}},
    {.labels_path = ""},                         /* the file is its own labels */
    {.sheet = "1", .rejects_path = "/dev/null"}, /* the file is a workbook's parts */
};

/* Hardly any mutation of a zip passes its checksums, so one is made of the parts, split at NULs. */
static struct span as_workbook(struct span parts)
{
    static const char *const names[] = {"xl/a.xml", "xl/b.xml", "xl/c.xml", "xl/workbook.xml",
                                        "xl/_rels/workbook.xml.rels"};
    static char packed[4 * 1024 * 1024];
    struct archive *zip = archive_write_new();
    size_t len = 0;

    archive_write_set_format_zip(zip);
    archive_write_set_options(zip, "compression=store");
    archive_write_open_memory(zip, packed, sizeof packed, &len);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct archive_entry *entry = archive_entry_new();
        struct span part = span_cut(&parts, '\0');

        archive_entry_set_pathname(entry, names[i]);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_write_header(zip, entry);
        archive_write_data(zip, part.data, part.len);
        archive_entry_free(entry);
    }
    archive_write_free(zip);
    return (struct span){packed, len};
}

static bool run(struct span file, const struct input_options *given, struct buffer *written)
{
    struct input_options options = *given;

    file = options.sheet != NULL ? as_workbook(file) : file;

    char *path = (char *)fuzz_path(file.data, file.len);
    struct output out = fuzz_output_open();
    struct error err = {0};

    options.labels_path = options.labels_path != NULL ? path : NULL;

    bool ok = normalize(&path, 1, &options, &out, &err);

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
