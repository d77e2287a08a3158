/* The tool that trains models/tagger.model, or scores it, on a CoNLL-U treebank. */
#include <math.h>

#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/bytes/source.h"
#include "common/language/analysis/parse.h"
#include "common/language/spanish/sound.h"
#include "filters/cli/program.h"

enum { EPOCHS = 8, LONGEST_SENTENCE = 400 };

/* A sentence's tokens with spaces between, and for each where it starts and its class. */
struct sentence {
    struct buffer text;
    size_t starts[LONGEST_SENTENCE];
    enum word_class classes[LONGEST_SENTENCE];
    size_t count;
};

/* Posts are typed less carefully than newspapers, so each sentence is learnt in several ways.
 * The treebank splits "del" and "dámelo"; people do not. */
enum manner { AS_SPLIT, AS_WRITTEN, CARELESSLY, NMANNERS };

struct example {
    uint32_t rows[TAGGER_CLUES];
    unsigned allowed;
    enum word_class right;
};

struct lesson {
    struct example *examples;
    size_t count, capacity;
    size_t tokens, correct;
};

static enum word_class class_named(struct span name)
{
    for (int class = 0; class < NCLASSES; class ++)
        if (span_is(name, CLASS_NAMES[class].text))
            return class;
    return span_is(name, "CONJ") ? CLASS_CCONJ : CLASS_X;
}

static void add_token(struct sentence *sentence, struct span form, enum word_class class,
                      enum manner manner)
{
    if (sentence->count == LONGEST_SENTENCE)
        return;
    sentence->starts[sentence->count] = sentence->text.len;
    sentence->classes[sentence->count++] = class;
    if (manner == CARELESSLY && class != CLASS_PUNCT && class != CLASS_PROPN) {
        struct spelling lower;

        spelling_of_token(&(struct token){.text = form, .kind = TOKEN_WORD}, &lower);
        lower = unaccented(spelling_span(&lower));
        buffer_put(&sentence->text, spelling_span(&lower));
    } else {
        buffer_put(&sentence->text, form);
    }
    buffer_putc(&sentence->text, ' ');
}

static void read_sentence(struct span *treebank, enum manner manner, struct sentence *sentence)
{
    struct span joined = SPAN("");
    long last_joined = 0;

    sentence->text.len = sentence->count = 0;
    for (struct span line; (line = span_cut(treebank, '\n')).len > 0;) {
        struct span id = span_cut(&line, '\t'), form = span_cut(&line, '\t');
        const char *dash = memchr(id.data, '-', id.len);

        span_cut(&line, '\t');
        if (span_starts(id, "#") || memchr(id.data, '.', id.len) != NULL)
            continue;
        if (dash != NULL && manner != AS_SPLIT) {
            joined = form;
            last_joined = strtol(dash + 1, NULL, 10);
        } else if (dash == NULL && (joined.len > 0 || strtol(id.data, NULL, 10) > last_joined)) {
            add_token(sentence, joined.len > 0 ? joined : form, class_named(span_cut(&line, '\t')),
                      manner);
            joined.len = 0;
        }
    }
}

/* The right class of each term: that of the treebank's token in which it starts. */
static size_t token_of(const struct sentence *sentence, const struct term *term, size_t token)
{
    size_t start = (size_t)(term->typed.data - sentence->text.data);

    while (token + 1 < sentence->count && sentence->starts[token + 1] <= start)
        token++;
    return token;
}

/* Auxiliaries count as verbs, proper nouns as nouns, and conjunctions as one class. */
static enum word_class broadly(enum word_class class)
{
    return class == CLASS_AUX  ? CLASS_VERB
        : class == CLASS_PROPN ? CLASS_NOUN
        : class == CLASS_SCONJ ? CLASS_CCONJ
                               : class;
}

static void score_sentence(struct lesson *lesson, const struct sentence *sentence,
                           const struct parse *post)
{
    size_t token = 0;

    lesson->tokens += sentence->count;
    for (const struct term *term = post->terms; term < post->terms + post->count; term++) {
        token = token_of(sentence, term, token);
        lesson->correct += term->typed.data == sentence->text.data + sentence->starts[token]
            && broadly(term->morphology.class) == broadly(sentence->classes[token]);
    }
}

static void learn_sentence(struct lesson *lesson, const struct sentence *sentence,
                           struct parse *post)
{
    size_t token = 0;

    for (struct term *term = post->terms; term < post->terms + post->count; term++) {
        struct tagger_context context;
        struct example example = {.allowed = describe_to_tagger(term, &context)};

        token = token_of(sentence, term, token);
        /* The dictionary, not the treebank, says which verbs are auxiliaries. */
        unsigned right = 1U << sentence->classes[token];

        right = ((right & VERBS) != 0 ? VERBS : right) & example.allowed;
        example.right = __builtin_ctz(right != 0 ? right : example.allowed);
        term->morphology.class = example.right;
        if (right == 0 || right == example.allowed)
            continue;
        tagger_rows(&context, example.rows);
        RESERVE(lesson->examples, lesson->capacity, lesson->count + 1);
        lesson->examples[lesson->count++] = example;
    }
}

