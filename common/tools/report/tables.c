#include "common/tools/report/tables.h"

#include <math.h>

#include "common/tools/metrics/tables.h"

enum { MOST_MATRIX_CLASSES = 40, SHADES = 4 };

struct class_table {
    struct page page;
    const struct subject *subject;
    size_t unnamed; /* the classes of a plain binary label, which come first */
    size_t rows;
};

static bool is_plain_binary(const struct question *question)
{
    return question->binary && question->suffix[0] == '\0';
}

static void put_class(void *context, const char *name, const struct class_tally *tally)
{
    struct class_table *table = context;

    page_say(table->page, "<tr><th scope=\"row\">");
    if (table->rows < table->unnamed)
        put_answer_name(table->page, table->subject, 0, table->rows);
    else
        page_put_name(table->page, span_of(name));
    page_say(table->page, "<td>%.3f<td>%.3f<td><b>%.3f</b><td>%s\n", tally_precision(tally),
             tally_recall(tally), tally_f1(tally), counted((size_t)tally->labelled).text);
    table->rows++;
}

void put_class_table(struct page page, const struct subject *subject, const struct answers *answers)
{
    struct class_table table = {page, subject, is_plain_binary(answers->questions) ? 2 : 0, 0};

    page_open_section(
        page, "{Each class|Cada clase}",
        "{Posts are counted by their label.|Los mensajes se cuentan por su etiqueta.}");
    page_say(page,
             "<table class=\"classes\"><tr><th><th>{precision|precisión}<th>{recall|exhaust.}"
             "<th>F1<th>{posts|mensajes}\n");
    visit_classes(answers, true, put_class, &table);
    page_say(page, "</table></section>\n");
}

static void put_heading(struct page page, const struct subject *subject,
                        const struct question *question, uint32_t which)
{
    if (is_plain_binary(question))
        put_answer_name(page, subject, 0, which);
    else if (question->binary)
        page_say(page, which == 1 ? "{yes|sí}" : "no");
    else
        page_put_name(page, names_get(&question->classes, which));
}

/* A cell is shaded by its share of the row, so that a rare class shows as well as a common one. */
static void put_cells(struct page page, const size_t *counts, uint32_t nclasses, uint32_t label)
{
    size_t total = 0;

    for (uint32_t k = 0; k < nclasses; k++)
        total += counts[k];
    for (uint32_t k = 0; k < nclasses; k++)
        page_say(page, "<td class=\"%s s%.0f\">%s", k == label ? "hit" : "slip",
                 ceil(SHADES * sqrt(ratio(counts[k], total))), counted(counts[k]).text);
}

static void put_matrix(struct page page, const struct subject *subject,
                       const struct answers *answers, size_t which)
{
    const struct question *question = &answers->questions[which];
    uint32_t nclasses = question->classes.count;
    size_t *counts = question_confusions(answers, which);

    page_say(page, "<table class=\"matrix\"><caption>");
    page_put_name(page, span_of(question->suffix + (question->suffix[0] == '.')));
    page_say(page, "</caption><tr><th>");
    for (uint32_t k = 0; k < nclasses; k++) {
        page_say(page, "<th>");
        put_heading(page, subject, question, k);
    }
    for (uint32_t label = 0; label < nclasses; label++) {
        page_say(page, "\n<tr><th scope=\"row\">");
        put_heading(page, subject, question, label);
        put_cells(page, &counts[label * nclasses], nclasses, label);
    }
    page_say(page, "</table>\n");
    free(counts);
}

void put_confusions(struct page page, const struct subject *subject, const struct answers *answers)
{
    page_open_section(
        page, "{Confusion matrix|Matriz de confusión}",
        "{Labels down, verdicts across.|Etiquetas en las filas, veredictos en las columnas.}");
    page_say(page, "<div class=\"matrices\">");
    for (size_t which = 0; which < answers->nquestions; which++) {
        if (answers->questions[which].classes.count <= MOST_MATRIX_CLASSES)
            put_matrix(page, subject, answers, which);
        else
            page_say(page,
                     "<p class=\"notice\">{Too many classes to draw: use|Son demasiadas clases "
                     "para dibujarlas: usa} evaluate --confusion.</p>");
    }
    page_say(page, "</div></section>\n");
}
