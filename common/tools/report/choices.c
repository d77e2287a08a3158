#include "common/tools/report/choices.h"

#include "common/base/memory.h"
#include "common/base/quote.h"
#include "common/formats/stream/escape.h"

/* An attribute that holds a name from the stream as a cell of CSV. */
static void put_csv_name(struct page page, const char *attribute, struct span name)
{
    struct buffer scratch = {0}, cell = {0};

    quote_csv_safely(&cell, cell_text(name, &scratch));
    page_say(page, " %s=\"", attribute);
    page_put_encoded(page, buffer_span(&cell));
    page_say(page, "\"");
    buffer_free(&scratch);
    buffer_free(&cell);
}

/* A button for each answer, except that a named label has just one, which is pressed for yes. */
static void put_answers(struct page page, const struct subject *subject, size_t h)
{
    const struct head *head = &subject->task->heads[h];
    char *column = head_column(head, "", "label");

    page_say(page, "<span%s", subject_head_is_abuse(subject, h) ? " data-abuse" : "");
    put_csv_name(page, "data-column", span_of(column));
    page_say(page, ">");
    for (uint32_t choice = head_is_binary(head) && head->name[0] != '\0';
         choice < count_answers(head); choice++) {

        page_say(page, "<button class=\"t%u\" value=\"%zu %u\"", tone_of_answer(subject, h, choice),
                 h, choice);
        if (!head_is_binary(head))
            put_csv_name(page, "data-cell", names_get(&head->classes, choice));
        page_say(page, ">");
        put_answer_name(page, subject, h, choice);
        page_say(page, "</button>");
    }
    page_say(page, "</span>");
    free(column);
}

void put_choices(struct page page, const struct subject *subject)
{
    page_say(page, "<template id=\"answers\"><p class=\"answers\">{It should be|Debería ser}: ");
    for (size_t h = 0; h < subject->task->nheads; h++)
        put_answers(page, subject, h);
    page_say(page, "</p></template>\n");
}
