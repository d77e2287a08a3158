#include "common/learning/linear/inventory.h"

#include "common/base/memory.h"

static void lists_extend(struct ngram_lists *lists, struct ngram_list more)
{
    RESERVE(lists->items, lists->items_capacity, lists->nitems + more.count + 1);
    memcpy(lists->items + lists->nitems, more.items, more.count * sizeof *more.items);
    lists->nitems += more.count;
}

static void lists_end_one(struct ngram_lists *lists)
{
    RESERVE(lists->items, lists->items_capacity, lists->nitems + 1);
    RESERVE(lists->ends, lists->ends_capacity, lists->count + 1);
    lists->ends[lists->count++] = lists->nitems;
}

static void lists_free(struct ngram_lists *lists)
{
    free(lists->items);
    free(lists->ends);
    *lists = (struct ngram_lists){0};
}

/* Lists the n-gram whose name was just written. */
static void list_named(struct inventory *inventory, size_t pattern, struct ngram_lists *lists)
{
    uint32_t number = names_add(&inventory->names, buffer_span(&inventory->name));

    RESERVE(inventory->patterns, inventory->patterns_capacity, inventory->names.count);
    inventory->patterns[number] = (uint8_t)pattern;
    inventory->name.len = 0;
    lists_extend(lists, (struct ngram_list){&number, 1});
}

static struct ngram_list ngrams_of_word(struct inventory *inventory, const struct gram_term *term)
{
    struct span word = term->views[VIEW_WORD].text;
    uint32_t number = names_add(&inventory->words, word);

    if (number == inventory->of_words.count) {
        struct pieces pieces;

        pieces_cut(&pieces, word);
        for (size_t i = 0; i < pieces.count; i++) {
            piece_put_name(&inventory->name, pieces.items[i]);
            list_named(inventory, PATTERN_CHARS, &inventory->of_words);
        }
        ngram_put_name(&inventory->name, PATTERN_WORD, term);
        list_named(inventory, PATTERN_WORD, &inventory->of_words);
        lists_end_one(&inventory->of_words);
    }
    return ngram_lists_get(&inventory->of_words, number);
}

void inventory_add_row(struct inventory *inventory, const struct gram_terms *terms)
{
    const size_t npatterns = patterns_available(terms->reading.source);

    for (const struct gram_term *term = terms->terms; term < terms->terms + terms->count; term++) {
        lists_extend(&inventory->terms, ngrams_of_word(inventory, term));
        for (size_t pattern = FIRST_IN_CONTEXT; pattern < npatterns; pattern++) {
            ngram_put_name(&inventory->name, pattern, term);
            list_named(inventory, pattern, &inventory->terms);
        }
        lists_end_one(&inventory->terms);
    }
    RESERVE(inventory->row_ends, inventory->rows_capacity, inventory->nrows + 1);
    inventory->row_ends[inventory->nrows++] = inventory->terms.count;
}

struct inventory_row inventory_row(const struct inventory *inventory, size_t row)
{
    size_t first = row > 0 && inventory->nrows > 0 ? inventory->row_ends[row - 1] : 0;

    if (inventory->nrows == 0 || inventory->row_ends[row] == first)
        return (struct inventory_row){0};

    size_t end = inventory->row_ends[row];
    const uint32_t *start = ngram_lists_get(&inventory->terms, first).items;
    size_t count = (size_t)(inventory->terms.items + inventory->terms.ends[end - 1] - start);

    return (struct inventory_row){first, end - first, {start, count}};
}

void inventory_tally_row(const struct inventory *inventory, uint32_t row, float weight,
                         struct ngram_tally *tallies)
{
    struct ngram_list list = inventory_row(inventory, row).ngrams;

    for (size_t k = 0; k < list.count; k++) {
        struct ngram_tally *tally = &tallies[list.items[k]];

        tally->rows += (float)(tally->last_row_plus_one != row + 1) * weight;
        tally->last_row_plus_one = row + 1;
    }
}

struct ngram_tally *inventory_tally(const struct inventory *inventory, struct subset subset)
{
    struct ngram_tally *tallies = allocate(inventory->names.count, sizeof *tallies);

    for (size_t i = 0; i < subset.count; i++)
        inventory_tally_row(inventory, subset.rows[i], 1, tallies);
    return tallies;
}

static void renumber(struct ngram_lists *lists, const uint32_t *new_numbers)
{
    size_t from = 0, to = 0;

    for (size_t list = 0; list < lists->count; list++) {
        for (; from < lists->ends[list]; from++) {
            lists->items[to] = new_numbers[lists->items[from]];
            to += lists->items[to] != NAME_MISSING;
        }
        lists->ends[list] = to;
    }
    lists->nitems = to;
}

void inventory_close(struct inventory *inventory, size_t min_rows)
{
    struct ngram_tally *tallies = allocate(inventory->names.count, sizeof *tallies);
    uint32_t *new_numbers = allocate(inventory->names.count, sizeof *new_numbers);
    struct names kept = {0};

    for (uint32_t row = 0; row < inventory->nrows; row++)
        inventory_tally_row(inventory, row, 1, tallies);
    for (uint32_t old = 0; old < inventory->names.count; old++) {
        new_numbers[old] = NAME_MISSING;
        if (tallies[old].rows < (float)min_rows)
            continue;
        new_numbers[old] = names_add(&kept, names_get(&inventory->names, old));
        inventory->patterns[new_numbers[old]] = inventory->patterns[old];
    }
    renumber(&inventory->terms, new_numbers);
    names_free(&inventory->names);
    inventory->names = kept;
    buffer_reserve(&inventory->names.text, WORD_SLACK);
    free(new_numbers);
    free(tallies);
}

uint64_t inventory_key(const struct inventory *inventory, uint32_t ngram)
{
    struct span name = names_get(&inventory->names, ngram);
    struct ngram parsed;

    return ngram_take(&name, &parsed) ? parsed.key : 0;
}

void inventory_free(struct inventory *inventory)
{
    names_free(&inventory->names);
    names_free(&inventory->words);
    lists_free(&inventory->terms);
    lists_free(&inventory->of_words);
    buffer_free(&inventory->name);
    free(inventory->patterns);
    free(inventory->row_ends);
    *inventory = (struct inventory){0};
}
