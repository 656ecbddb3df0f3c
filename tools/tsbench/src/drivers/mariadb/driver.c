/* MariaDB: a batch is one INSERT, and so one transaction. For its rows, see records.h. */
#include "drivers/sql.h"
#include "link.h"
#include "records.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

struct asked {
    const struct query *query;
    struct answer *out;
};

static void put_bucket(struct buffer *out, const struct target *target, int64_t width_us)
{
    (void)target;
    buffer_printf(out,
                  "TIMESTAMPDIFF(MICROSECOND, TIMESTAMP '1970-01-01 00:00:00', time) DIV %" PRId64
                  " * %" PRId64,
                  width_us, width_us);
}

static const struct sql_dialect dialect = {
    .functions = {"avg", "stddev_samp", "min", "max", "sum", "count"},
    .aggregate_if = "(CASE WHEN ",
    .after_if = " THEN value END",
    .time = mariadb_put_time,
    .bucket = put_bucket,
};

static bool has_columns(struct connection *connection, MYSQL_RES *result, size_t count)
{
    return mysql_num_fields(result) == count ||
           FAIL(&connection->error, "the answer has %u columns", mysql_num_fields(result));
}

/* NULL reads as NaN, which no check accepts. The server prints a double exactly. */
static bool read_answer(struct connection *connection, MYSQL_RES *result, MYSQL_ROW cells,
                        void *context)
{
    const struct asked *asked = context;
    const size_t columns = answer_column_count(asked->query);
    if (!has_columns(connection, result, columns)) {
        return false;
    }
    const MYSQL_FIELD *fields = mysql_fetch_fields(result);
    struct answer_row *row = answer_extend(asked->out, 1);
    for (size_t i = 0; i < columns; i++) {
        if (!cells[i] || fields[i].type == MYSQL_TYPE_DOUBLE) {
            answer_set_real(row, asked->query, i, cells[i] ? strtod(cells[i], NULL) : NAN);
        } else if (fields[i].type == MYSQL_TYPE_DATETIME) {
            answer_set_integer(row, asked->query, i, mariadb_read_time(cells[i]));
        } else {
            answer_set_integer(row, asked->query, i, strtoll(cells[i], NULL, 10));
        }
    }
    return true;
}

static bool read_reading(struct connection *connection, MYSQL_RES *result, MYSQL_ROW cells,
                         void *digest)
{
    if (!has_columns(connection, result, 3)) {
        return false;
    }
    digest_add(digest, cells[0] ? mariadb_read_time(cells[0]) : -1,
               cells[1] ? strtoll(cells[1], NULL, 10) : -1,
               cells[2] ? strtod(cells[2], NULL) : NAN);
    return true;
}

static bool read_second(struct connection *connection, MYSQL_RES *result, MYSQL_ROW cells,
                        void *sink)
{
    return has_columns(connection, result, 2) &&
           ((cells[0] && cells[1] && mariadb_unpack(mariadb_read_time(cells[0]), cells[1], sink)) ||
            FAIL(&connection->error, "a row's readings are not [[offset, sensor, value], ...]"));
}

/* Appends the condition for the seconds that a query's window touches. */
static void put_seconds(struct buffer *out, const struct query *query)
{
    if (!query->unbounded) {
        buffer_printf(out, " WHERE time BETWEEN ");
        mariadb_put_time(out, NULL, layout_second_of(query->from_us));
        buffer_printf(out, " AND ");
        mariadb_put_time(out, NULL, query->to_us - query->exclusive);
    }
}

static bool fetch_seconds(struct connection *connection, const struct query *query,
                          struct answer *out)
{
    struct reading_sink sink = layout_answer_sink(query, out);
    connection->statement.size = 0;
    buffer_printf(&connection->statement, "SELECT time, readings FROM sensor_data");
    put_seconds(&connection->statement, query);
    const bool ok = mariadb_run(connection, connection->statement.data, read_second, &sink);
    answer_order(out, query);
    return ok;
}

/* Has the server unpack the seconds, under the name of the table that the statement reads. */
static void unpack_in_server(struct connection *connection, const struct query *query)
{
    struct buffer whole = {0};
    buffer_printf(&whole,
                  "WITH sensor_data AS (SELECT time + INTERVAL offset_us MICROSECOND AS time, "
                  "sensor_id, value FROM `%s`.sensor_data, JSON_TABLE(readings, '$[*]' COLUMNS "
                  "(offset_us INT PATH '$[0]', sensor_id BIGINT PATH '$[1]', "
                  "value DOUBLE PATH '$[2]')) AS reading",
                  connection->target->database);
    put_seconds(&whole, query);
    buffer_printf(&whole, ") %s", connection->statement.data);
    buffer_free(&connection->statement);
    connection->statement = whole;
}

static bool mariadb_query(struct connection *connection, const struct query *query,
                          struct answer *out)
{
    if (!layout_answers(connection, query)) {
        return false;
    }
    if (layout_fetches(connection->target, query)) {
        return fetch_seconds(connection, query, out);
    }
    sql_render(&dialect, connection, query);
    if (layout_of(connection->target) == LAYOUT_BULK) {
        unpack_in_server(connection, query);
    }
    return mariadb_run(connection, connection->statement.data, read_answer,
                       &(struct asked){query, out});
}

static bool mariadb_scan(struct connection *connection, struct digest *out)
{
    struct reading_sink sink = layout_digest_sink(out);
    return layout_of(connection->target) == LAYOUT_BULK
               ? mariadb_run(connection, "SELECT time, readings FROM sensor_data", read_second,
                             &sink)
               : mariadb_run(connection, "SELECT time, sensor_id, value FROM sensor_data",
                             read_reading, out);
}

static bool read_text(struct connection *connection, MYSQL_RES *result, MYSQL_ROW cells, void *rows)
{
    (void)connection;
    const MYSQL_FIELD *fields = mysql_fetch_fields(result);
    json_t *row = json_object();
    for (unsigned i = 0; i < mysql_num_fields(result); i++) {
        json_object_set_new(row, fields[i].name, json_string(cells[i] ? cells[i] : ""));
    }
    json_array_append_new(rows, row);
    return true;
}

static bool mariadb_exec(struct connection *connection, const char *statement, json_t *rows)
{
    return mariadb_run(connection, statement, rows ? read_text : NULL, rows);
}

const struct driver mariadb_driver = {
    .name = "mariadb",
    .connection_size = sizeof(struct mariadb_link),
    .connect = mariadb_log_in,
    .encode = mariadb_encode,
    .send = mariadb_send,
    .query = mariadb_query,
    .scan = mariadb_scan,
    .exec = mariadb_exec,
    .close = mariadb_close,
};
