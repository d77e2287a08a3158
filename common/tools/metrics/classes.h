/* The label columns of a stream, and the classes in them. Whether a column is binary shows only
 * once all of it is read, so its cells are numbered as they come, and settled at the end. */
#ifndef COMMON_TOOLS_METRICS_CLASSES_H
#define COMMON_TOOLS_METRICS_CLASSES_H

#include "common/formats/stream/stream.h"

#define NO_CLASS NAME_MISSING

/* Adds to `suffixes` what follows "label" in each label column's name: "" first, if there is a
 * plain label, then ".A" and so on. If `only` is not NULL, it names the one that is wanted. Fails
 * if there is none. */
MUST_USE bool label_suffixes(const struct stream *in, const char *only, struct names *suffixes,
                             struct error *err);

/* The column named prefix + stem + suffix, or NO_COLUMN. */
uint32_t column_of_parts(const struct stream *in, const char *prefix, const char *stem,
                         const char *suffix);

static inline uint32_t classes_add(struct names *classes, struct span cell)
{
    return cell.len > 0 ? names_add(classes, cell) : NO_CLASS;
}

/* A number from 0 to 1. */
bool is_binary_label(struct span cell);

bool classes_are_binary(const struct names *classes);

/* Puts the names in their natural order, in which 2 comes before 10. If `binary`, they become "0"
 * and "1" instead, and a fraction counts as 1 from a half up. Returns the new number of each old
 * one, for the caller to free. */
uint32_t *classes_settle(struct names *classes, bool binary);

static inline uint32_t class_renumbered(const uint32_t *numbers, uint32_t old)
{
    return old != NO_CLASS ? numbers[old] : NO_CLASS;
}

/* Refuses more than a model can have. */
MUST_USE bool classes_are_few(const struct names *classes, const struct stream *in,
                              const char *suffix, struct error *err);

#endif
