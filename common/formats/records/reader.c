#include "common/formats/records/reader.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/formats/records/shape.h"
#include "common/formats/xlsx/sheet.h"

static const struct record_source *const SOURCES[] = {
    [INPUT_AUTO] = &TABLE_SOURCE,        [INPUT_LINES] = &TABLE_SOURCE,
    [INPUT_TSV] = &TABLE_SOURCE,         [INPUT_CSV] = &TABLE_SOURCE,
    [INPUT_JSONL] = &JSON_SOURCE,        [INPUT_JSON] = &JSON_SOURCE,
    [INPUT_WHATSAPP] = &WHATSAPP_SOURCE, [INPUT_TWITCH] = &TWITCH_SOURCE,
};

enum input_format format_signed_by(struct span line)
{
    /* Twitch's stamps are the stricter, and one with a date would pass for WhatsApp's. */
    static const enum input_format in_order[] = {INPUT_JSON, INPUT_TWITCH, INPUT_WHATSAPP};

    for (size_t i = 0; i < COUNT_OF(in_order); i++)
        if (SOURCES[in_order[i]]->recognises(line))
            return in_order[i];
    return INPUT_AUTO;
}

bool reader_has_extension(const struct input *in, const char *extension)
{
    struct span name = in->lines.bytes->inner_name;
    size_t len = strlen(extension);

    return name.len > len && strncasecmp(span_end(name) - len, extension, len) == 0;
}

static enum input_format find_format(struct input *in)
{
    struct line first;

    if (in->lines.bytes->is_workbook)
        return INPUT_CSV;
    if (in->options.format != INPUT_AUTO || !lines_peek_filled(&in->lines, 0, &first))
        return in->options.format;
    if (in->options.records_path != NULL || reader_has_extension(in, ".json")
        || reader_has_extension(in, ".jsonl") || reader_has_extension(in, ".ndjson"))
        return INPUT_JSON;

    enum input_format format = format_signed_by(line_text(&in->lines, first));

    /* A chat has no columns to name, but a table's first cell may look like its stamp. */
    return format == INPUT_JSON || in->options.columns == NULL ? format : INPUT_AUTO;
}

struct span no_cell(void)
{
    static const char nothing[SOURCE_SLACK];

    return (struct span){nothing, 0};
}

void reader_take(struct input *in, struct line line)
{
    in->line_number = in->lines.number;
    in->record = line_text(&in->lines, line);
    lines_take_first(&in->lines, line);
}

enum record_status reader_refuse_long(struct input *in, struct line line)
{
    reader_take(in, line);
    in->cut_short = in->lacks_id = true;
    for (size_t i = 0; i < in->header.count; i++)
        in->cells[i] = no_cell();
    return reader_refuse(in, "a record of over %d MiB; split it", RECORD_MAX >> 20);
}

static bool check_header(const struct input *in, struct error *err)
{
    if (in->header.count > STREAM_MAX_COLUMNS)
        return error_at(err, in->name, in->header_line, "over %d columns; drop some",
                        STREAM_MAX_COLUMNS);
    for (size_t i = 0; i < in->header.count; i++) {
        struct span name = in->header.names[i];

        if (utf8_valid_prefix(name) < name.len || strlen(name.data) < name.len)
            return error_at(err, in->name, in->header_line,
                            "invalid UTF-8 in the name of column %zu; name the file's encoding "
                            "with --encoding, such as WINDOWS-1252",
                            i + 1);
    }
    return true;
}

static bool read_header(struct input *in, struct error *err)
{
    struct line line;

    shape_find_line_end(in);
    while (in->lines.number <= in->options.skipped_lines && lines_peek(&in->lines, 0, &line))
        lines_take_first(&in->lines, line);
    in->source = SOURCES[find_format(in)];
    if (!in->source->start(in) || error_is_set(&in->lines.failure)) {
        *err = in->lines.failure;
        return false;
    }
    in->cells = allocate(in->header.count + 1, sizeof *in->cells);

    struct input_options options = in->options;

    if (in->text_name != NULL)
        options.chosen[COLUMN_TEXT] = in->text_name;
    return check_header(in, err)
        && roles_find(&in->roles, &in->header, in->ours, &options, in->name, in->header_line, err);
}

struct input *reader_open(const char *path, const struct input_options *options,
                          struct output *tied, struct error *err)
{
    struct bytes *bytes = bytes_open(path, options->encoding, tied, err);

    if (bytes == NULL)
        return NULL;

    struct input *in = allocate(1, sizeof *in);

    in->name = bytes->name;
    in->options = *options;
    in->lines.bytes = bytes;
    if ((!bytes->is_workbook || sheet_open(bytes, options->sheet, err))
        && lines_open(&in->lines, bytes, err) && read_header(in, err))
        return in;
    reader_close(in);
    return NULL;
}

void reader_close(struct input *in)
{
    if (in == NULL)
        return;
    if (in->state != NULL)
        in->source->close(in->state);
    header_free(&in->header);
    roles_free(&in->roles);
    bytes_close(in->lines.bytes);
    free(in->cells);
    free(in);
}

enum record_status reader_next(struct input *in, struct error *err)
{
    in->lacks_id = false;

    enum record_status reading = in->source->next(in);

    if (!error_is_set(&in->lines.failure))
        return reading;
    *err = in->lines.failure;
    return READ_FAILED;
}

bool reader_rest(struct input *in, struct span *piece)
{
    struct line line;

    if (!in->cut_short || !lines_peek(&in->lines, 0, &line))
        return in->cut_short = false;
    reader_take(in, line);
    in->cut_short = line.too_long;
    *piece = in->record;
    return true;
}
