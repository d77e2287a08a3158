/* A post in memory: what analysis makes and learners read. It owns nothing. */
#ifndef COMMON_LANGUAGE_POST_H
#define COMMON_LANGUAGE_POST_H

#include "common/base/names.h"
#include "common/language/role.h"

/* This many bytes may be loaded from the start of a token's word or lemma, however short. */
enum { WORD_SLACK = 16 };

/* Of a longer post, only this many are kept: the stretches with the gravest words, or without
 * analysis the two ends. Features are counted over all of it. */
enum { POST_MAX_TOKENS = 1 << 16 };

/* None of its texts is empty or holds a space: "p u t o" is typed "p_u_t_o". */
struct post_token {
    struct span word;  /* in lower case and repaired; or @user, <link>, <number> or <code> */
    struct span lemma; /* with each backslash doubled, as stored models have it */
    struct span typed;
    uint8_t tag;  /* enum word_class */
    uint8_t role; /* enum role */
};

/* The features of a post that are not zero, by rising number. */
struct feature_row {
    const uint16_t *numbers;
    const float *values;
    size_t count;
};

/* Why a verdict would mean little. */
enum note { NOTE_NONE, NOTE_EMPTY, NOTE_NOT_SPANISH, NOTE_ERROR, NNOTES };

extern const char *const NOTE_NAMES[NNOTES];

/* Words that a rule always flags. The places are code points of the raw text, the end excluded. */
struct ruling {
    uint32_t start, end;
    const char *category; /* static: "insult", "threat", "identity", "sexual" or "profanity" */
};

struct post {
    struct span raw; /* valid UTF-8 */
    const struct post_token *tokens;
    size_t ntokens;
    struct feature_row features;
    enum note note;
    const struct ruling *rulings; /* in order */
    size_t nrulings;
};

/* Models store these values. */
enum token_source {
    TOKENS_PLAIN,    /* the cleaned text, cut by the tokeniser: only word and typed are set */
    TOKENS_ANALYSED, /* as umustats makes them */
    TOKENS_NONE,
};

/* The parts of a post that its reader will use. Whoever makes posts may leave the rest empty. */
struct needs {
    struct names features; /* a feature's number is that of its name here */
    struct names origins;  /* what the analysis was made with: see origins.h */
    enum token_source tokens;
    bool grammar; /* an analysed token's lemma, tag and role */
    bool typed;
    bool raw;
};

struct needs needs_copy(const struct needs *needs);
void needs_free(struct needs *needs);

/* Where a token is in the post's raw text: sets each of `places`, or leaves it empty if the token
 * cannot be found. The tokens must be typed. */
void post_locate(const struct post *post, struct span *places);

#endif
