#include "common/formats/xlsx/sheet.h"

#include "common/base/memory.h"
#include "common/base/quote.h"
#include "common/bytes/lines.h"
#include "common/bytes/unpack.h"
#include "common/formats/xlsx/workbook.h"

/* Excel's limits; and the widest that a sheet is believed when it says how wide it is, since
 * colouring a row makes it claim every column. */
enum { MAX_COLUMNS = 16384, MAX_ROWS = 1048576, MAX_CLAIMED_COLUMNS = 256 };

enum cell_type { CELL_NUMBER, CELL_SHARED, CELL_BOOLEAN, CELL_ERROR, CELL_TEXT };

struct sheet {
    struct workbook book;
    struct xml xml;
    struct buffer csv;
    size_t width;
    size_t nrows, ncommas; /* written so far: in all, and in this row */

    /* The current cell. */
    size_t column; /* from 1 */
    enum cell_type type;
    size_t style;
    struct rich_text value;
    struct buffer formula, shown;
};

/* 28 for "AB7", and 0 for "". */
static size_t column_in(const char *reference)
{
    size_t column = 0;

    for (; *reference >= 'A' && *reference <= 'Z' && column <= MAX_COLUMNS; reference++)
        column = 26 * column + (size_t)(*reference - 'A' + 1);
    return column;
}

static enum cell_type type_named(const char *name)
{
    if (name[0] == '\0' || name[1] != '\0')
        return name[0] == '\0' ? CELL_NUMBER : CELL_TEXT;
    switch (name[0]) {
    case 'n':
        return CELL_NUMBER;
    case 's':
        return CELL_SHARED;
    case 'b':
        return CELL_BOOLEAN;
    case 'e':
        return CELL_ERROR;
    default:
        return CELL_TEXT;
    }
}

static void open_cell(struct sheet *sheet, const char **attributes)
{
    size_t column = column_in(xml_attribute(attributes, "r"));

    if (column > MAX_COLUMNS || sheet->column >= MAX_COLUMNS
        || (column > 0 && column <= sheet->column))
        xml_object(&sheet->xml, "cells out of order");
    sheet->column = column > 0 ? column : sheet->column + 1;
    sheet->type = type_named(xml_attribute(attributes, "t"));
    sheet->style = strtoul(xml_attribute(attributes, "s"), NULL, 10);
    sheet->value.stored.len = sheet->formula.len = 0;
}

/* Empty rows are not stored, but --skip-lines counts them, and one sets off a title. */
static void open_row(struct sheet *sheet, const char **attributes)
{
    size_t number = strtoul(xml_attribute(attributes, "r"), NULL, 10);

    while (++sheet->nrows < number && number <= MAX_ROWS)
        buffer_putc(&sheet->csv, '\n');
    sheet->column = sheet->ncommas = 0;
}

static void open_in_sheet(struct xml *xml, const char *name, const char **attributes)
{
    struct sheet *sheet = xml->context;

    if (strcmp(name, "c") == 0) {
        open_cell(sheet, attributes);
    } else if (strcmp(name, "v") == 0) {
        xml->text = &sheet->value.stored;
    } else if (strcmp(name, "row") == 0) {
        open_row(sheet, attributes);
    } else if (strcmp(name, "f") == 0) {
        xml->text = &sheet->formula;
    } else if (strcmp(name, "dimension") == 0) {
        const char *last = strchr(xml_attribute(attributes, "ref"), ':');

        sheet->width =
            last != NULL && column_in(last + 1) <= MAX_CLAIMED_COLUMNS ? column_in(last + 1) : 0;
    } else {
        rich_text_open(&sheet->value, xml, name);
    }
}

static struct span shared_text(struct sheet *sheet)
{
    size_t number = strtoul(buffer_string(&sheet->value.stored), NULL, 10);

