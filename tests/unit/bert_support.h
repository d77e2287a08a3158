/* The reference texts, for the tests of the encoder and of its tokenisers. */
#ifndef TESTS_UNIT_BERT_SUPPORT_H
#define TESTS_UNIT_BERT_SUPPORT_H

#include "common/base/file.h"
#include "common/learning/bert/subwords.h"
#include "common/learning/neural/windows.h"
#include "tests/unit/support.h"

#define REFERENCE "tests/reference/bert/"

enum { MAX_TOKENS = 64 };

/* Each has its marks, and is cut to MAX_TOKENS. */
static inline struct texts reference_texts(const struct subwords *subwords)
{
    const struct windowing windowing = {MAX_TOKENS - 2, .marked = true, subwords->rules.first,
                                        subwords->rules.last};
    struct texts texts = {0};
    struct token_ids ids = {0};
    struct error err = {0};
    struct span file;

    assert_true(file_map(REFERENCE "texts.txt", &file, &err));
    for (struct span rest = file; rest.len > 0; ids.count = 0) {
        subwords_encode(subwords, span_cut(&rest, '\n'), &ids);
        window_put(&windowing, windows_at(&windowing, (struct window){ids.ids, ids.count}, 0),
                   &texts);
    }
    free(ids.ids);
    file_unmap(file);
    return texts;
}

#endif
