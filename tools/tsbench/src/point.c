#include "point.h"

#include "memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* With these, no sum or product of times, rows and operations overflows 64 bits. */
#define MAX_TIME_US (INT64_C(1) << 53)
#define MAX_ROWS (INT64_C(1) << 53)
enum { MAX_CLIENTS = 4096, MAX_BATCH_SIZE = 1U << 24U, MAX_QUERY_SENSORS = 10000 };
enum { MAX_WEIGHT = 1000000, MAX_ENTRIES = 1000, MAX_LAG_TICKS = 100000 };

/* Reading goes on after a fault, with harmless values; `error` keeps the first one. */
static int64_t integer_or(const json_t *object, const char *key, int64_t fallback, int64_t min,
                          int64_t max, struct error *error)
{
    const json_t *field = json_object_get(object, key);
    const int64_t value = field ? json_integer_value(field) : fallback;
    if ((field && !json_is_integer(field)) || value < min || value > max) {
        error_set(error, "'%s' must be a whole number from %" PRId64 " to %" PRId64, key, min, max);
        return min;
    }
    return value;
}

static int64_t integer(const json_t *object, const char *key, int64_t min, int64_t max,
                       struct error *error)
{
    return integer_or(object, key, min - 1, min, max, error);
}

static const char *text(const json_t *object, const char *key, struct error *error)
{
    const char *value = json_string_value(json_object_get(object, key));
    if (!value) {
        error_set(error, "'%s' must be text", key);
    }
    return value ? value : "";
}

/* Names go into CSV and JSON as they are. */
static const char *name(const json_t *object, const char *key, struct error *error)
{
    const char *value = text(object, key, error);
    if (value[strspn(value, "abcdefghijklmnopqrstuvwxyz0123456789_-.")] != '\0') {
        error_set(error, "'%s' may hold only lower-case letters, digits and _-.", key);
    }
    return value;
}

static bool flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static nanos duration(const json_t *object, const char *key, int64_t fallback_ms,
                      struct error *error)
{
    return integer_or(object, key, fallback_ms, 0, INT64_C(1) << 40, error) * NANOS_PER_MS;
}

static struct range range(const json_t *object, const char *key, struct error *error)
{
    struct range out = {0};
    json_t *field = json_object_get(object, key);
    out.set = field != NULL;
    if (field && json_unpack(field, "[FF!]", &out.min, &out.max) != 0) {
        error_set(error, "'%s' must be [min, max]", key);
    }
    return out;
}

static char *read_password(const char *path, struct error *error)
{
    enum { ROOM = 1024 };
    char *password = memory_zeroed(ROOM, 1);
    FILE *file = path ? fopen(path, "re") : NULL;
    if (file) {
        char *newline = fgets(password, ROOM, file) ? strchr(password, '\n') : NULL;
        if (newline) {
            *newline = '\0';
        }
        fclose(file);
    } else if (path) {
        error_set(error, "%s: %s", path, strerror(errno));
    }
    return password;
}

static void parse_target(const json_t *json, struct point *point, struct error *error)
{
    struct target *target = &point->target;
    const char *driver = text(json, "driver", error);
    target->driver = driver_find(driver);
    if (!target->driver) {
        error_set(error, "there is no driver '%s'", driver);
    }
    target->options = json_object_get(json, "options");
    target->lossy = flag(point->json, "lossy");
    point->statements = json_object_get(json, "statements");
    if (!point->dry_run) {
        target->host = text(json, "host", error);
        target->port = integer(json, "port", 1, UINT16_MAX, error);
        target->user = text(json, "user", error);
        target->database = text(json, "database", error);
        target->password =
            read_password(json_string_value(json_object_get(json, "password_file")), error);
    }
}

static struct source open_recording(const json_t *json, struct error *error)
{
    struct source source = {.sensors = 1, .ticks = 1, .interval_us = 1};
    struct buffer path = {0};
    buffer_printf(&path, "%s/%s", text(json, "folder", error), name(json, "file", error));
    const int64_t laps = integer_or(json, "repeat_time", 1, 1, MAX_ROWS, error);
    const int64_t copies = integer_or(json, "repeat_sensors", 1, 1, INT32_MAX, error);
    source.recording = error_is_set(error) ? NULL : recording_open(path.data, laps, copies, error);
    if (source.recording) {
        source.sensors = recording_sensors(source.recording);
        source.ticks = recording_ticks(source.recording);
    }
    buffer_free(&path);
    return source;
}

