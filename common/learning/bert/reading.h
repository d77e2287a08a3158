/* The text that an encoder reads of a post: as a person sees it, and with single spaces.
 *
 *     typed      ¡Eres un P.U.T.0,  @juan!
 *     cased      ¡Eres un P.U.T.0, @juan!
 *     lower      ¡eres un p.u.t.0, @juan!
 *     repaired   ¡eres un puto, @user! */
#ifndef COMMON_LEARNING_BERT_READING_H
#define COMMON_LEARNING_BERT_READING_H

#include "common/language/post.h"
#include "common/learning/neural/settings.h"

struct word_reader {
    enum text_form reading;
    bool keeps_markup; /* as models of format 1 were trained */
    bool owned;        /* the post's tokens are typed, and each word's owner is wanted */

    /* Gets what lies between two spaces, with the first of them, and the number of the longest
     * token there. Returns whether to go on. */
    bool (*take)(void *context, struct span word, uint32_t owner);
    void *context;
};

void read_words(const struct word_reader *reader, const struct post *post);

#endif
