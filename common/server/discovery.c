/* The Discovery document, from which Google's clients learn the address and the methods of
 * Perspective. Some of them send only the fields that it lists. */
#include "common/server/routes.h"

/* The document is written with single quotes, to be legible here. */
#define TYPED(name, type) "'" name "':{'type':'" type "'}"
#define STRING(name) TYPED(name, "string")
#define REFERS(name, schema) "'" name "':{'$ref':'" schema "'}"
#define STRINGS(name) "'" name "':{'type':'array','items':{'type':'string'}}"
#define MAP(name, schema)                                                                          \
    "'" name "':{'type':'object','additionalProperties':{'$ref':'" schema "'}}"
#define SCHEMA(name, fields)                                                                       \
    "'" name "':{'id':'" name "','type':'object','properties':{" fields "}}"
#define QUERY(name, type) "'" name "':{'type':'" type "','location':'query'}"
#define METHOD(name, schema)                                                                       \
    "'" name "':{'id':'commentanalyzer.comments." name "','httpMethod':'POST',"                    \
    "'path':'v1alpha1/comments:" name "','parameters':{},'parameterOrder':[],"                     \
    "'request':{'$ref':'" schema "Request'},'response':{'$ref':'" schema "Response'}}"

/* clang-format off */
#define COMMON_FIELDS                                                                              \
    REFERS("comment", "TextEntry") "," TYPED("context", "object") "," STRINGS("languages") ","     \
    STRING("clientToken") "," STRING("communityId") "," STRING("sessionId")

static const char DOCUMENT[] =
    "'servicePath':'','basePath':'','kind':'discovery#restDescription','discoveryVersion':'v1',"
    "'id':'commentanalyzer:v1alpha1','name':'commentanalyzer','version':'v1alpha1',"
    "'title':'bronca','protocol':'rest',"
    "'parameters':{"
        QUERY("key", "string") "," QUERY("alt", "string") "," QUERY("fields", "string") ","
        QUERY("quotaUser", "string") "," QUERY("prettyPrint", "boolean") "},"
    "'resources':{'comments':{'methods':{"
        METHOD("analyze", "AnalyzeComment") "," METHOD("suggestscore", "SuggestCommentScore") "}}},"
    "'schemas':{"
        SCHEMA("TextEntry", STRING("text") "," STRING("type")) ","
        SCHEMA("AttributeParameters", STRING("scoreType") "," TYPED("scoreThreshold", "number")) ","
        SCHEMA("Score", STRING("type") "," TYPED("value", "number")) ","
        SCHEMA("SpanScore",
            TYPED("begin", "integer") "," TYPED("end", "integer") "," REFERS("score", "Score")) ","
        SCHEMA("AttributeScores",
            REFERS("summaryScore", "Score") ","
            "'spanScores':{'type':'array','items':{'$ref':'SpanScore'}}") ","
        SCHEMA("AnalyzeCommentRequest",
            COMMON_FIELDS "," MAP("requestedAttributes", "AttributeParameters") ","
            TYPED("spanAnnotations", "boolean") "," TYPED("doNotStore", "boolean") ","
            TYPED("dropUnsupportedAttributes", "boolean")) ","
        SCHEMA("AnalyzeCommentResponse",
            MAP("attributeScores", "AttributeScores") "," STRINGS("languages") ","
            STRINGS("detectedLanguages") "," STRING("clientToken")) ","
        SCHEMA("SuggestCommentScoreRequest",
            COMMON_FIELDS "," MAP("attributeScores", "AttributeScores")) ","
        SCHEMA("SuggestCommentScoreResponse", STRING("clientToken"))
    "}}\n";
/* clang-format on */

bool discovery_reply(struct call *call, const struct findings *findings)
{
    (void)findings;
    reply_string(call, "{\"rootUrl\":", buffer_span(&call->body));
    reply_string(call, ",\"baseUrl\":", buffer_span(&call->body));
    reply_next(call);
    for (const char *at = DOCUMENT; *at != '\0'; at++)
        buffer_putc(&call->reply, *at == '\'' ? '"' : *at);
    return true;
}
