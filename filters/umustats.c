#include "common/stages/annotate.h"
#include "filters/cli/program.h"

struct options {
    bool list, tokens, matches;
    struct arguments lexicons, select, exclude;
};

static struct options parse_options(int argc, char **argv)
{
    struct options opts = {0};
    const struct option_spec specs[] = {
        {"select", "PATTERNS", "keep only these features, such as 'feelings,*.verb.*'",
         .list = &opts.select},
        {"exclude", "PATTERNS", "leave out these features", .list = &opts.exclude},
        {"lexicons", "DIR", "add or override word lists, as DIR/CATEGORY/NAME.txt",
         .list = &opts.lexicons},
        {"list", NULL, "describe the features, and read nothing", .flag = &opts.list},
        {"tokens", NULL, "write each token's analysis instead", .flag = &opts.tokens},
        {"matches", NULL, "write the words behind each feature instead", .flag = &opts.matches},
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
    return opts;
}

int main(int argc, char **argv)
{
    struct options opts = parse_options(argc, argv);
    const struct extractor_options wanted = {
        .directories = (const char *const *)opts.lexicons.items,
        .ndirectories = opts.lexicons.count,
        .selection = {opts.select.items, opts.exclude.items, opts.select.count, opts.exclude.count},
        .keeps_matches = opts.matches,
    };
    enum view view = opts.tokens ? VIEW_TOKENS : opts.matches ? VIEW_MATCHES : VIEW_FEATURES;
    struct output *out = program_output();
    struct error err = {0};
    struct extractor *extractor = extractor_open(&wanted, &err);
    struct stream *in = NULL;
    bool ok = extractor != NULL;

    if (ok && opts.list)
        catalogue_print(&extractor->catalogue, &out->pending);
    else if (ok)
        ok =
            (in = stream_open(NULL, out, &err)) != NULL && annotate(extractor, in, view, out, &err);
    stream_close(in);
    extractor_close(extractor);
    return program_finish(ok, &err);
}
