/* A sheet of an .xlsx workbook as CSV, so that one set of rules reads all tables. */
#ifndef COMMON_FORMATS_XLSX_SHEET_H
#define COMMON_FORMATS_XLSX_SHEET_H

#include "common/bytes/bytes.h"

/* Makes `workbook` give the sheet's rows, which may be of uneven length. `name` is the sheet's name
 * or its number from 1, or NULL for the first. */
MUST_USE bool sheet_open(struct bytes *workbook, const char *name, struct error *err);

#endif
