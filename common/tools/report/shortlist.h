/* The posts most worth a look, out of any number, in bounded memory. */
#ifndef COMMON_TOOLS_REPORT_SHORTLIST_H
#define COMMON_TOOLS_REPORT_SHORTLIST_H

#include "common/tools/report/post.h"

enum { SHORTLIST_BYTES = 40 * 1000 * 1000 };

/* Start one with only `limit` set. */
struct shortlist {
    size_t limit;
    size_t offered;
    struct listed_post {
        double priority;
        struct shown_post *post;
    } * items;
    size_t count, capacity, bytes;
    bool has_dropped;
    double best_dropped;
};

/* Counts a post, and says whether it has a chance. Of equals, the earlier stays. */
bool shortlist_offer(struct shortlist *list, double priority);

/* Takes over a post that has a chance. */
void shortlist_add(struct shortlist *list, double priority, struct shown_post *post);

/* Leaves at most `limit` items and SHORTLIST_BYTES, highest priority first. */
void shortlist_trim(struct shortlist *list);

void shortlist_free(struct shortlist *list);

#endif