static struct source parse_dataset(const json_t *json, struct error *error)
{
    if (json_object_get(json, "file")) {
        return open_recording(json, error);
    }
    struct source source = {
        .seed = (uint64_t)integer(json, "seed", 0, INT64_MAX, error),
        .sensors = integer(json, "sensors", 1, INT32_MAX, error),
        .start_us = integer(json, "start_us", 0, MAX_TIME_US, error),
        .interval_us = integer(json, "interval_us", 1, MAX_TIME_US, error),
    };
    source.burst = integer_or(json, "burst", 1, 1, source.interval_us, error);
    if (source.burst > 1) {
        source.gap_us =
            integer(json, "gap_us", 1, (source.interval_us - 1) / (source.burst - 1), error);
    }
    if (json_object_get(json, "values")) {
        source.waveform = waveform_find(text(json, "values", error));
        if (source.waveform == WAVEFORM_KINDS) {
            error_set(error, "'values' must name a waveform");
        }
    }
    const int64_t by_time = MAX_TIME_US / source.interval_us * source.burst;
    const int64_t by_rows = MAX_ROWS / source.sensors;
    source.ticks = integer(json, "ticks", 1, by_time < by_rows ? by_time : by_rows, error);
    return source;
}

static int64_t parse_device_sensors(const json_t *json, const struct source *source,
                                    struct error *error)
{
    const int64_t sensors = integer_or(json, "device_sensors", 0, 0, source->sensors, error);
    if (sensors && source->sensors % sensors) {
        error_set(error, "'device_sensors' must divide 'sensors'");
    }
    return sensors;
}

static void parse_sensors(const json_t *json, const struct source *source, struct query *query,
                          struct error *error)
{
    const json_t *list = json_object_get(json, "sensors");
    if (!json_is_array(list)) {
        const int64_t most =
            source->sensors < MAX_QUERY_SENSORS ? source->sensors : MAX_QUERY_SENSORS;
        query->sensor_count = (size_t)integer(json, "sensors", 1, most, error);
        return;
    }
    query->sensor_count = json_array_size(list);
    if (query->sensor_count < 1 || query->sensor_count > MAX_QUERY_SENSORS) {
        error_set(error, "'sensors' must list from 1 to %d ids", MAX_QUERY_SENSORS);
        return;
    }
    int64_t *sensors = memory_zeroed(query->sensor_count, sizeof *sensors);
    query->sensors = sensors;
    for (size_t i = 0; i < query->sensor_count; i++) {
        const json_t *id = json_array_get(list, i);
        sensors[i] = json_is_integer(id) ? json_integer_value(id) : -1;
        bool valid = sensors[i] >= 0;
        for (size_t earlier = 0; earlier < i; earlier++) {
            valid = valid && sensors[earlier] != sensors[i];
        }
        if (!valid) {
            error_set(error, "'sensors' must list distinct ids from 0 up");
        }
    }
}

static void parse_functions(const json_t *list, struct query *query, struct error *error)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *wanted = json_string_value(json_array_get(list, i));
        int kind = 0;
        while (wanted && kind < FUNCTION_KINDS && strcmp(query_function_names[kind], wanted) != 0) {
            kind++;
        }
        if (!wanted || kind == FUNCTION_KINDS || i == QUERY_MAX_FUNCTIONS) {
            error_set(error, "'functions' must list at most %d known functions",
                      QUERY_MAX_FUNCTIONS);
            return;
        }
        query->functions[query->function_count++] = (enum function)kind;
    }
}

/* Unless the entry says how to search, that is up to the target's layout. */
static enum cycle_search parse_search(const json_t *json, const struct target *target,
                                      struct error *error)
{
    const json_t *name = json_object_get(json, "search");
    name = name ? name : json_object_get(target->options, "cycle_search");
    const enum cycle_search search =
        json_is_string(name) ? cycle_search_find(json_string_value(name)) : CYCLE_QUERIES;
    if (search == CYCLE_SEARCHES) {
        error_set(error, "'search' must be queries, fetch or angle_first");
    }
    return search;
}

