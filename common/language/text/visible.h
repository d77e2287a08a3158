/* A post as a person would see it on a screen. Markup is no evidence, so everything that reads
 * posts starts here:
 *
 *     <p>eres un <b>imb&#233;cil</b></p>      b'eres un imb\xc3\xa9cil'
 *     eres un ||imbe<U+0301>cil||             eres un imbÃ©cil             ->  eres un imbécil
 *
 * The result is in NFC. Case, spacing and whatever only resembles markup ("te odio <3", "a < b",
 * "p*ta") stay as they were typed. bronca-features(7) lists what is understood. */
#ifndef COMMON_LANGUAGE_TEXT_VISIBLE_H
#define COMMON_LANGUAGE_TEXT_VISIBLE_H

#include "common/base/buffer.h"

/* A custom emote's picture is unknown, so it is shown as an emoji that expresses nothing. */
#define EMOTE_STAND_IN "🔳"

enum {
    VISIBLE_SLACK = 64, /* readable bytes after a text that was rewritten */
    VISIBLE_PASSES = 8, /* of which two may be omissions */
};

/* Meant to be reused from post to post. A zeroed struct is empty and ready. */
struct visible {
    struct span raw, text;
    struct buffer copies[2];
    struct edit *edits; /* those of each pass that changed something, in order */
    size_t nedits, capacity;
    size_t pass_ends[VISIBLE_PASSES], npasses;
    struct span *marked;
    size_t nmarked, marked_capacity;
};

/* A quick test that errs towards yes. 16 bytes after the text must be loadable. */
bool may_look_different(struct span raw);

/* Returns raw itself if there is nothing to change, or else a text that is valid until the next
 * call. raw is valid UTF-8, of under 1 GiB. Takes linear time. */
struct span visible_text(struct visible *visible, struct span raw);

/* Marks a part of the visible text, after any that is marked already. */
void visible_mark(struct visible *visible, struct span part);

/* Makes the visible text do without the marked parts, with `gap` between what they stood between.
 * It may be called twice for a text. Returns whether any was marked. */
bool visible_omit_marked(struct visible *visible, char gap);

static inline bool visible_differs(const struct visible *visible)
{
    return visible->npasses > 0;
}

/* The part of the raw text that a part of the last visible text came from. */
struct span visible_source(const struct visible *visible, struct span part);

void visible_free(struct visible *visible);

#endif
