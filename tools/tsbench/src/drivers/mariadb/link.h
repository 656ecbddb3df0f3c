/* libmariadb, with every wait ending at the connection's deadline. */
#ifndef TSBENCH_MARIADB_LINK_H
#define TSBENCH_MARIADB_LINK_H

#include "connection.h"

#include <mysql.h>

struct mariadb_link {
    struct connection connection;
    MYSQL *server;
    MYSQL_STMT *insert; /* prepared for the first batch, since a table may not be there before */
};

/* Gets each row of a result as text, with NULL for NULL. Returns false after setting the error. */
typedef bool mariadb_row_reader(struct connection *connection, MYSQL_RES *result, MYSQL_ROW row,
                                void *context);

bool mariadb_log_in(struct connection *connection);
void mariadb_close(struct connection *connection);

/* Runs one statement, holding one of its rows at a time. `read` may be NULL. */
bool mariadb_run(struct connection *connection, const char *statement, mariadb_row_reader *read,
                 void *context);

/* Runs a connection's one INSERT on `count` records, `stride` bytes apart, in one transaction. */
bool mariadb_insert(struct connection *connection, const char *statement, MYSQL_BIND *first,
                    size_t stride, size_t count);

#endif
