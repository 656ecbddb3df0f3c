/* A session with IoTDB: framed Thrift calls, one at a time. */
#ifndef TSBENCH_IOTDB_SESSION_H
#define TSBENCH_IOTDB_SESSION_H

#include "drivers/stream.h"
#include "reply.h"

struct iotdb {
    struct stream stream;
    int64_t session_id;
    int64_t statement_id;
    struct buffer request;
    struct buffer frame;
    struct iotdb_rows rows;
};

bool iotdb_log_in(struct iotdb *session);

/* Sends what iotdb_put_tablets() encoded, without copying it. */
bool iotdb_insert(struct iotdb *session, const struct buffer *tablets);

/* Runs a statement, and hands each row of its result to `visit`, a few thousand to a reply. */
bool iotdb_run(struct iotdb *session, const char *statement, iotdb_visitor *visit, void *context);

void iotdb_close(struct iotdb *session);

#endif
