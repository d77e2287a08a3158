#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/base/notice.h"
#include "common/tools/metrics/ranking.h"
#include "filters/cli/program.h"

enum { TOP_ON_A_TERMINAL = 20, USUAL_WIDTH = 80 };

static size_t top;
static struct selection selection;
static const char *label;

static const struct option_spec OPTIONS[] = {
    {"top", "N", "the best N only (default: all, or 20 on a terminal)", .count = &top},
    {"select", "PATTERNS", "rank these columns (default: lf.* and emb.*); may be repeated",
     .list = &selection.select},
    {"exclude", "PATTERNS", "leave out these; may be repeated", .list = &selection.exclude},
    {"label", "NAME", "of several labels, measure against label.NAME alone", .text = &label},
    {0},
};

static const struct program INFOGAIN = {
    .name = "infogain",
    .operands = "[FILE]",
    .summary = "Rank the features of a labelled stream by information gain.",
    .max_operands = 1,
    .options = OPTIONS,
};

static size_t terminal_width(void)
{
    struct winsize size;

    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col
                                                                           : USUAL_WIDTH;
}

int main(int argc, char **argv)
{
    bool on_terminal = isatty(STDOUT_FILENO);

    top = on_terminal ? TOP_ON_A_TERMINAL : 0;

    struct arguments files = program_start(&INFOGAIN, argc, argv);
    struct error err = {0};
    struct ranking ranking = {0};
    struct stream *in = stream_open(files.count > 0 ? files.items[0] : NULL, NULL, &err);
    bool ok = in != NULL && ranking_make(&ranking, in, &selection, label, &err);

    if (ok && ranking.unlabelled > 0)
        notice("skipped %zu row%s without a label", ranking.unlabelled,
               ranking.unlabelled == 1 ? "" : "s");
    if (ok && on_terminal)
        ranking_put_chart(&ranking, top, terminal_width(), &program_output()->pending);
    else if (ok)
        ranking_put_table(&ranking, top, &program_output()->pending);
    ranking_free(&ranking);
    stream_close(in);
    return program_finish(ok, &err);
}
