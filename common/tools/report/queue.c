#include "common/tools/report/queue.h"

#include <math.h>

#include "common/base/memory.h"
#include "common/tools/metrics/ratio.h"
#include "common/tools/report/assets.h"
#include "common/tools/report/choices.h"

/* The other posts wait in a <template>, where a browser spends no time on laying them out.
 * review.html gives this number too. */
enum { POSTS_WITHOUT_SCRIPT = 200 };

void queue_open(struct queue *queue, struct subject *subject, const char *title, size_t limit,
                bool with_weights)
{
    *queue = (struct queue){.subject = subject,
                            .entries = entry_writer_new(subject, title, with_weights),
                            .posts.limit = limit,
                            .authors.grouping = BY_AUTHOR,
                            .days.grouping = BY_DAY,
                            .answers = allocate(subject->task->noutputs, sizeof *queue->answers)};
}

struct standing {
    double rank;
    size_t head;
    bool flagged;
};

/* Of several labels, the likeliest speaks for the post. */
static bool read_standing(const struct subject *subject, struct standing *standing,
                          struct error *err)
{
    bool flags = subject_flags(subject);

    for (size_t h = 0; h < subject_deciding_heads(subject); h++) {
        double rank;

        if (head_is_binary(&subject->task->heads[h]) != flags)
            continue;
        if (!subject_rank(subject, h, &rank, err))
            return false;
        standing->flagged |= flags && subject->verdicts.choices[h] == 1;
        standing->head = rank > standing->rank ? h : standing->head;
        standing->rank = fmax(rank, standing->rank);
    }
    return subject->severity == NO_COLUMN
        || stream_number(subject->in, subject->severity, &standing->rank, err);
}

static void count_row(struct queue *queue, bool flagged)
{
    const struct subject *subject = queue->subject;
    const struct verdict_reader *verdicts = &subject->verdicts;
    struct figure room;

    queue->flagged += flagged;
    queue->noted += verdicts->result.note != NOTE_NONE;
    if (subject_has(subject, POST_AUTHOR))
        groups_add(&queue->authors, subject_text(subject, 0, POST_AUTHOR, &queue->scratch),
                   flagged);
    if (subject_has(subject, POST_DATE))
        groups_add(&queue->days,
                   day_of(subject_text(subject, 0, POST_DATE, &queue->scratch), &room), flagged);
    for (size_t h = 0; verdicts->has_verdict && h < subject->task->nheads; h++)
        queue->answers[head_output(&subject->task->heads[h], verdicts->choices[h])] +=
            answer_has_tag(&subject->task->heads[h], verdicts->choices[h]);
}

bool queue_add_row(struct queue *queue, struct error *err)
{
    struct subject *subject = queue->subject;
    struct standing standing = {.rank = -INFINITY};

    if (!verdict_read_row(&subject->verdicts, subject->in, err)
        || (subject->verdicts.has_verdict && !read_standing(subject, &standing, err)))
        return false;
    count_row(queue, standing.flagged);
    if (!shortlist_offer(&queue->posts, standing.rank))
        return true;

    /* Even a harmless post has a strongest word, which must not look like an accusation. */
    bool needs_marks =
        !subject_has(subject, POST_SPANS) && (standing.flagged || !subject_flags(subject));
    struct shown_post *post =
        post_copy(subject, standing.head, queue->entries.with_weights || needs_marks);

    post->rank = standing.rank;
    post->flagged = standing.flagged;
    shortlist_add(&queue->posts, standing.rank, post);
    return true;
}

static void put_items(struct page page, struct queue *queue, size_t from, size_t to)
{
    for (size_t i = from; i < to && i < queue->posts.count; i++)
        entry_put(page, &queue->entries, queue->posts.items[i].post);
}

