/* One request and its reply, apart from HTTP. A route reads the body into posts, the model judges
 * them, and the route writes the reply. Any step may refuse instead. */
#ifndef COMMON_SERVER_CALL_H
#define COMMON_SERVER_CALL_H

#include "common/base/json.h"
#include "include/bronca.h"

/* Each protocol has its own words for these. */
enum fault {
    FAULT_NONE,
    FAULT_INVALID,
    FAULT_EMPTY,
    FAULT_TOO_LONG,
    FAULT_NO_ATTRIBUTES,
    FAULT_NOT_JUDGED,
    FAULT_NOT_ENABLED,
    FAULT_KEY,
    FAULT_BROWSER,
    FAULT_PATH,
    FAULT_METHOD,
    FAULT_TOO_LARGE,
    FAULT_INTERNAL,
    FAULT_BUSY,
    NFAULTS
};

/* Bytes of a call's `strings`. */
struct extent {
    size_t start, len;
};

/* One that a client of Perspective named, with its least score to show or its corrected score. */
struct attribute {
    struct extent name;
    double value;
};

/* Meant to be reused: see call_reset. */
struct call {
    const struct route *route;
    struct buffer body; /* for a GET, the server's address as the client knows it */

    struct buffer strings;
    struct extent *posts;
    size_t nposts, posts_capacity;
    struct attribute *attributes;
    size_t nattributes, attributes_capacity;
    struct extent corrected; /* a post that is to be saved, not judged */
    struct extent token;     /* to echo */
    unsigned flags;          /* for bronca_context_open */
    bool drop_unsupported;

    enum fault fault;
    struct buffer reply;
};

/* What the model said of a call's posts. */
struct findings {
    const struct service *service;
    const struct edition *edition;
    const struct bronca_context *context;
    size_t first; /* the call's first post, among the context's results */
    size_t thread;
};

struct route {
    const char *path;
    const char *name; /* in the metrics */
    const char *media_type;
    bool is_public; /* needs no key */
    bool is_slow;   /* waits for a disk */

    /* NULL for a GET. It sees no model, since the model may change before the reply. */
    bool (*read)(struct call *call, const struct json *request);
    bool (*reply)(struct call *call, const struct findings *findings);
    void (*refuse)(struct call *call, struct span message, struct span subject);
};

unsigned fault_status(enum fault fault);

/* Empties a call, which need only be zeroed. It keeps its memory, unless that is unusually much. */
void call_reset(struct call *call);

void call_free(struct call *call);

/* The bytes that it holds. */
size_t call_size(const struct call *call);

/* Reads the body. Returns false if that leaves nothing to do but send the refusal. */
MUST_USE bool call_read(struct call *call, struct json_parser *parser);

/* Both replace the reply, and return false. The subject is the field or attribute at fault. */
bool call_refuse(struct call *call, enum fault fault, const char *format, ...) PRINTF_LIKE(3);
bool call_refuse_for(struct call *call, enum fault fault, struct span subject, const char *format,
                     ...) PRINTF_LIKE(4);

/* Refuses a value that is not a string in UTF-8, or is longer than a post may be. */
MUST_USE bool call_check_text(struct call *call, const struct json *value, const char *field);

struct extent call_keep(struct call *call, struct span text);

static inline struct span call_text(const struct call *call, struct extent extent)
{
    return (struct span){buffer_span(&call->strings).data + extent.start, extent.len};
}

void call_add_post(struct call *call, struct extent post);

/* Checks and adds a string, or each of a list of them. */
MUST_USE bool call_add_posts(struct call *call, const struct json *value, const char *field);

static inline const struct bronca_result *verdict_of(const struct findings *findings, size_t post)
{
    return bronca_result(findings->context, findings->first + post);
}

/* Each writes `before` as it is, and then the value as JSON. */
void reply_string(struct call *call, const char *before, struct span value);
void reply_integer(struct call *call, const char *before, size_t value);
void reply_score(struct call *call, const char *before, double value);

/* Writes a comma, unless the reply ends where an object or an array opens. */
void reply_next(struct call *call);

#endif
