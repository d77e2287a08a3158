/* SentencePiece's compiled normalisation rules, usually NFKC with a few more: the size of a
 * trie in bytes, the trie (a darts-clone double array), then replacements that end in NUL. */
#ifndef COMMON_LEARNING_BERT_CHARMAP_H
#define COMMON_LEARNING_BERT_CHARMAP_H

#include "common/base/buffer.h"

bool charmap_is_sound(struct span charmap);

/* Appends valid UTF-8, rewritten by a sound map. */
void charmap_apply(struct span charmap, struct span text, struct buffer *out);

#endif
