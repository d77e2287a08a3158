#include <getopt.h>

#include "common/base/data.h"
#include "common/learning/bert/bert.h"
#include "common/learning/networks/architectures.h"
#include "common/learning/networks/trainer.h"
#include "common/learning/neural/embedding.h"
#include "common/learning/neural/mlp.h"
#include "filters/cli/verdict_options.h"

static struct training_options options = TRAINING_DEFAULTS;
static struct network_settings settings;
static int architecture = -1;
static const char *vectors, *checkpoint, *metric;
static bool only_check;

#define COUNT(field, least, most) .count = &settings.field, .min = (least), .max = (most)
#define SHARE(field, most) .real = &settings.field, .max = (most)

static const struct option_spec OPTIONS[] = {
    {"arch", ARCHITECTURE_CHOICES, "the branch that reads the text", .choice = &architecture},
    {"vectors", "FILE", "pre-trained word vectors, for cnn and bilstm", .text = &vectors},
    {"checkpoint", "DIR", "a pre-trained encoder, for bert", .text = &checkpoint},
    {"check", NULL, "only check the checkpoint's configuration and tokeniser", .flag = &only_check},
    {"base", "MODEL", "go on from an encoder's MODEL, or from \"default\"", .text = &settings.base},
    TRAINING_OPTION_SPECS(options),
    {"metric", METRIC_CHOICES, "what the thresholds are set for", .text = &metric},
    {"select", "PATTERN,...", "use only these features", .list = &settings.features.select},
    {"exclude", "PATTERN,...", "leave these features out", .list = &settings.features.exclude},
    {"snapshot-every", "SECONDS", "save what is needed to resume; 0 never does",
     SHARE(snapshot_seconds, 1e9)},
    {"verbose", NULL, "report each epoch's loss and time", .flag = &settings.verbose},

    {"max-tokens", "N", "read a text in windows of N tokens", COUNT(max_tokens, 0, MAX_TOKENS)},
    {"common-words", "N", "pre-trained words to keep in the model", COUNT(common_words, 0, 1e7)},
    {"units", "N", "LSTM units each way, or convolution filters", COUNT(units, 1, MAX_UNITS)},
    {"window", "N", "tokens under a convolution filter", COUNT(window, 1, MAX_WINDOW)},
    {"narrow-width", "N", "of the dense layers before the join",
     COUNT(narrow_width, 1, MLP_MAX_WIDTH)},
    {"hidden-width", "N", "of the two dense layers after it",
     COUNT(hidden_width, 1, MLP_MAX_WIDTH)},
    {"read", READING_CHOICES, "the form of the text that BERT reads", .choice = &settings.reading},
    {"blocks", "N", "keep only BERT's lowest N blocks", COUNT(blocks, 1, 256)},
    {"pieces", "N", "keep only N pieces of BERT's vocabulary", COUNT(pieces, 1, 1e8)},
    {"storage", STORAGE_CHOICES, "of BERT's weights (default: auto, int8 if faithful)",
     .choice = &settings.storage},
    {"anchors", "N", "keep the first N posts in the model, for --base", COUNT(anchors, 0, 1e6)},
    {"precision", PRECISION_CHOICES, "of BERT's products (default: auto, bfloat16 if native)",
     .choice = &settings.precision},

    {"epochs", "N", "passes over the rows", COUNT(epochs, 0, 1e4)},
    {"batch-size", "N", "rows in a step", COUNT(batch_size, 1, 4096)},
    {"max-steps", "N", "stop after N steps", .count = &settings.max_steps},
    {"held-out", "SHARE", "of the rows, kept back for calibration", SHARE(held_out, 0.5)},
    {"head-rate", "R", "learning rate of the dense layers", SHARE(head_rate, 1)},
    {"branch-rate", "R", "learning rate of the branch", SHARE(branch_rate, 1)},
    {"embedding-rate", "R", "learning rate of the word vectors", SHARE(embedding_rate, 1)},
    {"freeze", "N", "leave BERT's lowest N blocks as they are", COUNT(frozen_blocks, 0, 256)},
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

static const char *pretrained_path(const struct architecture *chosen)
{
    const char *path = strcmp(chosen->pretrained_option, "vectors") == 0 ? vectors : checkpoint;

    if (path == NULL)
        program_misused("--arch %s needs --%s", chosen->name, chosen->pretrained_option);
    if (vectors != NULL && checkpoint != NULL)
        program_misused("--arch %s takes only --%s", chosen->name, chosen->pretrained_option);
    if (!chosen->can_be_base && settings.anchors > 0)
        program_misused("--anchors serves --base, which --arch %s does not take", chosen->name);
    return path;
}

static struct model *open_base(struct error *err)
{
    if (vectors != NULL || checkpoint != NULL || settings.blocks > 0 || settings.pieces > 0
        || settings.features.select.count + settings.features.exclude.count > 0)
        program_misused(
            "--base fixes the network and its features; leave out the options that choose them");

    char *ready = data_path(READY_ENCODER);
    const char *path = strcmp(settings.base, "default") == 0 ? ready : settings.base;
    struct model *model = network_model_open(path, PRECISION_FLOAT32, err);

    if (model != NULL && !((struct network_model *)model)->network.architecture->can_be_base) {
        error_format(err, path, 0, "only an encoder can be trained further; train a new model");
        model_close(model);
        model = NULL;
    }
    free(ready);
    return model;
}

/* The defaults depend on the network, so the options are parsed again over them. */
static const struct architecture *choose_settings(const struct network_model *base, int argc,
                                                  char **argv)
{
    const struct architecture *chosen =
        base != NULL ? base->network.architecture : ARCHITECTURES[architecture];
    const char *pretrained = base != NULL ? NULL : pretrained_path(chosen);
    struct error err = {0};

    if (architecture >= 0 && ARCHITECTURES[architecture] != chosen)
        program_misused("the base is a %s network; leave out --arch", chosen->name);
    settings = chosen->defaults;
    settings.pretrained = pretrained;
    settings.seed = options.seed;
    settings.snapshot_seconds = 180;
    if (chosen->suit != NULL)
        chosen->suit(&settings, base != NULL ? base->network.branch : NULL);
    optind = 0;
    program_start(&NNTRAIN, argc, argv);
    if (!metric_parse(metric, &settings.metric, &err))
        program_misused("%s", err.message);
    if (settings.epochs == 0 && base == NULL)
        program_misused("--epochs 0 only stores a --base again; give 1 or more");
    return chosen;
}

int main(int argc, char **argv)
{
    struct arguments operands = program_start(&NNTRAIN, argc, argv);
    struct error err = {0};

    if (only_check)
        return program_finish(bert_check_checkpoint(pretrained_path(&BERT_ARCHITECTURE), &err),
                              &err);
    if (architecture < 0 && settings.base == NULL)
        program_misused("missing --arch; choose one of " ARCHITECTURE_CHOICES);

    struct model *opened = settings.base != NULL ? open_base(&err) : NULL;
    const struct network_model *base = (struct network_model *)opened;

    if (error_is_set(&err))
        return program_finish(false, &err);

    const struct architecture *chosen = choose_settings(base, argc, argv);
    const char *path = training_model_path(&options, operands);
    struct trainer *trainer = network_trainer_new(chosen, &settings, base);
    int status =
        program_finish(train_stream(trainer, &options, path, program_output(), &err), &err);

    if (status == EXIT_SUCCESS)
        network_trainer_remove_snapshots(trainer);
    trainer_close(trainer);
    model_close(opened);
    return status;
}
