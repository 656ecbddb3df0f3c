/* ClickHouse's native protocol, uncompressed, at revision 54412: servers since 18.16 speak it. */
#ifndef TSBENCH_CLICKHOUSE_NATIVE_H
#define TSBENCH_CLICKHOUSE_NATIVE_H

#include "drivers/stream.h"

enum { NATIVE_MAX_COLUMNS = 64 };

enum native_kind { NATIVE_SIGNED, NATIVE_UNSIGNED, NATIVE_REAL, NATIVE_TEXT };

struct native_column {
    struct buffer name;
    struct buffer type;
    enum native_kind kind;
    bool plain;          /* the cells are as they were on the wire */
    struct buffer nulls; /* of a Nullable column, a byte a row; else empty */
    struct buffer cells; /* 8 bytes a number; text as NUL-terminated strings, end to end */
};

struct native_block {
    size_t rows;
    size_t column_count;
    struct native_column columns[NATIVE_MAX_COLUMNS];
};

struct native {
    struct stream stream;
    struct buffer packet;
    struct buffer text;
    struct native_block block; /* the last one received */
};

enum native_reply { NATIVE_BLOCK, NATIVE_END, NATIVE_FAILED };

bool native_log_in(struct native *native);
bool native_send_query(struct native *native, const char *statement);

/* Reads on to the next block of data, or to the end of the reply. */
enum native_reply native_receive(struct native *native);

/*
 * Sends the rows of an INSERT and ends it. `cells` holds a column after a column, 8 bytes a cell,
 * for the columns that the server announced in `native->block`.
 */
bool native_send_rows(struct native *native, const char *cells, size_t rows);

void native_close(struct native *native);

#endif
