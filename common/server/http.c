#include "common/server/http.h"

#include <sys/eventfd.h>

#include <libdeflate.h>
#include <stdlib.h>
#include <strings.h>

#include "common/base/notice.h"
#include "common/server/loop.h"
#include "common/server/routes.h"

static struct client *client_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void enter(struct client *client, enum client_state state)
{
    client->state = state;
    client->since = clock_seconds();
}

/* "" if there is none. */
static const char *lookup(const struct client *client, enum MHD_ValueKind kind, const char *name)
{
    const char *value = MHD_lookup_connection_value(client->connection, kind, name);

    return value != NULL ? value : "";
}

static const char *header(const struct client *client, const char *name)
{
    return lookup(client, MHD_HEADER_KIND, name);
}

/* Brings the site's count of memory up to date. Returns whether the call may keep what it has. */
static bool account(struct client *client)
{
    size_t size = call_size(&client->call);
    size_t held = size > USUAL_CALL_BYTES ? size : 0;
    size_t before = client->held;
    struct site *site = client->loop->site;

    if (held != before)
        site->held += held - before;
    client->held = held;
    return held <= before || site->held <= MAX_HELD_BYTES;
}

static void refuse_for_memory(struct client *client)
{
    struct call *call = &client->call;
    const struct route *route = call->route;

    call_free(call);
    call->route = route;
    refuse_as_busy(call);
    account(client);
}

static bool is_key(const struct client *client, const char *given)
{
    const struct loop *loop = client->loop;

    return given[0] != '\0'
        && service_knows_key(loop->site->service, loop->number, span_trim(span_of(given)));
}

static bool gives_key(const struct client *client)
{
    const char *authorization = header(client, MHD_HTTP_HEADER_AUTHORIZATION);
    const size_t scheme = strlen("Bearer ");

    return is_key(client, lookup(client, MHD_GET_ARGUMENT_KIND, "key"))
        || is_key(client, header(client, "X-Goog-Api-Key"))
        || (strncasecmp(authorization, "Bearer ", scheme) == 0
            && is_key(client, authorization + scheme));
}

static bool check_access(struct client *client)
{
    struct call *call = &client->call;

    if (call->route->is_public)
        return true;
    if (client->loop->site->service->options.key_file != NULL)
        return gives_key(client)
            || call_refuse(call, FAULT_KEY,
                           "the key is missing or wrong; give it as ?key= or as a bearer token");
    /* Any web page that the operator opens could otherwise post to the loopback address. */
    return header(client, MHD_HTTP_HEADER_ORIGIN)[0] == '\0'
        || call_refuse(call, FAULT_BROWSER, "web pages need a key; start broncad with --key-file");
}

static const char *method_of(const struct route *route)
{
    return route->read != NULL ? "POST" : "GET";
}

static bool refuse_size(struct call *call)
{
    return call_refuse(call, FAULT_TOO_LARGE, "the body has over %d MiB; send fewer posts at once",
                       MAX_BODY_BYTES >> 20);
}

static bool check_headers(struct client *client, const char *method)
{
    struct call *call = &client->call;

    if (!route_exists(call->route))
        return call_refuse(call, FAULT_PATH,
                           "no such path; POST to /v1alpha1/comments:analyze, "
                           "/v1/moderations or /v1/classify");
    if (strcmp(strcmp(method, "HEAD") == 0 ? "GET" : method, method_of(call->route)) != 0)
        return call_refuse(call, FAULT_METHOD, "this path takes %s", method_of(call->route));
    return check_access(client)
        && (strtoull(header(client, MHD_HTTP_HEADER_CONTENT_LENGTH), NULL, 10) <= MAX_BODY_BYTES
            || refuse_size(call));
}

static void take_piece(struct client *client, struct span piece)
{
    struct call *call = &client->call;

    /* The library cannot reply in the middle of a body, so the rest is read and dropped. */
    if (call->fault != FAULT_NONE || call->route->read == NULL)
        return;
    if (call->body.len + piece.len > MAX_BODY_BYTES) {
        refuse_size(call);
        return;
    }
    buffer_put(&call->body, piece);
    if (!account(client))
        refuse_for_memory(client);
}

/* Google's clients for Java compress what they send. */
static bool inflate_body(struct call *call)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    struct buffer plain = {0};
    enum libdeflate_result result = inflater == NULL
        ? LIBDEFLATE_BAD_DATA
        : libdeflate_gzip_decompress(inflater, buffer_span(&call->body).data, call->body.len,
                                     buffer_reserve(&plain, MAX_BODY_BYTES), MAX_BODY_BYTES,
                                     &plain.len);

    call->body.len = 0;
    if (result == LIBDEFLATE_SUCCESS)
        buffer_put(&call->body, buffer_span(&plain));
    buffer_free(&plain);
    libdeflate_free_decompressor(inflater);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
        return refuse_size(call);
    return result == LIBDEFLATE_SUCCESS
        || call_refuse(call, FAULT_INVALID, "the body is not gzip, as Content-Encoding says it is");
}

