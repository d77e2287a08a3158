/* What the cells of a sheet refer to, all of which must be read before them. */
#ifndef COMMON_FORMATS_XLSX_WORKBOOK_H
#define COMMON_FORMATS_XLSX_WORKBOOK_H

#include "common/formats/xlsx/value.h"
#include "common/formats/xlsx/xml.h"

/* A text that may be in several runs of formatting. */
struct rich_text {
    struct buffer stored;
    bool in_phonetics; /* a guide to pronunciation, which is not part of it */
};

void rich_text_open(struct rich_text *text, struct xml *xml, const char *name);
void rich_text_close(struct rich_text *text, const char *name);

/* A zeroed struct is empty and ready. */
struct workbook {
    struct buffer sheet_part;
    bool counts_from_1904;
    bool uncalculated; /* a script wrote it, and may have stored 0 for each formula */
    struct number_style *styles;
    size_t nstyles, styles_capacity;
    struct buffer strings;
    uint32_t *string_ends;
    size_t nstrings, strings_capacity;
};

/* `sheet` is a name, a number from 1, or NULL for the first that is not hidden. */
MUST_USE bool workbook_read(struct workbook *book, struct bytes *file, const char *sheet,
                            struct error *err);

/* number < nstrings. */
struct span workbook_string(const struct workbook *book, size_t number);

void workbook_free(struct workbook *book);

#endif
