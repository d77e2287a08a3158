/* The buttons with which a reviewer says what a verdict should have been. queue.js also learns from
 * them what the task is, and how to write it as CSV. */
#ifndef COMMON_TOOLS_REPORT_CHOICES_H
#define COMMON_TOOLS_REPORT_CHOICES_H

#include "common/tools/report/subject.h"

void put_choices(struct page page, const struct subject *subject);

#endif
