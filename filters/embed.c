#include "common/stages/embed.h"
#include "common/base/notice.h"
#include "filters/cli/program.h"
#include "filters/cli/progress.h"

/* A start slower than this earns the advice to compile. */
static const double PATIENCE_SECONDS = 3;

static bool compile;
static const char *split;
static size_t max_words = ALL_WORDS;

static const struct option_spec OPTIONS[] = {
    {"compile", NULL, "save VECTORS as COMPILED, a form that opens at once", .flag = &compile},
    {"max-words", "N", "keep only the first N words, the commonest (default: all)",
     .count = &max_words, .min = 1, .max = VECTORS_MAX_WORDS},
    {"split", "COLUMN", "take the words from COLUMN, cut at white space as fastText does",
     .text = &split},
    {0},
};

static const struct program EMBED = {
    .name = "embed",
    .operands = "VECTORS [COMPILED]",
    .summary = "Add each text's fastText sentence vector to the stream.",
    .min_operands = 1,
    .max_operands = 2,
    .options = OPTIONS,
};

static bool embed(const char *path, struct error *err)
{
    double start = clock_seconds();
    struct vectors *vectors = vectors_open(path, max_words, err);

    if (vectors == NULL)
        return false;
    if (clock_seconds() - start > PATIENCE_SECONDS)
        notice("%s took %.0f s to open; after embed --compile, it would open at once", path,
               clock_seconds() - start);

    struct stream *in = stream_open(NULL, program_output(), err);
    bool ok = in != NULL && embed_stream(in, vectors, split, program_output(), err);

    stream_close(in);
    vectors_close(vectors);
    return ok;
}

int main(int argc, char **argv)
{
    struct arguments files = program_start(&EMBED, argc, argv);

    if (compile && files.count < 2)
        program_misused("--compile takes the vectors, then the file to write");
    if (compile && split != NULL)
        program_misused("--compile reads no stream; drop --split");
    if (!compile && files.count > 1)
        program_misused("unexpected operand \"%s\"; the stream is read from standard input",
                        files.items[1]);

    struct error err = {0};
    bool ok = compile ? vectors_compile(files.items[0], max_words, files.items[1], &err)
                      : embed(files.items[0], &err);

    return program_finish(ok, &err);
}
