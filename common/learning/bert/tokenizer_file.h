/* Fills a zeroed struct subwords from the files that Hugging Face publishes. Any part of a
 * tokeniser that we do not implement is refused by name: see bronca-checkpoint(5).
 * Call subwords_finish next, and subwords_free whatever happens. */
#ifndef COMMON_LEARNING_BERT_TOKENIZER_FILE_H
#define COMMON_LEARNING_BERT_TOKENIZER_FILE_H

#include "common/learning/bert/subwords.h"

MUST_USE bool tokenizer_read_json(struct subwords *subwords, const char *path, struct error *err);

/* From vocab.txt, with tokenizer_config.json as settings_path, or NULL for BERT's defaults. */
MUST_USE bool tokenizer_read_list(struct subwords *subwords, const char *path,
                                  const char *settings_path, struct error *err);

#endif
