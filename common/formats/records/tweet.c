#include "common/formats/records/tweet.h"

#include "common/base/memory.h"
#include "common/bytes/source.h"
#include "common/formats/records/platform.h"

static void index_by_id(struct id_index *index, const struct json *objects)
{
    if (index->ids.count > 0)
        names_free(&index->ids);
    if (objects == NULL)
        return;
    FOR_EACH_CHILD (object, objects) {
        const struct json *id = json_member(object, "id");

        if (id == NULL)
            continue;
        uint32_t number = names_add(&index->ids, id->text);

        RESERVE(index->objects, index->capacity, (size_t)number + 1);
        index->objects[number] = object;
    }
}

static const struct json *find_by_id(const struct id_index *index, const struct json *id)
{
    uint32_t number = id != NULL ? names_find(&index->ids, id->text) : NAME_MISSING;

    return number != NAME_MISSING ? index->objects[number] : NULL;
}

const struct json *tweet_response(const struct json *root)
{
    const struct json *data = json_member(root, "data");
    const struct json *first = json_is(data, JSON_ARRAY) ? json_item(data, 0) : data;
    bool holds_tweets = json_member(first, "id") != NULL && json_member(first, "text") != NULL;

    return holds_tweets && json_member(root, "text") == NULL ? data : NULL;
}

void included_from(struct included *included, const struct json *response)
{
    if (response == included->response)
        return;
    included->response = response;
    index_by_id(&included->tweets, platform_field("includes.posts,includes.tweets", response));
    index_by_id(&included->users, platform_field("includes.users", response));
}

void included_free(struct included *included)
{
    included_from(included, NULL);
    free(included->tweets.objects);
    free(included->users.objects);
}

static const struct json *own_text(const struct json *tweet)
{
    return tweet == NULL
        ? NULL
        : platform_field("extended_tweet.full_text,note_post.text,note_tweet.text,full_text,text",
                         tweet);
}

/* Version 2 gives the original's id; tools such as twarc put the original itself there. */
static const struct json *original_of(const struct json *tweet, const struct included *included)
{
    const struct json *references = platform_field("referenced_posts,referenced_tweets", tweet);

    if (references == NULL)
        return json_member(tweet, "retweeted_status");
    FOR_EACH_CHILD (reference, references) {
        const char *type = json_string(json_member(reference, "type"), "");

        if (strcmp(type, "retweeted") == 0 || strcmp(type, "reposted") == 0) {
            const struct json *original =
                find_by_id(&included->tweets, json_member(reference, "id"));

            return original != NULL ? original : reference;
        }
    }
    return NULL;
}

const struct json *tweet_author(const struct json *tweet, const struct included *included)
{
    return json_member(find_by_id(&included->users, json_member(tweet, "author_id")), "username");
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
