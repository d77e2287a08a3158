/* Google's Perspective API: comments:analyze and comments:suggestscore. */
#include <math.h>

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/utf8.h"
#include "common/server/corrections.h"
#include "common/server/limits.h"
#include "common/server/routes.h"
#include "common/server/service.h"

/* The ready models lack the last two heads. Their `sexual` is harassment, which is another thing
 * than explicit talk, and their severity is an order, not a probability. */
static const struct {
    const char *attribute, *head;
} HEADS[] = {
    {"TOXICITY", ""},
    {"INSULT", "insult"},
    {"THREAT", "threat"},
    {"IDENTITY_ATTACK", "identity"},
    {"PROFANITY", "profanity"},
    {"SEVERE_TOXICITY", "severe_toxicity"},
    {"SEXUALLY_EXPLICIT", "sexually_explicit"},
};

static size_t head_for(const struct edition *edition, struct span attribute)
{
    if (span_ends(attribute, "_EXPERIMENTAL"))
        attribute.len -= strlen("_EXPERIMENTAL");
    for (size_t i = 0; i < COUNT_OF(HEADS); i++)
        if (span_is(attribute, HEADS[i].attribute))
            return edition_head(edition, HEADS[i].head);
    return NO_HEAD;
}

/* Google's servers take each field under both of its spellings. */
static const struct json *field(const struct json *object, const char *camel, const char *snake)
{
    const struct json *value = json_member(object, camel);

    return value != NULL ? value : json_member(object, snake);
}

static bool read_comment(struct call *call, const struct json *request, struct extent *comment)
{
    const struct json *text = json_member(json_member(request, "comment"), "text");
    const struct json *token = field(request, "clientToken", "client_token");

    if (text == NULL || text->text.len == 0)
        return call_refuse(call, FAULT_EMPTY, "comment.text is missing or empty");
    if (!call_check_text(call, text, "comment.text")
        || (token != NULL && !call_check_text(call, token, "clientToken")))
        return false;
    *comment = call_keep(call, text->text);
    call->token = call_keep(call, token != NULL ? token->text : SPAN(""));
    return true;
}

static bool add_attribute(struct call *call, struct span name, double value)
{
    if (utf8_valid_prefix(name) < name.len)
        return call_refuse(call, FAULT_INVALID, "the name of an attribute is not UTF-8");
    if (call->nattributes == MAX_ATTRIBUTES)
        return call_refuse(call, FAULT_INVALID, "over %d attributes", MAX_ATTRIBUTES);
    RESERVE(call->attributes, call->attributes_capacity, call->nattributes + 1);
    call->attributes[call->nattributes++] = (struct attribute){call_keep(call, name), value};
    return true;
}

static bool read_wanted(struct call *call, const struct json *wanted)
{
    const char *type = json_string(field(wanted, "scoreType", "score_type"), "PROBABILITY");
    const struct json *threshold = field(wanted, "scoreThreshold", "score_threshold");
    double least = threshold != NULL ? json_number(threshold, NAN) : 0;

    if (strcmp(type, "PROBABILITY") != 0 && strcmp(type, "SCORE_TYPE_UNSPECIFIED") != 0)
        return call_refuse(call, FAULT_INVALID, "the only scoreType is PROBABILITY");
    if (isnan(least))
        return call_refuse(call, FAULT_INVALID, "scoreThreshold must be a number");
    return add_attribute(call, wanted->key, least);
}

/* The bytes of the first sentence, with the white space after it. A sentence ends at a line break,
 * or at white space after a full stop, a question mark or an exclamation mark. */
static size_t sentence_length(struct span text)
{
    bool ended = false;
    char last = '\0'; /* that was not white space */

    for (size_t i = 0; i < text.len; i++) {
        char byte = text.data[i];

        if (is_ascii_space(byte))
            ended |= last != '\0' && (byte == '\n' || strchr(".?!", last) != NULL);
        else if (ended)
            return i;
        else
            last = byte;
    }
    return text.len;
}

/* The posts are the comment and then, if it has several and they are wanted, its sentences. */
static void add_sentences(struct call *call, struct extent comment)
{
    struct span text = call_text(call, comment);

    if (sentence_length(text) == text.len)
        return;
    for (size_t at = 0, len; at < text.len; at += len) {
        len = call->nposts < MAX_SENTENCES ? sentence_length(span_after(text, at)) : text.len - at;
        call_add_post(call, (struct extent){comment.start + at, len});
    }
}

