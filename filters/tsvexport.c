#include "common/formats/export/export.h"
#include "filters/cli/program.h"

static void check_options(const struct export_options *options)
{
    if (options->form < 0)
        program_misused("say what to write with --to %s", EXPORT_FORM_NAMES);
    if (options->label_names != NULL && !export_label_names_valid(options->label_names))
        program_misused("--label-names takes two different names, the harmless class's first: "
                        "NO,YES");
    if (options->byte_order_mark && options->form != EXPORT_CSV)
        program_misused("--bom is for --to csv only");
}

int main(int argc, char **argv)
{
    struct export_options options = {.form = -1};
    const struct option_spec specs[] = {
        {"to", EXPORT_FORM_NAMES, "the form to write", .choice = &options.form},
        {"columns", "NAME,...", "only these: names, patterns like 'lf.*', or NEW=OLD",
         .text = &options.columns},
        {"label-names", "NO,YES", "write these for 0 and 1 in labels and predictions",
         .text = &options.label_names},
        {"no-header", NULL, "leave the header out", .flag = &options.no_header},
        {"exact", NULL, "in CSV, do not guard texts that a spreadsheet would run",
         .flag = &options.exact},
        {"bom", NULL, "mark the CSV as UTF-8, for Excel", .flag = &options.byte_order_mark},
        {0},
    };
    const struct program program = {
        .name = "tsvexport",
        .operands = "[FILE]",
        .summary = "Write the stream as CSV, JSON Lines, ARFF, LIBSVM data or TSV.",
        .max_operands = 1,
        .options = specs,
    };
    struct arguments files = program_start(&program, argc, argv);
    struct error err = {0};

    check_options(&options);

    struct stream *in =
        stream_open(files.count > 0 ? files.items[0] : NULL, program_output(), &err);
    bool ok = in != NULL && export_stream(in, &options, program_output(), &err);

    stream_close(in);
    return program_finish(ok, &err);
}
