#include "common/learning/core/metric.h"

#include "common/base/memory.h"

bool metric_parse(const char *text, struct metric *metric, struct error *err)
{
    *metric = (struct metric){0};
    if (text == NULL)
        return true;
    if (strcmp(text, "f1") == 0)
        metric->kind = METRIC_F1;
    else if (strcmp(text, "macro-f1") == 0)
        metric->kind = METRIC_MACRO_F1;
    else if (strcmp(text, "accuracy") == 0)
        metric->kind = METRIC_ACCURACY;
    else if (span_starts(span_of(text), "f1:"))
        *metric = (struct metric){.kind = METRIC_F1, .class_name = text + strlen("f1:")};
    return metric->kind != METRIC_DEFAULT
        || error_set(err, "--metric is f1, f1:CLASS, macro-f1 or accuracy, not \"%.*s\"",
                     SPAN_QUOTED(span_of(text)));
}

static bool bind_binary(struct metric *metric, struct error *err)
{
    struct span name = span_of(metric->class_name != NULL ? metric->class_name : "1");

    metric->class_number = span_is(name, "1");
    return span_is(name, "0") || span_is(name, "1")
        || error_set(err, "--metric names the class \"%.*s\", but the labels are 0 and 1",
                     SPAN_QUOTED(name));
}

static bool bind_class(struct metric *metric, const struct names *classes, struct error *err)
{
    struct span example = names_get(classes, 0);

    if (metric->class_name == NULL)
        return error_set(err, "the labels are classes, so name one, as in --metric f1:%.*s",
                         SPAN_QUOTED(example));
    metric->class_number = names_find(classes, span_of(metric->class_name));
    return metric->class_number != NAME_MISSING
        || error_set(err, "--metric names \"%.*s\", which is not a class as \"%.*s\" is",
                     SPAN_QUOTED(span_of(metric->class_name)), SPAN_QUOTED(example));
}

bool metric_bind(struct metric *metric, const struct names *classes, struct error *err)
{
    bool binary = classes == NULL || classes->count == 0;

    if (metric->kind == METRIC_DEFAULT)
        metric->kind = binary ? METRIC_F1 : METRIC_MACRO_F1;
    if (metric->kind != METRIC_F1)
        return true;
    return binary ? bind_binary(metric, err) : bind_class(metric, classes, err);
}

double tally_f1(const struct class_tally *tally)
{
    return tally->hits > 0 ? 2 * tally->hits / (tally->labelled + tally->predicted) : 0;
}

double tally_mean(const struct class_tally *classes, size_t nclasses,
                  double (*score)(const struct class_tally *))
{
    double sum = 0, present = 0;

    for (size_t which = 0; which < nclasses; which++) {
        sum += score(&classes[which]);
        present += tally_occurs(&classes[which]);
    }
    return present > 0 ? sum / present : 0;
}

static struct class_tally tally_of(const double *counts, size_t nclasses, size_t which)
{
    struct class_tally tally = {.hits = counts[which * nclasses + which]};

    for (size_t other = 0; other < nclasses; other++) {
        tally.labelled += counts[which * nclasses + other];
        tally.predicted += counts[other * nclasses + which];
    }
    return tally;
}

static double class_f1(const double *counts, size_t nclasses, size_t which)
{
    struct class_tally tally = tally_of(counts, nclasses, which);

    return tally_f1(&tally);
}

static double macro_f1(const double *counts, size_t nclasses)
{
    struct class_tally *classes = allocate(nclasses, sizeof *classes);

    for (size_t which = 0; which < nclasses; which++)
        classes[which] = tally_of(counts, nclasses, which);

    double mean = tally_mean(classes, nclasses, tally_f1);

    free(classes);
    return mean;
}

static double accuracy(const double *counts, size_t nclasses)
{
    double right = 0, all = 0;

    for (size_t which = 0; which < nclasses; which++)
        right += counts[which * nclasses + which];
    for (size_t cell = 0; cell < nclasses * nclasses; cell++)
        all += counts[cell];
    return all > 0 ? right / all : 0;
}

double metric_value(const struct metric *metric, const double *counts, size_t nclasses)
{
    if (metric->kind == METRIC_F1)
        return class_f1(counts, nclasses, metric->class_number);
    return metric->kind == METRIC_ACCURACY ? accuracy(counts, nclasses)
                                           : macro_f1(counts, nclasses);
}
