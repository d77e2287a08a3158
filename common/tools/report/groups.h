/* Totals of posts for each author, or for each day. */
#ifndef COMMON_TOOLS_REPORT_GROUPS_H
#define COMMON_TOOLS_REPORT_GROUPS_H

#include "common/base/names.h"
#include "common/tools/report/page.h"

enum { MAX_GROUPS = 250000, GROUPS_SHOWN = 400 };

enum grouping { BY_AUTHOR, BY_DAY };

/* Start one with only `grouping` set. */
struct groups {
    enum grouping grouping;
    struct names names;
    struct group {
        uint32_t name;
        size_t posts, flagged;
    } * items;
    size_t capacity;
    size_t unnamed;   /* posts without an author or a day */
    size_t uncounted; /* posts whose group came after MAX_GROUPS others */
};

/* The date without its time, such as "2026-12-01" or "1/12/26". It is empty if that leaves nothing
 * or a bare number, and may be kept in `room`. */
struct span day_of(struct span date, struct figure *room);

/* `name` is as subject_text gives it. */
void groups_add(struct groups *groups, struct span name, bool flagged);

/* Writes a table of the groups with most flags, if there are any groups. It reorders them, so
 * nothing can be added afterwards. */
void groups_put(struct page page, struct groups *groups, bool with_flags);

void groups_free(struct groups *groups);

#endif
