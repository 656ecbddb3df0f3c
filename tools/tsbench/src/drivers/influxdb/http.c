#include "http.h"

#include <inttypes.h>
#include <pthread.h>
#include <sys/socket.h>

enum { STATUS_FIRST_UNSUCCESSFUL = 300, STATUS_UNAUTHORIZED = 401 };
static const long TRANSFER_BUFFER_SIZE = 256L * 1024;

/*
 * libcurl sends a request again when a reused connection dies before the reply. The rows might
 * then be stored twice, and the fault would pass for latency. So it gets one socket only.
 */
static curl_socket_t open_once(void *context, curlsocktype purpose, struct curl_sockaddr *address)
{
    (void)purpose;
    struct connection *connection = context;
    if (connection->socket >= 0) {
        error_set(&connection->error, "the server closed the connection");
        return CURL_SOCKET_BAD;
    }
    connection->socket = socket(address->family, address->socktype, address->protocol);
    return connection->socket;
}

static long status_of(const struct http *http)
{
    long status = 0;
    curl_easy_getinfo(http->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t on_bytes(const char *bytes, size_t one, size_t size, void *context)
{
    (void)one;
    struct http *http = context;
    if (http->read && status_of(http) < STATUS_FIRST_UNSUCCESSFUL) {
        return http->read(http->context, bytes, size) ? size : 0;
    }
    if (http->refusal.size < sizeof http->connection.error.text) {
        buffer_append(&http->refusal, bytes, size);
    }
    return size;
}

static void start_libcurl(void)
{
    curl_global_init(CURL_GLOBAL_NOTHING);
}

static void log_in(struct http *http, enum http_login login)
{
    const struct target *target = http->connection.target;
    if (login == HTTP_TOKEN) {
        struct buffer header = {0};
        buffer_printf(&header, "Authorization: Token %s", target->password);
        http->headers = curl_slist_append(http->headers, header.data);
        buffer_free(&header);
    } else {
        curl_easy_setopt(http->curl, CURLOPT_USERNAME, target->user);
        curl_easy_setopt(http->curl, CURLOPT_PASSWORD, target->password);
    }
}

bool http_open(struct http *http, enum http_login login)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libcurl);
    CURL *curl = http->curl = curl_easy_init();
    if (!curl) {
        return FAIL(&http->connection.error, "libcurl did not start");
    }
    /* "Expect: 100-continue" would add a round trip to every large batch. */
    http->headers = curl_slist_append(NULL, "Expect:");
    log_in(http, login);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, http->headers);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXAGE_CONN, (long)INT32_MAX);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, TRANSFER_BUFFER_SIZE);
    curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, TRANSFER_BUFFER_SIZE);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_once);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, &http->connection);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, http);
    return true;
}

void http_close(struct http *http)
{
    curl_easy_cleanup(http->curl);
    curl_slist_free_all(http->headers);
    buffer_free(&http->url);
    buffer_free(&http->refusal);
}

void http_accept(struct http *http, const char *header)
{
    http->accept = (struct curl_slist){(char *)header, http->headers};
    curl_easy_setopt(http->curl, CURLOPT_HTTPHEADER, header ? &http->accept : http->headers);
}

void http_escape(struct http *http, const char *text, struct buffer *out)
{
    char *escaped = curl_easy_escape(http->curl, text, 0);
    buffer_printf(out, "%s", escaped ? escaped : "");
    curl_free(escaped);
}

bool http_request(struct http *http, const char *method, const char *path,
                  const struct buffer *body, long expected, http_reader *read, void *context)
{
    struct connection *connection = &http->connection;
    const struct target *target = connection->target;
    const long left_ms = (long)((connection->deadline - clock_now()) / NANOS_PER_MS);
    if (left_ms <= 0) {
        return connection_timed_out(connection);
    }
    const bool ipv6 = strchr(target->host, ':') != NULL;
    http->url.size = 0;
    buffer_printf(&http->url, "http://%s%s%s:%" PRId64 "%s%cdb=", ipv6 ? "[" : "", target->host,
                  ipv6 ? "]" : "", target->port, path, strchr(path, '?') ? '&' : '?');
    http_escape(http, target->database, &http->url);
    http->refusal.size = 0;
    http->read = read;
    http->context = context;
    curl_easy_setopt(http->curl, CURLOPT_URL, http->url.data);
    curl_easy_setopt(http->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body->size);
    curl_easy_setopt(http->curl, CURLOPT_POSTFIELDS, body->size ? body->data : "");
    curl_easy_setopt(http->curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(http->curl, CURLOPT_TIMEOUT_MS, left_ms);

    const CURLcode outcome = curl_easy_perform(http->curl);
    if (outcome == CURLE_OPERATION_TIMEDOUT) {
        return connection_timed_out(connection);
    }
    if (outcome != CURLE_OK) {
        return FAIL(&connection->error, "%s", curl_easy_strerror(outcome));
    }
    const long status = status_of(http);
    return status == expected ||
           FAIL(&connection->error, "%sHTTP %ld: %s",
                status == STATUS_UNAUTHORIZED ? "authentication failed: " : "", status,
                http->refusal.size ? http->refusal.data : "no explanation");
}
