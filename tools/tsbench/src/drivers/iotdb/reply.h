/* IoTDB's replies, parsed in memory. No length or index in them is trusted. */
#ifndef TSBENCH_IOTDB_REPLY_H
#define TSBENCH_IOTDB_REPLY_H

#include "error.h"
#include "thrift.h"

enum iotdb_call {
    IOTDB_OPEN_SESSION,
    IOTDB_NEW_STATEMENT,
    IOTDB_INSERT,
    IOTDB_EXECUTE,
    IOTDB_FETCH,
    IOTDB_CALLS
};

extern const char *const iotdb_call_names[IOTDB_CALLS];

/* Points into the bytes that it was parsed from. */
struct iotdb_reply {
    int64_t id;          /* of the session, statement or query that the call made */
    bool timeless;       /* the rows' times mean nothing */
    bool more;           /* further rows wait to be fetched */
    size_t column_count; /* without the time */
    struct bytes names;  /* a string for each column */
    struct bytes places; /* a 32-bit number for each column: its place in a block */
    size_t block_count;
    struct bytes blocks; /* a string for each */
};

/* Parses a frame's content. Fails also if the server reports a failure, of the whole or a part. */
bool iotdb_parse(struct bytes in, enum iotdb_call call, struct iotdb_reply *out,
                 struct error *error);

struct iotdb_cell {
    enum { IOTDB_NULL, IOTDB_INTEGER, IOTDB_REAL, IOTDB_TEXT } kind;
    int64_t integer;
    double real; /* of an integer too */
    struct bytes text;
};

/* A statement's result, a row at a time. It starts zeroed, and is reused. */
struct iotdb_rows {
    bool timeless;
    size_t count; /* of columns */
    struct iotdb_column {
        const char *name;
        size_t place;
        struct iotdb_cell cell; /* in the row being visited */
    } *columns;
    size_t capacity;
    struct buffer names;
    struct iotdb_vector *vectors;
    size_t vector_capacity;
};

typedef bool iotdb_visitor(void *context, int64_t time_us, const struct iotdb_rows *rows,
                           struct error *error);

/* Takes the columns from a statement's first reply. */
void iotdb_rows_begin(struct iotdb_rows *rows, const struct iotdb_reply *reply);
/* Hands each row of that reply, or of a later one, to `visit`. */
bool iotdb_rows_read(struct iotdb_rows *rows, const struct iotdb_reply *reply, iotdb_visitor *visit,
                     void *context, struct error *error);
void iotdb_rows_free(struct iotdb_rows *rows);

#endif
