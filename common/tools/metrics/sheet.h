/* Tables of figures: TSV for a program, or aligned for a person. */
#ifndef COMMON_TOOLS_METRICS_SHEET_H
#define COMMON_TOOLS_METRICS_SHEET_H

#include "common/base/buffer.h"

enum { SHEET_DECIMALS = 4 };

struct sheet {
    struct buffer *out;
    bool aligned;
};

/* A line of a list of names and values. Only a person sees the meaning, and the gaps. */
void sheet_number(struct sheet sheet, const char *name, double value, int decimals,
                  const char *meaning);
void sheet_score(struct sheet sheet, const char *name, double value, const char *meaning);
void sheet_gap(struct sheet sheet);

/* A table, filled cell by cell. A zeroed struct is empty and ready. */
struct grid {
    struct buffer text; /* as TSV */
};

/* The text must be escaped as in the stream. */
void grid_text(struct grid *grid, const char *text);
void grid_number(struct grid *grid, double value, int decimals);
void grid_score(struct grid *grid, double value);
void grid_count(struct grid *grid, double count);
void grid_end_row(struct grid *grid);

/* Appends the grid to the sheet, and frees it. */
void sheet_grid(struct sheet sheet, struct grid *grid);

#endif
