#include "common/tools/report/shortlist.h"

static int highest_first(const void *left, const void *right)
{
    const struct listed_post *a = left, *b = right;

    if (a->priority != b->priority)
        return a->priority < b->priority ? 1 : -1;
    return (a->order > b->order) - (a->order < b->order);
}

static void keep_first(struct shortlist *list, size_t count)
{
    while (list->count > count)
        post_free(&list->items[--list->count].post);
}

void shortlist_trim(struct shortlist *list)
{
    if (list->count > 0)
        qsort(list->items, list->count, sizeof *list->items, highest_first);
    keep_first(list, list->limit);
}

/* The list grows to twice its limit between sorts, so each post costs a few comparisons. */
struct shown_post *shortlist_offer(struct shortlist *list, float priority)
{
    if (list->count == 2 * list->limit)
        shortlist_trim(list);

    bool was_trimmed = list->offered++ > list->count;

    if (was_trimmed && priority <= list->items[list->limit - 1].priority)
        return NULL;
    RESERVE(list->items, list->capacity, list->count + 1);
    list->items[list->count] = (struct listed_post){.priority = priority, .order = list->offered};
    return &list->items[list->count++].post;
}

void shortlist_free(struct shortlist *list)
{
    keep_first(list, 0);
    free(list->items);
}
