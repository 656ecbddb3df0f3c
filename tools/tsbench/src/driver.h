/* What a database's driver offers. Every call but `encode` gives up at `connection->deadline`. */
#ifndef TSBENCH_DRIVER_H
#define TSBENCH_DRIVER_H

#include "answer.h"
#include "batch.h"
#include "buffer.h"
#include "clock.h"
#include "digest.h"
#include "error.h"

#include <jansson.h>

struct target {
    const struct driver *driver;
    const char *host;
    int64_t port;
    const char *user;
    const char *database;
    char *password;
    const json_t *options;  /* the driver's own, from the database's role; may be NULL */
    int64_t device_sensors; /* sensor s is on device s / this; 0 if the dataset has no devices */
    bool lossy;             /* `send` may use a transport that acknowledges nothing */
};

struct traffic {
    int64_t sent;
    int64_t received;
};

/* The first member of each driver's own state, which starts zeroed. */
struct connection {
    const struct target *target;
    nanos deadline;
    struct error error;      /* why a call returned false; the connection is then only closed */
    int socket;              /* for counting bytes on the wire; -1 until there is one */
    struct traffic traffic;  /* what went another way than through `socket` */
    struct buffer statement; /* the last query, as the database was asked it */
};

struct driver {
    const char *name;
    size_t connection_size;

    /* Also logs in, so that no later call pays for it. */
    bool (*connect)(struct connection *connection);
    /* Appends the bytes that `send` needs for a batch. */
    void (*encode)(const struct target *target, const struct batch *batch, struct buffer *out);
    /* True once the database has acknowledged every row. Never retries. */
    bool (*send)(struct connection *connection, const struct buffer *encoded, size_t rows);
    /* Appends the whole answer, in the query's order. */
    bool (*query)(struct connection *connection, const struct query *query, struct answer *out);
    /* Adds every stored row to a digest, in bounded memory. */
    bool (*scan)(struct connection *connection, struct digest *out);
    /* Runs a statement and appends its rows to a JSON array, as objects of text by column. */
    bool (*exec)(struct connection *connection, const char *statement, json_t *rows);
    /* Called after `connect`, whether or not that succeeded. */
    void (*close)(struct connection *connection);
};

/* From the driver table. NULL for an unknown name. */
const struct driver *driver_find(const char *name);

#endif