static struct mix_entry parse_entry(const json_t *json, const struct point *point,
                                    struct error *error)
{
    struct mix_entry entry = {
        .name = name(json, "name", error),
        .type = name(json, "type", error),
        .weight = integer_or(json, "weight", 1, 1, MAX_WEIGHT, error),
        .window_us = integer(json, "window_us", 0, MAX_TIME_US, error),
        .recent_us = integer_or(json, "recent_us", 0, 0, MAX_TIME_US, error),
        .aligned = flag(json, "aligned"),
        .cycle = flag(json, "cycle"),
        .search = parse_search(json, &point->target, error),
        .statement = json_string_value(json_object_get(json, "statement")),
        .unchecked = flag(json, "unchecked"),
        .shape =
            {
                .unbounded = flag(json, "unbounded"),
                .rollup = flag(json, "rollup"),
                .exclusive = flag(json, "exclusive"),
                .filter = range(json, "filter", error),
                .bucket_us = integer_or(json, "bucket_us", 0, 0, MAX_TIME_US, error),
                .per_sensor = flag(json, "per_sensor"),
                .outside = range(json, "outside", error),
                .difference = flag(json, "difference"),
                .descending = flag(json, "descending"),
                .limit = integer_or(json, "limit", 0, 0, MAX_ROWS, error),
            },
    };
    struct query *query = &entry.shape;
    parse_sensors(json, &point->source, query, error);
    parse_functions(json_object_get(json, "functions"), query, error);
    if (!query->function_count &&
        (!query->per_sensor || query->bucket_us || query->outside.set || query->difference)) {
        error_set(error, "a query without functions is per sensor, and has no groups");
    }
    if (query->difference &&
        (query->sensor_count != 2 || query->per_sensor || query->outside.set)) {
        error_set(error, "a difference takes two sensors and gives one series");
    }
    if ((entry.aligned && (!query->bucket_us || !entry.window_us || query->unbounded)) ||
        (query->rollup && (!entry.aligned || query->filter.set || query->difference ||
                           query_fewest_readings(query) > 1))) {
        error_set(error, "a rollup answers unfiltered queries over a window of whole buckets");
    }
    if ((entry.cycle && (query->function_count || entry.statement)) ||
        (entry.unchecked && !entry.statement) || (query->unbounded && query->exclusive)) {
        error_set(error, "the keys of query '%s' contradict each other", entry.name);
    }
    return entry;
}

static void parse_readers(const json_t *json, const struct point *point, struct group *group,
                          struct error *error)
{
    const json_t *entries = json_object_get(json, "mix");
    struct mix *mix = &group->mix;
    group->warm = flag(json, "warm");
    mix->key = (uint64_t)integer(json, "key", 0, INT64_MAX, error);
    mix->entry_count = json_array_size(entries);
    mix->entries = memory_zeroed(mix->entry_count, sizeof *mix->entries);
    for (size_t i = 0; i < mix->entry_count; i++) {
        mix->entries[i] = parse_entry(json_array_get(entries, i), point, error);
    }
    if (!mix->entry_count || mix->entry_count > MAX_ENTRIES) {
        error_set(error, "'mix' must list from 1 to %d queries", MAX_ENTRIES);
    }
}

static void parse_lateness(json_t *json, struct delivery *delivery, struct error *error)
{
    double share;
    double ticks;
    if (json_unpack(json, "{sF sF!}", "share", &share, "ticks", &ticks) == 0 && share > 0 &&
        share <= 1 && ticks >= 1 && ticks <= MAX_LAG_TICKS) {
        delivery_delay(delivery, share, ticks);
    } else {
        error_set(error, "'late' takes a 'share' up to 1, and from 1 to %d 'ticks'", MAX_LAG_TICKS);
    }
}

static struct delivery parse_delivery(const json_t *json, const struct point *point,
                                      struct error *error)
{
    const struct source *source = &point->source;
    struct delivery delivery = {.rows = integer(json, "rows", 1, source_rows(source), error)};
    if (!json_object_get(json, "timestamps")) {
        delivery.batch_size = integer(json, "batch_size", 1, MAX_BATCH_SIZE, error);
        delivery.first_row = integer_or(json, "first_row", 0, 0, delivery.rows - 1, error);
        return delivery;
    }
    const int64_t sensors = point->target.device_sensors;
    delivery.device_sensors = sensors ? sensors : source->sensors;
    delivery.timestamps =
        integer(json, "timestamps", 1, MAX_BATCH_SIZE / delivery.device_sensors, error);
    delivery.batch_size = delivery.timestamps * delivery.device_sensors;
    if (source->recording || delivery.rows % source->sensors) {
        error_set(error, "batches by device need whole ticks of generated rows");
    }
    if (json_object_get(json, "late")) {
        parse_lateness(json_object_get(json, "late"), &delivery, error);
    }
    return delivery;
}

