#include "api.h"

#include <stdlib.h>

static const char GET[] = "GET ";
static const char RECREATE[] = "RECREATE BUCKET WITH SHARD SECONDS ";
static const char METRICS[] = "/metrics";
/* Metrics have a line per shard, and these replies are held whole. */
static const size_t LARGEST_REPLY = (size_t)64 * 1024 * 1024;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool api_takes(const char *statement)
{
    return starts_with(statement, GET) || starts_with(statement, RECREATE);
}

struct gathering {
    struct buffer text;
    struct error *error;
};

static bool gather(void *context, const char *bytes, size_t size)
{
    struct gathering *reply = context;
    buffer_append(&reply->text, bytes, size);
    return reply->text.size <= LARGEST_REPLY || FAIL(reply->error, "the reply is too long");
}

/* Returns the reply's object, or NULL with the error set. Takes `body` over. */
static json_t *call(struct http *http, const char *method, const char *path, json_t *body,
                    long expected)
{
    struct gathering reply = {.error = &http->connection.error};
    struct buffer sent = {0};
    char *text = body ? json_dumps(body, JSON_COMPACT) : NULL;
    buffer_printf(&sent, "%s", text ? text : "");
    json_t *answer = NULL;
    if (http_request(http, method, path, &sent, expected, gather, &reply)) {
        answer =
            reply.text.size ? json_loadb(reply.text.data, reply.text.size, 0, NULL) : json_object();
        if (!answer) {
            error_set(reply.error, "the reply to %s is not JSON", path);
        }
    }
    free(text);
    json_decref(body);
    buffer_free(&sent);
    buffer_free(&reply.text);
    return answer;
}

static bool done(json_t *answer)
{
    json_decref(answer);
    return answer != NULL;
}

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Appends the id of our bucket, if there is one. */
static bool find_bucket(struct http *http, struct buffer *id)
{
    json_t *list = call(http, "GET", "/api/v2/buckets?limit=100", NULL, HTTP_OK);
    const json_t *buckets = json_object_get(list, "buckets");
    for (size_t i = 0; i < json_array_size(buckets); i++) {
        const json_t *bucket = json_array_get(buckets, i);
        if (strcmp(text_of(bucket, "name"), http->connection.target->database) == 0) {
            http_escape(http, text_of(bucket, "id"), id);
            break;
        }
    }
    return done(list);
}

/* This deletes its mapping too. */
static bool delete_bucket(struct http *http)
{
    struct buffer path = {0};
    buffer_printf(&path, "/api/v2/buckets/");
    const size_t without_id = path.size;
    const bool ok =
        find_bucket(http, &path) &&
        (path.size == without_id || done(call(http, "DELETE", path.data, NULL, HTTP_NO_CONTENT)));
    buffer_free(&path);
    return ok;
}

static bool create_bucket(struct http *http, const char *organisation, json_int_t shard_seconds)
{
    const char *name = http->connection.target->database;
    json_t *wish =
        json_pack("{ss ss s[{ss si sI}]}", "orgID", organisation, "name", name, "retentionRules",
                  "type", "expire", "everySeconds", 0, "shardGroupDurationSeconds", shard_seconds);
    json_t *bucket = call(http, "POST", "/api/v2/buckets", wish, HTTP_CREATED);
    if (!bucket) {
        return false;
    }
    json_t *mapping =
        json_pack("{ss ss ss ss sb}", "orgID", organisation, "bucketID", text_of(bucket, "id"),
                  "database", name, "retention_policy", "autogen", "default", true);
    json_decref(bucket);
    return done(call(http, "POST", "/api/v2/dbrps", mapping, HTTP_CREATED));
}

static bool recreate(struct http *http, json_int_t shard_seconds)
{
    json_t *list = call(http, "GET", "/api/v2/orgs", NULL, HTTP_OK);
    const char *organisation = text_of(json_array_get(json_object_get(list, "orgs"), 0), "id");
    const bool ok = list && delete_bucket(http) && create_bucket(http, organisation, shard_seconds);
    json_decref(list);
    return ok;
}

/* A line is `name{labels} value`, and a value may have an exponent. */
static void add_metric(json_t *sums, const char *line, const char *label)
{
    const char *value = strrchr(line, ' ');
    if (starts_with(line, "storage_") && strstr(line, label) && value) {
        const size_t length = strcspn(line, "{ ");
        char *name = strndup(line, length);
        const double sum = json_real_value(json_object_get(sums, name));
        json_object_set_new(sums, name, json_real(sum + strtod(value, NULL)));
        free(name);
    }
}

/* Those of deleted buckets linger, and are left out. A bucket without a shard gives no row. */
static bool get_metrics(struct http *http, json_t *rows)
{
    struct gathering reply = {.error = &http->connection.error};
    struct buffer label = {0};
    buffer_printf(&label, "bucket=\"");
    const bool ok =
        find_bucket(http, &label) &&
        http_request(http, "GET", METRICS, &(struct buffer){0}, HTTP_OK, gather, &reply);
    buffer_printf(&label, "\"");
    json_t *sums = json_object();
    char *rest = ok ? reply.text.data : NULL;
    while (rest) {
        add_metric(sums, strsep(&rest, "\n"), label.data);
    }
    if (json_object_get(sums, "storage_tsm_files_total")) {
        json_t *row = json_object();
        const char *name;
        json_t *sum;
        json_object_foreach (sums, name, sum) {
            json_object_set_new(row, name, json_sprintf("%.0f", json_real_value(sum)));
        }
        json_array_append_new(rows, row);
    }
    json_decref(sums);
    buffer_free(&label);
    buffer_free(&reply.text);
    return ok;
}

static bool get_fields(struct http *http, const char *path, json_t *rows)
{
    json_t *answer = call(http, "GET", path, NULL, HTTP_OK);
    const char *name = strrchr(path, '/') + 1;
    json_t *inner = json_object_get(answer, name);
    json_t *row = json_object();
    struct buffer column = {0};
    const char *field;
    json_t *value;
    json_object_foreach (inner ? inner : answer, field, value) {
        char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
        column.size = 0;
        buffer_printf(&column, "%s.%s", name, field);
        json_object_set_new(row, column.data,
                            json_is_string(value) ? json_incref(value) : json_string(text));
        free(text);
    }
    json_array_append_new(rows, row);
    buffer_free(&column);
    return done(answer);
}

bool api_exec(struct http *http, const char *statement, json_t *rows)
{
    if (starts_with(statement, RECREATE)) {
        return recreate(http, strtoll(statement + strlen(RECREATE), NULL, 10));
    }
    const char *path = statement + strlen(GET);
    if (path[0] != '/') {
        return FAIL(&http->connection.error, "'%s' names no path", statement);
    }
    return strcmp(path, METRICS) == 0 ? get_metrics(http, rows) : get_fields(http, path, rows);
}
