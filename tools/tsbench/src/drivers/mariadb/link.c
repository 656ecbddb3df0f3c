#include "link.h"

#include <mysqld_error.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>

/* Unless it has a time limit of its own, the library waits in a blocking call and not through us.
 */
static const unsigned LIBRARY_TIMEOUT_S = 1000000;

/* The library's wait hook takes no argument of ours. */
static _Thread_local struct connection *waiting;

static int wait_for_socket(my_socket socket, my_bool reading, int timeout)
{
    (void)timeout;
    waiting->socket = socket;
    return connection_wait(waiting, reading ? POLLIN : POLLOUT);
}

/* Comes before any call of the library that may wait. */
static struct mariadb_link *enter(struct connection *connection)
{
    waiting = connection;
    return (struct mariadb_link *)connection;
}

static bool failed(struct mariadb_link *link)
{
    const bool denied = mysql_errno(link->server) == ER_ACCESS_DENIED_ERROR;
    return FAIL(&link->connection.error, "%s%s", denied ? "authentication failed: " : "",
                mysql_error(link->server));
}

static void start_library(void)
{
    mysql_library_init(0, NULL, NULL);
}

bool mariadb_log_in(struct connection *connection)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_library);
    struct mariadb_link *link = enter(connection);
    MYSQL *server = link->server = mysql_init(NULL);
    if (!server) {
        return FAIL(&connection->error, "out of memory");
    }
    const my_bool off = 0;
    const unsigned none = 0;
    const unsigned tcp = MYSQL_PROTOCOL_TCP;
    if (mysql_optionsv(server, MARIADB_OPT_IO_WAIT, wait_for_socket) ||
        mysql_options(server, MYSQL_OPT_CONNECT_TIMEOUT, &LIBRARY_TIMEOUT_S) ||
        mysql_options(server, MYSQL_OPT_READ_TIMEOUT, &LIBRARY_TIMEOUT_S) ||
        mysql_options(server, MYSQL_OPT_WRITE_TIMEOUT, &LIBRARY_TIMEOUT_S) ||
        mysql_options(server, MYSQL_OPT_PROTOCOL, &tcp) ||
        mysql_options(server, MYSQL_OPT_RECONNECT, &off) ||
        mysql_options(server, MYSQL_OPT_LOCAL_INFILE, &none) ||
        mysql_options(server, MYSQL_SET_CHARSET_NAME, "utf8mb4") ||
        /* Unencrypted, like the other drivers. */
        mysql_options(server, MYSQL_OPT_SSL_ENFORCE, &off) ||
        mysql_options(server, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &off)) {
        return failed(link);
    }
    const struct target *target = connection->target;
    const bool connected = mysql_real_connect(server, target->host, target->user, target->password,
                                              target->database, (unsigned)target->port, NULL, 0);
    connection->socket = mysql_get_socket(server);
    return connected || failed(link);
}

void mariadb_close(struct connection *connection)
{
    struct mariadb_link *link = enter(connection);
    connection->deadline = 0; /* a goodbye is not waited for */
    if (link->server) {
        mysql_close(link->server);
    }
    if (link->insert) {
        mysql_stmt_close(link->insert);
    }
}

static bool read_result(struct mariadb_link *link, mariadb_row_reader *read, void *context)
{
    struct connection *connection = &link->connection;
    MYSQL_RES *result = mysql_use_result(link->server);
    bool ok = true;
    while (ok && result) {
        MYSQL_ROW row = mysql_fetch_row(result);
        if (!row) {
            break;
        }
        /* A server that never stops talking is never waited for. */
        ok = (clock_now() < connection->deadline || connection_timed_out(connection)) &&
             (!read || read(connection, result, row, context));
    }
    if (!ok) {
        /* Else freeing the result reads it to its end. */
        shutdown(connection->socket, SHUT_RDWR);
    }
    ok = ok && (!mysql_errno(link->server) || failed(link));
    mysql_free_result(result);
    return ok;
}

bool mariadb_run(struct connection *connection, const char *statement, mariadb_row_reader *read,
                 void *context)
{
    struct mariadb_link *link = enter(connection);
    int status = mysql_query(link->server, statement) ? 1 : 0;
    for (; status == 0; status = mysql_next_result(link->server)) {
        if (!read_result(link, read, context)) {
            return false;
        }
    }
    return status < 0 || failed(link);
}

bool mariadb_insert(struct connection *connection, const char *statement, MYSQL_BIND *first,
                    size_t stride, size_t count)
{
    struct mariadb_link *link = enter(connection);
    const bool prepared = link->insert;
    MYSQL_STMT *insert = link->insert = prepared ? link->insert : mysql_stmt_init(link->server);
    if (!insert) {
        return failed(link);
    }
    const unsigned records = (unsigned)count;
    if ((!prepared && mysql_stmt_prepare(insert, statement, strlen(statement))) ||
        mysql_stmt_attr_set(insert, STMT_ATTR_ARRAY_SIZE, &records) ||
        mysql_stmt_attr_set(insert, STMT_ATTR_ROW_SIZE, &stride) ||
        mysql_stmt_bind_param(insert, first) || mysql_stmt_execute(insert)) {
        return FAIL(&connection->error, "%s", mysql_stmt_error(insert));
    }
    const size_t stored = mysql_stmt_affected_rows(insert);
    return stored == count ||
           FAIL(&connection->error, "the server acknowledged %zu of %zu rows", stored, count);
}
