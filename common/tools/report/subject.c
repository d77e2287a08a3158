#include "common/tools/report/subject.h"

#include <strings.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/formats/stream/escape.h"
#include "common/language/text/unicode.h"
#include "common/tools/metrics/answers.h"

/* The ready models' categories, worst first. style.css has a colour for each, and a few more. */
static const struct {
    const char *name, *shown;
} KINDS[] = {
    {"threat", "{threat|amenaza}"},
    {"sexual", "{sexual harassment|acoso sexual}"},
    {"identity", "{identity attack|discriminación}"},
    {"insult", "{insult|insulto}"},
    {"profanity", "{profanity|grosería}"},
};

enum { NKINDS = COUNT_OF(KINDS), KINDS_OF_ABUSE = 4, NTONES = 8, TONE_OF_NO = NTONES };

/* The first of these names that a column has, in any case. */
static uint32_t find_column(const struct stream *in, const char *names)
{
    for (struct span rest = span_of(names); rest.len > 0;) {
        struct span wanted = span_cut(&rest, ' ');

        for (uint32_t column = 0; column < in->columns.count; column++) {
            struct span name = names_get(&in->columns, column);

            if (name.len == wanted.len && strncasecmp(name.data, wanted.data, name.len) == 0)
                return column;
        }
    }
    return NO_COLUMN;
}

static uint32_t column_of_head(const struct stream *in, const struct head *head, const char *prefix,
                               const char *stem)
{
    char *name = head_column(head, prefix, stem);
    uint32_t column = stream_column(in, name);

    free(name);
    return column;
}

static void find_columns(uint32_t columns[POST_FIELDS], const struct stream *in,
                         const struct head *head, const char *prefix)
{
    uint32_t raw = stream_column(in, "raw");

    columns[POST_ID] = stream_column(in, "id");
    columns[POST_TEXT] = raw != NO_COLUMN ? raw : stream_column(in, "text");
    columns[POST_AUTHOR] = find_column(in, "author autor username usuario user");
    columns[POST_DATE] = find_column(in, "date fecha created_at timestamp");
    columns[POST_SPANS] = column_of_parts(in, prefix, "spans", "");
    columns[POST_REASONS] = column_of_head(in, head, prefix, "reasons");
    columns[POST_LABEL] = column_of_head(in, head, "", "label");
    columns[POST_PREDICTION] = column_of_head(in, head, prefix, "prediction");
}

bool subject_open(struct subject *subject, const struct stream *in, const char *prefix,
                  const char *label_names, struct error *err)
{
    struct span names = span_of(label_names != NULL ? label_names : "");
    struct span first = span_cut(&names, ',');

    *subject = (struct subject){.in = in,
                                .task = &subject->verdicts.task,
                                .severity = column_of_parts(in, prefix, "severity", ""),
                                .score = column_of_parts(in, prefix, "score", ""),
                                .label_names = {first, names}};
    if (!verdict_reader_find(&subject->verdicts, in, span_of(prefix), "prediction"))
        return refuse_predictions(in, prefix, "", err);
    if (subject->task->noutputs > MAX_OUTPUTS)
        return error_at(err, in->name, 1, "%zu classes and labels; the limit is %d",
                        subject->task->noutputs, MAX_OUTPUTS);
    subject->columns = allocate(subject->task->nheads, sizeof *subject->columns);
    for (size_t h = 0; h < subject->task->nheads; h++)
        find_columns(subject->columns[h], in, &subject->task->heads[h], prefix);
    return true;
}

void subject_close(struct subject *subject)
{
    verdict_reader_close(&subject->verdicts);
    free(subject->columns);
}

struct span subject_cell(const struct subject *subject, size_t head, enum post_field field)
{
    uint32_t column = subject->columns[head][field];

    return column != NO_COLUMN ? subject->in->cells[column] : SPAN("");
}

/* One person's name may come with its accents in either form. It may be in `scratch`. */
static struct span composed(struct span name, struct buffer *scratch)
{
    struct buffer tidy = {0};

    if (utf8_length(name) == name.len || utf8_valid_prefix(name) < name.len)
        return name;
    buffer_put(&tidy, name);
    compose_from(&tidy, 0);
    buffer_free(scratch);
    *scratch = tidy;
    return buffer_span(scratch);
}

