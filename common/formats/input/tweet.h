/* What versions 1.1 and 2 of Twitter's API do to a text: they cut long tweets and retweets short,
 * keep the whole text elsewhere, and write & < > as HTML entities. */
#ifndef COMMON_FORMATS_INPUT_TWEET_H
#define COMMON_FORMATS_INPUT_TWEET_H

#include "common/base/json.h"
#include "common/base/names.h"

/* The tweets that a version 2 response includes beside its data. Zeroed, it is empty and ready. */
struct included {
    struct names ids;
    const struct json **tweets;
    size_t capacity;
};

/* If root is a version 2 response, returns its data, a tweet or an array of them, and fills
 * `included`. Else returns NULL and empties it. */
const struct json *tweet_response(const struct json *root, struct included *included);

void included_free(struct included *included);

/* Whether the object has one of the keys that are typical of Twitter's. */
bool is_tweet(const struct json *object);

/* The value that holds the whole text, that of the original in a retweet; or NULL. */
const struct json *tweet_text(const struct json *tweet, const struct included *included);

/* The text without entities, in scratch if it had any. SOURCE_SLACK bytes follow it. */
struct span tweet_unescape(struct span text, struct buffer *scratch);

#endif
