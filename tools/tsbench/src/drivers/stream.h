/* A buffered TCP stream on a connection's socket, for protocols that no library speaks for us. */
#ifndef TSBENCH_STREAM_H
#define TSBENCH_STREAM_H

#include "connection.h"

#include <sys/uio.h>

enum { STREAM_BUFFER_SIZE = 65536 };

struct stream {
    struct connection connection;
    size_t start;
    size_t end;
    char received[STREAM_BUFFER_SIZE];
};

bool stream_connect(struct stream *stream);
void stream_close(struct stream *stream);

/* Sends every part without copying it. `parts` is used up. */
bool stream_write(struct stream *stream, struct iovec *parts, size_t count);

/* Reads exactly `size` bytes. */
bool stream_read(struct stream *stream, void *out, size_t size);

#endif
