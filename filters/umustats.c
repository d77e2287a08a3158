#include "common/stages/annotate.h"
#include "common/stages/views.h"
#include "filters/cli/program.h"

struct options {
    bool list, tokens, matches;
    struct extractor_options extractor;
};

static struct options parse_options(int argc, char **argv)
{
    struct options opts = {0};
    const struct option_spec specs[] = {
        {"select", "PATTERNS", "keep only these features, such as 'feelings,*.verb.*'",
         .list = &opts.extractor.selection.select},
        {"exclude", "PATTERNS", "leave out these features",
         .list = &opts.extractor.selection.exclude},
        {"lexicons", "DIR", "add or override word lists, as DIR/CATEGORY/NAME.txt",
         .list = &opts.extractor.directories},
        {"rules", "FILE", "phrases that are always flagged, or never count",
         .text = &opts.extractor.rules},
        {"list", NULL, "describe the features, and read nothing", .flag = &opts.list},
        {"tokens", NULL, "write each token's analysis instead", .flag = &opts.tokens},
        {"matches", NULL, "write the words behind each feature instead", .flag = &opts.matches},
        THREADS_OPTION_SPEC(opts.extractor.nthreads),
        {0},
    };
    const struct program program = {
        .name = "umustats",
        .summary = "Add linguistic features (lf.*) and analysed tokens (tok.*) to the stream.",
        .options = specs,
    };

    program_start(&program, argc, argv);
    if (opts.list + opts.tokens + opts.matches > 1)
        program_misused("choose one of --list, --tokens and --matches");
    opts.extractor.keeps_matches = opts.matches;
    return opts;
}

int main(int argc, char **argv)
{
    struct options opts = parse_options(argc, argv);
    enum annotation annotation = opts.tokens ? ANNOTATE_TOKENS
        : opts.matches                       ? ANNOTATE_MATCHES
                                             : ANNOTATE_FEATURES;
    struct error err = {0};
    struct extractor *extractor = extractor_open(&opts.extractor, &err);
    bool ok = extractor != NULL;

    if (ok && opts.list)
        put_catalogue(&program_output()->pending, &extractor->catalogue);
    else if (ok)
        ok = annotate_stream(extractor, annotation, program_output(), &err);
    extractor_close(extractor);
    return program_finish(ok, &err);
}
