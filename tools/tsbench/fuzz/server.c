/* Plays a fuzzer's input to a driver as a server's replies. Nothing reaches a network. */
#include "fuzz.h"

#include "drivers/influxdb/http.h"
#include "drivers/stream.h"
#include "memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static struct {
    const char *data;
    size_t size;
    int socket;
} server;

/* The linker sends the drivers' calls here; see WRAP in the Makefile. */
bool serve_stream(struct stream *stream) __asm__("__wrap_stream_connect");
bool serve_http(struct http *http, const char *method, const char *path, const struct buffer *body,
                long expected, http_reader *read, void *context) __asm__("__wrap_http_request");

/* The input and the driver's requests both fit into the sockets' buffers. */
bool serve_stream(struct stream *stream)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) != 0 ||
        write(ends[1], server.data, server.size) != (ssize_t)server.size) {
        abort();
    }
    shutdown(ends[1], SHUT_WR);
    stream->connection.socket = ends[0];
    server.socket = ends[1];
    return true;
}

bool serve_http(struct http *http, const char *method, const char *path, const struct buffer *body,
                long expected, http_reader *read, void *context)
{
    (void)method, (void)path, (void)body, (void)expected;
    enum { PIECE = 61 }; /* small and odd, so that tokens are split */
    if (!server.size) {
        return FAIL(&http->connection.error, "the server closed the connection");
    }
    const char *reply = server.data;
    const char *end = memchr(reply, 0xC1, server.size);
    const size_t size = end ? (size_t)(end - reply) : server.size;
    const size_t used = size + (size < server.size);
    server.data += used;
    server.size -= used;
    for (size_t at = 0; read && at < size; at += PIECE) {
        if (!read(context, reply + at, size - at < PIECE ? size - at : PIECE)) {
            return false;
        }
    }
    return true;
}

size_t fuzz_bytes_left(void)
{
    return server.size;
}

char *fuzz_piece(size_t *size)
{
    *size = 0;
    if (!server.size) {
        return NULL;
    }
    const size_t wanted = (uint8_t)*server.data++;
    server.size--;
    if (wanted == UINT8_MAX) {
        return NULL;
    }
    *size = wanted < server.size ? wanted : server.size;
    char *piece = memcpy(memory_zeroed(*size + 1, 1), server.data, *size);
    server.data += *size;
    server.size -= *size;
    return piece;
}

static bool write_batch(struct connection *connection)
{
    const struct driver *driver = connection->target->driver;
    const struct batch batch = {
        .rows = 2,
        .time_us = (int64_t[]){1, 1},
        .sensor = (int64_t[]){0, 1},
        .value = (double[]){2, 3},
    };
    struct buffer encoded = {0};
    driver->encode(connection->target, &batch, &encoded);
    const bool ok = driver->send(connection, &encoded, batch.rows);
    buffer_free(&encoded);
    return ok;
}

static bool ask(struct connection *connection, struct query query)
{
    static const int64_t sensors[] = {0, 1};
    query.sensors = sensors;
    query.sensor_count = 2;
    query.to_us = 1000;
    struct answer answer = {0};
    const bool ok = connection->target->driver->query(connection, &query, &answer);
    answer_free(&answer);
    return ok;
}

static bool execute(struct connection *connection, const char *const *statements, int index)
{
    for (; *statements && index != 0; index--) {
        statements++;
    }
    json_t *rows = json_array();
    const bool ok = *statements ? connection->target->driver->exec(connection, *statements, rows)
                                : FAIL(&connection->error, "no such call");
    json_decref(rows);
    return ok;
}

static bool call(struct connection *connection, uint8_t which, const char *const *statements)
{
    switch (tolower(which)) {
    case 'w':
        return write_batch(connection);
    case 'r':
        return ask(connection, (struct query){.per_sensor = true});
    case 'b':
        return ask(connection, (struct query){.functions = {FUNCTION_MAX, FUNCTION_MIN},
                                              .function_count = 2,
                                              .bucket_us = 100,
                                              .per_sensor = true});
    case 's':
        return connection->target->driver->scan(connection, &(struct digest){0});
    default:
        return execute(connection, statements, which - '0');
    }
}

static bool play(const struct driver *driver, const char *const *statements, const char *data,
                 size_t size)
{
    if (size == 0) {
        return false;
    }
    server.data = data + 1;
    server.size = size - 1;
    server.socket = -1;
    const uint8_t which = (uint8_t)data[0];
    json_t *options = isupper(which) ? json_pack("{ss}", "layout", "bulk") : NULL;
    const struct target target = {
        .driver = driver,
        .options = options,
        .host = "127.0.0.1",
        .user = "user",
        .database = "bench",
        .password = (char[]){"password"},
    };
    struct error error = {0};
    struct connection *connection = connection_open(&target, 60 * NANOS_PER_S, &error);
    const bool ok = connection && call(connection, which, statements);
    /* A failure without a cause would reach the user as an empty message. */
    if (connection && ok == error_is_set(&connection->error)) {
        abort();
    }
    connection_close(connection);
    if (server.socket >= 0) {
        close(server.socket);
    }
    json_decref(options);
    return ok;
}

bool fuzz_driver(const char *name, const char *const *statements, const char *data, size_t size)
{
    return play(driver_find(name), statements, data, size);
}

static bool skip_login(struct connection *connection)
{
    (void)connection;
    return true;
}

bool fuzz_logged_in(const char *name, const char *const *statements, const char *data, size_t size)
{
    struct driver driver = *driver_find(name);
    driver.connect = skip_login;
    return play(&driver, statements, data, size);
}
