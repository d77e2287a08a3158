/* The few posts most worth a look, out of any number, in memory that depends only on the few. */
#ifndef COMMON_TOOLS_REPORT_SHORTLIST_H
#define COMMON_TOOLS_REPORT_SHORTLIST_H

#include "common/tools/report/post.h"

/* Start one with only `limit` set. */
struct shortlist {
    size_t limit;
    size_t offered;
    struct listed_post {
        float priority;
        size_t order;
        struct shown_post post;
    } * items;
    size_t count;
    size_t capacity;
};

/* The post to fill in, or NULL if it has no chance. Of equals, the earlier stays. */
struct shown_post *shortlist_offer(struct shortlist *list, float priority);

/* Leaves at most `limit` items, highest priority first. */
void shortlist_trim(struct shortlist *list);

void shortlist_free(struct shortlist *list);

#endif
