/* InfluxDB over HTTP: a batch is one request in line protocol, and queries are InfluxQL. */
#include "api.h"
#include "decimal.h"
#include "http.h"
#include "influxql.h"
#include "reply.h"
#include "udp.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct influxdb {
    struct http http;
    struct buffer form;
    struct reply reply;
    struct udp udp;
};

static bool run(struct connection *connection, const char *statement, reply_reader *read,
                void *context)
{
    struct influxdb *self = (struct influxdb *)connection;
    self->form.size = 0;
    buffer_printf(&self->form, "q=");
    http_escape(&self->http, statement, &self->form);
    reply_begin(&self->reply, read, context, &connection->error);
    const bool posted = http_request(&self->http, "POST", "/query?epoch=u&chunked=true",
                                     &self->form, HTTP_OK, reply_feed, &self->reply);
    return reply_end(&self->reply) && posted;
}

/* A cell's key is "series.column", since one reply may hold series with the same columns. */
static bool read_texts(void *rows, const struct reply_row *row, struct error *error)
{
    (void)error;
    json_t *object = json_object();
    for (size_t i = 0; i < row->column_count; i++) {
        char key[2 * REPLY_TEXT_SIZE];
        snprintf(key, sizeof key, "%s.%s", row->series, row->names[i]);
        json_object_set_new(object, key, json_string(row->cells[i]));
        if (i == 0 && row->sensor >= 0) {
            json_object_set_new(object, "sensor_id", json_sprintf("%" PRId64, row->sensor));
        }
    }
    json_array_append_new(rows, object);
    return true;
}

static bool influxdb_exec(struct connection *connection, const char *statement, json_t *rows)
{
    return run(connection, statement, read_texts, rows);
}

/* The first request with a password costs the server a bcrypt hash; this one reads no data. */
static bool influxdb_connect(struct connection *connection)
{
    return http_open((struct http *)connection, HTTP_PASSWORD) &&
           influxdb_exec(connection, "SHOW DATABASES", NULL) &&
           (!connection->target->lossy ||
            udp_open(&((struct influxdb *)connection)->udp, connection));
}

static void influxdb_encode(const struct target *target, const struct batch *batch,
                            struct buffer *out)
{
    (void)target;
    static const char series[] = "sensor_data,sensor_id=";
    static const char field[] = " value=";
    /* Copies of a fixed size are a few instructions; the next piece overwrites the excess. */
    char ending[DECIMAL_ROOM + 8] = " ";
    size_t ending_size = 0;
    const size_t line_room =
        sizeof series + DECIMAL_ROOM + sizeof field + DECIMAL_REAL_ROOM + sizeof ending;
    const struct batch rows = *batch;

    char *at = buffer_reserve(out, rows.rows * line_room);
    for (size_t i = 0; i < rows.rows; i++) {
        if (i == 0 || rows.time_us[i] != rows.time_us[i - 1]) {
            char *end = decimal_put(ending + 1, (uint64_t)rows.time_us[i]);
            *end = '\n';
            ending_size = (size_t)(end + 1 - ending);
        }
        memcpy(at, series, sizeof series);
        at = decimal_put(at + sizeof series - 1, (uint64_t)rows.sensor[i]);
        memcpy(at, field, sizeof field);
        at = decimal_put_real(at + sizeof field - 1, rows.value[i]);
        memcpy(at, ending, sizeof ending);
        at += ending_size;
    }
    out->size = (size_t)(at - out->data);
}

/* A partial write answers 400 or 422, so 204 stands for every row. */
static bool influxdb_send(struct connection *connection, const struct buffer *encoded, size_t rows)
{
    (void)rows;
    if (connection->target->lossy) {
        return udp_send(&((struct influxdb *)connection)->udp, connection, encoded);
    }
    return http_request((struct http *)connection, "POST", "/write?precision=u", encoded,
                        HTTP_NO_CONTENT, NULL, NULL);
}

static bool has_values(const struct reply_row *row, size_t count, struct error *error)
{
    return row->column_count == 1 + count ||
           FAIL(error, "the answer has %zu columns", row->column_count);
}

