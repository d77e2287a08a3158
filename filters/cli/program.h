/* What every main does first and last. These act for main, so they may end the process. */
#ifndef FILTERS_CLI_PROGRAM_H
#define FILTERS_CLI_PROGRAM_H

#include "common/base/error.h"
#include "common/base/names.h"
#include "common/bytes/output.h"

enum { EXIT_USAGE = 2 };

/* One long option. Exactly one of the pointers is set; what it points to holds the default. */
struct option_spec {
    const char *name;
    const char *argument; /* its name in --help; for a choice, the choices: "csv|jsonl" */
    const char *help;     /* one short line, ending "(default: X)" if there is one */
    bool *flag;
    const char **text;
    struct arguments *list;
    int *choice; /* the position of the choice, from 0 */
    size_t *count;
    double *real;
    double min, max; /* for count and real; both 0 means any */
};

/* clang-format off */
#define THREADS_OPTION_SPEC(variable)                                                              \
    {"threads", "N", "use at most N threads (default: one a core)", .count = &(variable),          \
     .min = 1, .max = 1024}
/* clang-format on */

struct program {
    const char *name;
    const char *operands; /* for the usage line: "[FILE...]" */
    const char *summary;
    size_t min_operands, max_operands;
    const struct option_spec *options; /* ends with a zeroed one */
};

/* Parses the command line and returns the operands. Exits after --help or --version, and with
 * EXIT_USAGE on a mistake. */
struct arguments program_start(const struct program *program, int argc, char **argv);

/* For mistakes that only main can see, such as two options that exclude each other. */
_Noreturn void program_misused(const char *format, ...) PRINTF_LIKE(1);

/* Standard output. Nothing else may write there. */
struct output *program_output(void);

/* Finishes standard output, or reports err and passes the failure down the pipe.
 * Returns the exit status. */
MUST_USE int program_finish(bool ok, struct error *err);

#endif
