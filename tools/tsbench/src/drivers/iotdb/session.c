#include "session.h"

#include <endian.h>

#define MESSAGE_CALL UINT32_C(0x80010001)

enum { PROTOCOL_V3 = 2 };
/* The defaults of IoTDB's own client, and of its server. */
enum { FETCH_ROWS = 5000, MAX_FRAME_SIZE = 512 * 1024 * 1024 };

/* Leaves room for the frame's size. All but one call take a single struct. */
static struct buffer *begin(struct iotdb *session, enum iotdb_call call)
{
    struct buffer *out = &session->request;
    out->size = 0;
    thrift_put(out, 0, 4);
    thrift_put(out, MESSAGE_CALL, 4);
    thrift_put(out, strlen(iotdb_call_names[call]), 4);
    buffer_append(out, iotdb_call_names[call], strlen(iotdb_call_names[call]));
    thrift_put(out, 0, 4);
    if (call != IOTDB_NEW_STATEMENT) {
        thrift_put_field(out, 1, THRIFT_STRUCT);
    }
    if (call != IOTDB_OPEN_SESSION) {
        thrift_put_number(out, 1, THRIFT_I64, session->session_id);
    }
    return out;
}

static bool receive(struct iotdb *session)
{
    struct buffer *frame = &session->frame;
    uint32_t size;
    if (!stream_read(&session->stream, &size, sizeof size)) {
        return false;
    }
    size = be32toh(size);
    if (size == 0 || size > MAX_FRAME_SIZE) {
        return FAIL(&session->stream.connection.error,
                    "the server announces a reply of %u bytes. Is it IoTDB?", size);
    }
    /* In pieces, so that memory is spent only on bytes that do come. */
    for (frame->size = 0; frame->size < size;) {
        const size_t left = size - frame->size;
        const size_t piece = left < STREAM_BUFFER_SIZE ? left : STREAM_BUFFER_SIZE;
        if (!stream_read(&session->stream, buffer_reserve(frame, piece), piece)) {
            return false;
        }
        frame->size += piece;
    }
    return true;
}

/* Sends the request and the fields in `rest`, and waits for the reply. */
static bool finish(struct iotdb *session, enum iotdb_call call, struct buffer rest,
                   struct iotdb_reply *reply)
{
    struct error *error = &session->stream.connection.error;
    char stops[] = {THRIFT_STOP, THRIFT_STOP};
    struct iovec parts[] = {{session->request.data, session->request.size},
                            {rest.data, rest.size},
                            {stops, call == IOTDB_NEW_STATEMENT ? 1 : 2}};
    const size_t size = parts[0].iov_len - 4 + parts[1].iov_len + parts[2].iov_len;
    if (size > MAX_FRAME_SIZE) {
        return FAIL(error, "a request of %zu MiB is more than IoTDB takes. Lower `batch_size`",
                    size >> 20U);
    }
    memcpy(session->request.data, &(uint32_t){htobe32((uint32_t)size)}, 4);
    return stream_write(&session->stream, parts, 3) && receive(session) &&
           iotdb_parse((struct bytes){.at = session->frame.data, .size = session->frame.size}, call,
                       reply, error);
}

static bool call(struct iotdb *session, enum iotdb_call which, struct iotdb_reply *reply)
{
    return finish(session, which, (struct buffer){0}, reply);
}

bool iotdb_log_in(struct iotdb *session)
{
    const struct target *target = session->stream.connection.target;
    struct iotdb_reply reply;
    struct buffer *out = begin(session, IOTDB_OPEN_SESSION);
    thrift_put_number(out, 1, THRIFT_I32, PROTOCOL_V3);
    thrift_put_text(out, 2, "UTC");
    thrift_put_text(out, 3, target->user);
    thrift_put_text(out, 4, target->password);
    /* A client that does not say so gets the paths of version 0.12, and their quoting. */
    static const char configuration[] = "\13\13\0\0\0\1\0\0\0\7version\0\0\0\5V_1_0";
    thrift_put_field(out, 5, THRIFT_MAP);
    buffer_append(out, configuration, sizeof configuration - 1);
    if (!call(session, IOTDB_OPEN_SESSION, &reply)) {
        return false;
    }
    session->session_id = reply.id;
    begin(session, IOTDB_NEW_STATEMENT);
    if (!call(session, IOTDB_NEW_STATEMENT, &reply)) {
        return false;
    }
    session->statement_id = reply.id;
    return true;
}

bool iotdb_insert(struct iotdb *session, const struct buffer *tablets)
{
    struct iotdb_reply reply;
    begin(session, IOTDB_INSERT);
    return finish(session, IOTDB_INSERT, *tablets, &reply);
}

/* Without it the server would give up after a minute, whatever the workload allows. */
static int64_t timeout_ms(const struct connection *connection)
{
    const nanos left = connection->deadline - clock_now();
    return (left > 0 ? left / NANOS_PER_MS : 0) + 1000;
}

bool iotdb_run(struct iotdb *session, const char *statement, iotdb_visitor *visit, void *context)
{
    struct connection *connection = &session->stream.connection;
    struct iotdb_reply reply;
    struct buffer *out = begin(session, IOTDB_EXECUTE);
    thrift_put_text(out, 2, statement);
    thrift_put_number(out, 3, THRIFT_I64, session->statement_id);
    thrift_put_number(out, 4, THRIFT_I32, FETCH_ROWS);
    thrift_put_number(out, 5, THRIFT_I64, timeout_ms(connection));
    if (!call(session, IOTDB_EXECUTE, &reply)) {
        return false;
    }
    iotdb_rows_begin(&session->rows, &reply);
    const int64_t query_id = reply.id;
    /* The server forgets a query once its last row is fetched, so none needs closing. */
    while (iotdb_rows_read(&session->rows, &reply, visit, context, &connection->error)) {
        if (!reply.more) {
            return true;
        }
        out = begin(session, IOTDB_FETCH);
        thrift_put_text(out, 2, "");
        thrift_put_number(out, 3, THRIFT_I32, FETCH_ROWS);
        thrift_put_number(out, 4, THRIFT_I64, query_id);
        thrift_put_number(out, 5, THRIFT_BOOL, true);
        if (!call(session, IOTDB_FETCH, &reply)) {
            break;
        }
    }
    return false;
}

void iotdb_close(struct iotdb *session)
{
    stream_close(&session->stream);
    buffer_free(&session->request);
    buffer_free(&session->frame);
    iotdb_rows_free(&session->rows);
}
