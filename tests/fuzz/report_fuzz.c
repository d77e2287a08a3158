/* The three readers of finished streams: report, evaluate and infogain. */
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/tools/metrics/evaluate.h"
#include "common/tools/metrics/ranking.h"
#include "common/tools/report/report.h"
#include "tests/fuzz/support.h"

/* The seeds have <img> and <script> in every kind of cell. The page has one script at most. */
static bool has_only_our_markup(const char *page)
{
    const char *script = strstr(page, "<script");

    return strstr(page, "<img") == NULL
        && (script == NULL || strstr(script + 1, "<script") == NULL);
}

static void try_report(struct stream *in, struct buffer *out, struct error *err)
{
    bool has_gains = stream_column(in, "gain") != NO_COLUMN;
    struct report_options options = {.prefix = "",
                                     .infogain = has_gains ? in->name : NULL,
                                     .top = 2,
                                     .language = in->columns.count % 2,
                                     .weights = in->columns.count % 3 == 0};

    fuzz_require(report_write(in, &options, out, err) == (out->len > 0));
    fuzz_require(utf8_valid_prefix(buffer_span(out)) == out->len);
    fuzz_require(has_only_our_markup(buffer_string(out)));
}

static void try_evaluate(struct stream *in, struct buffer *out, struct error *err)
{
    struct evaluate_options options = {
        .prefix = "", .against = in->name, .against_prefix = "", .precision = 0.2, .rate = 0.1};

    fuzz_require(evaluate_run(in->name, &options, out, err) != error_is_set(err));
    fuzz_require(strstr(buffer_string(out), "\tnan") == NULL
                 && strstr(out->data, "\t-nan") == NULL);
}

static void try_infogain(struct stream *in, struct buffer *out, struct error *err)
{
    struct ranking ranking;

    /* No label has more bits than a choice among MAX_OUTPUTS classes. */
    if (ranking_make(&ranking, in, &(struct selection){0}, NULL, err)) {
        fuzz_require(ranking.items[0].gain >= 0 && ranking.items[0].gain < 10.000001);
        ranking_put_chart(&ranking, 0, 80, out);
    }
    ranking_free(&ranking);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void (*const readers[])(struct stream *, struct buffer *,
                                   struct error *) = {try_report, try_evaluate, try_infogain};
    const char *path = fuzz_path(data, size);

    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        struct error err = {0};
        struct buffer out = {0};
        struct stream *in = stream_open(path, NULL, &err);

        if (in != NULL)
            readers[i](in, &out, &err);
        stream_close(in);
        buffer_free(&out);
    }
    return 0;
}
