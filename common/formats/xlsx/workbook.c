#include "common/formats/xlsx/workbook.h"

#include "common/base/memory.h"
#include "common/base/number.h"
#include "common/bytes/unpack.h"

/* Excel's own limit on styles is 65,490. */
enum { MAX_LISTED = 1 << 20, MAX_STRINGS_SIZE = 1 << 30, MAX_NAME = 1024, MAX_SHOWN = 200 };

/* What is known while the parts are read. */
struct reading_book {
    struct workbook *book;
    const char *wanted;
    struct names sheet_ids, sheet_parts;
    uint32_t *part_of; /* for each of sheet_ids, its number in sheet_parts */
    size_t part_capacity;
    struct buffer styles_part, strings_part;
    size_t nsheets;
    struct buffer sheet_names, chosen_name;

    struct names format_ids;
    struct number_style *formats;
    size_t formats_capacity;
    bool in_cell_styles;
    struct rich_text text;
};

void rich_text_open(struct rich_text *text, struct xml *xml, const char *name)
{
    if (strcmp(name, "t") == 0 && !text->in_phonetics)
        xml->text = &text->stored;
    text->in_phonetics |= strcmp(name, "rPh") == 0;
}

void rich_text_close(struct rich_text *text, const char *name)
{
    text->in_phonetics &= strcmp(name, "rPh") != 0;
}

static void set_part(struct buffer *part, const char *target)
{
    part->len = 0;
    buffer_puts(part, target[0] == '/' ? "" : "xl/");
    buffer_puts(part, target + (target[0] == '/'));
}

static void open_relation(struct xml *xml, const char *name, const char **attributes)
{
    struct reading_book *r = xml->context;
    struct span type = span_of(xml_attribute(attributes, "Type"));
    const char *target = xml_attribute(attributes, "Target"), *id = xml_attribute(attributes, "Id");

    if (strcmp(name, "Relationship") != 0)
        return;
    if (r->sheet_ids.count > UINT16_MAX || strlen(target) + strlen(id) > MAX_NAME) {
        xml_object(xml, "too many sheets, or too long a name");
    } else if (span_ends(type, "/styles")) {
        set_part(&r->styles_part, target);
    } else if (span_ends(type, "/sharedStrings")) {
        set_part(&r->strings_part, target);
    } else if (span_ends(type, "/worksheet")) {
        uint32_t number = names_add(&r->sheet_ids, span_of(id));

        RESERVE(r->part_of, r->part_capacity, (size_t)number + 1);
        r->part_of[number] = names_add(&r->sheet_parts, span_of(target));
    }
}

static bool is_true(const char *flag)
{
    return strcmp(flag, "1") == 0 || strcmp(flag, "true") == 0;
}

static void open_in_book(struct xml *xml, const char *name, const char **attributes)
{
    struct reading_book *r = xml->context;

    r->book->counts_from_1904 |= is_true(xml_attribute(attributes, "date1904"));
    r->book->uncalculated |= is_true(xml_attribute(attributes, "fullCalcOnLoad"));

    uint32_t number = names_find(&r->sheet_ids, span_of(xml_attribute(attributes, "id")));

    if (strcmp(name, "sheet") != 0 || number == NAME_MISSING)
        return;

    const char *title = xml_attribute(attributes, "name"),
               *state = xml_attribute(attributes, "state");
    const bool visible = state[0] == '\0' || strcmp(state, "visible") == 0;
    const bool named = r->wanted != NULL && strcasecmp(title, r->wanted) == 0;
    double position;

    r->nsheets += visible;
    if (r->sheet_names.len < MAX_SHOWN)
        buffer_printf(&r->sheet_names, "%s\"%.40s\"", r->sheet_names.len > 0 ? ", " : "", title);
    if (named
        || (visible && r->book->sheet_part.len == 0
            && (r->wanted == NULL
                || (parse_number(span_of(r->wanted), &position)
                    && position == (double)r->nsheets)))) {
        set_part(&r->book->sheet_part, names_get(&r->sheet_parts, r->part_of[number]).data);
        r->chosen_name.len = 0;
        buffer_printf(&r->chosen_name, "%.40s", title);
    }
}

