#include "link.h"

#include <pthread.h>
#include <stdlib.h>

enum { ADAPTER_TYPE = 100, PARTS_AT_ONCE = 16 };

static struct mongodb_link *link_of(mongoc_stream_t *adapter)
{
    return (void *)((char *)adapter - offsetof(struct mongodb_link, adapter));
}

static ssize_t adapter_write(mongoc_stream_t *adapter, mongoc_iovec_t *parts, size_t count,
                             int32_t timeout_ms)
{
    (void)timeout_ms;
    size_t total = 0;
    for (size_t done = 0; done < count;) {
        struct iovec copy[PARTS_AT_ONCE];
        size_t taken = 0;
        for (; taken < PARTS_AT_ONCE && done < count; taken++, done++) {
            copy[taken] = parts[done];
            total += parts[done].iov_len;
        }
        if (!stream_write(&link_of(adapter)->stream, copy, taken)) {
            return -1;
        }
    }
    return (ssize_t)total;
}

/* Without a buffer of its own, the library asks for just what a message has left. */
static ssize_t adapter_read(mongoc_stream_t *adapter, mongoc_iovec_t *parts, size_t count,
                            size_t least, int32_t timeout_ms)
{
    (void)least;
    (void)timeout_ms;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if (!stream_read(&link_of(adapter)->stream, parts[i].iov_base, parts[i].iov_len)) {
            return -1;
        }
        total += parts[i].iov_len;
    }
    return (ssize_t)total;
}

/* Always ready: reading and writing do the waiting. */
static ssize_t adapter_poll(mongoc_stream_poll_t *streams, size_t count, int32_t timeout_ms)
{
    (void)timeout_ms;
    for (size_t i = 0; i < count; i++) {
        streams[i].revents = streams[i].events;
    }
    return (ssize_t)count;
}

static bool adapter_is_closed(mongoc_stream_t *adapter)
{
    (void)adapter;
    return false;
}

/* The socket outlives the library's use of it. */
static int adapter_close(mongoc_stream_t *adapter)
{
    (void)adapter;
    return 0;
}

static void adapter_destroy(mongoc_stream_t *adapter)
{
    (void)adapter;
}

static mongoc_stream_t *hand_over(const mongoc_uri_t *uri, const mongoc_host_list_t *host,
                                  void *context, bson_error_t *error)
{
    (void)uri;
    (void)host;
    struct mongodb_link *link = context;
    if (link->handed_over) {
        bson_set_error(error, MONGOC_ERROR_STREAM, MONGOC_ERROR_STREAM_CONNECT,
                       "the connection was lost");
        return NULL;
    }
    link->handed_over = true;
    link->adapter = (mongoc_stream_t){
        .type = ADAPTER_TYPE,
        .writev = adapter_write,
        .readv = adapter_read,
        .poll = adapter_poll,
        .check_closed = adapter_is_closed,
        .close = adapter_close,
        .destroy = adapter_destroy,
    };
    return &link->adapter;
}

static void start_library(void)
{
    mongoc_init();
    mongoc_log_set_handler(NULL, NULL);
    (void)atexit(mongoc_cleanup);
}

/* The address is only a label, since the socket is ours. The intervals are "never". */
static mongoc_client_t *new_client(const struct target *target)
{
    mongoc_uri_t *uri = mongoc_uri_new(
        "mongodb://tsbed.invalid/?directConnection=true&appName=tsbench&authSource=admin"
        "&retryWrites=false&retryReads=false"
        "&heartbeatFrequencyMS=2000000000&socketCheckIntervalMS=2000000000"
        "&connectTimeoutMS=2000000");
    const bool named = uri && mongoc_uri_set_auth_mechanism(uri, "SCRAM-SHA-256") &&
                       mongoc_uri_set_username(uri, target->user) &&
                       mongoc_uri_set_password(uri, target->password ? target->password : "");
    mongoc_client_t *client = named ? mongoc_client_new_from_uri(uri) : NULL;
    mongoc_uri_destroy(uri);
    return client;
}

bool mongodb_connect(struct connection *connection)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_library);
    struct mongodb_link *link = (struct mongodb_link *)connection;
    if (!stream_connect(&link->stream)) {
        return false;
    }
    link->options = bson_new();
    link->client = new_client(connection->target);
    if (!link->client) {
        return FAIL(&connection->error, "libmongoc refuses the login's name or password");
    }
    mongoc_client_set_stream_initiator(link->client, hand_over, link);
    /* The first command logs in. */
    if (!mongodb_run_json(connection, "{\"ping\": 1}", NULL, NULL)) {
        return false;
    }
    bson_error_t error;
    link->session = mongoc_client_start_session(link->client, NULL, &error);
    return (link->session && mongoc_client_session_append(link->session, link->options, &error)) ||
           FAIL(&connection->error, "%s", error.message);
}

