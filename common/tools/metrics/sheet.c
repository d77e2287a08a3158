#include "common/tools/metrics/sheet.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"

enum { NAME_WIDTH = 24, VALUE_WIDTH = 11, COLUMN_GAP = 2 };

static void put_spaces(struct buffer *out, size_t width, size_t used)
{
    buffer_printf(out, "%*s", width > used ? (int)(width - used) : 0, "");
}

void sheet_number(struct sheet sheet, const char *name, double value, int decimals,
                  const char *meaning)
{
    if (!sheet.aligned) {
        buffer_printf(sheet.out, "%s\t%.*f\n", name, decimals, value);
        return;
    }
    utf8_put_printable(sheet.out, span_of(name));
    put_spaces(sheet.out, NAME_WIDTH, utf8_length(span_of(name)));
    buffer_printf(sheet.out, "%*.*f  %s\n", VALUE_WIDTH, decimals, value, meaning);
}

void sheet_score(struct sheet sheet, const char *name, double value, const char *meaning)
{
    sheet_number(sheet, name, value, SHEET_DECIMALS, meaning);
}

void sheet_gap(struct sheet sheet)
{
    buffer_puts(sheet.out, sheet.aligned ? "\n" : "");
}

void grid_text(struct grid *grid, const char *text)
{
    buffer_printf(&grid->text, "%s\t", text);
}

void grid_number(struct grid *grid, double value, int decimals)
{
    buffer_printf(&grid->text, "%.*f\t", decimals, value);
}

void grid_score(struct grid *grid, double value)
{
    grid_number(grid, value, SHEET_DECIMALS);
}

void grid_count(struct grid *grid, double count)
{
    grid_number(grid, count, 0);
}

void grid_end_row(struct grid *grid)
{
    grid->text.data[grid->text.len - 1] = '\n';
}

/* No row has more cells than the header. */
static size_t *measure_columns(struct span text)
{
    size_t ncolumns = 1;

    for (size_t i = 0; text.data[i] != '\n'; i++)
        ncolumns += text.data[i] == '\t';

    size_t *widths = allocate(ncolumns, sizeof *widths);

    while (text.len > 0) {
        struct span line = span_cut(&text, '\n');

        for (size_t column = 0; line.len > 0; column++) {
            size_t width = utf8_length(span_cut(&line, '\t'));

            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    return widths;
}

/* The first column holds names, and the others figures. */
static void put_aligned(struct buffer *out, struct span text)
{
    size_t *widths = measure_columns(text);

    while (text.len > 0) {
        struct span line = span_cut(&text, '\n'), name = span_cut(&line, '\t');

        utf8_put_printable(out, name);
        put_spaces(out, widths[0], utf8_length(name));
        for (size_t column = 1; line.len > 0; column++) {
            struct span cell = span_cut(&line, '\t');

            put_spaces(out, widths[column] + COLUMN_GAP, utf8_length(cell));
            utf8_put_printable(out, cell);
        }
        buffer_putc(out, '\n');
    }
    free(widths);
}

void sheet_grid(struct sheet sheet, struct grid *grid)
{
    if (sheet.aligned)
        put_aligned(sheet.out, buffer_span(&grid->text));
    else
        buffer_put(sheet.out, buffer_span(&grid->text));
    buffer_free(&grid->text);
}
