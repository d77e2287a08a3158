/* The tables that umustats writes for people: of tokens, of matches and of features. */
#ifndef COMMON_STAGES_VIEWS_H
#define COMMON_STAGES_VIEWS_H

#include "common/language/features/tally.h"

extern const char TOKENS_HEADER[], MATCHES_HEADER[];

/* These append whole rows, each opening with the cell `id`. */
void put_token_rows(struct buffer *out, struct span id, const struct parse *post);
void put_match_rows(struct buffer *out, struct span id, struct tally *tally);

/* Appends a table of name, category, unit and definition. */
void put_catalogue(struct buffer *out, const struct catalogue *catalogue);

#endif