static double parse_value(const char *text)
{
    char *end;
    const double value = strtod(text, &end);
    return end != text && *end == '\0' ? value : NAN;
}

struct answering {
    const struct query *query;
    struct answer *answer;
};

static bool read_answer(void *context, const struct reply_row *row, struct error *error)
{
    const struct answering *to = context;
    if (!has_values(row, query_value_count(to->query), error)) {
        return false;
    }
    /* null is InfluxQL's way to leave out a group, such as the deviation of one value. */
    if (!row->has_null) {
        struct answer_row *out = answer_extend(to->answer, 1);
        out->time_us = query_has_time(to->query) ? strtoll(row->cells[0], NULL, 10) : 0;
        out->sensor = to->query->per_sensor ? row->sensor : 0;
        for (size_t i = 1; i < row->column_count; i++) {
            out->values[i - 1] = parse_value(row->cells[i]);
        }
    }
    return true;
}

static bool influxdb_query(struct connection *connection, const struct query *query,
                           struct answer *out)
{
    influxql_render(query, &connection->statement);
    struct answering to = {query, out};
    if (!run(connection, connection->statement.data, read_answer, &to)) {
        return false;
    }
    /* InfluxQL sorts by series, in the order of the tag's text, and offers no other. */
    answer_order(out, query);
    return true;
}

static bool read_digest(void *digest, const struct reply_row *row, struct error *error)
{
    if (!has_values(row, 1, error)) {
        return false;
    }
    if (row->packed) {
        digest_add(digest, row->integers[0], row->sensor, row->reals[1]);
    } else {
        digest_add(digest, strtoll(row->cells[0], NULL, 10), row->sensor,
                   parse_value(row->cells[1]));
    }
    return true;
}

/*
 * Grouping by every tag spares the server a merge, and keeps a stray series apart. MessagePack
 * costs it little over half of what JSON does.
 */
static bool influxdb_scan(struct connection *connection, struct digest *out)
{
    struct http *http = (struct http *)connection;
    http_accept(http, "Accept: application/x-msgpack");
    const bool ok = run(connection, "SELECT value FROM sensor_data GROUP BY *", read_digest, out);
    http_accept(http, NULL);
    return ok;
}

static void influxdb_close(struct connection *connection)
{
    struct influxdb *self = (struct influxdb *)connection;
    udp_close(&self->udp);
    http_close(&self->http);
    buffer_free(&self->form);
}

const struct driver influxdb_driver = {
    .name = "influxdb",
    .connection_size = sizeof(struct influxdb),
    .connect = influxdb_connect,
    .encode = influxdb_encode,
    .send = influxdb_send,
    .query = influxdb_query,
    .scan = influxdb_scan,
    .exec = influxdb_exec,
    .close = influxdb_close,
};

static bool influxdb2_connect(struct connection *connection)
{
    return http_open((struct http *)connection, HTTP_TOKEN) &&
           influxdb_exec(connection, "SHOW DATABASES", NULL);
}

/* Version 2 takes the older spelling, "u", without a word, and then reads nanoseconds. */
static bool influxdb2_send(struct connection *connection, const struct buffer *encoded, size_t rows)
{
    (void)rows;
    if (connection->target->lossy) {
        return UNSUPPORTED(&connection->error, "InfluxDB 2 has no UDP listener");
    }
    return http_request((struct http *)connection, "POST", "/write?precision=us", encoded,
                        HTTP_NO_CONTENT, NULL, NULL);
}

static bool influxdb2_exec(struct connection *connection, const char *statement, json_t *rows)
{
    return api_takes(statement) ? api_exec((struct http *)connection, statement, rows)
                                : influxdb_exec(connection, statement, rows);
}

const struct driver influxdb2_driver = {
    .name = "influxdb2",
    .connection_size = sizeof(struct influxdb),
    .connect = influxdb2_connect,
    .encode = influxdb_encode,
    .send = influxdb2_send,
    .query = influxdb_query,
    .scan = influxdb_scan,
    .exec = influxdb2_exec,
    .close = influxdb_close,
};