static void read_treebank(struct analyser *analyser, struct span treebank, bool scoring,
                          struct lesson *lesson)
{
    struct sentence *sentence = allocate(1, sizeof *sentence);

    for (enum manner manner = AS_SPLIT; manner < (scoring ? AS_SPLIT + 1 : NMANNERS); manner++) {
        for (struct span rest = treebank; rest.len > 0;) {
            read_sentence(&rest, manner, sentence);
            buffer_reserve(&sentence->text, TEXT_SLACK);
            struct parse *post = analyse(analyser, buffer_span(&sentence->text));

            if (scoring)
                score_sentence(lesson, sentence, post);
            else
                learn_sentence(lesson, sentence, post);
        }
    }
    buffer_free(&sentence->text);
    free(sentence);
}

/* With `timed`, each update weighted by when it was made, the mean of the weights over all
 * steps is weights - timed / steps (Daumé 2006). */
struct perceptron {
    double weights[TAGGER_ROWS][TAGGER_WIDTH], timed[TAGGER_ROWS][TAGGER_WIDTH];
    double steps;
};

static void learn_example(struct perceptron *perceptron, const struct example *example)
{
    const double margin = 4;
    double scores[TAGGER_WIDTH] = {0};
    int rival = -1;

    for (int class = 0; class < TAGGER_WIDTH; class ++) {
        for (size_t i = 0; i < TAGGER_CLUES; i++)
            scores[class] += perceptron->weights[example->rows[i]][class];
        if ((example->allowed >> class & 1) != 0 && class != (int)example->right
            && (rival < 0 || scores[class] > scores[rival]))
            rival = class;
    }
    perceptron->steps++;
    for (size_t i = 0;
         rival >= 0 && scores[rival] + margin > scores[example->right] && i < TAGGER_CLUES; i++) {
        uint32_t row = example->rows[i];

        perceptron->weights[row][example->right]++;
        perceptron->timed[row][example->right] += perceptron->steps;
        perceptron->weights[row][rival]--;
        perceptron->timed[row][rival] -= perceptron->steps;
    }
}

static bool train(const struct lesson *lesson, const char *path, struct error *err)
{
    const double scale = 6; /* mean weights seldom pass 20, and must fit a byte */
    struct perceptron *perceptron = allocate(1, sizeof *perceptron);
    int8_t(*weights)[TAGGER_WIDTH] = allocate(TAGGER_ROWS, sizeof *weights);
    struct archive_writer writer = {0};
    struct random random = {1};

    for (size_t step = 0; step < EPOCHS * lesson->count; step++)
        learn_example(perceptron, &lesson->examples[random_below(&random, lesson->count)]);
    for (size_t row = 0; row < TAGGER_ROWS; row++) {
        for (size_t class = 0; class < TAGGER_WIDTH; class ++) {
            double mean =
                perceptron->weights[row][class] - perceptron->timed[row][class] / perceptron->steps;

            weights[row][class] = (int8_t)fmax(-127, fmin(127, round(mean * scale)));
        }
    }
    archive_add(&writer, "weights", weights, TAGGER_ROWS * sizeof *weights);
    bool ok = archive_save(&writer, &TAGGER_KIND, path, err);

    free(perceptron);
    free(weights);
    return ok;
}

static bool run(const char *model, struct error *err)
{
    struct spanish spanish = {0};
    struct lesson lesson = {0};
    struct source source;
    bool ok = source_open(&source, NULL, NULL, err)
        && spanish_open(&spanish, (struct arguments){0}, NULL, model == NULL, err);
    struct analyser analyser = analyser_new(&spanish, 1);

    while (ok && !source.ended)
        ok = source_fill(&source, err);
    if (ok)
        read_treebank(&analyser, source_unread(&source), model == NULL, &lesson);
    if (ok && lesson.count + lesson.tokens == 0)
        ok = error_at(err, source.name, 0, "no tagged words; give a CoNLL-U treebank");
    if (ok && model == NULL)
        buffer_printf(&program_output()->pending, "%zu of %zu tokens right: %.2f%%\n",
                      lesson.correct, lesson.tokens,
                      100.0 * (double)lesson.correct / (double)lesson.tokens);
    ok = ok && (model == NULL || train(&lesson, model, err));
    free(lesson.examples);
    source_close(&source);
    analyser_free(&analyser);
    spanish_close(&spanish);
    return ok;
}

int main(int argc, char **argv)
{
    const struct program program = {
        .name = "train_tagger",
        .operands = "[MODEL]",
        .summary = "Train MODEL on the treebank on standard input; without it, score the tagger.",
        .max_operands = 1,
        .options = &(struct option_spec){0},
    };
    struct arguments operands = program_start(&program, argc, argv);
    struct error err = {0};

    return program_finish(run(operands.count > 0 ? operands.items[0] : NULL, &err), &err);
}