bool perspective_read_analyze(struct call *call, const struct json *request)
{
    const struct json *wanted = field(request, "requestedAttributes", "requested_attributes");
    struct extent comment = {0};

    if (!read_comment(call, request, &comment))
        return false;
    if (!json_is(wanted, JSON_OBJECT) || wanted->size == 1)
        return call_refuse(call, FAULT_NO_ATTRIBUTES,
                           "requestedAttributes must name an attribute, such as TOXICITY");
    FOR_EACH_CHILD (attribute, wanted)
        if (!read_wanted(call, attribute))
            return false;
    call->drop_unsupported = json_flag(
        field(request, "dropUnsupportedAttributes", "drop_unsupported_attributes"), false);
    call_add_post(call, comment);
    if (json_flag(field(request, "spanAnnotations", "span_annotations"), false))
        add_sentences(call, comment);
    return true;
}

/* Returns false, having refused, unless attributes that the model lacks may be left out. */
static bool excuse(struct call *call, const struct findings *findings, struct span attribute)
{
    return call->drop_unsupported || findings->service->options.drop_unsupported
        || call_refuse_for(call, FAULT_NOT_JUDGED, attribute,
                           "this model does not judge %.*s; leave it out, or start broncad with "
                           "--drop-unsupported",
                           SPAN_QUOTED(attribute));
}

static size_t utf16_length(struct span text)
{
    size_t length = utf8_length(text);

    for (size_t i = 0; i < text.len; i++)
        length += (unsigned char)text.data[i] >= 0xF0;
    return length;
}

static void put_score(struct call *call, const char *before, double probability)
{
    buffer_puts(&call->reply, before);
    reply_score(call, "{\"value\":", probability);
    buffer_puts(&call->reply, ",\"type\":\"PROBABILITY\"}}");
}

static void put_attribute(struct call *call, const struct findings *findings,
                          const struct attribute *attribute, size_t head)
{
    reply_next(call);
    reply_string(call, "", call_text(call, attribute->name));
    buffer_puts(&call->reply, ":{\"spanScores\":[");
    for (size_t post = call->nposts > 1, end = 0; post < call->nposts; post++) {
        double probability = verdict_of(findings, post)->answers[head].probability;
        size_t begin = end;

        end += utf16_length(call_text(call, call->posts[post]));
        if (probability < attribute->value)
            continue;
        reply_next(call);
        reply_integer(call, "{\"begin\":", begin);
        reply_integer(call, ",\"end\":", end);
        put_score(call, ",\"score\":", probability);
    }
    put_score(call, "],\"summaryScore\":", verdict_of(findings, 0)->answers[head].probability);
}

static void put_token(struct call *call)
{
    if (call->token.len > 0) {
        reply_next(call);
        reply_string(call, "\"clientToken\":", call_text(call, call->token));
    }
    buffer_puts(&call->reply, "}\n");
}

bool perspective_analyze(struct call *call, const struct findings *findings)
{
    const struct bronca_result *result = verdict_of(findings, 0);

    buffer_puts(&call->reply, "{\"attributeScores\":{");
    for (size_t i = 0; i < call->nattributes; i++) {
        struct span name = call_text(call, call->attributes[i].name);
        size_t head = head_for(findings->edition, name);

        if (head == NO_HEAD && !excuse(call, findings, name))
            return false;
        if (head != NO_HEAD && result->answers[head].probability >= call->attributes[i].value)
            put_attribute(call, findings, &call->attributes[i], head);
    }
    buffer_puts(&call->reply, "},\"languages\":[\"es\"],\"detectedLanguages\":");
    buffer_puts(&call->reply, strcmp(result->note, "not_spanish") == 0 ? "[\"und\"]" : "[\"es\"]");
    put_token(call);
    findings_count(findings, 1);
    return true;
}

