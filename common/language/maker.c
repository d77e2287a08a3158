#include "common/language/maker.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/origins.h"
#include "common/language/text/clean.h"

bool post_maker_check(const struct extractor *extractor, const struct needs *needs,
                      struct error *err)
{
    if (!origins_check(needs, &extractor->origins, err))
        return false;
    for (uint32_t i = 0; i < needs->features.count; i++) {
        struct span name = names_get(&needs->features, i);

        if (names_find(&extractor->catalogue.names, name) == NAME_MISSING)
            return error_set(err, "the model reads the feature \"%s\"; %s", name.data,
                             span_starts(name, "emb.")
                                 ? "use it in a pipe, after embed"
                                 : "name the word lists that it was trained with");
    }
    return true;
}

void post_maker_open(struct post_maker *maker, const struct extractor *extractor,
                     const struct needs *needs)
{
    const struct names *offered = &extractor->catalogue.names;

    *maker = (struct post_maker){
        .extraction = extraction_new(extractor),
        .needs = needs,
        .feature_of = allocate(offered->count, sizeof *maker->feature_of),
        .numbers = allocate(offered->count, sizeof *maker->numbers),
        .values = allocate(offered->count, sizeof *maker->values),
    };
    for (uint32_t column = 0; column < offered->count; column++)
        maker->feature_of[column] = names_find(&needs->features, names_get(offered, column));
}

/* A model nearly always has its features in the catalogue's order. */
static void put_in_order(uint16_t *numbers, float *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint16_t number = numbers[i];
        float value = values[i];
        size_t at = i;

        for (; at > 0 && numbers[at - 1] > number; at--) {
            numbers[at] = numbers[at - 1];
            values[at] = values[at - 1];
        }
        numbers[at] = number;
        values[at] = value;
    }
}

static struct feature_row take_features(struct post_maker *maker, const struct measures *measures)
{
    size_t count = 0, nmeasures = maker->needs->features.count > 0 ? measures->count : 0;

    for (size_t i = 0; i < nmeasures; i++) {
        uint32_t feature = maker->feature_of[measures->columns[i]];

        maker->numbers[count] = (uint16_t)feature;
        maker->values[count] = (float)measures->values[i];
        count += (feature != NAME_MISSING) & (maker->values[count] != 0);
    }
    put_in_order(maker->numbers, maker->values, count);
    return (struct feature_row){maker->numbers, maker->values, count};
}

static struct span rewrite(struct arena *arena, struct span text, bool doubles_backslashes)
{
    char *start = arena_take(arena, 2 * text.len), *at = start;

    for (size_t i = 0; i < text.len; i++) {
        *at++ = text.data[i] == ' ' ? '_' : text.data[i];
        if (doubles_backslashes && text.data[i] == '\\')
            *at++ = '\\';
    }
    return span_between(start, at);
}

static void take_tokens(struct post_maker *maker, const struct parse *parse)
{
    RESERVE(maker->tokens, maker->capacity, parse->count + 1);
    for (size_t i = 0; i < parse->count; i++) {
        const struct term *term = &parse->terms[i];

        maker->tokens[i] = (struct post_token){term_form(term), term_lemma(term), term->typed,
                                               term->morphology.class, term->role};
    }
    maker->analysed =
        (struct post){.raw = parse->text, .tokens = maker->tokens, .ntokens = parse->count};
    maker->irregular = parse->has_gaps || memchr(parse->text.data, '\\', parse->text.len) != NULL;
    if (!maker->irregular)
        return;
    arena_clear(&maker->rewritten);
    for (struct post_token *token = maker->tokens; token < maker->tokens + parse->count; token++) {
        token->word = rewrite(&maker->rewritten, token->word, false);
        token->lemma = rewrite(&maker->rewritten, token->lemma, true);
        token->typed = rewrite(&maker->rewritten, token->typed, false);
    }
}

static void take_rulings(struct post_maker *maker, const struct parse *parse)
{
    const char *counted = parse->text.data;
    size_t count = 0, place = 0;

    for (const struct term *term = parse->terms; term < parse->terms + parse->count; term++) {
        if (term->rule <= RULE_NEVER)
            continue;
        place += utf8_length(span_between(counted, term->typed.data));
        if (term->rule != term[-1].rule || term->opens_sentence) {
            RESERVE(maker->rulings, maker->rulings_capacity, count + 1);
            maker->rulings[count++] =
                (struct ruling){.start = place, .category = RULE_NAMES[term->rule]};
        }
        place += utf8_length(term->typed);
        counted = span_end(term->typed);
        maker->rulings[count - 1].end = place;
    }
    maker->analysed.rulings = maker->rulings;
    maker->analysed.nrulings = count;
}

struct post *post_make(struct post_maker *maker, struct span text)
{
    const struct parse *parse = extract(maker->extraction, text);
    struct tally *tally = &maker->extraction->tally;
    struct post *post = &maker->post;
    size_t foreign = tally->catalogue->column_of[F_NOT_SPANISH];

    take_tokens(maker, parse);
    if (maker->extraction->extractor->spanish.lexicon->has_rules)
        take_rulings(maker, parse);
    *post = maker->analysed;
    if (parse->count == 0)
        post->note = NOTE_EMPTY;
    else if (foreign < tally->catalogue->count && tally->counts[foreign] != 0)
        post->note = NOTE_NOT_SPANISH;
    tally_measure(tally);
    post->features = take_features(maker, &tally->measures);
    maker->cleaned.len = 0;
    if (maker->needs->tokens == TOKENS_PLAIN && clean_text(text, &maker->cleaned))
        plain_tokens_make(&maker->plain, buffer_span(&maker->cleaned), post);
    else if (maker->needs->tokens == TOKENS_NONE && maker->needs->typed)
        plain_tokens_make(&maker->plain, text, post);
    return post;
}

void post_maker_close(struct post_maker *maker)
{
    extraction_free(maker->extraction);
    free(maker->feature_of);
    free(maker->numbers);
    free(maker->values);
    free(maker->tokens);
    free(maker->rulings);
    arena_free(&maker->rewritten);
    buffer_free(&maker->cleaned);
    plain_tokens_free(&maker->plain);
    *maker = (struct post_maker){0};
}
