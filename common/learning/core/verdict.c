#include "common/learning/core/verdict.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"

struct held_row {
    size_t cells_end;
    const char *note;
};

static bool is_for_learners(struct span name)
{
    return column_is_feature(name) || span_starts(name, "tok.");
}

/* Where no verdict came before, a note can only be normalize's, and ours takes it over. */
static bool is_note(struct span name)
{
    return span_is(name, "note");
}

static bool is_note_or_for_learners(struct span name)
{
    return is_note(name) || is_for_learners(name);
}

static void add_names(struct names *added, const char *prefix, const char *const *names)
{
    for (; names != NULL && *names != NULL; names++) {
        char *name = string_printf("%s%s", prefix, *names);

        names_add(added, span_of(name));
        free(name);
    }
}

static uint32_t find_text_column(const struct stream *in)
{
    static const char *const preferred[] = {"tok.word", "text", "raw"};
    uint32_t column = NO_COLUMN;

    for (size_t i = 0; i < COUNT_OF(preferred) && column == NO_COLUMN; i++)
        column = stream_column(in, preferred[i]);
    return column;
}

bool verdicts_open(struct verdicts *verdicts, const struct stream *in,
                   const struct verdict_options *options, const char *const *own,
                   struct output *out, struct error *err)
{
    static const char *const common[] = {"prediction", "probability", "score", "note", NULL};
    struct span prefix = span_of(options->prefix);
    struct names added = {0};

    *verdicts = (struct verdicts){
        .out = out,
        .threshold = options->threshold,
        .note_column = stream_column(in, "note"),
        .foreign_column = stream_column(in, "lf.sentence.not_spanish"),
        .text_column = find_text_column(in),
    };
    if (strpbrk(prefix.data, "\t\n\r\\") != NULL || utf8_valid_prefix(prefix) < prefix.len)
        return error_set(err,
                         "the prefix cannot be part of a column's name; try one like \"svm.\"");
    add_names(&added, options->prefix, common);
    add_names(&added, options->prefix, own);

    bool (*drop)(struct span) = options->keep_features ? NULL : is_for_learners;

    if (prefix.len == 0 && stream_column(in, "prediction") == NO_COLUMN)
        drop = options->keep_features ? is_note : is_note_or_for_learners;

    bool ok =
        relay_header(&verdicts->relay, in, &added, drop, options->no_header ? NULL : out, err);

    names_free(&added);
    return ok;
}

static const char *note_of(const struct verdicts *verdicts, const struct stream *in)
{
    if (verdicts->note_column != NO_COLUMN && span_is(in->cells[verdicts->note_column], "error"))
        return "error";
    if (verdicts->text_column != NO_COLUMN && span_trim(in->cells[verdicts->text_column]).len == 0)
        return "empty";
    if (verdicts->foreign_column != NO_COLUMN && span_is(in->cells[verdicts->foreign_column], "1"))
        return "not_spanish";
    return "";
}

static struct verdict decide(const struct verdicts *verdicts, const struct calibration *calibration,
                             double score, const char *note)
{
    _Static_assert(SCORE_DECIMALS == 6, "the rounding below matches what is written");
    double threshold = verdicts->threshold >= 0 ? verdicts->threshold : calibration->threshold;
    /* Rounded first, so that the verdict agrees with the probability that the reader sees. */
    double probability = rint(calibration_probability(calibration, score) * 1e6) / 1e6;

    return (struct verdict){probability >= threshold, probability, note};
}

struct verdict verdicts_decide(const struct verdicts *verdicts, const struct stream *in,
                               const struct calibration *calibration, double score)
{
    return decide(verdicts, calibration, score, note_of(verdicts, in));
}

static void put_verdict(struct buffer *out, struct verdict verdict, double score)
{
    buffer_put(out, verdict.aggressive ? SPAN("\t1\t") : SPAN("\t0\t"));
    buffer_put_number(out, verdict.probability, SCORE_DECIMALS);
    buffer_putc(out, '\t');
    buffer_put_number(out, score, SCORE_DECIMALS);
    buffer_putc(out, '\t');
    buffer_puts(out, verdict.note);
}

void verdicts_put_current(struct verdicts *verdicts, const struct stream *in,
                          const struct calibration *calibration, double score)
{
    relay_row(&verdicts->relay, in, &verdicts->out->pending);
    put_verdict(&verdicts->out->pending, verdicts_decide(verdicts, in, calibration, score), score);
}

void verdicts_hold(struct verdicts *verdicts, const struct stream *in)
{
    relay_row(&verdicts->relay, in, &verdicts->held_cells);
    RESERVE(verdicts->held, verdicts->held_capacity, verdicts->nheld + 1);
    verdicts->held[verdicts->nheld++] =
        (struct held_row){verdicts->held_cells.len, note_of(verdicts, in)};
}

void verdicts_put_held(struct verdicts *verdicts, size_t row, const struct calibration *calibration,
                       double score)
{
    size_t start = row > 0 ? verdicts->held[row - 1].cells_end : 0;

    buffer_append(&verdicts->out->pending, verdicts->held_cells.data + start,
                  verdicts->held[row].cells_end - start);
    put_verdict(&verdicts->out->pending,
                decide(verdicts, calibration, score, verdicts->held[row].note), score);
}

void verdicts_release(struct verdicts *verdicts)
{
    verdicts->nheld = 0;
    verdicts->held_cells.len = 0;
}

void verdicts_free(struct verdicts *verdicts)
{
    relay_free(&verdicts->relay);
    free(verdicts->held);
    buffer_free(&verdicts->held_cells);
    *verdicts = (struct verdicts){0};
}
