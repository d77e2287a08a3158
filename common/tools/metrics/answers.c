#include "common/tools/metrics/answers.h"

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/tools/metrics/question.h"

struct question_columns {
    uint32_t label, prediction, rank;
};

bool refuse_predictions(const struct stream *in, const char *prefix, const char *suffix,
                        struct error *err)
{
    for (uint32_t column = 0; column < in->columns.count; column++) {
        const char *name = names_get(&in->columns, column).data, *stem = strstr(name, "prediction");

        if (stem != NULL && strcmp(stem + strlen("prediction"), suffix) == 0)
            return error_at(
                err, in->name, 1,
                "no column \"%sprediction%s\", but there is \"%s\"; use --prefix '%.*s'", prefix,
                suffix, name, (int)(stem - name), name);
    }
    return error_at(err, in->name, 1,
                    "no column \"prediction%s\"; pipe the stream through svmpredict or nnpredict, "
                    "or a CSV or spreadsheet of predictions through normalize",
                    suffix);
}

static void add_question(struct answers_reader *reader, const char *suffix)
{
    const struct stream *in = reader->in;
    struct answers *answers = reader->answers;
    uint32_t prediction = column_of_parts(in, reader->prefix, "prediction", suffix);
    uint32_t probability = column_of_parts(in, reader->prefix, "probability", suffix);
    uint32_t rank = probability != NO_COLUMN ? probability
                                             : column_of_parts(in, reader->prefix, "score", suffix);

    if (prediction == NO_COLUMN)
        return;
    reader->columns[answers->nquestions] =
        (struct question_columns){column_of_parts(in, "", "label", suffix), prediction, rank};
    answers->questions[answers->nquestions++] =
        (struct question){.suffix = string_from(span_of(suffix)),
                          .has_rank = rank != NO_COLUMN,
                          .has_probability = probability != NO_COLUMN};
}

static bool find_questions(struct answers_reader *reader, const char *only, struct error *err)
{
    struct answers *answers = reader->answers;
    struct names suffixes = {0};
    bool ok = label_suffixes(reader->in, only, &suffixes, err);

    answers->questions = allocate(suffixes.count, sizeof *answers->questions);
    reader->columns = allocate(suffixes.count, sizeof *reader->columns);
    for (uint32_t i = 0; ok && i < suffixes.count; i++)
        add_question(reader, names_get(&suffixes, i).data);
    if (ok && answers->nquestions == 0)
        ok = refuse_predictions(reader->in, reader->prefix, names_get(&suffixes, 0).data, err);
    else if (ok && answers->nquestions < suffixes.count)
        notice("%s: only %zu of the %u label columns have predictions", answers->name,
               answers->nquestions, suffixes.count);
    names_free(&suffixes);
    return ok;
}

/* A predictor's own columns, such as its fold, carry its prefix. */
static bool find_keys(struct answers_reader *reader, const struct answers_wanted *wanted,
                      struct error *err)
{
    reader->id = wanted->ids ? stream_column(reader->in, "id") : NO_COLUMN;
    reader->group = NO_COLUMN;
    if (wanted->group == NULL)
        return true;
    reader->group = column_of_parts(reader->in, reader->prefix, wanted->group, "");
    return reader->group != NO_COLUMN
        || stream_require(reader->in, wanted->group, &reader->group, err);
}

static void keep_key(struct keys *keys, size_t row, const struct stream *in, uint32_t column)
{
    if (column == NO_COLUMN)
        return;
    RESERVE(keys->of_row, keys->capacity, row + 1);
    keys->of_row[row] = names_add(&keys->values, in->cells[column]);
}

static bool read_answer(const struct stream *in, const struct question_columns *columns,
                        struct question *question, struct answer *answer, struct error *err)
{
    double rank = 0;

    answer->label = classes_add(&question->classes, in->cells[columns->label]);
    answer->prediction = classes_add(&question->classes, in->cells[columns->prediction]);
    answer->rival = NO_CLASS;
    if (question->has_rank && answer->prediction != NO_CLASS
        && !stream_number(in, columns->rank, &rank, err))
        return false;
    answer->rank = (float)rank;
    return !question->has_probability || (rank >= 0 && rank <= 1)
        || error_at(err, in->name, in->line_number,
                    "%s \"%.*s\" is not from 0 to 1; correct it, or predict again",
                    names_get(&in->columns, columns->rank).data,
                    SPAN_QUOTED(in->cells[columns->rank]));
}

