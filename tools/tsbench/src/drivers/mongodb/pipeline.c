#include "pipeline.h"

#include "drivers/layout.h"

#include <inttypes.h>

/* Formats use ' for JSON's ", and every stage ends in a comma; mongodb_render() mends both. */

const char *const mongodb_value_names[QUERY_MAX_FUNCTIONS] = {"value", "second_value"};

static void match_window(struct buffer *out, const struct query *query, int64_t from_us)
{
    if (!query->unbounded) {
        buffer_printf(out, "{'$match': {'time': {'$gte': %" PRId64 ", '$lte': %" PRId64 "}}},",
                      from_us, query->to_us - query->exclusive);
    }
}

/* The condition on a reading's value. */
static void put_filter(struct buffer *out, const struct query *query)
{
    if (query->filter.set) {
        buffer_printf(out, "{'$gte': %.17g, '$lte': %.17g}", query->filter.min, query->filter.max);
    } else {
        buffer_printf(out, "{'$exists': true}");
    }
}

static void put_order(struct buffer *out, const struct query *query)
{
    const int direction = query->descending ? -1 : 1;
    /* With one sensor the order is the index's own, and the server stops at the limit. */
    const bool by_sensor = query->per_sensor && query->sensor_count > 1;
    if (query_has_time(query)) {
        buffer_printf(out, "{'$sort': {'time': %d%s}},", direction,
                      by_sensor ? ", 'sensor_id': 1" : "");
    } else if (by_sensor) {
        buffer_printf(out, "{'$sort': {'sensor_id': 1}},");
    }
    if (query->limit) {
        buffer_printf(out, "{'$limit': %" PRId64 "},", query->limit);
    }
}

static void select_readings(struct buffer *out, const struct query *query)
{
    for (size_t i = 0; i < query->sensor_count; i++) {
        buffer_printf(out, "%s%" PRId64, i ? ", " : "{'$match': {'sensor_id': {'$in': [",
                      query->sensors[i]);
    }
    buffer_printf(out, "]}");
    if (query->filter.set) {
        buffer_printf(out, ", 'value': ");
        put_filter(out, query);
    }
    buffer_printf(out, "}},");
}

/* One channel of each sample. A raw query is cut short first, while the index still applies. */
static void select_channel(struct buffer *out, const struct query *query)
{
    const int64_t sensor = query->sensors[0];
    buffer_printf(out, "{'$match': {'channels.%" PRId64 "': ", sensor);
    put_filter(out, query);
    buffer_printf(out, "}},");
    if (!query->function_count) {
        put_order(out, query);
    }
    buffer_printf(out,
                  "{'$project': {'time': 1, 'sensor_id': {'$literal': %" PRId64
                  "}, 'value': '$channels.%" PRId64 "'}},",
                  sensor, sensor);
}

static void select_channels(struct buffer *out, const struct query *query)
{
    for (size_t i = 0; i < query->sensor_count; i++) {
        buffer_printf(out, "%s{'sensor_id': %" PRId64 ", 'value': '$channels.%" PRId64 "'}",
                      i ? ", " : "{'$project': {'time': 1, 'reading': [", query->sensors[i],
                      query->sensors[i]);
    }
    buffer_printf(out, "]}},{'$unwind': '$reading'},{'$match': {'reading.value': ");
    put_filter(out, query);
    buffer_printf(out, "}},{'$project': {'time': 1, 'sensor_id': '$reading.sensor_id', "
                       "'value': '$reading.value'}},");
}

/* Adds NAMEnumber to a group: a function of all its readings, or of those of one sensor. */
static void put_accumulator(struct buffer *out, const char *name, size_t number,
                            enum function function, const int64_t *sensor)
{
    static const char *const operators[FUNCTION_KINDS] = {"$avg", "$stdDevSamp", "$min",
                                                          "$max", "$sum",        "$sum"};
    const char *input = function == FUNCTION_COUNT ? "1" : "'$value'";
    buffer_printf(out, ", '%s%zu': {'%s': ", name, number, operators[function]);
    if (sensor) {
        buffer_printf(out, "{'$cond': [{'$eq': ['$sensor_id', %" PRId64 "]}, %s, null]}}", *sensor,
                      input);
    } else {
        buffer_printf(out, "%s}", input);
    }
}

