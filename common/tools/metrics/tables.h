/* The tables that evaluate prints instead of its list of scores, or on a terminal after it. */
#ifndef COMMON_TOOLS_METRICS_TABLES_H
#define COMMON_TOOLS_METRICS_TABLES_H

#include "common/tools/metrics/scores.h"
#include "common/tools/metrics/sheet.h"

/* Calls `visit` for each class that occurs among all the questions, by its name in the tables:
 * "OFP" for a class of label, "A" for the positive class of label.A, and "A.OFP" for its classes.
 * The two classes of a plain binary label are left out unless `with_binary_label`. */
void visit_classes(const struct answers *answers, bool with_binary_label,
                   void (*visit)(void *context, const char *name, const struct class_tally *tally),
                   void *context);

void table_of_classes(struct sheet sheet, const struct answers *answers, bool with_binary_label);

/* Of one question: a row for each label, and a column for each prediction. */
void table_of_confusions(struct sheet sheet, const struct focus *focus);

/* A row for each of the answers' groups, then their mean and standard deviation. */
void table_of_groups(struct sheet sheet, const struct focus *focus, const char *column,
                     bool has_rival);

void table_of_thresholds(struct sheet sheet, const struct levels *levels, double rate);

#endif
