#include "common/formats/input/reader.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/formats/input/jsonl.h"
#include "common/formats/input/table.h"

struct span no_cell(void)
{
    static const char nothing[SOURCE_SLACK];

    return (struct span){nothing, 0};
}

void reader_take(struct input *in, struct line line)
{
    in->record = line_text(&in->lines, line);
    lines_take_first(&in->lines, line);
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
    struct input_options options = *in->options;

    if (in->shape.format == INPUT_LINES)
        header_add(&in->header, SPAN("text"));
    else if (in->shape.format == INPUT_JSONL)
        jsonl_start(in, &options);
    else if (!table_start(in, err))
        return false;
    in->escaped = in->ours && in->shape.format == INPUT_TSV;
    in->cells = allocate(in->header.count + 1, sizeof *in->cells);
    return check_header(in, err)
        && roles_find(&in->roles, &in->header, in->ours, &options, in->name, in->header_line, err);
}

struct input *reader_open(const char *path, const struct input_options *options,
                          struct output *tied, struct error *err)
{
    struct input *in = allocate(1, sizeof *in);

    in->options = options;
    if (lines_open(&in->lines, path, options->encoding, tied, err)) {
        in->name = in->lines.bytes->name;
        if (sniff(&in->shape, &in->lines, options, err) && read_header(in, err))
            return in;
    }
    reader_close(in);
    return NULL;
}

void reader_close(struct input *in)
{
    if (in == NULL)
        return;
    jsonl_free(in->jsonl);
    cells_free(&in->table);
    header_free(&in->header);
    lines_close(&in->lines);
    free(in->cells);
    free(in);
}

static enum reading read_bare_text(struct input *in, struct line line)
{
    bool unjudged = in->options->format == INPUT_AUTO && in->line_number >= in->shape.unseen
        && in->line_number <= MAX_TITLE_LINES + 1;
    bool misjudged = unjudged && sniff_objects_to(&in->lines, line, in->options);

    reader_take(in, line);
    in->cells[0] = in->record;
    if (misjudged)
        return reader_refuse(in,
                             "this looks like a header or JSON, but the lines above it were "
                             "read as texts; say which the input is with --format");
    return READ_RECORD;
}

static enum reading refuse_too_long(struct input *in, struct line line)
{
    reader_take(in, line);
    in->cut_short = true;
    for (size_t i = 0; i < in->header.count; i++)
        in->cells[i] = no_cell();
    return reader_refuse(in, "a record of over %d MiB; split it", RECORD_MAX >> 20);
}

static enum reading read_record(struct input *in)
{
    enum reading reading = in->jsonl != NULL ? jsonl_continue(in) : READ_END;
    struct line line;

    /* The readers answer READ_END for a line that holds no record. */
    while (reading == READ_END && lines_peek(&in->lines, 0, WAIT_FOREVER, &line)) {
        in->line_number = in->lines.number;
        if (line.too_long)
            reading = refuse_too_long(in, line);
        else if (in->shape.format == INPUT_LINES)
            reading = read_bare_text(in, line);
        else if (in->shape.format == INPUT_JSONL)
            reading = jsonl_read(in, line);
        else
            reading = table_read(in, line);
    }
    return reading;
}

enum reading reader_next(struct input *in, struct error *err)
{
    enum reading reading = read_record(in);

    if (!error_is_set(&in->lines.failure))
        return reading;
    *err = in->lines.failure;
    return READ_FAILED;
}

bool reader_rest(struct input *in, struct span *piece)
{
    struct line line;

    if (!in->cut_short || !lines_peek(&in->lines, 0, WAIT_FOREVER, &line))
        return in->cut_short = false;
    reader_take(in, line);
    in->cut_short = line.too_long;
    *piece = in->record;
    return true;
}
