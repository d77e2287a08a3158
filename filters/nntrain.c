#include <getopt.h>

#include "common/learning/networks/architectures.h"
#include "common/learning/networks/trainer.h"
#include "common/learning/neural/embedding.h"
#include "common/learning/neural/mlp.h"
#include "filters/cli/verdict_options.h"

static struct training_options options = TRAINING_DEFAULTS;
static struct network_settings settings;
static int architecture = -1;
static const char *vectors, *checkpoint;

#define COUNT(field, least, most) .count = &settings.field, .min = (least), .max = (most)
#define SHARE(field, most) .real = &settings.field, .max = (most)

static const struct option_spec OPTIONS[] = {
    {"arch", ARCHITECTURE_CHOICES, "the branch that reads the text", .choice = &architecture},
    {"vectors", "FILE", "pre-trained word vectors, for cnn and bilstm", .text = &vectors},
    {"checkpoint", "DIR", "a pre-trained encoder, for bert", .text = &checkpoint},
    TRAINING_OPTION_SPECS(options),
    {"verbose", NULL, "report each epoch's loss and time", .flag = &settings.verbose},

    {"max-tokens", "N", "read the first N tokens of a text", COUNT(max_tokens, 0, MAX_TOKENS)},
    {"common-words", "N", "pre-trained words to keep in the model", COUNT(common_words, 0, 1e7)},
    {"units", "N", "LSTM units each way, or convolution filters", COUNT(units, 1, MAX_UNITS)},
    {"window", "N", "tokens under a convolution filter", COUNT(window, 1, MAX_WINDOW)},
    {"narrow-width", "N", "of the dense layers before the join",
     COUNT(narrow_width, 1, MLP_MAX_WIDTH)},
    {"hidden-width", "N", "of the two dense layers after it",
     COUNT(hidden_width, 1, MLP_MAX_WIDTH)},
    {"precision", PRECISION_CHOICES, "of BERT's products (default: auto, bfloat16 if native)",
     .choice = &settings.precision},

    {"epochs", "N", "passes over the rows", COUNT(epochs, 1, 1e4)},
    {"batch-size", "N", "rows in a step", COUNT(batch_size, 1, 4096)},
    {"max-steps", "N", "stop after N steps", .count = &settings.max_steps},
    {"held-out", "SHARE", "of the rows, kept back for calibration", SHARE(held_out, 0.5)},
    {"head-rate", "R", "learning rate of the dense layers", SHARE(head_rate, 1)},
    {"branch-rate", "R", "learning rate of the branch", SHARE(branch_rate, 1)},
    {"embedding-rate", "R", "learning rate of the word vectors", SHARE(embedding_rate, 1)},
    {"layer-decay", "SHARE", "of a BERT block's rate, for the one below", SHARE(layer_decay, 1)},
    {"warm-up", "SHARE", "of the steps, over which the rates rise", SHARE(warm_up, 1)},
    {"final-rate", "SHARE", "of the rates, left at the last step", SHARE(final_rate, 1)},
    {"weight-decay", "D", "AdamW's weight decay", SHARE(weight_decay, 100)},
    {"max-gradient", "LENGTH", "clip a longer gradient; 0 never does", SHARE(max_gradient, 1e6)},
    {"adversarial", "SIZE", "train BERT on each batch again, moved against it",
     SHARE(perturbation, 1)},
    {"word-dropout", "P", "dropout of whole words", SHARE(word_dropout, 0.95)},
    {"input-dropout", "P", "dropout of the LSTM's inputs", SHARE(input_dropout, 0.95)},
    {"recurrent-dropout", "P", "dropout of the LSTM's states", SHARE(recurrent_dropout, 0.95)},
    {"state-dropout", "P", "dropout of BERT's states", SHARE(state_dropout, 0.95)},
    {"branch-dropout", "P", "dropout of the branch's output", SHARE(branch_dropout, 0.95)},
    {"feature-dropout", "P", "dropout of the features", SHARE(feature_dropout, 0.95)},
    {0},
};

static const struct program NNTRAIN = {
    .name = "nntrain",
    .operands = "[MODEL]",
    .summary = "Train a neural network on the labelled rows of the stream.\n"
               "Each architecture has its own defaults, which the manual lists.",
    .max_operands = 1,
    .options = OPTIONS,
};

/* The defaults depend on --arch, so the options are parsed once to find it and again over them. */
static struct arguments parse_options(int argc, char **argv)
{
    program_start(&NNTRAIN, argc, argv);
    if (architecture < 0)
        program_misused("missing --arch; choose one of " ARCHITECTURE_CHOICES);
    settings = ARCHITECTURES[architecture]->defaults;
    optind = 0;
    return program_start(&NNTRAIN, argc, argv);
}

static const char *pretrained_path(const struct architecture *chosen)
{
    const char *path = strcmp(chosen->pretrained_option, "vectors") == 0 ? vectors : checkpoint;

    if (path == NULL)
        program_misused("--arch %s needs --%s", chosen->name, chosen->pretrained_option);
    if (vectors != NULL && checkpoint != NULL)
        program_misused("--arch %s takes only --%s", chosen->name, chosen->pretrained_option);
    return path;
}

int main(int argc, char **argv)
{
    struct arguments operands = parse_options(argc, argv);

    settings.pretrained = pretrained_path(ARCHITECTURES[architecture]);
    settings.seed = options.seed;

    const char *path = training_model_path(&options, operands);
    struct trainer *trainer = network_trainer_new(ARCHITECTURES[architecture], &settings);
    struct error err = {0};
    bool ok = train_stream(trainer, &options, path, program_output(), &err);

    trainer_close(trainer);
    return program_finish(ok, &err);
}
