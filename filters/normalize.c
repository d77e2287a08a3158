#include "common/base/number.h"
#include "common/cli/program.h"
#include "common/input/bytes.h"
#include "common/stream/escape.h"
#include "common/text/clean.h"

static bool next_line(struct bytes *in, struct span *line, struct error *err)
{
    struct span rest;

    while (rest = bytes_unread(in), memchr(rest.data, '\n', rest.len) == NULL && !bytes_ended(in))
        if (!bytes_fill(in, err))
            return false;
    size_t len = rest.len;

    *line = span_cut(&rest, '\n');
    bytes_take(in, len - rest.len);
    line->len -= span_ends(*line, "\r");
    return len > 0;
}

static int position(struct span header, const char *name)
{
    for (int i = 0; header.len > 0; i++)
        if (span_is(span_cut(&header, '\t'), name))
            return i;
    return -1;
}

static struct span field(struct span line, int number)
{
    while (number-- > 0)
        span_cut(&line, '\t');
    return span_cut(&line, '\t');
}

static bool normalize(struct bytes *in, struct output *out, struct error *err)
{
    struct buffer *row = &out->pending, clean = {0};
    struct span line = SPAN("");
    bool more = next_line(in, &line, err);
    int id = position(line, "id"), label = position(line, "label"), text = position(line, "text");

    buffer_puts(row, label >= 0 ? "id\tlabel\traw\ttext\n" : "id\traw\ttext\n");
    if (text >= 0)
        more = next_line(in, &line, err);
    for (size_t number = 1; more; number++) {
        struct span raw = text >= 0 ? field(line, text) : line;

        clean.len = 0;
        if (!clean_text(raw, &clean)) {
            error_format(err, in->name, number + (text >= 0), "invalid UTF-8");
            break;
        }
        if (id >= 0)
            cell_put(row, field(line, id));
        else
            buffer_put_integer(row, number);
        if (label >= 0) {
            buffer_putc(row, '\t');
            cell_put(row, field(line, label));
        }
        buffer_putc(row, '\t');
        cell_put(row, raw);
        buffer_putc(row, '\t');
        cell_put(row, buffer_span(&clean));
        more = output_end_row(out, err) && next_line(in, &line, err);
    }
    buffer_free(&clean);
    return !error_is_set(err);
}

int main(int argc, char **argv)
{
    const struct option_spec options[] = {{0}};
    const struct program program = {"normalize", "[FILE]", "Turn posts into the stream.", 0, 1, options};
    struct arguments files = program_start(&program, argc, argv);
    struct error err = {0};
    struct bytes *in = bytes_open(files.count > 0 ? files.items[0] : NULL, NULL, program_output(), &err);
    bool ok = in != NULL && normalize(in, program_output(), &err);

    bytes_close(in);
    return program_finish(ok, &err);
}
