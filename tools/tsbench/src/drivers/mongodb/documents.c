#include "documents.h"

#include "decimal.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The server takes 100,000 documents and 16 MiB a command; a reading is about 100 bytes at most. */
enum { MOST_READINGS = 100000 };

/* A number as the name of a field. */
struct key {
    char text[DECIMAL_ROOM];
    int size;
};

static struct key key_of(uint64_t number)
{
    struct key key;
    char *end = decimal_put(key.text, number);
    *end = '\0';
    key.size = (int)(end - key.text);
    return key;
}

/* Writes the fields of one document from the rows that begin at `first`, and returns their end. */
typedef size_t document_writer(bson_t *out, const struct batch *batch, size_t first, size_t end);

static size_t put_reading(bson_t *out, const struct batch *batch, size_t first, size_t end)
{
    (void)end;
    BSON_APPEND_INT64(out, "time", batch->time_us[first]);
    BSON_APPEND_INT64(out, "sensor_id", batch->sensor[first]);
    BSON_APPEND_DOUBLE(out, "value", batch->value[first]);
    return first + 1;
}

static size_t put_sample(bson_t *out, const struct batch *batch, size_t first, size_t end)
{
    bson_t channels;
    end = layout_run_end(batch, first, end, 1);
    BSON_APPEND_INT64(out, "time", batch->time_us[first]);
    BSON_APPEND_DOCUMENT_BEGIN(out, "channels", &channels);
    for (size_t i = first; i < end; i++) {
        const struct key key = key_of((uint64_t)batch->sensor[i]);
        bson_append_double(&channels, key.text, key.size, batch->value[i]);
    }
    bson_append_document_end(out, &channels);
    return end;
}

static void put_array(bson_t *out, const char *name, document_writer *put,
                      const struct batch *batch, size_t first, size_t end)
{
    bson_t array;
    BSON_APPEND_ARRAY_BEGIN(out, name, &array);
    for (uint64_t index = 0; first < end; index++) {
        const struct key key = key_of(index);
        bson_t document;
        bson_append_document_begin(&array, key.text, key.size, &document);
        first = put(&document, batch, first, end);
        bson_append_document_end(&array, &document);
    }
    bson_append_array_end(out, &array);
}

static size_t put_second(bson_t *out, const struct batch *batch, size_t first, size_t end)
{
    end = layout_run_end(batch, first, end, US_PER_S);
    BSON_APPEND_INT64(out, "time", layout_second_of(batch->time_us[first]));
    put_array(out, "samples", put_sample, batch, first, end);
    return end;
}

/* An encoded batch is its insert commands, end to end. The server adds each document's _id. */
void mongodb_encode(const struct target *target, const struct batch *batch, struct buffer *out)
{
    static document_writer *const writers[] = {
        [LAYOUT_READINGS] = put_reading,
        [LAYOUT_INDIVIDUAL] = put_sample,
        [LAYOUT_BULK] = put_second,
    };
    buffer_reserve(out, 0);
    uint8_t *bytes = (uint8_t *)out->data;
    bson_writer_t *writer = bson_writer_new(&bytes, &out->capacity, out->size, bson_realloc_ctx, 0);
    for (size_t first = 0, end; first < batch->rows; first = end) {
        end = batch->rows - first < MOST_READINGS ? batch->rows : first + MOST_READINGS;
        bson_t *command;
        bson_t concern;
        bson_writer_begin(writer, &command);
        BSON_APPEND_UTF8(command, "insert", "sensor_data");
        if (json_is_true(json_object_get(target->options, "journaled"))) {
            BSON_APPEND_DOCUMENT_BEGIN(command, "writeConcern", &concern);
            BSON_APPEND_BOOL(&concern, "j", true);
            bson_append_document_end(command, &concern);
        }
        put_array(command, "documents", writers[layout_of(target)], batch, first, end);
        out->size += command->len;
        bson_writer_end(writer);
    }
    bson_writer_destroy(writer);
    out->data = (char *)bytes;
}

static void read_count(const bson_iter_t *fields, void *count)
{
    bson_iter_t field = *fields;
    *(int64_t *)count = bson_iter_find(&field, "n") ? bson_iter_as_int64(&field) : 0;
}

static int64_t count_documents(const bson_t *command)
{
    bson_iter_t array;
    bson_iter_t item;
    int64_t count = 0;
    if (bson_iter_init_find(&array, command, "documents") && bson_iter_recurse(&array, &item)) {
        while (bson_iter_next(&item)) {
            count++;
        }
    }
    return count;
}

bool mongodb_send(struct connection *connection, const struct buffer *encoded, size_t rows)
{
    (void)rows;
    bool ok = true;
    bson_reader_t *commands = bson_reader_new_from_data((uint8_t *)encoded->data, encoded->size);
    for (const bson_t *command = bson_reader_read(commands, NULL); ok && command;
         command = bson_reader_read(commands, NULL)) {
        const int64_t sent = count_documents(command);
        int64_t stored = 0;
        ok = mongodb_run(connection, connection->target->database, command, read_count, &stored) &&
             (stored == sent ||
              FAIL(&connection->error,
                   "the server acknowledged %" PRId64 " of %" PRId64 " documents", stored, sent));
    }
    bson_reader_destroy(commands);
    return ok;
}

double mongodb_number(const bson_iter_t *field)
{
    return BSON_ITER_HOLDS_NUMBER(field) ? bson_iter_as_double(field) : NAN;
}

static void unpack_sample(const bson_iter_t *fields, const struct reading_sink *sink)
{
    int64_t time_us = -1;
    int64_t sensor = -1;
    bson_iter_t channel;
    for (bson_iter_t field = *fields; bson_iter_next(&field);) {
        const char *name = bson_iter_key(&field);
        if (strcmp(name, "time") == 0) {
            time_us = bson_iter_as_int64(&field);
        } else if (strcmp(name, "sensor_id") == 0) {
            sensor = bson_iter_as_int64(&field);
        } else if (strcmp(name, "value") == 0) {
            sink->take(sink, time_us, sensor, mongodb_number(&field));
        } else if (strcmp(name, "channels") == 0 && bson_iter_recurse(&field, &channel)) {
            while (bson_iter_next(&channel)) {
                sink->take(sink, time_us, strtoll(bson_iter_key(&channel), NULL, 10),
                           mongodb_number(&channel));
            }
        }
    }
}

void mongodb_unpack(const bson_iter_t *fields, void *sink)
{
    bson_iter_t samples = *fields;
    bson_iter_t item;
    bson_iter_t sample;
    if (!bson_iter_find(&samples, "samples")) {
        unpack_sample(fields, sink);
    } else if (bson_iter_recurse(&samples, &item)) {
        while (bson_iter_next(&item) && bson_iter_recurse(&item, &sample)) {
            unpack_sample(&sample, sink);
        }
    }
}