bool answers_start(struct answers_reader *reader, struct answers *answers, const struct stream *in,
                   const struct answers_wanted *wanted, struct error *err)
{
    *answers = (struct answers){.name = in->name};
    *reader = (struct answers_reader){.answers = answers, .in = in, .prefix = wanted->prefix};
    return find_questions(reader, wanted->label, err) && find_keys(reader, wanted, err);
}

static void note_skipped_lines(struct answers *answers, size_t line)
{
    struct skip skip = {answers->nrows, line};

    if (answers_line(answers, answers->nrows) == line)
        return;
    RESERVE(answers->skips, answers->skips_capacity, answers->nskips + 1);
    answers->skips[answers->nskips++] = skip;
}

size_t answers_line(const struct answers *answers, size_t row)
{
    for (size_t i = answers->nskips; i-- > 0;)
        if (answers->skips[i].row <= row)
            return answers->skips[i].line + (row - answers->skips[i].row);
    return row + 2;
}

bool answers_add_row(struct answers_reader *reader, struct error *err)
{
    struct answers *answers = reader->answers;

    note_skipped_lines(answers, reader->in->line_number);
    RESERVE(answers->cells, answers->capacity, (answers->nrows + 1) * answers->nquestions);
    keep_key(&answers->ids, answers->nrows, reader->in, reader->id);
    keep_key(&answers->groups, answers->nrows, reader->in, reader->group);

    struct answer *row = answers_row(answers, answers->nrows++);

    for (size_t i = 0; i < answers->nquestions; i++)
        if (!read_answer(reader->in, &reader->columns[i], &answers->questions[i], &row[i], err))
            return false;
    return true;
}

static bool has_labels(const struct answers *answers, size_t which)
{
    for (size_t row = 0; row < answers->nrows; row++)
        if (answers_row(answers, row)[which].label != NO_CLASS)
            return true;
    return false;
}

static void drop_question(struct answers *answers, size_t which)
{
    size_t kept = 0;

    for (size_t cell = 0; cell < answers->nrows * answers->nquestions; cell++)
        if (cell % answers->nquestions != which)
            answers->cells[kept++] = answers->cells[cell];
    free(answers->questions[which].suffix);
    names_free(&answers->questions[which].classes);
    memmove(&answers->questions[which], &answers->questions[which + 1],
            (--answers->nquestions - which) * sizeof *answers->questions);
}

static bool settle_questions(const struct answers_reader *reader, struct error *err)
{
    struct answers *answers = reader->answers;

    for (size_t which = answers->nquestions; which-- > 0;) {
        if (!has_labels(answers, which))
            drop_question(answers, which);
        else if (!question_settle(answers, which, reader->in, reader->prefix, err))
            return false;
    }
    return answers->nquestions > 0
        || error_at(
               err, answers->name, reader->in->line_number,
               "no row has a label, so there is nothing to score; give normalize labelled data");
}

static void sort_groups(struct keys *groups, size_t nrows)
{
    uint32_t *numbers = classes_settle(&groups->values, false);

    for (size_t row = 0; groups->of_row != NULL && row < nrows; row++)
        groups->of_row[row] = numbers[groups->of_row[row]];
    free(numbers);
}

bool answers_finish(struct answers_reader *reader, struct error *err)
{
    sort_groups(&reader->answers->groups, reader->answers->nrows);
    return settle_questions(reader, err);
}

void answers_reader_free(struct answers_reader *reader)
{
    free(reader->columns);
}

bool answers_read(struct answers *answers, const char *path, const struct answers_wanted *wanted,
                  struct error *err)
{
    struct answers_reader reader = {0};
    struct stream *in = stream_open(path, NULL, err);

    *answers = (struct answers){.name = path};

    bool ok = in != NULL && answers_start(&reader, answers, in, wanted, err);

    while (ok && stream_next(in, err))
        ok = answers_add_row(&reader, err);
    ok = ok && !error_is_set(err) && answers_finish(&reader, err);
    answers_reader_free(&reader);
    stream_close(in);
    return ok;
}

static void keys_free(struct keys *keys)
{
    names_free(&keys->values);
    free(keys->of_row);
}

void answers_free(struct answers *answers)
{
    for (size_t i = 0; i < answers->nquestions; i++) {
        free(answers->questions[i].suffix);
        names_free(&answers->questions[i].classes);
    }
    free(answers->questions);
    free(answers->cells);
    free(answers->skips);
    keys_free(&answers->ids);
    keys_free(&answers->groups);
    *answers = (struct answers){0};
}
