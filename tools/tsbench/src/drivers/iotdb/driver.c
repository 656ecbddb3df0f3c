/* IoTDB's tree model over Thrift: a batch is one call of insertTablets. */
#include "layout.h"
#include "metrics.h"
#include "select.h"
#include "session.h"
#include "tablets.h"

#include <inttypes.h>
#include <stdlib.h>

static bool run(struct connection *connection, const char *statement, iotdb_visitor *visit,
                void *context)
{
    return iotdb_run((struct iotdb *)connection, statement, visit, context);
}

static bool iotdb_connect(struct connection *connection)
{
    struct iotdb *session = (struct iotdb *)connection;
    return stream_connect(&session->stream) && iotdb_log_in(session);
}

static bool iotdb_send(struct connection *connection, const struct buffer *encoded, size_t rows)
{
    (void)rows;
    return iotdb_insert((struct iotdb *)connection, encoded);
}

/* The number in a name such as s17, or -1 if it is anything but the letter and digits. */
static int64_t number_after(char letter, const char *name)
{
    const size_t digits = name[0] == letter ? strspn(name + 1, "0123456789") : 0;
    return digits && !name[1 + digits] ? strtoll(name + 1, NULL, 10) : -1;
}

static bool is_number(const struct iotdb_cell *cell)
{
    return cell->kind == IOTDB_INTEGER || cell->kind == IOTDB_REAL;
}

struct answering {
    const struct query *query;
    struct answer *answer;
};

/* False for a group without readings, whose values are null, or zero if they count. */
static bool read_group(const struct query *query, const struct iotdb_column *columns,
                       struct answer_row *row)
{
    for (size_t i = 0; i < query_value_count(query); i++) {
        const bool counts =
            query->function_count && query->functions[i] == FUNCTION_COUNT && !query->difference;
        if (!is_number(&columns[i].cell) || (counts && columns[i].cell.real == 0)) {
            return false;
        }
        row->values[i] = columns[i].cell.real;
    }
    return true;
}

static bool read_answer(void *context, int64_t time_us, const struct iotdb_rows *rows,
                        struct error *error)
{
    const struct answering *to = context;
    const struct query *query = to->query;
    const size_t values = query_value_count(query);
    for (size_t first = 0; first < rows->count; first += values) {
        const size_t group = (size_t)number_after('c', rows->columns[first].name) / values;
        if (group >= query->sensor_count || first + values > rows->count) {
            return FAIL(error, "the answer has a column %s that was not asked for",
                        rows->columns[first].name);
        }
        struct answer_row row = {.time_us = query_has_time(query) ? time_us : 0,
                                 .sensor = query->per_sensor ? query->sensors[group] : 0};
        if (read_group(query, rows->columns + first, &row)) {
            *answer_extend(to->answer, 1) = row;
        }
    }
    return true;
}

/* LAST answers with the series' name, its value as text, and its type. */
static bool read_latest(void *context, int64_t time_us, const struct iotdb_rows *rows,
                        struct error *error)
{
    const struct answering *to = context;
    char text[32] = "";
    const struct bytes value = rows->count == 3 ? rows->columns[1].cell.text : (struct bytes){0};
    if (value.size == 0 || value.size >= sizeof text) {
        return FAIL(error, "the answer to LAST holds no number");
    }
    memcpy(text, value.at, value.size);
    *answer_extend(to->answer, 1) = (struct answer_row){
        time_us, to->query->per_sensor ? to->query->sensors[0] : 0, {strtod(text, NULL)}};
    return true;
}

static bool iotdb_query(struct connection *connection, const struct query *query,
                        struct answer *out)
{
    struct answering to = {query, out};
    if (!iotdb_render(connection->target, query, &connection->statement, &connection->error) ||
        !run(connection, connection->statement.data,
             query_is_latest(query) ? read_latest : read_answer, &to)) {
        return false;
    }
    answer_order(out, query);
    return true;
}

struct scanning {
    struct digest *digest;
    int64_t device_sensors;
    int64_t device; /* the one being read */
    struct buffer devices;
};