void mongodb_close(struct connection *connection)
{
    struct mongodb_link *link = (struct mongodb_link *)connection;
    connection->deadline = 0; /* a goodbye is not waited for */
    mongoc_client_session_destroy(link->session);
    mongoc_client_destroy(link->client);
    bson_destroy(link->options);
    stream_close(&link->stream);
}

static bool find(const bson_t *document, const char *path, bson_iter_t *found)
{
    bson_iter_t top;
    return bson_iter_init(&top, document) && bson_iter_find_descendant(&top, path, found);
}

/* A write that failed is still a command that succeeded. */
static bool wrote(struct connection *connection, const bson_t *reply)
{
    bson_iter_t cause;
    if (find(reply, "writeErrors.0.errmsg", &cause) ||
        find(reply, "writeConcernError.errmsg", &cause)) {
        return FAIL(&connection->error, "%s",
                    BSON_ITER_HOLDS_UTF8(&cause) ? bson_iter_utf8(&cause, NULL) : "a write failed");
    }
    return true;
}

static void read_reply(const bson_t *reply, mongodb_reader *read, void *context)
{
    bson_iter_t batch;
    bson_iter_t item;
    bson_iter_t fields;
    if (!find(reply, "cursor.firstBatch", &batch) && !find(reply, "cursor.nextBatch", &batch)) {
        if (bson_iter_init(&fields, reply)) {
            read(&fields, context);
        }
    } else if (bson_iter_recurse(&batch, &item)) {
        while (bson_iter_next(&item) && bson_iter_recurse(&item, &fields)) {
            read(&fields, context);
        }
    }
}

/* The command for a cursor's next batch, or NULL at its end. */
static bson_t *get_more(const bson_t *reply)
{
    bson_iter_t id;
    bson_iter_t name;
    if (!find(reply, "cursor.id", &id) || bson_iter_as_int64(&id) == 0 ||
        !find(reply, "cursor.ns", &name) || !BSON_ITER_HOLDS_UTF8(&name)) {
        return NULL;
    }
    const char *dot = strchr(bson_iter_utf8(&name, NULL), '.');
    bson_t *command = bson_new();
    BSON_APPEND_INT64(command, "getMore", bson_iter_as_int64(&id));
    BSON_APPEND_UTF8(command, "collection", dot ? dot + 1 : "");
    return command;
}

bool mongodb_run(struct connection *connection, const char *database, const bson_t *command,
                 mongodb_reader *read, void *context)
{
    struct mongodb_link *link = (struct mongodb_link *)connection;
    bool ok = true;
    for (bson_t *more = NULL; command; command = more) {
        bson_t reply;
        bson_error_t error;
        ok = mongoc_client_command_with_opts(link->client, database, command, NULL, link->options,
                                             &reply, &error)
                 ? wrote(connection, &reply)
                 : FAIL(&connection->error, "%s", error.message);
        if (ok && read) {
            read_reply(&reply, read, context);
        }
        bson_destroy(more);
        more = ok ? get_more(&reply) : NULL;
        bson_destroy(&reply);
    }
    return ok;
}

bool mongodb_run_json(struct connection *connection, const char *command, mongodb_reader *read,
                      void *context)
{
    bson_error_t error;
    bson_t *parsed = bson_new_from_json((const uint8_t *)command, -1, &error);
    if (!parsed) {
        return FAIL(&connection->error,
                    "a statement for MongoDB is one command in JSON, such as "
                    "{\"find\": \"sensor_data\"}: %s",
                    error.message);
    }
    bson_iter_t name;
    const char *database = find(parsed, "$db", &name) && BSON_ITER_HOLDS_UTF8(&name)
                               ? bson_iter_utf8(&name, NULL)
                               : connection->target->database;
    bson_t bare = BSON_INITIALIZER;
    bson_copy_to_excluding_noinit(parsed, &bare, "$db", NULL);
    const bool ok = mongodb_run(connection, database, &bare, read, context);
    bson_destroy(&bare);
    bson_destroy(parsed);
    return ok;
}
