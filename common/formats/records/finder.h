/* Where the posts are in a piece of JSON. An object is a post if a platform's signs mark it or if
 * it has a text of its own; otherwise the arrays inside it are searched. */
#ifndef COMMON_FORMATS_RECORDS_FINDER_H
#define COMMON_FORMATS_RECORDS_FINDER_H

#include "common/formats/records/document.h"
#include "common/formats/records/platform.h"
#include "common/formats/records/tweet.h"

/* A post, or what stands where one should. */
struct json_post {
    const struct json *value;
    const struct json *wrapper;      /* whose plain values belong to the post too; or NULL */
    const struct platform *platform; /* or NULL */
    const struct json *text;         /* where the platform has it; or NULL */
    bool is_stray;                   /* it has no text that could be found */
};

struct key_traits {
    uint32_t platforms;
    enum aptness aptness; /* as the text's name */
};

/* Zeroed but for `options`, it is ready. */
struct finder {
    const struct input_options *options;
    struct json_post *items;
    size_t count, capacity;
    struct error fault;
    struct included included;

    /* Of the current top-level value. */
    size_t understood; /* posts, service messages and empty pages */
    struct buffer path, posts_path;
    bool has_posts_path, posts_are_platforms;
    size_t replies_depth;

    struct names keys; /* those seen lately, each judged once */
    struct key_traits *traits;
    size_t traits_capacity;
};

/* Sets items and count. False if it is unclear which are the posts, and `fault` then says why. */
MUST_USE bool finder_search(struct finder *finder, const struct json_piece *piece);

/* For an object with a text of its own that seems to hold posts too, their path; else NULL. */
const char *finder_other_posts(struct finder *finder, const struct json *object);

/* Whether an array is one text in fragments, and no list of texts or records. */
bool is_fragments(const struct json *array);

void finder_free(struct finder *finder);

#endif
