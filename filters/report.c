#include <stdlib.h>

#include "common/tools/report/report.h"
#include "filters/cli/program.h"

/* Only the page's words follow the locale. Its numbers never do, so setlocale is not called. */
static enum page_language language_of_locale(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_MESSAGES", "LANG"};

    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *locale = getenv(variables[i]);

        if (locale != NULL && locale[0] != '\0')
            return span_starts(span_of(locale), "es") ? PAGE_SPANISH : PAGE_ENGLISH;
    }
    return PAGE_ENGLISH;
}

static bool is_two_names(struct span names)
{
    return span_cut(&names, ',').len > 0 && names.len > 0 && strchr(names.data, ',') == NULL;
}

int main(int argc, char **argv)
{
    struct report_options options = {.prefix = ""};
    int language = language_of_locale();
    const struct option_spec specs[] = {
        {"title", "TEXT", "the page's heading", .text = &options.title},
        {"language", "en|es", "of the page (default: the locale's)", .choice = &language},
        {"top", "N", "posts in each list (default: 15 mistakes, 20000 to review)",
         .count = &options.top, .min = 1, .max = REPORT_MAX_POSTS},
        {"weights", NULL, "list the reasons' weights in the queue too", .flag = &options.weights},
        {"label-names", "NO,YES", "what to call the labels 0 and 1", .text = &options.label_names},
        {"infogain", "FILE", "also chart this output of infogain", .text = &options.infogain},
        {"prefix", "TEXT", "show the predictor that was given this prefix",
         .text = &options.prefix},
        {0},
    };
    const struct program program = {
        .name = "report",
        .operands = "[FILE]",
        .summary =
            "Turn a stream of predictions into one HTML page: a review queue or an evaluation.",
        .max_operands = 1,
        .options = specs,
    };
    struct arguments files = program_start(&program, argc, argv);
    struct error err = {0};

    if (options.label_names != NULL && !is_two_names(span_of(options.label_names)))
        program_misused("--label-names takes two names, such as literal,ironic");
    options.language = language;

    struct stream *in = stream_open(files.count > 0 ? files.items[0] : NULL, NULL, &err);
    bool ok = in != NULL && report_write(in, &options, &program_output()->pending, &err);

    stream_close(in);
    return program_finish(ok, &err);
}
