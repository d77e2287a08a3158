#include "common/tools/report/shortlist.h"

#include "common/base/memory.h"

static int highest_first(const void *left, const void *right)
{
    const struct listed_post *a = left, *b = right;

    if (a->priority != b->priority)
        return a->priority < b->priority ? 1 : -1;
    return (a->post->row > b->post->row) - (a->post->row < b->post->row);
}

static void drop_last(struct shortlist *list)
{
    struct listed_post *last = &list->items[--list->count];

    list->has_dropped = true;
    list->best_dropped = last->priority;
    list->bytes -= last->post->size;
    free(last->post);
}

void shortlist_trim(struct shortlist *list)
{
    if (list->count > 0)
        qsort(list->items, list->count, sizeof *list->items, highest_first);
    while (list->count > list->limit || list->bytes > SHORTLIST_BYTES)
        drop_last(list);
}

bool shortlist_offer(struct shortlist *list, double priority)
{
    list->offered++;
    return !list->has_dropped || priority > list->best_dropped;
}

/* The list grows to twice its limits between sorts, so each post costs a few comparisons. */
void shortlist_add(struct shortlist *list, double priority, struct shown_post *post)
{
    RESERVE(list->items, list->capacity, list->count + 1);
    list->items[list->count++] = (struct listed_post){priority, post};
    list->bytes += post->size;
    if (list->count > 2 * list->limit || list->bytes > 2 * (size_t)SHORTLIST_BYTES)
        shortlist_trim(list);
}

void shortlist_free(struct shortlist *list)
{
    while (list->count > 0)
        drop_last(list);
    free(list->items);
}
