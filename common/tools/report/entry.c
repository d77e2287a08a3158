#include "common/tools/report/entry.h"

#include <inttypes.h>

#include "common/base/hash.h"
#include "common/base/quote.h"
#include "common/tools/report/groups.h"
#include "common/tools/report/marks.h"

static uint64_t identify(const struct task *task, const char *title)
{
    uint64_t identity = hash_span(span_of(title != NULL ? title : ""));

    for (const struct head *head = task->heads; head < task->heads + task->nheads; head++) {
        identity = hash_mix(identity, hash_span(span_of(head->name)));
        identity = hash_mix(identity, hash_span(buffer_span(&head->classes.text)));
    }
    return identity;
}

struct entry_writer entry_writer_new(const struct subject *subject, const char *title,
                                     bool with_weights)
{
    return (struct entry_writer){.subject = subject,
                                 .with_weights = with_weights,
                                 .identity = identify(subject->task, title)};
}

/* What queue.js needs to keep a mark and to save a correction. A post that was cut gets no row,
 * since what earned its label may be in the part that is missing. */
static void put_correctable(struct page page, struct entry_writer *writer,
                            const struct shown_post *post)
{
    struct buffer *row = &writer->row;

    row->len = 0;
    if (post->fields[POST_ID].len == 0)
        buffer_put_integer(row, post->row);
    quote_csv_safely(row, post->fields[POST_ID]);
    buffer_putc(row, ',');
    quote_csv_safely(row, post->fields[POST_TEXT]);
    buffer_printf(page.out, " data-key=\"%" PRIx64 "\" data-row=\"",
                  hash_mix(writer->identity, hash_span(buffer_span(row))));
    page_put_encoded(page, buffer_span(row));
    buffer_putc(page.out, '"');
}

static void open_item(struct page page, struct entry_writer *writer, const struct shown_post *post)
{
    struct figure room;
    struct span day = day_of(post->fields[POST_DATE], &room);
    const char *passed = subject_flags(writer->subject) && post->note != NOTE_ERROR ? "passed" : "";

    buffer_printf(page.out, "<li class=\"%s%s\" data-verdict=\"",
                  post->flagged ? "flagged" : passed, post->note != NOTE_NONE ? " noted" : "");
    for (size_t h = 0; post->note != NOTE_ERROR && h < writer->subject->task->nheads; h++) {
        buffer_puts(page.out, h > 0 ? " " : "");
        buffer_put_integer(page.out, post->choices[h]);
    }
    buffer_putc(page.out, '"');
    if (day.len > 0) {
        buffer_puts(page.out, " data-day=\"");
        page_put_text(page, day);
        buffer_putc(page.out, '"');
    }
    if (post->note != NOTE_ERROR && !post->is_cut && post->fields[POST_TEXT].len > 0)
        put_correctable(page, writer, post);
    buffer_putc(page.out, '>');
}

void put_answer_tag(struct page page, const struct subject *subject, size_t head, uint32_t choice)
{
    buffer_printf(page.out, "<bdi class=\"tag t%u\">", tone_of_answer(subject, head, choice));
    put_answer_name(page, subject, head, choice);
    buffer_puts(page.out, "</bdi>");
}

/* In words, so that it is plain what the reviewer is calling right or wrong. */
static void put_verdict(struct page page, const struct subject *subject,
                        const struct shown_post *post)
{
    bool has_tags = false;

    if (!post->flagged && subject_flags(subject))
        page_say(page, "<span>{not flagged|no señalado}</span>");
    for (size_t h = 0; h < subject->task->nheads; h++) {
        if (answer_has_tag(&subject->task->heads[h], post->choices[h])) {
            put_answer_tag(page, subject, h, post->choices[h]);
            has_tags = true;
        }
    }
    if (post->flagged && !has_tags)
        page_say(page, "<span class=\"tag t%u\">{flagged|señalado}</span>",
                 tone_of_answer(subject, 0, 1));
}

void entry_put(struct page page, struct entry_writer *writer, const struct shown_post *post)
{
    const struct subject *subject = writer->subject;

    open_item(page, writer, post);
    if (subject->severity != NO_COLUMN && post->note != NOTE_ERROR)
        buffer_printf(page.out, "<b class=\"rank\">%.0f</b>", 100 * post->rank);
    else
        post_put_rank(page, subject, post);
    buffer_puts(page.out, "<p class=\"about\">");
    if (post->note != NOTE_ERROR)
        put_verdict(page, subject, post);
    post_put_source(page, post);
    buffer_puts(page.out, "</p>");
    put_marked_text(page, subject, post, writer->with_weights);
    buffer_puts(page.out, "</li>\n");
}

void entry_writer_free(struct entry_writer *writer)
{
    buffer_free(&writer->row);
}
