/* ClickHouse over native TCP: a batch is one INSERT of one columnar block. */
#include "drivers/sql.h"
#include "native.h"

#include <inttypes.h>

/* A server from before DateTime64 keeps time as an Int64 of microseconds. */
static bool has_integer_time(const struct target *target)
{
    return json_is_true(json_object_get(target->options, "integer_time"));
}

static void put_time(struct buffer *out, const struct target *target, int64_t time_us)
{
    if (has_integer_time(target)) {
        buffer_printf(out, "%" PRId64, time_us);
    } else {
        buffer_printf(out, "fromUnixTimestamp64Micro(toInt64(%" PRId64 "), 'UTC')", time_us);
    }
}

static void put_bucket(struct buffer *out, const struct target *target, int64_t width_us)
{
    /* toStartOfInterval aligns hours to the day, which differs from the epoch for 7 h. */
    buffer_printf(out, "intDiv(%s, %" PRId64 ") * %" PRId64,
                  has_integer_time(target) ? "time" : "toUnixTimestamp64Micro(time)", width_us,
                  width_us);
}

static const struct sql_dialect dialect = {
    .functions = {"avg", "stddevSampStable", "min", "max", "sum", "count"},
    .aggregate_if = "If(value, ",
    .time = put_time,
    .bucket = put_bucket,
};

static int64_t integer_at(const struct native_column *column, size_t row)
{
    int64_t cell;
    memcpy(&cell, column->cells.data + row * sizeof cell, sizeof cell);
    return cell;
}

static double real_at(const struct native_column *column, size_t row)
{
    double cell;
    memcpy(&cell, column->cells.data + row * sizeof cell, sizeof cell);
    return cell;
}

static bool holds_readings(struct native *native)
{
    const struct native_block *block = &native->block;
    const struct native_column *columns = block->columns;
    return (block->column_count == 3 && columns[0].plain && columns[1].plain && columns[2].plain &&
            columns[0].kind == NATIVE_SIGNED && columns[1].kind <= NATIVE_UNSIGNED &&
            columns[2].kind == NATIVE_REAL) ||
           FAIL(&native->stream.connection.error,
                "sensor_data must have a DateTime64(6), a 64-bit integer and a Float64");
}

typedef bool block_reader(struct native *native, void *context);

/* Hands each block that has rows to `read`, up to the end of the reply. */
static bool read_reply(struct native *native, block_reader *read, void *context)
{
    enum native_reply reply;
    while ((reply = native_receive(native)) == NATIVE_BLOCK) {
        if (read && native->block.rows && !read(native, context)) {
            return false;
        }
    }
    return reply == NATIVE_END;
}

static bool run(struct connection *connection, const char *statement, block_reader *read,
                void *context)
{
    struct native *native = (struct native *)connection;
    return native_send_query(native, statement) && read_reply(native, read, context);
}

static bool clickhouse_connect(struct connection *connection)
{
    struct native *native = (struct native *)connection;
    return stream_connect(&native->stream) && native_log_in(native);
}

static void clickhouse_encode(const struct target *target, const struct batch *batch,
                              struct buffer *out)
{
    (void)target;
    buffer_append(out, batch->time_us, batch->rows * sizeof *batch->time_us);
    buffer_append(out, batch->sensor, batch->rows * sizeof *batch->sensor);
    buffer_append(out, batch->value, batch->rows * sizeof *batch->value);
}

static bool clickhouse_send(struct connection *connection, const struct buffer *encoded,
                            size_t rows)
{
    struct native *native = (struct native *)connection;
    if (!native_send_query(native, "INSERT INTO sensor_data (time, sensor_id, value) VALUES")) {
        return false;
    }
    if (native_receive(native) != NATIVE_BLOCK) {
        return FAIL(&connection->error, "the server did not ask for the rows");
    }
    return holds_readings(native) && native_send_rows(native, encoded->data, rows) &&
           read_reply(native, NULL, NULL);
}

struct answering {
    const struct query *query;
    struct answer *answer;
};

static bool read_answer(struct native *native, void *context)
{
    const struct answering *to = context;
    const struct native_block *block = &native->block;
    struct error *error = &native->stream.connection.error;
    if (block->column_count != answer_column_count(to->query)) {
        return FAIL(error, "the answer has %zu columns", block->column_count);
    }
    struct answer_row *rows = answer_extend(to->answer, block->rows);
    for (size_t i = 0; i < block->column_count; i++) {
        const struct native_column *column = &block->columns[i];
        if (column->kind == NATIVE_TEXT || column->nulls.size) {
            return FAIL(error, "the answer's column %s is %s", column->name.data,
                        column->type.data);
        }
        for (size_t row = 0; row < block->rows; row++) {
            if (column->kind == NATIVE_REAL) {
                answer_set_real(&rows[row], to->query, i, real_at(column, row));
            } else {
                answer_set_integer(&rows[row], to->query, i, integer_at(column, row));
            }
        }
    }
    return true;
}

static bool clickhouse_query(struct connection *connection, const struct query *query,
                             struct answer *out)
{
    sql_render(&dialect, connection, query);
    struct answering to = {query, out};
    return run(connection, connection->statement.data, read_answer, &to);
}

static bool read_digest(struct native *native, void *digest)
{
    if (!holds_readings(native)) {
        return false;
    }
    const struct native_column *columns = native->block.columns;
    for (size_t row = 0; row < native->block.rows; row++) {
        digest_add(digest, integer_at(&columns[0], row), integer_at(&columns[1], row),
                   real_at(&columns[2], row));
    }
    return true;
}

static bool clickhouse_scan(struct connection *connection, struct digest *out)
{
    return run(connection, "SELECT time, sensor_id, value FROM sensor_data", read_digest, out);
}

static json_t *next_cell(const struct native_column *column, size_t row, const char **text)
{
    switch (column->kind) {
    case NATIVE_SIGNED:
        return json_sprintf("%" PRId64, integer_at(column, row));
    case NATIVE_UNSIGNED:
        return json_sprintf("%" PRIu64, (uint64_t)integer_at(column, row));
    case NATIVE_REAL:
        return json_sprintf("%.17g", real_at(column, row));
    default: {
        const char *cell = *text;
        *text += strlen(cell) + 1;
        return json_string(cell);
    }
    }
}

static bool read_texts(struct native *native, void *rows)
{
    const struct native_block *block = &native->block;
    const size_t first = json_array_size(rows);
    for (size_t row = 0; row < block->rows; row++) {
        json_array_append_new(rows, json_object());
    }
    for (size_t i = 0; i < block->column_count; i++) {
        const struct native_column *column = &block->columns[i];
        const char *text = column->cells.data;
        for (size_t row = 0; row < block->rows; row++) {
            json_t *cell = next_cell(column, row, &text);
            if (column->nulls.size && column->nulls.data[row]) {
                json_string_set(cell, "");
            }
            json_object_set_new(json_array_get(rows, first + row), column->name.data, cell);
        }
    }
    return true;
}

static bool clickhouse_exec(struct connection *connection, const char *statement, json_t *rows)
{
    return run(connection, statement, read_texts, rows);
}

static void clickhouse_close(struct connection *connection)
{
    native_close((struct native *)connection);
}

const struct driver clickhouse_driver = {
    .name = "clickhouse",
    .connection_size = sizeof(struct native),
    .connect = clickhouse_connect,
    .encode = clickhouse_encode,
    .send = clickhouse_send,
    .query = clickhouse_query,
    .scan = clickhouse_scan,
    .exec = clickhouse_exec,
    .close = clickhouse_close,
};
