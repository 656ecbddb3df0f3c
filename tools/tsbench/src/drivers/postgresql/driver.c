/*
 * PostgreSQL and its extensions: a batch is one binary COPY.
 *
 * Option `bucket_function` names a function of (interval, time, origin); the default is date_bin.
 */
#include "drivers/sql.h"
#include "session.h"

#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* PostgreSQL counts microseconds from the year 2000. */
#define POSTGRES_EPOCH_US (INT64_C(946684800) * US_PER_S)

enum { OID_INT8 = 20, OID_FLOAT8 = 701, OID_TIMESTAMPTZ = 1184 };
/* A row is a count of two bytes, then each field's size in four and its eight bytes. */
enum { COPY_HEADER_SIZE = 19, COPY_FIELD_SIZE = 12, COPY_ROW_SIZE = 2 + 3 * COPY_FIELD_SIZE };

static void put_time(struct buffer *out, const struct target *target, int64_t time_us)
{
    (void)target;
    char text[CLOCK_TEXT_ROOM];
    buffer_printf(out, "TIMESTAMPTZ '%s+00'", clock_text(text, time_us));
}

static void put_bucket(struct buffer *out, const struct target *target, int64_t width_us)
{
    const char *function = json_string_value(json_object_get(target->options, "bucket_function"));
    buffer_printf(out, "%s(INTERVAL '%" PRId64 ".%06" PRId64 " s', time, TIMESTAMPTZ 'epoch')",
                  function ? function : "date_bin", width_us / US_PER_S, width_us % US_PER_S);
}

static const struct sql_dialect dialect = {
    .functions = {"avg", "stddev_samp", "min", "max", "sum", "count"},
    .aggregate_if = "(value) FILTER (WHERE ",
    .time = put_time,
    .bucket = put_bucket,
};

static char *put_field(char *out, uint64_t bits)
{
    const uint32_t size = htobe32(sizeof bits);
    bits = htobe64(bits);
    memcpy(out, &size, sizeof size);
    memcpy(out + sizeof size, &bits, sizeof bits);
    return out + sizeof size + sizeof bits;
}

static void postgresql_encode(const struct target *target, const struct batch *batch,
                              struct buffer *out)
{
    (void)target;
    /* The signature, then no flags and no header extension. */
    static const char header[COPY_HEADER_SIZE] = "PGCOPY\n\377\r\n";
    const uint16_t fields = htobe16(3);
    const struct batch rows = *batch;

    buffer_append(out, header, sizeof header);
    char *at = buffer_reserve(out, rows.rows * COPY_ROW_SIZE);
    for (size_t i = 0; i < rows.rows; i++) {
        uint64_t value;
        memcpy(&value, &rows.value[i], sizeof value);
        memcpy(at, &fields, sizeof fields);
        at = put_field(at + sizeof fields, (uint64_t)(rows.time_us[i] - POSTGRES_EPOCH_US));
        at = put_field(at, (uint64_t)rows.sensor[i]);
        at = put_field(at, value);
    }
    out->size += rows.rows * COPY_ROW_SIZE;
    buffer_append(out, "\377\377", 2);
}

static bool postgresql_send(struct connection *connection, const struct buffer *encoded,
                            size_t rows)
{
    PGresult *result = session_copy(
        connection, "COPY sensor_data (time, sensor_id, value) FROM STDIN (FORMAT binary)",
        encoded);
    if (!result) {
        return false;
    }
    const size_t copied = strtoull(PQcmdTuples(result), NULL, 10);
    PQclear(result);
    return copied == rows ||
           FAIL(&connection->error, "the server acknowledged %zu of %zu rows", copied, rows);
}

/* NULL, or a cell of another type, reads as NaN, which no check accepts. */
static void read_row(const PGresult *result, int index, const struct query *query,
                     struct answer_row *out)
{
    const int columns = PQnfields(result);
    for (int column = 0; column < columns; column++) {
        union {
            uint64_t bits;
            int64_t integer;
            double real;
        } cell = {0};
        Oid type = InvalidOid;
        if (PQgetlength(result, index, column) == sizeof cell) {
            memcpy(&cell, PQgetvalue(result, index, column), sizeof cell);
            cell.bits = be64toh(cell.bits);
            type = PQftype(result, column);
        }
        cell.bits += type == OID_TIMESTAMPTZ ? POSTGRES_EPOCH_US : 0;
        if (type == OID_TIMESTAMPTZ || type == OID_INT8) {
            answer_set_integer(out, query, (size_t)column, cell.integer);
        } else {
            answer_set_real(out, query, (size_t)column, type == OID_FLOAT8 ? cell.real : NAN);
        }
    }
}

static bool postgresql_query(struct connection *connection, const struct query *query,
                             struct answer *out)
{
    sql_render(&dialect, connection, query);
    PGresult *result = session_run(connection, connection->statement.data, SESSION_BINARY);
    const bool ok =
        result && ((size_t)PQnfields(result) == answer_column_count(query) ||
                   FAIL(&connection->error, "the answer has %d columns", PQnfields(result)));
    if (ok) {
        const int count = PQntuples(result);
        struct answer_row *rows = answer_extend(out, (size_t)count);
        for (int i = 0; i < count; i++) {
            read_row(result, i, query, &rows[i]);
        }
    }
    PQclear(result);
    return ok;
}

static bool postgresql_exec(struct connection *connection, const char *statement, json_t *rows)
{
    PGresult *result = session_run(connection, statement, SESSION_TEXT);
    if (!result) {
        return false;
    }
    for (int i = 0; i < PQntuples(result); i++) {
        json_t *row = json_object();
        for (int column = 0; column < PQnfields(result); column++) {
            json_object_set_new(row, PQfname(result, column),
                                json_string(PQgetvalue(result, i, column)));
        }
        json_array_append_new(rows, row);
    }
    PQclear(result);
    return true;
}

static bool read_digest(void *digest, const char *bytes, size_t size)
{
    if (size != COPY_ROW_SIZE && size != COPY_HEADER_SIZE + COPY_ROW_SIZE) {
        return size == 2 || size == COPY_HEADER_SIZE + 2; /* the trailer */
    }
    uint64_t fields[3];
    for (size_t i = 0; i < 3; i++) {
        memcpy(&fields[i], bytes + size - (2 - i) * COPY_FIELD_SIZE - sizeof *fields,
               sizeof *fields);
        fields[i] = be64toh(fields[i]);
    }
    double value;
    memcpy(&value, &fields[2], sizeof value);
    digest_add(digest, (int64_t)(fields[0] + POSTGRES_EPOCH_US), (int64_t)fields[1], value);
    return true;
}

/* Unlike a cursor's pages, a COPY keeps both sides at work at once. */
static bool postgresql_scan(struct connection *connection, struct digest *out)
{
    return session_copy_out(
        connection,
        "COPY (SELECT time, sensor_id, value FROM sensor_data) TO STDOUT (FORMAT binary)",
        read_digest, out);
}

const struct driver postgresql_driver = {
    .name = "postgresql",
    .connection_size = sizeof(struct session),
    .connect = session_connect,
    .encode = postgresql_encode,
    .send = postgresql_send,
    .query = postgresql_query,
    .scan = postgresql_scan,
    .exec = postgresql_exec,
    .close = session_close,
};