static void put_tiles(struct page page, const struct queue *queue)
{
    size_t posts = queue->posts.offered, authors = queue->authors.names.count;
    struct figure share =
        figure_of("%.1f%% {of the posts|del total}", 100 * ratio(queue->flagged, posts));
    struct figure by = figure_of("{by|de} %s {authors|autores}", counted(authors).text);
    bool knows_authors = authors > 1 && queue->authors.uncounted == 0;

    page_say(page, "<dl class=\"row tiles\">\n");
    if (subject_flags(queue->subject))
        page_put_tile(page, "{Flagged|Señalados}", counted(queue->flagged).text, share.text);
    page_put_tile(page, "{Posts|Mensajes}", counted(posts).text, knows_authors ? by.text : "");
    if (queue->noted > 0)
        page_put_tile(page, "{In doubt|En duda}", counted(queue->noted).text,
                      "{empty, unreadable or not Spanish|vacíos, ilegibles o en otro idioma}");
    page_say(page, "</dl>\n");
}

static void put_categories(struct page page, const struct queue *queue)
{
    const struct task *task = queue->subject->task;

    if (task_is_simple(task))
        return;
    page_say(page,
             "<details open><summary>{By category|Por categoría}</summary><div>"
             "<table class=\"totals\">\n");
    for (size_t h = 0; h < task->nheads; h++) {
        const struct head *head = &task->heads[h];

        for (uint32_t choice = 0; choice < count_answers(head); choice++) {
            if (!answer_has_tag(head, choice))
                continue;
            page_say(page,
                     "<tr><th scope=\"row\"><button data-filter=\"category\" value=\"%zu %u\">", h,
                     choice);
            put_answer_tag(page, queue->subject, h, choice);
            page_say(page, "</button><td>%s\n",
                     counted(queue->answers[head_output(head, choice)]).text);
        }
    }
    page_say(page, "</table></div></details>\n");
}

static const char *order_of(const struct subject *subject)
{
    if (subject->severity != NO_COLUMN)
        return "{Worst first. The number is the severity, from 0 to 100.|"
               "Primero los más graves. El número es la gravedad, de 0 a 100.}";
    if (!subject_has_probability(subject, 0))
        return "{Highest score first.|Primero los de mayor puntaje.}";
    return "{Likeliest first. The number is the probability.|"
           "Primero los más probables. El número es la probabilidad.}";
}

static void put_omissions(struct page page, const struct queue *queue)
{
    const struct shortlist *posts = &queue->posts;
    size_t flagged = queue->flagged;

    if (posts->count == posts->offered)
        return;
    for (size_t i = 0; i < posts->count; i++)
        flagged -= posts->items[i].post->flagged;
    page_say(page,
             "<p class=\"notice\">{This page holds the first|Esta página trae los primeros} %s "
             "{of|de} %s {posts|mensajes}. ",
             counted(posts->count).text, counted(posts->offered).text);
    if (subject_flags(queue->subject))
        page_say(page, "{Flagged posts left out|Señalados que quedan fuera}: <b>%s</b>. ",
                 counted(flagged).text);
    page_say(
        page,
        "{The totals count them all, but filters find only those that are here.|"
        "Los totales cuentan todos, pero los filtros solo buscan entre los que están aquí.}</p>\n");
}

void queue_put(struct page page, struct queue *queue)
{
    bool flags = subject_flags(queue->subject);

    shortlist_trim(&queue->posts);
    page_say(page, "<div class=\"desk\"><aside>");
    put_tiles(page, queue);
    put_categories(page, queue);
    groups_put(page, &queue->authors, flags);
    groups_put(page, &queue->days, flags);
    page_say(page, "</aside>\n");
    page_open_section(page, "{To review|Por revisar}", order_of(queue->subject));
    put_omissions(page, queue);
    page_say(page, "%s", FILTERS_HTML);
    page_say(page, "<ol class=\"posts\" id=\"queue\">\n");
    put_items(page, queue, 0, POSTS_WITHOUT_SCRIPT);
    page_say(page, "</ol>\n<template id=\"rest\">\n");
    put_items(page, queue, POSTS_WITHOUT_SCRIPT, SIZE_MAX);
    page_say(page, "</template>\n");
    put_choices(page, queue->subject);
    page_say(page, "%s</section></div>\n", REVIEW_HTML);
}

void queue_close(struct queue *queue)
{
    shortlist_free(&queue->posts);
    groups_free(&queue->authors);
    groups_free(&queue->days);
    buffer_free(&queue->scratch);
    entry_writer_free(&queue->entries);
    free(queue->answers);
}
