/* One post's <li> in the queue: what a person reads, and the attributes that queue.js reads. */
#ifndef COMMON_TOOLS_REPORT_ENTRY_H
#define COMMON_TOOLS_REPORT_ENTRY_H

#include "common/tools/report/post.h"

struct entry_writer {
    const struct subject *subject;
    bool with_weights;
    uint64_t identity; /* keeps this queue's marks apart from those of others in a browser */
    struct buffer row;
};

/* The title may be NULL. */
struct entry_writer entry_writer_new(const struct subject *subject, const char *title,
                                     bool with_weights);
void entry_put(struct page page, struct entry_writer *writer, const struct shown_post *post);
void entry_writer_free(struct entry_writer *writer);

/* Every class has a tag, and so has the yes of a named label. */
static inline bool answer_has_tag(const struct head *head, uint32_t choice)
{
    return !head_is_binary(head) || (choice == 1 && head->name[0] != '\0');
}

void put_answer_tag(struct page page, const struct subject *subject, size_t head, uint32_t choice);

#endif
