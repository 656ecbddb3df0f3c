/* Untimed work on the table, by the statements that the database's role supplies. */
#ifndef TSBENCH_TABLE_H
#define TSBENCH_TABLE_H

#include "point.h"

/* Each of these fails with the cause in the connection's error. */

/* Appends the rows of the `describe` statements: the server's build and live settings. */
bool table_describe(const struct point *point, struct connection *connection, json_t *rows);

/* Drops the table, creates it again, and lets the server finish with the old one. */
bool table_reset(const struct point *point, struct connection *connection);

/* Fails as unsupported unless a rollup is kept whose buckets make up those of `bucket_us`. */
bool table_has_rollup(const struct point *point, struct connection *connection, int64_t bucket_us);

/* Waits out background work. `took` ends where the last of it was seen to end. */
bool table_settle(const struct point *point, struct connection *connection, nanos *took);

/* Live data and indexes on disk. */
bool table_size(const struct point *point, struct connection *connection, int64_t *bytes);

/* By the `digest` statement if there is one, else by reading every row. `out` starts empty. */
bool table_digest(const struct point *point, struct connection *connection, struct digest *out);

#endif
