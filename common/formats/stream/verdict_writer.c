#include "common/formats/stream/verdict_writer.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/formats/stream/escape.h"
#include "common/formats/stream/mark_cells.h"

/* Where no verdict came before, a note can only be normalize's, and ours takes it over. */
static bool is_note(struct span name)
{
    return span_is(name, "note");
}

static bool is_note_or_for_learners(struct span name)
{
    return is_note(name) || column_is_for_learners(name);
}

bool verdict_writer_open(struct verdict_writer *writer, const struct stream *in,
                         const struct verdict_options *options, struct error *err)
{
    struct span prefix = span_of(options->prefix);
    bool (*drop)(struct span) = options->keep_features ? NULL : column_is_for_learners;

    *writer = (struct verdict_writer){.options = options};
    if (strpbrk(prefix.data, "\t\n\r\\") != NULL || utf8_valid_prefix(prefix) < prefix.len)
        return error_set(err,
                         "the prefix cannot be part of a column's name; try one like \"svm.\"");
    /* Only beside `raw` is a note normalize's, and ours to replace. */
    if (prefix.len == 0 && stream_column(in, "prediction") == NO_COLUMN
        && stream_column(in, "raw") != NO_COLUMN)
        drop = options->keep_features ? is_note : is_note_or_for_learners;
    return relay_choose(&writer->relay, in, drop, err);
}

struct naming {
    struct names columns;
    const char *prefix;
    size_t count;
};

/* `class` may be NULL. */
static void name_column(struct naming *naming, const struct head *head, const char *stem,
                        const char *class)
{
    char *own = head_column(head, naming->prefix, stem);
    char *name = string_printf("%s%s%s", own, class != NULL ? "." : "", class != NULL ? class : "");

    names_add(&naming->columns, span_of(name));
    naming->count++;
    free(name);
    free(own);
}

static void name_head(struct naming *naming, const struct head *head)
{
    name_column(naming, head, "prediction", NULL);
    name_column(naming, head, "probability", NULL);
    for (uint32_t k = 0; k < head->classes.count; k++)
        name_column(naming, head, "probability", names_get(&head->classes, k).data);
    if (head->name[0] == '\0' && head_is_binary(head))
        name_column(naming, head, "score", NULL);
}

/* The note follows the head without a name, which comes first if there is one. */
static size_t heads_before_note(const struct task *task)
{
    return task->heads[0].name[0] == '\0' ? 1 : task->nheads;
}

static void name_columns(struct naming *naming, const struct verdict_writer *writer)
{
    const struct task *task = writer->task;
    const struct head whole = {.name = ""};

    for (size_t h = 0; h < task->nheads; h++) {
        name_head(naming, &task->heads[h]);
        if (h + 1 == heads_before_note(task))
            name_column(naming, &whole, "note", NULL);
    }
    if (writer->moderates)
        name_column(naming, &whole, "severity", NULL);
    if (writer->with_folds)
        name_column(naming, &whole, "fold", NULL);
    for (size_t h = 0; writer->options->classifier.explain && h < task->nheads; h++) {
        name_column(naming, &task->heads[h], "bias", NULL);
        name_column(naming, &task->heads[h], "reasons", NULL);
    }
    if (writer->moderates && writer->options->classifier.explain) {
        name_column(naming, &whole, "spans", NULL);
        name_column(naming, &whole, "why", NULL);
    }
    if (writer->options->mask)
        name_column(naming, &whole, "masked", NULL);
}

bool verdict_writer_start(struct verdict_writer *writer, const struct stream *in,
                          const struct task *task, const struct names *before, struct output *out,
                          struct error *err)
{
    struct naming naming = {.prefix = writer->options->prefix};
    size_t nbefore = before != NULL ? before->count : 0;

    writer->task = task;
    writer->moderates = task_is_moderation(task);
    if (writer->options->mask && !writer->moderates)
        return error_set(err, "--mask needs a model with the categories of the ready ones");
    if (before != NULL)
        names_add_all(&naming.columns, before);
    name_columns(&naming, writer);
    writer->ncells = naming.count;

