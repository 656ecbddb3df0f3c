/* libpq in non-blocking mode, so that every wait ends at the connection's deadline. */
#ifndef TSBENCH_POSTGRESQL_SESSION_H
#define TSBENCH_POSTGRESQL_SESSION_H

#include "connection.h"

#include <libpq-fe.h>

struct session {
    struct connection connection;
    PGconn *server;
};

enum session_format { SESSION_TEXT, SESSION_BINARY };

bool session_connect(struct connection *connection);
void session_close(struct connection *connection);

/* Runs one statement. NULL on failure; else the caller clears the result. */
PGresult *session_run(struct connection *connection, const char *statement,
                      enum session_format format);

/* Runs a COPY FROM STDIN and feeds it `data`. Returns as session_run() does. */
PGresult *session_copy(struct connection *connection, const char *statement,
                       const struct buffer *data);

/* Takes a message of a COPY TO: a row, the first with the header before it, or the trailer. */
typedef bool session_reader(void *context, const char *bytes, size_t size);

/* Runs a COPY TO STDOUT. */
bool session_copy_out(struct connection *connection, const char *statement, session_reader *read,
                      void *context);

#endif
