/* What X's API does to a text: it cuts long tweets and retweets short and keeps the whole text
 * elsewhere, under names that it has changed from "tweet" to "post". */
#ifndef COMMON_FORMATS_RECORDS_TWEET_H
#define COMMON_FORMATS_RECORDS_TWEET_H

#include "common/base/json.h"
#include "common/base/names.h"

/* Objects by their ids. */
struct id_index {
    struct names ids;
    const struct json **objects;
    size_t capacity;
};

/* What a version 2 response includes beside its data. A zeroed struct is empty and ready. */
struct included {
    const struct json *response;
    struct id_index tweets, users;
};

/* If root is a version 2 response, returns its data, a tweet or an array of them. Else NULL. */
const struct json *tweet_response(const struct json *root);

/* `response` may be NULL, which empties it. */
void included_from(struct included *included, const struct json *response);

void included_free(struct included *included);

/* The value that holds the whole text, that of the original in a retweet; or NULL. */
const struct json *tweet_text(const struct json *tweet, const struct included *included);

/* The user name of its author, if the response includes it; else NULL. */
const struct json *tweet_author(const struct json *tweet, const struct included *included);

/* The text without entities, in scratch if it had any. SOURCE_SLACK bytes follow it. */
struct span tweet_unescape(struct span text, struct buffer *scratch);

#endif