    bool ok = (naming.columns.count == nbefore + naming.count
               || error_set(err, "a class has the name of a label column; rename one of them"))
        && (writer->options->no_header
            || relay_put_header(&writer->relay, in, &naming.columns, out, err));

    names_free(&naming.columns);
    return ok;
}

static void put_number(struct buffer *out, double value)
{
    buffer_putc(out, '\t');
    buffer_put_number(out, value, SCORE_DECIMALS);
}

static void put_head(struct buffer *out, const struct head *head, const struct result *result,
                     uint32_t choice)
{
    if (head_is_binary(head)) {
        buffer_put(out, choice != 0 ? SPAN("\t1") : SPAN("\t0"));
        put_number(out, result->probabilities[head->first]);
        if (head->name[0] == '\0')
            put_number(out, result->scores[head->first]);
        return;
    }
    buffer_putc(out, '\t');
    buffer_put(out, names_get(&head->classes, choice));
    put_number(out, result->probabilities[head->first + choice]);
    for (size_t k = 0; k < head->width; k++)
        put_number(out, result->probabilities[head->first + k]);
}

static void put_weight(struct buffer *out, double weight)
{
    buffer_puts(out, weight < 0 ? "=-" : "=+");
    buffer_put_number(out, fabs(weight), SCORE_DECIMALS);
}

/* "-0.8", and "idiota=+1.25 lf.feelings.insult=+0.4 (rest)=-0.03". */
static void put_explanation(struct buffer *out, const struct explanation *explanation)
{
    put_number(out, explanation->bias);
    buffer_putc(out, '\t');
    for (size_t i = 0; i < explanation->nreasons; i++) {
        const struct reason *reason = &explanation->reasons[i];

        /* A word must not pass for a feature. */
        if (reason->is_word && (column_is_feature(reason->name) || span_is(reason->name, "(rest)")))
            buffer_putc(out, '\'');
        (reason->is_word ? cell_put : buffer_put)(out, reason->name);
        put_weight(out, reason->weight);
        buffer_putc(out, ' ');
    }
    buffer_puts(out, "(rest)");
    put_weight(out, explanation->rest);
}

/* Nothing that a client could take for leave to publish. */
static void put_no_verdict(const struct verdict_writer *writer, struct buffer *out)
{
    const struct task *task = writer->task;
    size_t before_note = task->heads[0].name[0] == '\0' && head_is_binary(task->heads);

    for (size_t h = 0; h < heads_before_note(task); h++)
        before_note += 2 + task->heads[h].classes.count;
    for (size_t cell = 0; cell < writer->ncells; cell++) {
        buffer_putc(out, '\t');
        buffer_puts(out, cell == before_note ? NOTE_NAMES[NOTE_ERROR] : "");
    }
}

void verdict_put(const struct verdict_writer *writer, const struct post *post,
                 const struct result *result, size_t fold, struct buffer *out)
{
    const struct task *task = writer->task;

    if (result->note == NOTE_ERROR) {
        put_no_verdict(writer, out);
        return;
    }
    for (size_t h = 0; h < task->nheads; h++) {
        put_head(out, &task->heads[h], result, result->choices[h]);
        if (h + 1 == heads_before_note(task)) {
            buffer_putc(out, '\t');
            buffer_puts(out, NOTE_NAMES[result->note]);
        }
    }
    if (writer->moderates)
        put_number(out, result->severity);
    if (writer->with_folds)
        put_number(out, (double)fold);
    for (size_t h = 0; result->explanations != NULL && h < task->nheads; h++)
        put_explanation(out, &result->explanations[h]);
    if (writer->moderates && result->explanations != NULL) {
        put_spans(out, post, result);
        put_phrases(out, result);
    }
    if (writer->options->mask)
        put_masked(out, post, result);
}

void verdict_writer_close(struct verdict_writer *writer)
{
    relay_free(&writer->relay);
}
