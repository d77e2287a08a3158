#include "common/stages/views.h"

#include "common/base/memory.h"
#include "common/base/number.h"
#include "common/formats/stream/escape.h"
#include "common/language/role.h"

const char TOKENS_HEADER[] = "id\ttoken\tword\tlemma\ttag\tgender\tnumber\tperson\ttense\tmood\t"
                             "degree\tenclitics\trole";
const char MATCHES_HEADER[] = "id\tfeature\tcount\twords";

static void put_cell(struct buffer *out, struct span text)
{
    buffer_putc(out, '\t');
    cell_put(out, text);
}

void put_token_rows(struct buffer *out, struct span id, const struct parse *post)
{
    static const char *const small_numbers[] = {"", "1", "2", "3"};

    for (const struct term *term = post->terms; term < post->terms + post->count; term++) {
        struct morphology is = term->morphology;
        const char *const details[] = {
            CLASS_NAMES[is.class].text, GENDER_NAMES[is.gender],   NUMBER_NAMES[is.number],
            small_numbers[is.person],   TENSE_NAMES[is.tense],     MOOD_NAMES[is.tense],
            DEGREE_NAMES[is.degree],    small_numbers[is.clitics], ROLE_NAMES[term->role].text};

        buffer_put(out, id);
        put_cell(out, term->typed);
        put_cell(out, term_form(term));
        put_cell(out, term_lemma(term));
        for (size_t i = 0; i < COUNT_OF(details); i++)
            put_cell(out, span_of(details[i]));
        buffer_putc(out, '\n');
    }
}

static int by_column_then_place(const void *left, const void *right)
{
    const struct match *a = left, *b = right;

    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

void put_match_rows(struct buffer *out, struct span id, struct tally *tally)
{
    if (tally->nmatches > 0)
        qsort(tally->matches, tally->nmatches, sizeof *tally->matches, by_column_then_place);
    for (size_t i = 0; i < tally->nmatches; i++) {
        const struct match *match = &tally->matches[i];

        if (i == 0 || match[-1].column != match->column) {
            buffer_put(out, id);
            put_cell(out, span_of(tally->catalogue->columns[match->column].name));
            buffer_putc(out, '\t');
            buffer_put_integer(out, tally->counts[match->column]);
            buffer_putc(out, '\t');
        }
        cell_put(out, span_between(match->first->typed.data, span_end(match->last->typed)));
        buffer_puts(out,
                    i + 1 < tally->nmatches && match[1].column == match->column ? " | " : "\n");
    }
}

void put_catalogue(struct buffer *out, const struct catalogue *catalogue)
{
    buffer_puts(out, "name\tcategory\tunit\tdefinition\n");
    for (size_t i = 0; i < catalogue->count; i++) {
        const struct column *column = &catalogue->columns[i];

        buffer_printf(out, "%s\t%s\t%s", column->name, CATEGORIES[column->category],
                      UNIT_NAMES[column->unit]);
        put_cell(out, span_of(column->definition));
        buffer_putc(out, '\n');
    }
}