    if (number < sheet->book.nstrings)
        return workbook_string(&sheet->book, number);
    xml_object(&sheet->xml, "a cell's text is missing");
    return SPAN("");
}

/* A post such as "=) hola" may have been taken for a formula, and then that is all there is of it.
 */
static bool lacks_value(const struct sheet *sheet, struct span stored)
{
    if (sheet->type == CELL_ERROR)
        return span_is(stored, "#NAME?");
    return sheet->type == CELL_NUMBER
        && (stored.len == 0 || (sheet->book.uncalculated && span_is(stored, "0")));
}

static struct span cell_shown(struct sheet *sheet)
{
    const struct workbook *book = &sheet->book;
    struct span stored = buffer_span(&sheet->value.stored);
    struct buffer *shown = &sheet->shown;

    shown->len = 0;
    if (sheet->formula.len > 0 && lacks_value(sheet, stored)) {
        buffer_putc(shown, '=');
        buffer_put(shown, buffer_span(&sheet->formula));
    } else if (stored.len > 0 && sheet->type == CELL_SHARED) {
        return shared_text(sheet);
    } else if (stored.len > 0 && sheet->type == CELL_BOOLEAN) {
        return span_is(stored, "0") || span_is(stored, "false") ? SPAN("FALSE") : SPAN("TRUE");
    } else if (sheet->type == CELL_NUMBER) {
        put_stored_number(shown, stored,
                          sheet->style < book->nstyles ? book->styles[sheet->style]
                                                       : (struct number_style){0},
                          book->counts_from_1904);
    } else {
        put_stored_text(shown, stored);
    }
    return buffer_span(shown);
}

static void move_to_column(struct sheet *sheet, size_t column)
{
    for (; sheet->ncommas + 1 < column; sheet->ncommas++)
        buffer_putc(&sheet->csv, ',');
}

static void close_in_sheet(struct xml *xml, const char *name)
{
    struct sheet *sheet = xml->context;

    if (strcmp(name, "c") == 0) {
        struct span text = cell_shown(sheet);

        if (text.len > 0) {
            move_to_column(sheet, sheet->column);
            quote_csv(&sheet->csv, text);
        }
    } else if (strcmp(name, "row") == 0) {
        move_to_column(sheet, sheet->width);
        buffer_putc(&sheet->csv, '\n');
    } else {
        rich_text_close(&sheet->value, name);
    }
    /* Each of a block's cells could repeat the longest text. */
    if (sheet->csv.len > 8 * (size_t)RECORD_MAX)
        xml_object(xml, "a few cells that come to over 128 MiB");
}

static bool sheet_fill(void *state, struct source *out, struct error *err)
{
    struct sheet *sheet = state;
    struct buffer *csv = &sheet->csv;

    csv->len = 0;
    if (!xml_feed(&sheet->xml, err))
        return false;
    source_filled_to(out,
                     mempcpy(source_make_room(out, csv->len), buffer_span(csv).data, csv->len));
    out->ended = sheet->xml.block.ended;
    return unpacker_charge(sheet->xml.file->unpacker, csv->len, err);
}

static void sheet_close(void *state)
{
    struct sheet *sheet = state;

    workbook_free(&sheet->book);
    xml_free(&sheet->xml);
    buffer_free(&sheet->csv);
    buffer_free(&sheet->value.stored);
    buffer_free(&sheet->formula);
    buffer_free(&sheet->shown);
    free(sheet);
}

bool sheet_open(struct bytes *workbook, const char *name, struct error *err)
{
    struct sheet *sheet = allocate(1, sizeof *sheet);

    sheet->xml = (struct xml){open_in_sheet, close_in_sheet, .context = sheet};
    workbook->decoder = (struct decoder){sheet, sheet_fill, sheet_close};
    workbook->decoded.ended = false;
    return workbook_read(&sheet->book, workbook, name, err)
        && xml_start(&sheet->xml, workbook, buffer_span(&sheet->book.sheet_part), err);
}