static struct group parse_group(const json_t *json, const struct point *point, struct error *error)
{
    struct group group = {.clients = integer(json, "clients", 1, MAX_CLIENTS, error)};
    group.first_client = integer_or(json, "first_client", 0, 0, group.clients - 1, error);
    const int64_t rest = group.clients - group.first_client;
    group.local_clients = integer_or(json, "local_clients", rest, 1, rest, error);
    group.warmup = integer_or(json, "warmup", 0, 0, MAX_ROWS, error);
    group.rate = json_number_value(json_object_get(json, "rate"));

    int64_t most = MAX_ROWS;
    const json_t *write = json_object_get(json, "write");
    group.writes = write != NULL;
    if (write) {
        group.delivery = parse_delivery(write, point, error);
        most = error_is_set(error) ? 1 : delivery_batches(&group.delivery, &point->source);
    } else {
        parse_readers(json_object_get(json, "read"), point, &group, error);
    }
    group.first_operation = integer_or(json, "first_operation", 0, 0, most - 1, error);
    most -= group.first_operation;
    group.operations = integer_or(json, "operations", write ? most : 0, 1, most, error);

    const double work = (double)group.operations * (double)(write ? group.delivery.batch_size : 1);
    if (group.rate < 0 || (group.rate > 0 && work / group.rate > INT32_MAX)) {
        error_set(error, "'rate' is too low for the group to finish");
    }
    return group;
}

static void check_groups(const struct point *point, struct error *error)
{
    const struct group *writers = point_writers(point);
    for (size_t i = 0; i < point->group_count; i++) {
        const struct group *group = &point->groups[i];
        if (group->writes && group != writers) {
            error_set(error, "only one group may write, or keys would repeat");
        }
        if (!group->writes && point->dry_run) {
            error_set(error, "a dry run cannot query");
        }
        if (!group->writes && writers && (group->warm || group->warmup)) {
            error_set(error, "readers beside writers cannot warm up: the rows are not there yet");
        }
    }
}

bool point_parse(json_t *json, struct point *point, struct error *error)
{
    enum { DEFAULT_TIMEOUT_MS = 120000 };
    *point = (struct point){.json = json, .dry_run = flag(json, "dry_run")};
    integer(json, "format", POINT_FORMAT, POINT_FORMAT, error);
    parse_target(json_object_get(json, "target"), point, error);
    point->source = parse_dataset(json_object_get(json, "dataset"), error);
    point->target.device_sensors =
        parse_device_sensors(json_object_get(json, "dataset"), &point->source, error);
    point->unsupported = json_string_value(json_object_get(json, "unsupported"));
    point->await_start = flag(json, "await_start");
    point->describe = flag(json, "describe");
    point->guard = duration(json, "guard_ms", 0, error);

    const json_t *timeouts = json_object_get(json, "timeouts");
    point->timeouts.operation = duration(timeouts, "operation_ms", DEFAULT_TIMEOUT_MS, error);
    point->timeouts.settle = duration(timeouts, "settle_ms", DEFAULT_TIMEOUT_MS, error);
    point->timeouts.check = duration(timeouts, "check_ms", DEFAULT_TIMEOUT_MS, error);

    const json_t *table = json_object_get(json, "table");
    point->reuse = flag(table, "reuse");
    point->reset = flag(table, "reset");
    point->table_rows = integer_or(table, "rows", 0, 0, source_rows(&point->source), error);
    point->settle = point->table_rows || flag(table, "settle");

    const json_t *groups = json_object_get(json, "groups");
    point->group_count = json_array_size(groups);
    point->groups = memory_zeroed(point->group_count, sizeof *point->groups);
    for (size_t i = 0; i < point->group_count; i++) {
        point->groups[i] = parse_group(json_array_get(groups, i), point, error);
    }
    check_groups(point, error);
    return !error_is_set(error);
}

void point_free(struct point *point)
{
    for (size_t i = 0; i < point->group_count; i++) {
        struct mix *mix = &point->groups[i].mix;
        for (size_t entry = 0; entry < mix->entry_count; entry++) {
            free((void *)mix->entries[entry].shape.sensors);
        }
        free(mix->entries);
        delivery_free(&point->groups[i].delivery);
    }
    free(point->groups);
    if (point->source.recording) {
        recording_close(point->source.recording);
    }
    free(point->target.password);
    json_decref(point->json);
    *point = (struct point){0};
}

const struct group *point_writers(const struct point *point)
{
    for (size_t i = 0; i < point->group_count; i++) {
        if (point->groups[i].writes) {
            return &point->groups[i];
        }
    }
    return NULL;
}
