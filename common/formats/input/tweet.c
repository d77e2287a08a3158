#include "common/formats/input/tweet.h"

#include "common/base/memory.h"
#include "common/bytes/source.h"

static void include(struct included *included, const struct json *tweets)
{
    FOR_EACH_CHILD (tweet, tweets) {
        const struct json *id = json_member(tweet, "id");

        if (id == NULL)
            continue;
        uint32_t number = names_add(&included->ids, id->text);

        RESERVE(included->tweets, included->capacity, (size_t)number + 1);
        included->tweets[number] = tweet;
    }
}

const struct json *tweet_response(const struct json *root, struct included *included)
{
    const struct json *data = json_member(root, "data");

    if (included->ids.count > 0)
        names_free(&included->ids);
    if (data == NULL || json_member(root, "text") != NULL)
        return NULL;

    const struct json *first = data->kind == JSON_ARRAY && data->size > 1 ? data + 1 : data;
    const struct json *tweets = json_member(json_member(root, "includes"), "tweets");

    if (json_member(first, "id") == NULL || json_member(first, "text") == NULL)
        return NULL;
    if (tweets != NULL)
        include(included, tweets);
    return data;
}

void included_free(struct included *included)
{
    names_free(&included->ids);
    free(included->tweets);
    *included = (struct included){0};
}

bool is_tweet(const struct json *object)
{
    const struct span keys[] = {
        SPAN("id_str"),          SPAN("full_text"),          SPAN("truncated"),
        SPAN("extended_tweet"),  SPAN("retweeted_status"),   SPAN("retweet_count"),
        SPAN("note_tweet"),      SPAN("referenced_tweets"),  SPAN("edit_history_tweet_ids"),
        SPAN("public_metrics"),  SPAN("possibly_sensitive"), SPAN("author_id"),
        SPAN("conversation_id"), SPAN("favorite_count"),     SPAN("in_reply_to_status_id")};

    FOR_EACH_CHILD (member, object)
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (span_equal(member->key, keys[i]))
                return true;
    return false;
}

static const struct json *own_text(const struct json *tweet)
{
    const struct json *text = json_member(json_member(tweet, "extended_tweet"), "full_text");

    if (text == NULL)
        text = json_member(json_member(tweet, "note_tweet"), "text");
    if (text == NULL)
        text = json_member(tweet, "full_text");
    return text != NULL ? text : json_member(tweet, "text");
}

/* Version 2 gives the original's id; tools such as twarc put the original itself there. */
static const struct json *original_of(const struct json *tweet, const struct included *included)
{
    const struct json *references = json_member(tweet, "referenced_tweets");

    if (references == NULL)
        return json_member(tweet, "retweeted_status");
    FOR_EACH_CHILD (reference, references) {
        const struct json *type = json_member(reference, "type");
        const struct json *id = json_member(reference, "id");

        if (type != NULL && span_is(type->text, "retweeted")) {
            uint32_t number = id != NULL ? names_find(&included->ids, id->text) : NAME_MISSING;

            return number != NAME_MISSING ? included->tweets[number] : reference;
        }
    }
    return NULL;
}

const struct json *tweet_text(const struct json *tweet, const struct included *included)
{
    const struct json *text = own_text(original_of(tweet, included));

    return text != NULL ? text : own_text(tweet);
}

struct span tweet_unescape(struct span text, struct buffer *scratch)
{
    static const struct {
        const char *name;
        char meaning;
    } entities[] = {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&#39;", '\''}};

    if (memchr(text.data, '&', text.len) == NULL)
        return text;
    scratch->len = 0;
    buffer_reserve(scratch, text.len + SOURCE_SLACK);
    while (text.len > 0) {
        char byte = text.data[0];
        size_t len = 1;

        for (size_t i = 0; byte == '&' && len == 1 && i < COUNT_OF(entities); i++) {
            if (span_starts(text, entities[i].name)) {
                byte = entities[i].meaning;
                len = strlen(entities[i].name);
            }
        }
        buffer_putc(scratch, byte);
        text = span_after(text, len);
    }
    return buffer_span(scratch);
}
