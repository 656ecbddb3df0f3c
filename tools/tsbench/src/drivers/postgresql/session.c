#include "session.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>

/* libpq copies what it is given and moves what a full socket leaves over, so feed it in pieces. */
enum { COPY_PIECE_SIZE = 65536 };

static PGconn *server_of(struct connection *connection)
{
    return ((struct session *)connection)->server;
}

static bool failed(struct connection *connection)
{
    return FAIL(&connection->error, "%s", PQerrorMessage(server_of(connection)));
}

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

bool session_connect(struct connection *connection)
{
    const struct target *target = connection->target;
    char port[24];
    snprintf(port, sizeof port, "%" PRId64, target->port);
    /* Unencrypted, like the other drivers. */
    const char *const keys[] = {"host",    "port",       "dbname",           "user", "password",
                                "sslmode", "gssencmode", "application_name", NULL};
    const char *const values[] = {
        target->host, port,      target->database, target->user, target->password,
        "disable",    "disable", "tsbench",        NULL};
    PGconn *server = PQconnectStartParams(keys, values, 0);
    ((struct session *)connection)->server = server;
    if (PQstatus(server) == CONNECTION_BAD) {
        return failed(connection);
    }
    PQsetNoticeProcessor(server, ignore_notice, NULL);
    for (PostgresPollingStatusType state = PGRES_POLLING_WRITING; state != PGRES_POLLING_OK;
         state = PQconnectPoll(server)) {
        if (state == PGRES_POLLING_FAILED) {
            return failed(connection);
        }
        connection->socket = PQsocket(server);
        if (!connection_wait(connection, state == PGRES_POLLING_READING ? POLLIN : POLLOUT)) {
            return false;
        }
    }
    return PQsetnonblocking(server, 1) == 0 || failed(connection);
}

void session_close(struct connection *connection)
{
    PQfinish(server_of(connection));
}

static bool receive(struct connection *connection, short events)
{
    return connection_wait(connection, events) &&
           (PQconsumeInput(server_of(connection)) || failed(connection));
}

static bool flush(struct connection *connection)
{
    int pending;
    while ((pending = PQflush(server_of(connection))) > 0) {
        /* The server may be blocked on sending to us. */
        if (!receive(connection, POLLIN | POLLOUT)) {
            return false;
        }
    }
    return pending == 0 || failed(connection);
}

/* Reads up to the start of a COPY or, else, until the server is ready for the next statement. */
static PGresult *finish(struct connection *connection)
{
    PGconn *server = server_of(connection);
    PGresult *last = NULL;
    bool ok = flush(connection);
    while (ok) {
        if (PQisBusy(server)) {
            ok = receive(connection, POLLIN);
            continue;
        }
        PGresult *result = PQgetResult(server);
        if (!result) {
            return last;
        }
        PQclear(last);
        last = result;
        const ExecStatusType status = PQresultStatus(result);
        if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT) {
            return result;
        }
        ok = status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK ||
             FAIL(&connection->error, "%s: %s", PQresStatus(status), PQresultErrorMessage(result));
    }
    PQclear(last);
    return NULL;
}

PGresult *session_run(struct connection *connection, const char *statement,
                      enum session_format format)
{
    const int sent =
        PQsendQueryParams(server_of(connection), statement, 0, NULL, NULL, NULL, NULL, (int)format);
    PGresult *result = sent || failed(connection) ? finish(connection) : NULL;
    if (PQresultStatus(result) == PGRES_COPY_IN || PQresultStatus(result) == PGRES_COPY_OUT) {
        error_set(&connection->error, "a statement cannot be a COPY to or from the client");
        PQclear(result);
        return NULL;
    }
    return result;
}

PGresult *session_copy(struct connection *connection, const char *statement,
                       const struct buffer *data)
{
    PGconn *server = server_of(connection);
    PGresult *request =
        PQsendQuery(server, statement) || failed(connection) ? finish(connection) : NULL;
    bool ok = request != NULL;
    PQclear(request);
    for (size_t at = 0; ok && at < data->size; at += COPY_PIECE_SIZE) {
        const size_t size = data->size - at < COPY_PIECE_SIZE ? data->size - at : COPY_PIECE_SIZE;
        ok = (PQputCopyData(server, data->data + at, (int)size) == 1 || failed(connection)) &&
             flush(connection);
    }
    return ok && (PQputCopyEnd(server, NULL) == 1 || failed(connection)) ? finish(connection)
                                                                         : NULL;
}

bool session_copy_out(struct connection *connection, const char *statement, session_reader *read,
                      void *context)
{
    PGconn *server = server_of(connection);
    PGresult *result =
        PQsendQuery(server, statement) || failed(connection) ? finish(connection) : NULL;
    bool ok = result != NULL;
    PQclear(result);
    char *message;
    for (int size; ok && (size = PQgetCopyData(server, &message, 1)) != -1;) {
        if (size > 0) {
            ok = read(context, message, (size_t)size) ||
                 FAIL(&connection->error, "sensor_data must have three 64-bit columns, no NULL");
            PQfreemem(message);
        } else {
            ok = size == 0 ? receive(connection, POLLIN) : failed(connection);
        }
    }
    result = ok ? finish(connection) : NULL;
    ok = result != NULL;
    PQclear(result);
    return ok;
}
