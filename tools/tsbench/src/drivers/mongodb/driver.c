/*
 * MongoDB: a batch is one insert command, a query one aggregation pipeline, and a statement one
 * command in extended JSON. With the option `journaled`, an insert waits for the journal's sync.
 */
#include "documents.h"
#include "pipeline.h"

#include <inttypes.h>
#include <math.h>

static void read_answer(const bson_iter_t *fields, void *answer)
{
    struct answer_row *row = answer_extend(answer, 1);
    row->values[0] = NAN;
    for (bson_iter_t field = *fields; bson_iter_next(&field);) {
        const char *name = bson_iter_key(&field);
        if (strcmp(name, "time") == 0) {
            row->time_us = bson_iter_as_int64(&field);
        } else if (strcmp(name, "sensor_id") == 0) {
            row->sensor = bson_iter_as_int64(&field);
        } else {
            row->values[strcmp(name, mongodb_value_names[0]) != 0] = mongodb_number(&field);
        }
    }
}

static bool mongodb_query(struct connection *connection, const struct query *query,
                          struct answer *out)
{
    if (!layout_answers(connection, query)) {
        return false;
    }
    mongodb_render(connection, query);
    if (!layout_fetches(connection->target, query)) {
        return mongodb_run_json(connection, connection->statement.data, read_answer, out);
    }
    struct reading_sink sink = layout_answer_sink(query, out);
    const bool ok = mongodb_run_json(connection, connection->statement.data, mongodb_unpack, &sink);
    answer_order(out, query);
    return ok;
}

static bool mongodb_scan(struct connection *connection, struct digest *out)
{
    struct reading_sink sink = layout_digest_sink(out);
    return mongodb_run_json(connection, "{\"find\": \"sensor_data\"}", mongodb_unpack, &sink);
}

/* A date is in microseconds, as every time is. Null, and what has no short text, is empty. */
static json_t *text_of(const bson_iter_t *field)
{
    char text[BSON_DECIMAL128_STRING] = "";
    bson_decimal128_t decimal;
    if (BSON_ITER_HOLDS_UTF8(field)) {
        return json_string(bson_iter_utf8(field, NULL));
    }
    if (BSON_ITER_HOLDS_BOOL(field)) {
        return json_string(bson_iter_bool(field) ? "true" : "false");
    }
    if (BSON_ITER_HOLDS_DOUBLE(field)) {
        snprintf(text, sizeof text, "%.17g", bson_iter_double(field));
    } else if (BSON_ITER_HOLDS_INT(field)) {
        snprintf(text, sizeof text, "%" PRId64, bson_iter_as_int64(field));
    } else if (BSON_ITER_HOLDS_DATE_TIME(field)) {
        snprintf(text, sizeof text, "%" PRId64 "000", bson_iter_date_time(field));
    } else if (BSON_ITER_HOLDS_OID(field)) {
        bson_oid_to_string(bson_iter_oid(field), text);
    } else if (bson_iter_decimal128(field, &decimal)) {
        bson_decimal128_to_string(&decimal, text);
    }
    return json_string(text);
}

/* A nested field's column is its dotted path. */
static void flatten(const bson_iter_t *fields, struct buffer *path, json_t *row)
{
    enum { LONGEST_PATH = 400 }; /* which also bounds the depth */
    const size_t parent = path->size;
    for (bson_iter_t field = *fields, inner; bson_iter_next(&field); path->size = parent) {
        buffer_printf(path, "%s", bson_iter_key(&field));
        if (path->size < LONGEST_PATH && bson_iter_recurse(&field, &inner)) {
            buffer_append(path, ".", 1);
            flatten(&inner, path, row);
        } else {
            json_object_set_new(row, path->data, text_of(&field));
        }
    }
}

static void read_text(const bson_iter_t *fields, void *rows)
{
    struct buffer path = {0};
    json_t *row = json_object();
    flatten(fields, &path, row);
    json_array_append_new(rows, row);
    buffer_free(&path);
}

static bool mongodb_exec(struct connection *connection, const char *statement, json_t *rows)
{
    return mongodb_run_json(connection, statement, rows ? read_text : NULL, rows);
}

const struct driver mongodb_driver = {
    .name = "mongodb",
    .connection_size = sizeof(struct mongodb_link),
    .connect = mongodb_connect,
    .encode = mongodb_encode,
    .send = mongodb_send,
    .query = mongodb_query,
    .scan = mongodb_scan,
    .exec = mongodb_exec,
    .close = mongodb_close,
};
