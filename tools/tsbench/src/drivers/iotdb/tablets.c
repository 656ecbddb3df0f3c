/*
 * A tablet is a rectangle, with its times ascending. So a batch is cut into strips, each one time
 * of some adjacent sensors of one device, and the strips over the same sensors are stacked. A
 * device has one tablet, unless the batch begins or ends inside it or its readings have gaps.
 */
#include "tablets.h"

#include "decimal.h"
#include "layout.h"
#include "memory.h"
#include "thrift.h"

#include <endian.h>
#include <stdlib.h>

enum { TYPE_DOUBLE = 4 };

struct strip {
    int64_t sensor; /* the first */
    size_t width;
    int64_t time_us;
    const double *values;
    size_t height; /* in a tablet's first strip: how many it has */
};

struct strips {
    struct strip *items;
    size_t count;
    size_t capacity;
};

static int compare_strips(const void *left, const void *right)
{
    const struct strip *a = left;
    const struct strip *b = right;
    if (a->sensor != b->sensor) {
        return a->sensor < b->sensor ? -1 : 1;
    }
    if (a->width != b->width) {
        return a->width < b->width ? -1 : 1;
    }
    return (a->time_us > b->time_us) - (a->time_us < b->time_us);
}

static struct strips cut(const struct batch *batch, int64_t device_sensors)
{
    struct strips strips = {0};
    for (size_t row = 0, end; row < batch->rows; row = end) {
        const int64_t sensor = batch->sensor[row];
        const size_t room = (size_t)(device_sensors - sensor % device_sensors);
        const size_t limit = room < batch->rows - row ? row + room : batch->rows;
        end = row + 1;
        while (end < limit && batch->time_us[end] == batch->time_us[row] &&
               batch->sensor[end] == batch->sensor[end - 1] + 1) {
            end++;
        }
        strips.items =
            memory_grow(strips.items, &strips.capacity, strips.count + 1, sizeof *strips.items);
        strips.items[strips.count++] =
            (struct strip){sensor, end - row, batch->time_us[row], batch->value + row, 0};
    }
    return strips;
}

/* Returns the number of tablets. */
static size_t stack(struct strips *strips)
{
    if (strips->count > 1) {
        qsort(strips->items, strips->count, sizeof *strips->items, compare_strips);
    }
    size_t tablets = 0;
    for (size_t i = 0, first = 0; i < strips->count; i++) {
        if (strips->items[i].sensor != strips->items[first].sensor ||
            strips->items[i].width != strips->items[first].width) {
            first = i;
        }
        tablets += strips->items[first].height++ == 0;
    }
    return tablets;
}

static char *put_32(char *at, size_t number)
{
    return mempcpy(at, &(uint32_t){htobe32((uint32_t)number)}, 4);
}

static char *put_64(char *at, const void *cell)
{
    uint64_t bits;
    memcpy(&bits, cell, sizeof bits);
    return mempcpy(at, &(uint64_t){htobe64(bits)}, sizeof bits);
}

static void advance(struct buffer *out, const char *end)
{
    out->size = (size_t)(end - out->data);
}

/* Each of these writes a tablet's item in one list of the request. */
typedef void item_writer(struct buffer *out, const struct target *target,
                         const struct strip *tablet);

static void put_device(struct buffer *out, const struct target *target, const struct strip *tablet)
{
    char *size =
        buffer_reserve(out, 4 + sizeof "root..d" + strlen(target->database) + DECIMAL_ROOM);
    char *end = stpcpy(stpcpy(stpcpy(size + 4, "root."), target->database), ".d");
    end = decimal_put(end, (uint64_t)(tablet->sensor / iotdb_device_sensors(target)));
    put_32(size, (size_t)(end - size) - 4);
    advance(out, end);
}

static void put_names(struct buffer *out, const struct target *target, const struct strip *tablet)
{
    (void)target;
    char *at = buffer_reserve(out, 5 + tablet->width * (5 + DECIMAL_ROOM));
    *at = THRIFT_STRING;
    at = put_32(at + 1, tablet->width);
    for (size_t i = 0; i < tablet->width; i++) {
        at[4] = 's';
        char *end = decimal_put(at + 5, (uint64_t)tablet->sensor + i);
        put_32(at, (size_t)(end - at) - 4);
        at = end;
    }
    advance(out, at);
}

static void put_values(struct buffer *out, const struct target *target, const struct strip *tablet)
{
    (void)target;
    const size_t width = tablet->width;
    const size_t height = tablet->height;
    char *at = put_32(buffer_reserve(out, 4 + 8 * width * height), 8 * width * height);
    for (size_t column = 0; column < width; column++) {
        for (size_t row = 0; row < height; row++) {
            at = put_64(at, &tablet[row].values[column]);
        }
    }
    advance(out, at);
}

static void put_times(struct buffer *out, const struct target *target, const struct strip *tablet)
{
    (void)target;
    char *at = put_32(buffer_reserve(out, 4 + 8 * tablet->height), 8 * tablet->height);
    for (size_t row = 0; row < tablet->height; row++) {
        at = put_64(at, &tablet[row].time_us);
    }
    advance(out, at);
}

static void put_types(struct buffer *out, const struct target *target, const struct strip *tablet)
{
    (void)target;
    const size_t width = tablet->width;
    char *at = buffer_reserve(out, 5 + 4 * width);
    *at = THRIFT_I32;
    at = put_32(at + 1, width);
    for (size_t i = 0; i < width; i++) {
        at = put_32(at, TYPE_DOUBLE);
    }
    advance(out, at);
}

static void put_height(struct buffer *out, const struct target *target, const struct strip *tablet)
{
    (void)target;
    thrift_put(out, tablet->height, 4);
}

void iotdb_put_tablets(const struct target *target, const struct batch *batch, struct buffer *out)
{
    static const struct {
        enum thrift_type type;
        item_writer *put;
    } lists[] = {{THRIFT_STRING, put_device}, {THRIFT_LIST, put_names}, {THRIFT_STRING, put_values},
                 {THRIFT_STRING, put_times},  {THRIFT_LIST, put_types}, {THRIFT_I32, put_height}};
    struct strips strips = cut(batch, iotdb_device_sensors(target));
    const size_t tablets = stack(&strips);
    int field = 2;
    for (size_t list = 0; list < sizeof lists / sizeof *lists; list++) {
        thrift_put_list(out, field++, lists[list].type, tablets);
        for (size_t i = 0; i < strips.count; i += strips.items[i].height) {
            lists[list].put(out, target, &strips.items[i]);
        }
    }
    thrift_put_number(out, field, THRIFT_BOOL,
                      json_is_true(json_object_get(target->options, "aligned")));
    free(strips.items);
}
