#include "common/tools/report/report.h"

#include "common/base/notice.h"
#include "common/tools/report/assets.h"
#include "common/tools/report/charts.h"
#include "common/tools/report/evaluation.h"
#include "common/tools/report/queue.h"

enum { TITLE_BYTES = 200 };

struct report {
    const struct report_options *options;
    struct subject subject;
    struct evaluation evaluation;
    struct queue queue;
    struct buffer gains;
};

static bool read_rows(struct report *report, struct stream *in, struct error *err)
{
    const struct report_options *options = report->options;
    struct evaluation *evaluation = &report->evaluation;

    evaluation_open(evaluation, &report->subject, options->prefix,
                    options->top > 0 ? options->top : REPORT_MISTAKES);
    queue_open(&report->queue, &report->subject, options->title,
               options->top > 0 ? options->top : REPORT_QUEUE, options->weights);
    while (stream_next(in, err)
           && (evaluation_wants_row(evaluation) ? evaluation_add_row(evaluation, err)
                                                : queue_add_row(&report->queue, err)))
        notice_rows(in->line_number - 1);
    return !error_is_set(err)
        && (evaluation->answers.nrows == 0 || evaluation_finish(evaluation, err));
}

static void put_title(struct page page, const char *title, bool has_labels)
{
    if (title != NULL)
        page_put_clipped(page, span_of(title), TITLE_BYTES);
    else
        page_say(page, has_labels ? "{Evaluation|Evaluación}" : "{Review queue|Cola de revisión}");
}

static void put_head(struct page page, const char *title, bool has_labels)
{
    /* The policy is a second line of defence: were any markup to slip in, it could neither run
     * nor fetch anything. */
    page_say(page,
             "<!DOCTYPE html>\n<html lang=\"{en|es-MX}\">\n<meta charset=\"utf-8\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
             "style-src '%s'; script-src '%s'; base-uri 'none'; form-action 'none'; "
             "require-trusted-types-for 'script'\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
             STYLE_CSS_HASH, QUEUE_JS_HASH);
    put_title(page, title, has_labels);
    buffer_printf(page.out, "</title>\n<style>%s</style>\n", STYLE_CSS);
    page_say(page, "<header><p class=\"brand\">bronca</p><h1>");
    put_title(page, title, has_labels);
    page_say(page, "</h1></header>\n");
}

static void put_foot(struct page page, const struct report *report, bool has_labels, bool has_queue)
{
    page_say(page,
             "<footer>{A verdict is an aid to a person's judgement.|Un veredicto es una ayuda para "
             "el juicio de una persona.}");
    if (!subject_has(&report->subject, POST_REASONS) && !subject_has(&report->subject, POST_SPANS))
        page_say(page,
                 " {To see the words behind it, predict with|Para ver las palabras que lo motivan, "
                 "clasifica con} <code>--explain</code>.");
    else if (has_labels || report->options->weights)
        page_say(page,
                 " {Blue weights lower a post's number; the others raise it.|Los pesos azules "
                 "bajan el número de un mensaje; los demás lo suben.}");
    if (has_queue)
        page_say(
            page,
            "<br>{To learn from your corrections|Para aprender de tus correcciones}: "
            "<code>normalize "
            "{corrections|correcciones}.csv | umustats | svmtrain --base %s {my|mi}.model</code>",
            report->subject.severity != NO_COLUMN ? "default" : "{MODEL|MODELO}");
    page_say(page, "</footer>\n");
}

static void put_page(struct page page, struct report *report)
{
    bool has_labels = report->evaluation.answers.nrows > 0;
    bool has_queue = !has_labels || report->queue.posts.offered > 0;

    put_head(page, report->options->title, has_labels);
    if (has_labels)
        evaluation_put(page, &report->evaluation);
    buffer_put(page.out, buffer_span(&report->gains));
    if (has_queue)
        queue_put(page, &report->queue);
    put_foot(page, report, has_labels, has_queue);
    if (has_queue)
        buffer_printf(page.out, "<script type=\"module\">%s</script>\n", QUEUE_JS);
    page_say(page, "</html>\n");
}

bool report_write(struct stream *in, const struct report_options *options, struct buffer *out,
                  struct error *err)
{
    struct report report = {.options = options};
    struct page gains = {&report.gains, options->language};
    bool ok = (options->infogain == NULL || chart_gains(gains, options->infogain, err))
        && subject_open(&report.subject, in, options->prefix, options->label_names, err)
        && read_rows(&report, in, err);

    if (ok)
        put_page((struct page){out, options->language}, &report);
    buffer_free(&report.gains);
    queue_close(&report.queue);
    evaluation_close(&report.evaluation);
    subject_close(&report.subject);
    return ok;
}