static void open_in_styles(struct xml *xml, const char *name, const char **attributes)
{
    struct reading_book *r = xml->context;
    struct workbook *book = r->book;
    const char *id = xml_attribute(attributes, "numFmtId");

    r->in_cell_styles |= strcmp(name, "cellXfs") == 0;
    if (book->nstyles > MAX_LISTED || r->format_ids.text.len > MAX_LISTED) {
        xml_object(xml, "over a million styles");
    } else if (strcmp(name, "numFmt") == 0) {
        uint32_t number = names_add(&r->format_ids, span_of(id));

        RESERVE(r->formats, r->formats_capacity, (size_t)number + 1);
        r->formats[number] = style_of_code(span_of(xml_attribute(attributes, "formatCode")));
    } else if (strcmp(name, "xf") == 0 && r->in_cell_styles) {
        uint32_t number = names_find(&r->format_ids, span_of(id));

        RESERVE(book->styles, book->styles_capacity, book->nstyles + 1);
        book->styles[book->nstyles++] =
            number != NAME_MISSING ? r->formats[number] : style_built_in(strtoul(id, NULL, 10));
    }
}

static void close_in_styles(struct xml *xml, const char *name)
{
    ((struct reading_book *)xml->context)->in_cell_styles &= strcmp(name, "cellXfs") != 0;
}

static void open_in_strings(struct xml *xml, const char *name, const char **attributes)
{
    (void)attributes;
    rich_text_open(&((struct reading_book *)xml->context)->text, xml, name);
}

static void close_in_strings(struct xml *xml, const char *name)
{
    struct reading_book *r = xml->context;
    struct workbook *book = r->book;

    rich_text_close(&r->text, name);
    if (strcmp(name, "si") != 0)
        return;
    put_stored_text(&book->strings, buffer_span(&r->text.stored));
    r->text.stored.len = 0;
    RESERVE(book->string_ends, book->strings_capacity, book->nstrings + 1);
    book->string_ends[book->nstrings++] = (uint32_t)book->strings.len;
    if (book->strings.len + book->nstrings * sizeof *book->string_ends > MAX_STRINGS_SIZE)
        xml_object(xml, "over 1 GiB of different texts");
}

static bool check_choice(struct reading_book *r, struct bytes *file, struct error *err)
{
    if (r->book->sheet_part.len == 0 && r->wanted != NULL)
        return error_at(err, file->name, 0,
                        "no sheet \"%s\" among %s; give --sheet a name or a number", r->wanted,
                        buffer_string(&r->sheet_names));
    if (r->wanted == NULL && r->nsheets > 1)
        bytes_remark(file, 0, "of the sheets %s, only \"%s\" is read; --sheet chooses another",
                     buffer_string(&r->sheet_names), buffer_string(&r->chosen_name));
    return r->book->sheet_part.len > 0
        || error_at(err, file->name, 0,
                    "the workbook has no visible sheet; save it again, or as CSV");
}

bool workbook_read(struct workbook *book, struct bytes *file, const char *sheet, struct error *err)
{
    struct reading_book r = {book, .wanted = sheet};
    bool ok = xml_read(&(struct xml){open_relation, .context = &r}, file,
                       SPAN("xl/_rels/workbook.xml.rels"), err)
        && xml_read(&(struct xml){open_in_book, .context = &r}, file, SPAN("xl/workbook.xml"), err)
        && check_choice(&r, file, err)
        && (r.styles_part.len == 0
            || xml_read(&(struct xml){open_in_styles, close_in_styles, .context = &r}, file,
                        buffer_span(&r.styles_part), err))
        && (r.strings_part.len == 0
            || names_find(unpacker_members(file->unpacker), buffer_span(&r.strings_part))
                == NAME_MISSING
            || xml_read(&(struct xml){open_in_strings, close_in_strings, .context = &r}, file,
                        buffer_span(&r.strings_part), err));
    struct buffer *buffers[] = {&r.styles_part, &r.strings_part, &r.sheet_names, &r.chosen_name,
                                &r.text.stored};

    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    names_free(&r.sheet_ids);
    names_free(&r.sheet_parts);
    names_free(&r.format_ids);
    free(r.part_of);
    free(r.formats);
    return ok;
}

struct span workbook_string(const struct workbook *book, size_t number)
{
    size_t start = number > 0 ? book->string_ends[number - 1] : 0;

    return (struct span){buffer_span(&book->strings).data + start,
                         book->string_ends[number] - start};
}

void workbook_free(struct workbook *book)
{
    buffer_free(&book->sheet_part);
    buffer_free(&book->strings);
    free(book->styles);
    free(book->string_ends);
}
