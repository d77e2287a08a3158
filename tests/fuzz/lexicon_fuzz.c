/* A word list, as a rude one, so that its disguises are indexed too. */
#include "common/base/memory.h"
#include "common/language/analysis/disguise.h"
#include "common/language/lexicon/build.h"
#include "tests/fuzz/support.h"

static void use(const struct lexicon *lexicon)
{
    struct disguises *disguises = disguises_new(lexicon);
    struct spelling meant;
    uint32_t patterns[4];

    for (uint32_t symbol = 0; symbol < lexicon->words.count; symbol++) {
        struct span word = names_get(&lexicon->words, symbol);

        if (word.len == 0)
            continue;
        fuzz_require(lexicon_symbol(lexicon, word) == symbol);
        fuzz_require(lexicon_affixes(lexicon, word, patterns, COUNT_OF(patterns))
                     <= COUNT_OF(patterns));
        undo_respelling(disguises, word, &meant);
        undo_masks(disguises, word, &meant);
        undo_dropped_vowels(disguises, word, &meant);
    }
    disguises_free(disguises);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct lexicon *lexicon = lexicon_new();
    struct error err = {0};

    names_add(&lexicon->list_names, SPAN("feelings.insult"));
    lexicon->lists = allocate(1, sizeof *lexicon->lists);
    lexicon->lists[0] = (struct word_list){
        .path = string_from(SPAN("insult.txt")), .parent = NO_LIST, .traits = TRAIT(INSULT)};
    if (lexicon_parse(lexicon, 0, (struct span){(const char *)data, size}, &err)) {
        lexicon_index(lexicon);
        use(lexicon);
    } else {
        fuzz_require(error_is_set(&err));
    }
    lexicon_free(lexicon);
    return 0;
}
