#include "drivers/layout.h"

enum layout layout_of(const struct target *target)
{
    const char *name = json_string_value(json_object_get(target->options, "layout"));
    if (name && strcmp(name, "individual") == 0) {
        return LAYOUT_INDIVIDUAL;
    }
    return name && strcmp(name, "bulk") == 0 ? LAYOUT_BULK : LAYOUT_READINGS;
}

size_t layout_run_end(const struct batch *batch, size_t first, size_t end, int64_t width_us)
{
    const int64_t from_us = batch->time_us[first] - batch->time_us[first] % width_us;
    size_t row = first + 1;
    while (row < end && batch->time_us[row] >= from_us &&
           batch->time_us[row] < from_us + width_us) {
        row++;
    }
    return row;
}

bool layout_answers(struct connection *connection, const struct query *query)
{
    return layout_of(connection->target) != LAYOUT_BULK || !query_is_latest(query) ||
           UNSUPPORTED(&connection->error, "in the bulk layout no index tells which second holds "
                                           "a sensor's latest reading");
}

bool layout_fetches(const struct target *target, const struct query *query)
{
    return layout_of(target) == LAYOUT_BULK && !query->function_count && !query->filter.set;
}

static void add_to_answer(const struct reading_sink *sink, int64_t time_us, int64_t sensor,
                          double value)
{
    const struct query *query = sink->query;
    if (!query->unbounded && (time_us < query->from_us + query->exclusive ||
                              time_us > query->to_us - query->exclusive)) {
        return;
    }
    for (size_t i = 0; i < query->sensor_count; i++) {
        if (query->sensors[i] == sensor) {
            *answer_extend(sink->out, 1) = (struct answer_row){
                .time_us = time_us, .sensor = query->per_sensor ? sensor : 0, .values = {value}};
            return;
        }
    }
}

static void add_to_digest(const struct reading_sink *sink, int64_t time_us, int64_t sensor,
                          double value)
{
    digest_add(sink->out, time_us, sensor, value);
}

struct reading_sink layout_answer_sink(const struct query *query, struct answer *out)
{
    return (struct reading_sink){.take = add_to_answer, .query = query, .out = out};
}

struct reading_sink layout_digest_sink(struct digest *out)
{
    return (struct reading_sink){.take = add_to_digest, .out = out};
}
