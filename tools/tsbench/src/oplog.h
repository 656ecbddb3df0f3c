/* ops.csv: a line for every operation, streamed to disk so that memory stays flat. */
#ifndef TSBENCH_OPLOG_H
#define TSBENCH_OPLOG_H

#include "clock.h"
#include "error.h"

#include <stdio.h>

struct oplog {
    FILE *file;
    nanos epoch_offset;
};

struct operation {
    const char *name;
    int64_t client;
    int64_t index;
    bool warmup;
    bool ok;
    int64_t rows;
    nanos due; /* equals `sent` unless there is a timetable */
    nanos sent;
    nanos answered;
};

bool oplog_open(struct oplog *log, struct error *error);

/* Safe to call from any thread. */
void oplog_add(struct oplog *log, const struct operation *operation);

bool oplog_close(struct oplog *log, struct error *error);

/* A monotonic reading as microseconds since the Unix epoch. */
int64_t oplog_epoch_us(const struct oplog *log, nanos when);

#endif
