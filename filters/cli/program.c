#include "filters/cli/program.h"

#include <getopt.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/mapping.h"
#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/number.h"
#include "filters/cli/progress.h"

enum { MAX_OPTIONS = 64, FIRST_OPTION = 256, HELP_COLUMN = 28 };

static const char *program_name = "bronca";
static struct output standard_output;

/* The lists that options have filled, which live as long as the process. */
static char **lists[MAX_OPTIONS];

static void say(const char *message)
{
    struct error harmless;

    error_format(&harmless, NULL, 0, "%s", message);
    progress_show(NULL);
    fprintf(stderr, "%s: %s\n", program_name, harmless.message);
}

static void fail(const char *message)
{
    say(message);
    output_abandon(&standard_output, program_name);
}

void program_misused(const char *format, ...)
{
    struct error mistake;
    va_list args;

    va_start(args, format);
    vsnprintf(mistake.message, sizeof mistake.message, format, args);
    va_end(args);
    say(mistake.message);
    fprintf(stderr, "Try '%s --help'.\n", program_name);
    output_abandon(&standard_output, program_name);
    exit(EXIT_USAGE);
}

struct output *program_output(void)
{
    return &standard_output;
}

int program_finish(bool ok, struct error *err)
{
    progress_show(NULL);
    if (ok && output_finish(&standard_output, err))
        return EXIT_SUCCESS;
    fail(err->message);
    return EXIT_FAILURE;
}

static void put_option_help(struct buffer *page, const struct option_spec *option)
{
    size_t start = page->len;

    buffer_printf(page, "  --%s", option->name);
    if (option->argument != NULL)
        buffer_printf(page, " %s", option->argument);
    if (page->len - start + 2 > HELP_COLUMN) {
        buffer_putc(page, '\n');
        start = page->len;
    }
    buffer_printf(page, "%*s%s\n", (int)(HELP_COLUMN - (page->len - start)), "", option->help);
}

static void put_help(struct buffer *page, const struct program *program)
{
    buffer_printf(page, "usage: %s [OPTION...]%s%s\n%s\n\n", program->name,
                  program->operands != NULL ? " " : "",
                  program->operands != NULL ? program->operands : "", program->summary);
    for (const struct option_spec *option = program->options; option->name != NULL; option++)
        put_option_help(page, option);
    put_option_help(page, &(struct option_spec){.name = "help", .help = "show this summary"});
    put_option_help(page, &(struct option_spec){.name = "version", .help = "show the version"});
    buffer_printf(page, "\nSee %s(1) and bronca(7).\n", program->name);
}

static int parse_choice(const struct option_spec *option, const char *value)
{
    struct span choices = span_of(option->argument);

    for (int position = 0; choices.len > 0; position++)
        if (span_is(span_cut(&choices, '|'), value))
            return position;
    program_misused("--%s takes %s, not \"%s\"", option->name, option->argument, value);
}

static double parse_bounded(const struct option_spec *option, const char *value)
{
    bool whole = option->count != NULL;
    bool bounded = option->min != 0 || option->max != 0;
    double min = bounded || whole ? option->min : -INFINITY;
    double max = bounded ? option->max : whole ? 0x1p53 : INFINITY;
    const char *kind = whole ? "a whole number" : "a number";
    double number = 0;

    if (parse_number(span_of(value), &number) && number >= min && number <= max
        && (!whole || number == floor(number)))
        return number;
    if (bounded)
        program_misused("--%s takes %s from %.15g to %.15g, not \"%s\"", option->name, kind, min,
                        max, value);
    program_misused("--%s takes %s, not \"%s\"", option->name, kind, value);
}

static void set_option(const struct program *program, size_t number, char *value)
{
    const struct option_spec *option = &program->options[number];

    if (option->flag != NULL) {
        *option->flag = true;
    } else if (option->text != NULL) {
        *option->text = value;
    } else if (option->list != NULL) {
        lists[number] = reallocate(lists[number], option->list->count + 1, sizeof value);
        option->list->items = lists[number];
        option->list->items[option->list->count++] = value;
    } else if (option->choice != NULL) {
        *option->choice = parse_choice(option, value);
    } else if (option->count != NULL) {
        *option->count = (size_t)parse_bounded(option, value);
    } else {
        *option->real = parse_bounded(option, value);
    }
}

static void parse_options(const struct program *program, int argc, char **argv)
{
    struct option known[MAX_OPTIONS + 3] = {{"help", no_argument, NULL, 'h'},
                                            {"version", no_argument, NULL, 'V'}};
    struct error err = {0};

    for (int i = 0; i < MAX_OPTIONS && program->options[i].name != NULL; i++)
        known[i + 2] = (struct option){program->options[i].name, program->options[i].flag == NULL,
                                       NULL, FIRST_OPTION + i};
    for (int found; (found = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (found >= FIRST_OPTION) {
            set_option(program, (size_t)(found - FIRST_OPTION), optarg);
            continue;
        }
        if (found == ':')
            program_misused("%s needs a value", argv[optind - 1]);
        if (found == '?' && optopt >= FIRST_OPTION)
            program_misused("--%s takes no value", program->options[optopt - FIRST_OPTION].name);
        if (found == '?' && optopt > 0)
            program_misused("unknown option -%c", optopt);
        if (found == '?')
            program_misused("unknown option %s", argv[optind - 1]);
        if (found == 'h')
            put_help(&standard_output.pending, program);
        else
            buffer_printf(&standard_output.pending, "%s (bronca) %s\n", program->name, VERSION);
        exit(program_finish(true, &err));
    }
}

static void die_visibly(int number)
{
    output_mark_failure(STDOUT_FILENO, program_name);
    raise(number);
}

/* What a signal cuts short must not pass for complete further down the pipe. */
static void mark_output_on_signals(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU};
    const struct sigaction action = {.sa_handler = die_visibly, .sa_flags = SA_RESETHAND};
    struct sigaction inherited;

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (sigaction(endings[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
}

struct arguments program_start(const struct program *program, int argc, char **argv)
{
    static const struct listener terminal = {say, progress_show, progress_rows, fail};

    program_name = program->name;
    notice_listen(&terminal);
    standard_output = output_open(STDOUT_FILENO, "stdout");
    /* A closed pipe ends us quietly even if our parent ignores the signal, and a file size
     * limit is reported like a full disk. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    mark_output_on_signals();
    mapping_explain_faults();
    parse_options(program, argc, argv);

    struct arguments operands = {argv + optind, (size_t)(argc - optind)};

    if (operands.count < program->min_operands)
        program_misused("missing operand; expected %s", program->operands);
    if (operands.count > program->max_operands)
        program_misused("unexpected operand \"%s\"; %s", operands.items[program->max_operands],
                        program->operands != NULL && strstr(program->operands, "FILE") != NULL
                            ? "give one FILE, or join them with normalize"
                            : "the stream is read from standard input");
    return operands;
}
