/* libmongoc over one socket of ours, so that waits end at the deadline and nothing reconnects. */
#ifndef TSBENCH_MONGODB_LINK_H
#define TSBENCH_MONGODB_LINK_H

#include "drivers/stream.h"

#include <mongoc/mongoc.h>

struct mongodb_link {
    struct stream stream;
    mongoc_stream_t adapter; /* `stream`, as the library sees it */
    bool handed_over;
    mongoc_client_t *client;
    mongoc_client_session_t *session; /* a cursor must stay in one */
    bson_t *options;                  /* of every command: the session */
};

/* Gets each document of a command's cursor, or else its reply. */
typedef void mongodb_reader(const bson_iter_t *fields, void *context);

bool mongodb_connect(struct connection *connection);
void mongodb_close(struct connection *connection);

/* Runs a command, holding one batch of its cursor at a time. `read` may be NULL. */
bool mongodb_run(struct connection *connection, const char *database, const bson_t *command,
                 mongodb_reader *read, void *context);

/* The same for extended JSON, in the target's database unless the key "$db" names another. */
bool mongodb_run_json(struct connection *connection, const char *command, mongodb_reader *read,
                      void *context);

#endif