struct span subject_text(const struct subject *subject, size_t head, enum post_field field,
                         struct buffer *scratch)
{
    /* One character more than is shown tells the page that there was more. */
    enum { LIST_BYTES = 4000, MORE = 4 };
    static const size_t limits[POST_FIELDS] = {[POST_ID] = LIST_BYTES,
                                               [POST_TEXT] = POST_TEXT_BYTES,
                                               [POST_SPANS] = LIST_BYTES,
                                               [POST_REASONS] = LIST_BYTES};
    struct span text = cell_text(subject_cell(subject, head, field), scratch);

    if (limits[field] > 0)
        return clip_text(text, limits[field] + MORE);
    text = clip_text(span_trim(text), NAME_BYTES + MORE);
    return field == POST_AUTHOR ? composed(text, scratch) : text;
}

bool subject_flags(const struct subject *subject)
{
    for (size_t h = 0; h < subject_deciding_heads(subject); h++)
        if (head_is_binary(&subject->task->heads[h]))
            return true;
    return false;
}

bool subject_rank(const struct subject *subject, size_t head, double *rank, struct error *err)
{
    const struct result *result = &subject->verdicts.result;
    const struct head *own = &subject->task->heads[head];

    if (subject_has_probability(subject, head))
        *rank = result->probabilities[head_output(own, result->choices[head])];
    else if (subject->score != NO_COLUMN && own->name[0] == '\0')
        return stream_number(subject->in, subject->score, rank, err);
    else
        *rank = result->choices[head];
    return true;
}

/* NKINDS if it is none of them. */
static unsigned kind_named(struct span name)
{
    unsigned kind = 0;

    while (kind < NKINDS && !span_is(name, KINDS[kind].name))
        kind++;
    return kind;
}

unsigned tone_of_label(const struct subject *subject, struct span name)
{
    const struct head *head = task_find(subject->task, name);
    unsigned kind = kind_named(name);

    if (kind < NKINDS)
        return kind;
    return head != NULL && name.len > 0 ? (NKINDS + head->first) % NTONES
                                        : kind_named(SPAN("insult"));
}

unsigned tone_of_answer(const struct subject *subject, size_t head, uint32_t choice)
{
    const struct head *own = &subject->task->heads[head];

    if (head_is_binary(own) && choice == 0)
        return TONE_OF_NO;
    return head_is_binary(own) ? tone_of_label(subject, span_of(own->name))
                               : (NKINDS + head_output(own, choice)) % NTONES;
}

/* Only the ready models, and those made from them, write a severity. */
static bool judges_aggression(const struct subject *subject)
{
    const struct head *first = subject->task->heads;

    return subject->severity != NO_COLUMN && first->name[0] == '\0' && head_is_binary(first);
}

bool subject_head_is_abuse(const struct subject *subject, size_t head)
{
    const struct head *own = &subject->task->heads[head];

    return judges_aggression(subject) && head_is_binary(own)
        && kind_named(span_of(own->name)) < KINDS_OF_ABUSE;
}

void put_label_name(struct page page, struct span name)
{
    unsigned kind = kind_named(name);

    if (kind < NKINDS)
        page_say(page, "%s", KINDS[kind].shown);
    else
        page_put_name(page, name);
}

static void put_yes_or_no(struct page page, const struct subject *subject, bool yes)
{
    if (subject->label_names[yes].len > 0)
        page_put_clipped(page, subject->label_names[yes], NAME_BYTES);
    else if (judges_aggression(subject))
        page_say(page, yes ? "{aggressive|agresivo}" : "{harmless|inofensivo}");
    else
        page_say(page, yes ? "{yes|sí}" : "no");
}

void put_answer_name(struct page page, const struct subject *subject, size_t head, uint32_t choice)
{
    const struct head *own = &subject->task->heads[head];
    struct span name = span_of(own->name);

    if (!head_is_binary(own)) {
        put_label_name(page, name);
        buffer_puts(page.out, name.len > 0 ? ": " : "");
        page_put_name(page, names_get(&own->classes, choice));
    } else if (name.len == 0) {
        put_yes_or_no(page, subject, choice);
    } else {
        if (choice == 0)
            page_say(page, "{not|sin} ");
        put_label_name(page, name);
    }
}