static bool list_device(void *context, int64_t time_us, const struct iotdb_rows *rows,
                        struct error *error)
{
    (void)time_us;
    struct scanning *scan = context;
    if (rows->count == 0 || rows->columns[0].cell.kind != IOTDB_TEXT) {
        return FAIL(error, "the list of devices holds no names");
    }
    buffer_append(&scan->devices, rows->columns[0].cell.text.at, rows->columns[0].cell.text.size);
    buffer_append(&scan->devices, "", 1);
    return true;
}

static const char *last_node(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : path;
}

static bool read_digest(void *context, int64_t time_us, const struct iotdb_rows *rows,
                        struct error *error)
{
    (void)error;
    const struct scanning *scan = context;
    for (size_t i = 0; i < rows->count; i++) {
        const struct iotdb_column *column = &rows->columns[i];
        if (column->cell.kind != IOTDB_NULL) {
            /* No query finds a series under another device, so it counts as no sensor's. */
            const int64_t sensor = number_after('s', last_node(column->name));
            digest_add(scan->digest, time_us,
                       sensor / scan->device_sensors == scan->device ? sensor : -1,
                       column->cell.real);
        }
    }
    return true;
}

/* Device by device: a query of all would be a row as wide as the number of sensors. */
static bool iotdb_scan(struct connection *connection, struct digest *out)
{
    struct scanning scan = {out, .device_sensors = iotdb_device_sensors(connection->target)};
    struct buffer statement = {0};
    buffer_printf(&statement, "SHOW DEVICES root.%s.**", connection->target->database);
    bool ok = run(connection, statement.data, list_device, &scan);
    for (size_t at = 0; ok && at < scan.devices.size; at += strlen(scan.devices.data + at) + 1) {
        scan.device = number_after('d', last_node(scan.devices.data + at));
        statement.size = 0;
        buffer_printf(&statement, "SELECT * FROM %s", scan.devices.data + at);
        ok = run(connection, statement.data, read_digest, &scan);
    }
    buffer_free(&statement);
    buffer_free(&scan.devices);
    return ok;
}

static json_t *text_of(const struct iotdb_cell *cell)
{
    switch (cell->kind) {
    case IOTDB_INTEGER:
        return json_sprintf("%" PRId64, cell->integer);
    case IOTDB_REAL:
        return json_sprintf("%.17g", cell->real);
    case IOTDB_TEXT:
        return json_stringn(cell->text.at, cell->text.size);
    default:
        return json_string("");
    }
}

static bool read_texts(void *array, int64_t time_us, const struct iotdb_rows *rows,
                       struct error *error)
{
    (void)error;
    /* The rows of SHOW VARIABLES get the names that `describe` asks for. */
    static const char *const setting[] = {"name", "value"};
    const bool settings = rows->count == 2 && strcmp(rows->columns[0].name, "Variable") == 0;
    json_t *row = json_object();
    if (!rows->timeless) {
        json_object_set_new(row, "Time", json_sprintf("%" PRId64, time_us));
    }
    for (size_t i = 0; i < rows->count; i++) {
        json_object_set_new(row, settings ? setting[i] : rows->columns[i].name,
                            text_of(&rows->columns[i].cell));
    }
    json_array_append_new(array, row);
    return true;
}

static bool iotdb_exec(struct connection *connection, const char *statement, json_t *rows)
{
    static const char metrics[] = "METRICS ";
    if (strncmp(statement, metrics, strlen(metrics)) == 0) {
        return iotdb_read_metrics(connection, statement + strlen(metrics), rows);
    }
    return run(connection, statement, read_texts, rows);
}

static void iotdb_disconnect(struct connection *connection)
{
    iotdb_close((struct iotdb *)connection);
}

const struct driver iotdb_driver = {
    .name = "iotdb",
    .connection_size = sizeof(struct iotdb),
    .connect = iotdb_connect,
    .encode = iotdb_put_tablets,
    .send = iotdb_send,
    .query = iotdb_query,
    .scan = iotdb_scan,
    .exec = iotdb_exec,
    .close = iotdb_disconnect,
};
