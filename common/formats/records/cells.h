/* Cuts a record of TSV or CSV into cells. A cell is quoted only if it is well quoted as a whole:
 * it opens and closes with a quote, and those inside are doubled. Other quotes are text. */
#ifndef COMMON_FORMATS_RECORDS_CELLS_H
#define COMMON_FORMATS_RECORDS_CELLS_H

#include "common/bytes/lines.h"

/* A table of one column has a delimiter that no line holds. */
enum { NO_DELIMITER = '\n' };

enum quoting {
    QUOTES_ARE_TEXT,
    QUOTES_ENCLOSE, /* but every delimiter and line end still ends a cell */
    QUOTES_PROTECT, /* delimiters and line ends inside them are text */
};

struct dialect {
    char delimiter;
    enum quoting quoting;
    bool padded;   /* a space after a delimiter is not text */
    bool one_line; /* quotes protect no line end, so no further line is waited for */
};

struct cell_place {
    size_t start, end; /* inside any quotes */
    bool quoted;
};

/* Meant to be reused. A zeroed struct is empty and ready. */
struct cells {
    struct span *items; /* valid until the next lines_peek; SOURCE_SLACK bytes follow each */
    size_t count;
    struct line record; /* from its first line to its last */
    bool unclosed;      /* a quote opened a cell and nothing closed it */

    struct cell_place *pieces;
    size_t capacity;
    struct buffer unquoted;
};

/* Cuts the record that begins with `line`. Quotes protect only the first `expected` cells, and
 * cutting stops once there are more than STREAM_MAX_COLUMNS. */
void cells_split(struct cells *cells, struct lines *in, struct line line, struct dialect dialect,
                 size_t expected);

/* The number of cells that are not blank. */
size_t cells_filled(const struct cells *cells);

void cells_free(struct cells *cells);

#endif
