/* What is particular to the JSON of each platform, and of the tools that download from it.
 *
 * Fields are comma-separated lists of paths such as "user.name", of which the first that a record
 * has counts. Signs are comma-separated tests that must all hold: "path" is there and not null,
 * "!path" is not, "path=pattern" matches as in the shell. */
#ifndef COMMON_FORMATS_RECORDS_PLATFORM_H
#define COMMON_FORMATS_RECORDS_PLATFORM_H

#include "common/base/json.h"

enum { MAX_SIGNS = 18 };

struct platform {
    const char *signs[MAX_SIGNS];   /* any one of these marks its records */
    const char *service[MAX_SIGNS]; /* and these, those that no user wrote */
    const char *inner;              /* the key of the record itself, if this only wraps one */
    const char *heading, *text;     /* the post is both, on separate lines */
    const char *id, *author, *date;
    const char *replies;   /* where further posts are */
    bool may_lack_text;    /* a record without one is a picture or a notice, and no fault */
    bool is_tweet;         /* see tweet.h */
    bool escapes_html;     /* it writes & < > as entities in plain text */
    bool bytes_as_letters; /* it writes each byte of UTF-8 as a letter of Latin-1 */
};

/* Ends with one that has no signs. There are at most 32, so that a set of them is a uint32_t. */
extern const struct platform PLATFORMS[];

/* The platforms that have a sign that starts with this key. */
uint32_t platforms_keyed_by(struct span key);

bool platform_sign_holds(const char *const signs[MAX_SIGNS], const struct json *record);

/* NULL if the record has none of the paths, or if `paths` is NULL. */
const struct json *platform_field(const char *paths, const struct json *record);

/* A date as given, except that a count of Unix time is written to `scratch` as in ISO 8601. */
struct span platform_date(const struct json *date, struct buffer *scratch);

/* Undoes bytes_as_letters, in `scratch`. A text that was not written so comes back as it is. */
struct span letters_as_bytes(struct span text, struct buffer *scratch);

#endif
