#include "common/server/routes.h"

const struct route ROUTES[NROUTES] = {
    {"/v1alpha1/comments:analyze", "analyze", JSON_MEDIA_TYPE, .read = perspective_read_analyze,
     .reply = perspective_analyze, .refuse = perspective_refuse},
    {"/v1alpha1/comments:suggestscore", "suggestscore", JSON_MEDIA_TYPE, .is_slow = true,
     .read = perspective_read_suggestion, .reply = perspective_suggest,
     .refuse = perspective_refuse},
    {"/$discovery/rest", "discovery", JSON_MEDIA_TYPE, .is_public = true, .reply = discovery_reply,
     .refuse = perspective_refuse},
    {"/v1/moderations", "moderations", JSON_MEDIA_TYPE, .read = openai_read, .reply = openai_reply,
     .refuse = openai_refuse},
    {"/v1/classify", "classify", JSON_MEDIA_TYPE, .read = native_read, .reply = native_reply,
     .refuse = native_refuse},
    {"/health", "health", JSON_MEDIA_TYPE, .is_public = true, .reply = native_health,
     .refuse = native_refuse},
    {"/metrics", "metrics", "text/plain; version=0.0.4; charset=utf-8", .reply = native_metrics,
     .refuse = native_refuse},
    {NULL, "other", JSON_MEDIA_TYPE, .refuse = native_refuse},
};

const struct route *route_find(const char *path)
{
    const struct route *route = ROUTES;

    while (route_exists(route) && strcmp(route->path, path) != 0)
        route++;
    return route;
}
