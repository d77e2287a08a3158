/* From HTTP to a call and back: libmicrohttpd's callbacks for one request, in the order that they
 * come. Each finds its struct client in the connection. */
#ifndef COMMON_SERVER_HTTP_H
#define COMMON_SERVER_HTTP_H

#include <microhttpd.h>

void *http_on_first_line(void *unused, const char *uri, struct MHD_Connection *connection);

/* Called for the headers, for each piece of the body, at its end, and again after the backlog. */
enum MHD_Result http_on_request(void *unused, struct MHD_Connection *connection, const char *path,
                                const char *method, const char *version, const char *piece,
                                size_t *piece_size, void **started);

void http_on_end(void *unused, struct MHD_Connection *connection, void **started,
                 enum MHD_RequestTerminationCode how);

#endif
