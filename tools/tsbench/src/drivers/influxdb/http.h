/* One keep-alive HTTP connection through libcurl: no proxy, and no second socket to retry on. */
#ifndef TSBENCH_INFLUXDB_HTTP_H
#define TSBENCH_INFLUXDB_HTTP_H

#include "connection.h"

#include <curl/curl.h>

/* Takes a piece of a successful reply. False, with the connection's error set, ends the request. */
typedef bool http_reader(void *context, const char *bytes, size_t size);

struct http {
    struct connection connection;
    CURL *curl;
    struct curl_slist *headers;
    struct curl_slist accept; /* may stand before them */
    struct buffer url;
    struct buffer refusal; /* the start of an unsuccessful reply */
    http_reader *read;
    void *context;
};

enum { HTTP_OK = 200, HTTP_CREATED = 201, HTTP_NO_CONTENT = 204 };
enum http_login { HTTP_PASSWORD, HTTP_TOKEN };

bool http_open(struct http *http, enum http_login login);
void http_close(struct http *http);

/* Sends an Accept header, a whole literal line, until it is called with NULL. */
void http_accept(struct http *http, const char *header);

/* Adds the database to `path`. Any status but `expected` is a failure. */
bool http_request(struct http *http, const char *method, const char *path,
                  const struct buffer *body, long expected, http_reader *read, void *context);

/* Appends text in percent-encoding. */
void http_escape(struct http *http, const char *text, struct buffer *out);

#endif