/* The client's own words for our address hold through proxies and forwarded ports. */
static void put_root(const struct client *client, struct buffer *out)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:[]";
    const char *host = header(client, MHD_HTTP_HEADER_HOST);
    bool is_sound = host[0] != '\0' && host[strspn(host, allowed)] == '\0';

    buffer_printf(out, "%s://%s/",
                  strcmp(header(client, "X-Forwarded-Proto"), "https") == 0 ? "https" : "http",
                  is_sound ? host : address_name(&client->loop->site->address).text);
}

static bool read_call(struct client *client)
{
    struct call *call = &client->call;

    if (call->route->read == NULL)
        put_root(client, &call->body);
    else if (strcasecmp(header(client, MHD_HTTP_HEADER_CONTENT_ENCODING), "gzip") == 0
             && !inflate_body(call))
        return false;
    if (!call_read(call, client->loop->parser))
        return false;
    if (!account(client))
        refuse_for_memory(client);
    return call->fault == FAULT_NONE;
}

static void add_headers(struct MHD_Response *response, const struct client *client)
{
    const struct call *call = &client->call;

    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
                            call->fault == FAULT_NONE ? call->route->media_type : JSON_MEDIA_TYPE);
    if (call->fault == FAULT_KEY)
        MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE,
                                "Bearer realm=\"bronca\"");
    if (call->fault == FAULT_METHOD)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, method_of(call->route));
    if (call->fault == FAULT_BUSY)
        MHD_add_response_header(response, MHD_HTTP_HEADER_RETRY_AFTER, "1");
    if (client->loop->site->door.shut)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONNECTION, "close");
}

static enum MHD_Result send_reply(struct client *client)
{
    struct call *call = &client->call;
    double asked = client->since;

    if (!account(client) && !call->route->is_slow)
        refuse_for_memory(client);

    struct MHD_Response *response =
        MHD_create_response_from_buffer(call->reply.len, call->reply.data, MHD_RESPMEM_PERSISTENT);

    if (response == NULL)
        return MHD_NO;
    add_headers(response, client);
    enter(client, CLIENT_READING);
    metrics_count_call(client->loop->site->service->metrics, client->loop->number, call,
                       client->since - asked);

    enum MHD_Result result =
        MHD_queue_response(client->connection, fault_status(call->fault), response);

    MHD_destroy_response(response);
    return result;
}

/* The library does not wake a loop that is ours. Once resumed, the client may be freed. */
static void resume(void *owner)
{
    struct client *client = owner;
    int bell = client->loop->bell;

    MHD_resume_connection(client->connection);
    eventfd_write(bell, 1);
}

static enum MHD_Result answer(struct client *client)
{
    struct site *site = client->loop->site;
    struct call *call = &client->call;

    enter(client, CLIENT_WAITING);
    if (call->fault != FAULT_NONE || !read_call(client))
        return send_reply(client);
    if (backlog_is_needless(&site->backlog, call)) {
        service_answer(site->service, client->loop->number, &call, 1);
        return send_reply(client);
    }
    client->ticket = (struct ticket){call, resume, .owner = client};
    MHD_suspend_connection(client->connection);
    backlog_add(&site->backlog, &client->ticket);
    return MHD_YES;
}

void *http_on_first_line(void *unused, const char *uri, struct MHD_Connection *connection)
{
    (void)unused, (void)uri;
    enter(client_of(connection), CLIENT_SENDING);
    return NULL;
}

enum MHD_Result http_on_request(void *unused, struct MHD_Connection *connection, const char *path,
                                const char *method, const char *version, const char *piece,
                                size_t *piece_size, void **started)
{
    struct client *client = client_of(connection);

    (void)unused, (void)version;
    if (*started == NULL) {
        *started = client;
        client->call.route = route_find(path);
        client->left_unread = !check_headers(client, method);
        return client->left_unread ? send_reply(client) : MHD_YES;
    }
    if (*piece_size > 0) {
        take_piece(client, (struct span){piece, *piece_size});
        *piece_size = 0;
        return MHD_YES;
    }
    return client->state == CLIENT_WAITING ? send_reply(client) : answer(client);
}

void http_on_end(void *unused, struct MHD_Connection *connection, void **started,
                 enum MHD_RequestTerminationCode how)
{
    struct client *client = client_of(connection);

    (void)unused, (void)started, (void)how;
    call_reset(&client->call);
    account(client);
    enter(client, CLIENT_IDLE);
}