static void put_group(struct buffer *out, const struct query *query)
{
    buffer_printf(out, "{'$group': {'_id': {%s",
                  query->per_sensor ? "'sensor_id': '$sensor_id'" : "");
    if (query->bucket_us) {
        buffer_printf(out, "%s'time': {'$subtract': ['$time', {'$mod': ['$time', %" PRId64 "]}]}",
                      query->per_sensor ? ", " : "", query->bucket_us);
    }
    buffer_printf(out, "}");
    for (size_t side = 0; side <= query->difference; side++) {
        const int64_t *sensor = query->difference ? &query->sensors[side] : NULL;
        put_accumulator(out, "count", side, FUNCTION_COUNT, sensor);
        for (size_t i = 0; i < query->function_count; i++) {
            put_accumulator(out, side ? "b" : "a", i, query->functions[i], sensor);
        }
    }
    if (query->outside.set) {
        put_accumulator(out, "min", 0, FUNCTION_MIN, NULL);
        put_accumulator(out, "max", 0, FUNCTION_MAX, NULL);
    }
    buffer_printf(out, "}},");
}

static void put_having(struct buffer *out, const struct query *query)
{
    for (size_t side = 0; side <= query->difference; side++) {
        buffer_printf(out, "%s'count%zu': {'$gte': %d}", side ? ", " : "{'$match': {", side,
                      query_fewest_readings(query));
    }
    if (query->outside.set) {
        buffer_printf(out, ", '$or': [{'min0': {'$lt': %.17g}}, {'max0': {'$gt': %.17g}}]",
                      query->outside.min, query->outside.max);
    }
    buffer_printf(out, "}},");
}

static void put_columns(struct buffer *out, const struct query *query)
{
    buffer_printf(out, "{'$project': {'_id': 0%s%s",
                  query->bucket_us ? ", 'time': '$_id.time'" : "",
                  query->per_sensor ? ", 'sensor_id': '$_id.sensor_id'" : "");
    for (size_t i = 0; i < query->function_count && i < QUERY_MAX_FUNCTIONS; i++) {
        buffer_printf(out, ", '%s': ", mongodb_value_names[i]);
        if (query->difference) {
            buffer_printf(out, "{'$subtract': ['$a%zu', '$b%zu']}", i, i);
        } else {
            buffer_printf(out, "'$a%zu'", i);
        }
    }
    buffer_printf(out, "}},");
}

static void put_stages(struct buffer *out, const struct target *target, const struct query *query)
{
    const enum layout layout = layout_of(target);
    if (layout == LAYOUT_BULK) {
        match_window(out, query, layout_second_of(query->from_us));
        if (layout_fetches(target, query)) {
            buffer_printf(out, "{'$project': {'_id': 0}},");
            return;
        }
        buffer_printf(out, "{'$unwind': '$samples'},{'$replaceWith': '$samples'},");
    }
    match_window(out, query, query->from_us + query->exclusive);
    const bool one_channel = layout != LAYOUT_READINGS && query->sensor_count == 1;
    if (layout == LAYOUT_READINGS) {
        select_readings(out, query);
    } else {
        (one_channel ? select_channel : select_channels)(out, query);
    }
    if (query->function_count) {
        put_group(out, query);
        put_having(out, query);
        put_columns(out, query);
        put_order(out, query);
        return;
    }
    if (!one_channel) {
        put_order(out, query);
    }
    buffer_printf(out, "{'$project': {'_id': 0%s}},", query->per_sensor ? "" : ", 'sensor_id': 0");
}

void mongodb_render(struct connection *connection, const struct query *query)
{
    struct buffer *out = &connection->statement;
    out->size = 0;
    buffer_printf(out, "{'aggregate': 'sensor_data', 'pipeline': [");
    put_stages(out, connection->target, query);
    out->size--;
    /* Else the first batch ends after 101 documents. */
    buffer_printf(out, "], 'cursor': {'batchSize': %" PRId32 "}}", INT32_MAX);
    for (char *quote = out->data; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
}
