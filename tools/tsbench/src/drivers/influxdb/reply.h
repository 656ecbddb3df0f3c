/* Reads InfluxDB's chunked replies, JSON or MessagePack, as they arrive, without holding them. */
#ifndef TSBENCH_INFLUXDB_REPLY_H
#define TSBENCH_INFLUXDB_REPLY_H

#include "buffer.h"
#include "error.h"
#include "packed.h"

#include <stdint.h>
#include <yajl/yajl_parse.h>

enum { REPLY_MAX_COLUMNS = 64, REPLY_TEXT_SIZE = 512, REPLY_KEY_SIZE = 16, REPLY_DEPTH = 8 };

struct reply_row {
    char series[REPLY_TEXT_SIZE];
    int64_t sensor; /* the series' sensor_id tag; -1 if it has none that we could have written */
    size_t column_count;
    char names[REPLY_MAX_COLUMNS][REPLY_TEXT_SIZE];
    char cells[REPLY_MAX_COLUMNS][REPLY_TEXT_SIZE];
    bool has_null;
    bool packed; /* numbers are then below, not in `cells` */
    int64_t integers[REPLY_MAX_COLUMNS];
    double reals[REPLY_MAX_COLUMNS];
};

typedef bool reply_reader(void *context, const struct reply_row *row, struct error *error);

struct reply {
    yajl_handle parser;
    struct packed packed;
    bool begun;
    reply_reader *read;
    void *context;
    struct error *error;
    size_t depth;
    char keys[REPLY_DEPTH][REPLY_KEY_SIZE]; /* the current key of each open object */
    size_t cell_count;
    bool complete; /* the last result did not announce another */
    struct reply_row row;
};

void reply_begin(struct reply *reply, reply_reader *read, void *context, struct error *error);
bool reply_feed(void *reply, const char *bytes, size_t size);

/* Frees the parser. False if the reply held an error or was cut off. */
bool reply_end(struct reply *reply);

#endif
