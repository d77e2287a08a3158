/* Filling a lexicon: what its own files share. */
#ifndef COMMON_LANGUAGE_LEXICON_BUILD_H
#define COMMON_LANGUAGE_LEXICON_BUILD_H

#include "common/language/lexicon/lexicon.h"

struct lexicon *lexicon_new(void);

/* The symbol of a word or an affix pattern, added if it is new. */
uint32_t lexicon_intern(struct lexicon *lexicon, struct span word);

/* The node reached from `from` by a slot so written; *is_new says if it needs its edges yet. */
uint32_t lexicon_node(struct lexicon *lexicon, uint32_t from, struct span slot, bool *is_new);

void lexicon_add_edge(struct lexicon *lexicon, struct edge edge);

/* A list with no entries yet, in place of any of that name. It takes over `path`. */
uint32_t lexicon_add_list(struct lexicon *lexicon, struct span name, char *path);

/* Old Macintosh editors end a line with a carriage return alone. */
static inline char line_end_of(struct span text)
{
    return memchr(text.data, '\n', text.len) != NULL ? '\n' : '\r';
}

MUST_USE bool lexicon_parse_line(struct lexicon *lexicon, uint32_t list, size_t number,
                                 struct span line, struct error *err);

MUST_USE bool lexicon_parse_rules(struct lexicon *lexicon, const struct rules_file *rules,
                                  struct span text, struct error *err);

/* Adds the entries in the text of a list's file. */
MUST_USE bool lexicon_parse(struct lexicon *lexicon, uint32_t list, struct span text,
                            struct error *err);

/* Makes the edges ready for matching. */
void lexicon_index(struct lexicon *lexicon);

#endif
