#include "thrift.h"

#include <endian.h>
#include <string.h>

/* 0 for a type whose values differ in size. */
static size_t size_of(uint64_t type)
{
    static const size_t sizes[] = {[THRIFT_BOOL] = 1, [THRIFT_BYTE] = 1, [THRIFT_DOUBLE] = 8,
                                   [THRIFT_I16] = 2,  [THRIFT_I32] = 4,  [THRIFT_I64] = 8};
    return type <= THRIFT_I64 ? sizes[type] : 0;
}

void thrift_put(struct buffer *out, uint64_t number, size_t size)
{
    const uint64_t big = htobe64(number);
    buffer_append(out, (const char *)&big + sizeof big - size, size);
}

void thrift_put_field(struct buffer *out, int number, enum thrift_type type)
{
    thrift_put(out, type, 1);
    thrift_put(out, (uint64_t)number, 2);
}

void thrift_put_number(struct buffer *out, int number, enum thrift_type type, int64_t value)
{
    thrift_put_field(out, number, type);
    thrift_put(out, (uint64_t)value, size_of(type));
}

void thrift_put_text(struct buffer *out, int number, const char *text)
{
    thrift_put_field(out, number, THRIFT_STRING);
    thrift_put(out, strlen(text), 4);
    buffer_append(out, text, strlen(text));
}

void thrift_put_list(struct buffer *out, int number, enum thrift_type item, size_t count)
{
    thrift_put_field(out, number, THRIFT_LIST);
    thrift_put(out, item, 1);
    thrift_put(out, count, 4);
}

void bytes_break(struct bytes *in)
{
    *in = (struct bytes){.at = "", .broken = true};
}

struct bytes bytes_take(struct bytes *in, size_t size)
{
    if (size > in->size) {
        bytes_break(in);
        return *in;
    }
    const struct bytes taken = {in->at, size, in->broken};
    in->at += size;
    in->size -= size;
    return taken;
}

uint64_t bytes_number(struct bytes *in, size_t size)
{
    const struct bytes taken = bytes_take(in, size);
    uint64_t number = 0;
    for (size_t i = 0; i < taken.size; i++) {
        number = number << 8U | (uint8_t)taken.at[i];
    }
    return number;
}

struct bytes thrift_string(struct bytes *in)
{
    return bytes_take(in, bytes_number(in, 4));
}

int thrift_field(struct bytes *in)
{
    const int type = (int)bytes_number(in, 1);
    return type == THRIFT_STOP ? 0 : THRIFT_FIELD((int)bytes_number(in, 2), type);
}

size_t thrift_list(struct bytes *in, enum thrift_type item)
{
    const uint64_t type = bytes_number(in, 1);
    const size_t count = bytes_number(in, 4);
    if (type != item || count > in->size) {
        bytes_break(in);
        return 0;
    }
    return count;
}

static void skip(struct bytes *in, uint64_t type, int depth)
{
    if (size_of(type)) {
        bytes_take(in, size_of(type));
    } else if (type == THRIFT_STRING) {
        thrift_string(in);
    } else if (type < THRIFT_STRUCT || type > THRIFT_LIST || depth > THRIFT_MAX_DEPTH) {
        bytes_break(in);
    } else if (type == THRIFT_STRUCT) {
        for (int field; (field = thrift_field(in));) {
            skip(in, (uint64_t)field >> 16U, depth + 1);
        }
    } else {
        const uint64_t key = type == THRIFT_MAP ? bytes_number(in, 1) : THRIFT_STOP;
        const uint64_t item = bytes_number(in, 1);
        for (uint64_t left = bytes_number(in, 4); left > 0 && !in->broken; left--) {
            if (type == THRIFT_MAP) {
                skip(in, key, depth + 1);
            }
            skip(in, item, depth + 1);
        }
    }
}

void thrift_skip(struct bytes *in, int field)
{
    skip(in, (uint64_t)field >> 16U, 0);
}
