#include "reply.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/*
 * How many brackets are open around a value, in
 * {"results": [{"series": [{"name":, "tags": {}, "columns": [], "values": [[]]}], "partial":}]}
 */
enum { IN_REPLY = 1, IN_RESULT = 3, IN_SERIES = 5, IN_LIST = 6, IN_ROW = 7 };

static bool at_key(const struct reply *reply, size_t depth, const char *key)
{
    return strcmp(reply->keys[depth], key) == 0;
}

static void copy_text(char *out, size_t room, const void *text, size_t size)
{
    size = size < room ? size : room - 1;
    memcpy(out, text, size);
    out[size] = '\0';
}

/* Only the spelling that we write counts: "007" is another series than "7". */
static int64_t parse_sensor(const char *text, size_t size)
{
    enum { MOST_DIGITS = 18 };
    if (size == 0 || size > MOST_DIGITS || (size > 1 && text[0] == '0')) {
        return -1;
    }
    int64_t sensor = 0;
    for (size_t i = 0; i < size; i++) {
        if (text[i] < '0' || text[i] > '9') {
            return -1;
        }
        sensor = sensor * 10 + (text[i] - '0');
    }
    return sensor;
}

static bool add_text(struct reply *reply, char (*texts)[REPLY_TEXT_SIZE], size_t *count,
                     const char *text, size_t size)
{
    if (*count >= REPLY_MAX_COLUMNS) {
        return FAIL(reply->error, "the answer has more than %d columns", REPLY_MAX_COLUMNS);
    }
    copy_text(texts[(*count)++], REPLY_TEXT_SIZE, text, size);
    return true;
}

static int on_scalar(void *context, const char *text, size_t size)
{
    struct reply *reply = context;
    struct reply_row *row = &reply->row;
    const size_t depth = reply->depth;
    if (depth == IN_ROW) {
        if (reply->cell_count < REPLY_MAX_COLUMNS) {
            row->integers[reply->cell_count] = -1;
            row->reals[reply->cell_count] = NAN;
        }
        return add_text(reply, row->cells, &reply->cell_count, text, size);
    }
    if (depth == IN_LIST && at_key(reply, IN_SERIES, "columns")) {
        return add_text(reply, row->names, &row->column_count, text, size);
    }
    if (depth == IN_LIST && at_key(reply, IN_LIST, "sensor_id")) {
        row->sensor = parse_sensor(text, size);
    } else if (depth == IN_SERIES && at_key(reply, depth, "name")) {
        copy_text(row->series, sizeof row->series, text, size);
    } else if ((depth == IN_REPLY || depth == IN_RESULT) && at_key(reply, depth, "error")) {
        return FAIL(reply->error, "%.*s", (int)size, text);
    }
    return true;
}

static int on_number(void *context, int64_t integer, double real)
{
    struct reply *reply = context;
    const bool ok = on_scalar(context, "", 0);
    if (ok && reply->depth == IN_ROW) {
        reply->row.integers[reply->cell_count - 1] = integer;
        reply->row.reals[reply->cell_count - 1] = real;
    }
    return ok;
}

static int on_integer(void *context, long long value)
{
    return on_number(context, value, NAN);
}

static int on_real(void *context, double value)
{
    return on_number(context, -1, value);
}

static int on_string(void *context, const unsigned char *text, size_t size)
{
    return on_scalar(context, (const char *)text, size);
}

static int on_null(void *context)
{
    struct reply *reply = context;
    reply->row.has_null = true;
    return on_scalar(context, "", 0);
}

static int on_boolean(void *context, int value)
{
    struct reply *reply = context;
    if (reply->depth == IN_RESULT && at_key(reply, IN_RESULT, "partial")) {
        reply->complete = !value;
    }
    const char *text = value ? "true" : "false";
    return on_scalar(context, text, strlen(text));
}

static int on_key(void *context, const unsigned char *text, size_t size)
{
    struct reply *reply = context;
    copy_text(reply->keys[reply->depth], REPLY_KEY_SIZE, text, size);
    return true;
}

static int on_open(void *context)
{
    struct reply *reply = context;
    if (++reply->depth == REPLY_DEPTH) {
        return FAIL(reply->error, "the answer is nested too deeply");
    }
    reply->keys[reply->depth][0] = '\0';
    if (reply->depth == IN_ROW) {
        reply->cell_count = 0;
        reply->row.has_null = false;
    } else if (reply->depth == IN_SERIES) {
        reply->row.series[0] = '\0';
        reply->row.sensor = -1;
        reply->row.column_count = 0;
    } else if (reply->depth == IN_RESULT) {
        reply->complete = true;
    }
    return true;
}

static int on_close(void *context)
{
    struct reply *reply = context;
    if (reply->depth-- != IN_ROW) {
        return true;
    }
    if (reply->cell_count != reply->row.column_count) {
        return FAIL(reply->error, "a row has %zu cells for %zu columns", reply->cell_count,
                    reply->row.column_count);
    }
    return reply->read(reply->context, &reply->row, reply->error);
}

void reply_begin(struct reply *reply, reply_reader *read, void *context, struct error *error)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_scalar, /* which yajl calls in place of the next two */
        .yajl_integer = on_integer,
        .yajl_double = on_real,
        .yajl_string = on_string,
        .yajl_start_map = on_open,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_open,
        .yajl_end_array = on_close,
    };
    reply->read = read;
    reply->context = context;
    reply->error = error;
    reply->depth = 0;
    reply->complete = reply->begun = reply->row.packed = false;
    packed_begin(&reply->packed, &callbacks, reply);
    reply->parser = yajl_alloc(&callbacks, NULL, reply);
    yajl_config(reply->parser, yajl_allow_multiple_values, 1);
}

bool reply_feed(void *reply, const char *bytes, size_t size)
{
    struct reply *self = reply;
    if (size && !self->begun) {
        self->begun = true;
        self->row.packed = packed_starts(bytes[0]);
    }
    if (self->row.packed) {
        return packed_feed(&self->packed, bytes, size) ||
               FAIL(self->error, "the answer is not MessagePack");
    }
    return yajl_parse(self->parser, (const unsigned char *)bytes, size) == yajl_status_ok ||
           FAIL(self->error, "the answer is not JSON");
}

bool reply_end(struct reply *reply)
{
    const bool whole =
        !error_is_set(reply->error) &&
        (reply->row.packed || yajl_complete_parse(reply->parser) == yajl_status_ok) &&
        reply->depth == 0 && reply->complete;
    yajl_free(reply->parser);
    return whole || FAIL(reply->error, "the answer was cut off");
}
