/* Thrift's binary protocol, as far as IoTDB's calls need it. Numbers are big-endian. */
#ifndef TSBENCH_THRIFT_H
#define TSBENCH_THRIFT_H

#include "buffer.h"

#include <stdbool.h>
#include <stdint.h>

enum thrift_type {
    THRIFT_STOP = 0,
    THRIFT_BOOL = 2,
    THRIFT_BYTE = 3,
    THRIFT_DOUBLE = 4,
    THRIFT_I16 = 6,
    THRIFT_I32 = 8,
    THRIFT_I64 = 10,
    THRIFT_STRING = 11,
    THRIFT_STRUCT = 12,
    THRIFT_MAP = 13,
    THRIFT_SET = 14,
    THRIFT_LIST = 15,
};

/* A field's number and type as one value, so that a known number of another type is skipped. */
#define THRIFT_FIELD(number, type) ((type) * 65536 + (number))

enum { THRIFT_MAX_DEPTH = 16 };

/* Appends the low `size` bytes of a number. */
void thrift_put(struct buffer *out, uint64_t number, size_t size);
void thrift_put_field(struct buffer *out, int number, enum thrift_type type);
/* A field of a type with a fixed size. */
void thrift_put_number(struct buffer *out, int number, enum thrift_type type, int64_t value);
void thrift_put_text(struct buffer *out, int number, const char *text);
/* The head of a field that is a list; its items follow. */
void thrift_put_list(struct buffer *out, int number, enum thrift_type item, size_t count);

/* Bytes that are yet to be read. A read past their end yields zeros, and leaves them `broken`. */
struct bytes {
    const char *at;
    size_t size;
    bool broken;
};

void bytes_break(struct bytes *in);
struct bytes bytes_take(struct bytes *in, size_t size);
/* An unsigned number of up to 8 bytes. */
uint64_t bytes_number(struct bytes *in, size_t size);

struct bytes thrift_string(struct bytes *in);
/* The next THRIFT_FIELD of a struct, or 0 at its end. */
int thrift_field(struct bytes *in);
/* The length of a list, which is at most the number of bytes left. */
size_t thrift_list(struct bytes *in, enum thrift_type item);
/* Passes over the value of a field. */
void thrift_skip(struct bytes *in, int field);

#endif
