/* The evaluation's tables. Each writes its own section. */
#ifndef COMMON_TOOLS_REPORT_TABLES_H
#define COMMON_TOOLS_REPORT_TABLES_H

#include "common/tools/metrics/answers.h"
#include "common/tools/report/subject.h"

/* Precision, recall and F1 of each class and each label. */
void put_class_table(struct page page, const struct subject *subject,
                     const struct answers *answers);

/* A matrix for each label column. */
void put_confusions(struct page page, const struct subject *subject, const struct answers *answers);

#endif