bool perspective_read_suggestion(struct call *call, const struct json *request)
{
    const struct json *scores = field(request, "attributeScores", "attribute_scores");

    if (!read_comment(call, request, &call->corrected))
        return false;
    if (!json_is(scores, JSON_OBJECT) || scores->size == 1)
        return call_refuse(call, FAULT_NO_ATTRIBUTES,
                           "attributeScores must name an attribute, such as TOXICITY");
    FOR_EACH_CHILD (score, scores) {
        const struct json *summary = field(score, "summaryScore", "summary_score");
        double value = json_number(json_member(summary, "value"), NAN);

        if (!(value >= 0 && value <= 1))
            return call_refuse(call, FAULT_INVALID, "%.*s needs a summaryScore.value from 0 to 1",
                               SPAN_QUOTED(score->key));
        if (!add_attribute(call, score->key, value))
            return false;
    }
    return true;
}

static bool save_suggestion(struct call *call, const struct findings *findings, double *labels)
{
    const char *path = findings->service->options.corrections;
    bool any = false;
    struct error err;

    if (path == NULL)
        return call_refuse(call, FAULT_NOT_ENABLED,
                           "corrections are not kept; start broncad with --corrections FILE");
    for (size_t i = 0; i < call->nattributes; i++) {
        struct span name = call_text(call, call->attributes[i].name);
        size_t head = head_for(findings->edition, name);

        if (head == NO_HEAD && !excuse(call, findings, name))
            return false;
        if (head != NO_HEAD)
            labels[head] = call->attributes[i].value;
        any |= head != NO_HEAD;
    }
    if (!any
        || corrections_append(path, call_text(call, call->corrected), findings->edition->model,
                              labels, &err))
        return true;
    notice("%s", err.message);
    return call_refuse(call, FAULT_INTERNAL, "the correction was not saved; see the server's log");
}

bool perspective_suggest(struct call *call, const struct findings *findings)
{
    size_t nheads = bronca_head_count(findings->edition->model);
    double *labels = allocate(nheads, sizeof *labels);

    for (size_t head = 0; head < nheads; head++)
        labels[head] = NAN;

    bool saved = save_suggestion(call, findings, labels);

    if (saved) {
        buffer_putc(&call->reply, '{');
        put_token(call);
    }
    free(labels);
    return saved;
}

static void put_details(struct call *call, const char *type, struct span subject)
{
    reply_string(call,
                 ",\"details\":[{\"@type\":\"type.googleapis.com/"
                 "google.commentanalyzer.v1alpha1.Error\",\"errorType\":",
                 span_of(type));
    if (call->fault == FAULT_NOT_JUDGED) {
        reply_string(call, ",\"languageNotSupportedByAttributeError\":{\"attribute\":", subject);
        buffer_puts(&call->reply, ",\"detectedLanguages\":[\"es\"]}");
    }
    buffer_puts(&call->reply, "}]");
}

void perspective_refuse(struct call *call, struct span message, struct span subject)
{
    static const struct {
        const char *status, *type;
    } words[NFAULTS] = {
        [FAULT_NONE] = {"OK", NULL},
        [FAULT_INVALID] = {"INVALID_ARGUMENT", "INVALID_REQUEST"},
        [FAULT_EMPTY] = {"INVALID_ARGUMENT", "COMMENT_EMPTY"},
        [FAULT_TOO_LONG] = {"INVALID_ARGUMENT", "COMMENT_TOO_LONG"},
        [FAULT_NO_ATTRIBUTES] = {"INVALID_ARGUMENT", "NO_REQUESTED_ATTRIBUTES"},
        [FAULT_NOT_JUDGED] = {"INVALID_ARGUMENT", "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"},
        [FAULT_NOT_ENABLED] = {"FAILED_PRECONDITION", NULL},
        [FAULT_KEY] = {"UNAUTHENTICATED", NULL},
        [FAULT_BROWSER] = {"PERMISSION_DENIED", NULL},
        [FAULT_PATH] = {"NOT_FOUND", NULL},
        [FAULT_METHOD] = {"UNIMPLEMENTED", NULL},
        [FAULT_TOO_LARGE] = {"INVALID_ARGUMENT", "COMMENT_TOO_LONG"},
        [FAULT_INTERNAL] = {"INTERNAL", NULL},
        [FAULT_BUSY] = {"UNAVAILABLE", NULL},
    };

    reply_integer(call, "{\"error\":{\"code\":", fault_status(call->fault));
    reply_string(call, ",\"message\":", message);
    reply_string(call, ",\"status\":", span_of(words[call->fault].status));
    if (words[call->fault].type != NULL)
        put_details(call, words[call->fault].type, subject);
    buffer_puts(&call->reply, "}}\n");
}
