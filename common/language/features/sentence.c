/* Kinds of sentence, and punctuation. */
#include "common/base/utf8.h"
#include "common/language/features/context.h"

/* How many of each mark a sentence has, from F_FULL_STOP to F_TRADE_MARK. */
struct marks {
    uint32_t counts[F_TRADE_MARK - F_FULL_STOP + 1];
};

static uint32_t count_of(const struct marks *marks, enum feature mark)
{
    return marks->counts[mark - F_FULL_STOP];
}

static bool is_question_or_exclamation(enum feature mark)
{
    return mark == F_QUESTION || mark == F_EXCLAMATION;
}

static void count_mark(struct tally *tally, struct marks *marks, const struct term *term)
{
    enum feature mark = term_mark(term), previous = term_mark(term - 1);
    size_t run = term->word->spelling_len == 1 ? 1 : utf8_length(term->typed);

    if ((mark == F_FULL_STOP && run >= 3) || span_starts(term->typed, "…"))
        tally_term(tally, F_ELLIPSIS, term);
    if (mark == NCODED_FEATURES)
        return;
    tally_term(tally, mark, term);
    marks->counts[mark - F_FULL_STOP] += run;
    if (run > 1) {
        tally_add(tally, mark, run - 1);
        if (mark == F_COMMA || (mark == F_FULL_STOP && run != 3))
            tally_term(tally, mark == F_COMMA ? F_COMMA_RUN : F_STOP_RUN, term);
    }
    if (is_question_or_exclamation(previous)) {
        if (mark == F_FULL_STOP && run == 1)
            tally_span(tally, F_STOP_AFTER_MARK, term - 1, term);
        else if (is_question_or_exclamation(mark) && mark != previous)
            tally_span(tally, F_MIXED_MARKS, term - 1, term);
    }
}

static size_t pairs_of(const struct marks *marks, enum feature opening, enum feature closing)
{
    size_t opened = count_of(marks, opening), closed = count_of(marks, closing);

    return opened < closed ? opened : closed;
}

static void count_mood(struct tally *tally, const struct sentence *sentence,
                       const struct marks *marks)
{
    static const struct {
        enum feature opening, closing, kind, emphatic;
    } moods[] = {
        {F_OPENING_QUESTION, F_QUESTION, F_INTERROGATIVE, F_INTERROGATIVE_EMPHATIC},
        {F_OPENING_EXCLAMATION, F_EXCLAMATION, F_EXCLAMATIVE, F_EXCLAMATIVE_EMPHATIC},
    };
    bool unopened = false;

    for (size_t i = 0; i < COUNT_OF(moods); i++) {
        size_t opened = count_of(marks, moods[i].opening),
               closed = count_of(marks, moods[i].closing);

        if (opened + closed > 0)
            tally_span(tally, moods[i].kind, sentence->first, sentence->end - 1);
        if (closed > 1)
            tally_span(tally, moods[i].emphatic, sentence->first, sentence->end - 1);
        unopened |= closed > 0 && opened == 0;
    }
    if (unopened)
        tally_span(tally, F_UNOPENED, sentence->first, sentence->end - 1);
}

static void count_enclosures(struct tally *tally, const struct marks *marks)
{
    size_t quotes = count_of(marks, F_OPENING_QUOTE) + count_of(marks, F_STRAIGHT_QUOTE) / 2;
    size_t brackets = pairs_of(marks, F_OPENING_BRACKET, F_CLOSING_BRACKET);
    size_t asterisks = count_of(marks, F_ASTERISK) / 2;

    if (quotes + brackets + asterisks > 0) {
        tally_add(tally, F_ENCLOSED_QUOTES, quotes);
        tally_add(tally, F_ENCLOSED_BRACKETS, brackets);
        tally_add(tally, F_ENCLOSED_ASTERISKS, asterisks);
    }
}

static void count_opening(struct tally *tally, const struct sentence *sentence)
{
    const struct term *first = sentence->first;
    enum feature mark = term_mark(first);

    if (mark == F_OPENING_QUOTE || mark == F_STRAIGHT_QUOTE || mark == F_HYPHEN)
        tally_span(tally, mark == F_HYPHEN ? F_DIALOGUE : F_QUOTED, first, sentence->end - 1);
    while (first < sentence->end - 1 && !term_is_word(first))
        first++;
    if (first->kind == TOKEN_NUMBER)
        tally_term(tally, F_OPENING_FIGURE, first);
    else if (first->kind == TOKEN_WORD && !first->typing.opens_with_capital)
        tally_term(tally, F_OPENING_LOWER_CASE, first);
}

void count_sentence(struct tally *tally, const struct sentence *sentence)
{
    struct marks marks = {0};
    bool has_verb = false, has_marks = false;

    for (const struct term *term = sentence->first; term < sentence->end; term++) {
        has_verb |= term_is(term, VERBS);
        if (term->kind >= TOKEN_PUNCTUATION) {
            count_mark(tally, &marks, term);
            has_marks = true;
        }
    }
    if (!has_verb)
        tally_span(tally, F_VERBLESS, sentence->first, sentence->end - 1);
    count_opening(tally, sentence);
    if (has_marks) {
        count_mood(tally, sentence, &marks);
        count_enclosures(tally, &marks);
    }
}
