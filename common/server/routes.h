/* What the server answers, by path. Each protocol has a file of its own. */
#ifndef COMMON_SERVER_ROUTES_H
#define COMMON_SERVER_ROUTES_H

#include "common/server/call.h"

#define JSON_MEDIA_TYPE "application/json; charset=utf-8"

enum { NROUTES = 8 };

/* The last one stands for every other path. */
extern const struct route ROUTES[NROUTES];

const struct route *route_find(const char *path);

static inline bool route_exists(const struct route *route)
{
    return route->path != NULL;
}

bool perspective_read_analyze(struct call *call, const struct json *request);
bool perspective_analyze(struct call *call, const struct findings *findings);
bool perspective_read_suggestion(struct call *call, const struct json *request);
bool perspective_suggest(struct call *call, const struct findings *findings);
void perspective_refuse(struct call *call, struct span message, struct span subject);
bool discovery_reply(struct call *call, const struct findings *findings);

bool openai_read(struct call *call, const struct json *request);
bool openai_reply(struct call *call, const struct findings *findings);
void openai_refuse(struct call *call, struct span message, struct span subject);

bool native_read(struct call *call, const struct json *request);
bool native_reply(struct call *call, const struct findings *findings);
bool native_health(struct call *call, const struct findings *findings);
bool native_metrics(struct call *call, const struct findings *findings);
void native_refuse(struct call *call, struct span message, struct span subject);

#endif
