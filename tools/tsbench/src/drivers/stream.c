#include "drivers/stream.h"

#include <errno.h>
#include <inttypes.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

/* After a call that failed: waits if the socket was only not ready. */
static bool can_go_on(struct connection *connection, short events)
{
    if (errno == EAGAIN || errno == EINPROGRESS) {
        return connection_wait(connection, events);
    }
    return errno == EINTR || FAIL(&connection->error, "%s", strerror(errno));
}

static bool connect_to(struct connection *connection, const struct addrinfo *address)
{
    connection->socket = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (connection->socket < 0) {
        return FAIL(&connection->error, "%s", strerror(errno));
    }
    const int on = 1;
    setsockopt(connection->socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (connect(connection->socket, address->ai_addr, address->ai_addrlen) != 0 &&
        !can_go_on(connection, POLLOUT)) {
        return false;
    }
    int cause = 0;
    socklen_t size = sizeof cause;
    getsockopt(connection->socket, SOL_SOCKET, SO_ERROR, &cause, &size);
    return cause == 0 || FAIL(&connection->error, "%s", strerror(cause));
}

bool stream_connect(struct stream *stream)
{
    struct connection *connection = &stream->connection;
    char port[24];
    snprintf(port, sizeof port, "%" PRId64, connection->target->port);
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *address = NULL;
    const int cause = getaddrinfo(connection->target->host, port, &hints, &address);
    if (cause != 0) {
        return FAIL(&connection->error, "%s", gai_strerror(cause));
    }
    const bool connected = connect_to(connection, address);
    freeaddrinfo(address);
    return connected;
}

void stream_close(struct stream *stream)
{
    if (stream->connection.socket >= 0) {
        close(stream->connection.socket);
    }
}

bool stream_write(struct stream *stream, struct iovec *parts, size_t count)
{
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = count};
    while (message.msg_iovlen > 0) {
        const ssize_t sent = sendmsg(stream->connection.socket, &message, MSG_NOSIGNAL);
        if (sent < 0) {
            if (!can_go_on(&stream->connection, POLLOUT)) {
                return false;
            }
            continue;
        }
        size_t left = (size_t)sent;
        for (; message.msg_iovlen > 0 && left >= message.msg_iov->iov_len; message.msg_iovlen--) {
            left -= message.msg_iov++->iov_len;
        }
        if (left > 0) {
            message.msg_iov->iov_base = (char *)message.msg_iov->iov_base + left;
            message.msg_iov->iov_len -= left;
        }
    }
    return true;
}

static bool refill(struct stream *stream)
{
    struct connection *connection = &stream->connection;
    /* Waiting first also holds a server that never stops talking to the deadline. */
    while (connection_wait(connection, POLLIN)) {
        const ssize_t got = recv(connection->socket, stream->received, sizeof stream->received, 0);
        if (got > 0) {
            stream->start = 0;
            stream->end = (size_t)got;
            return true;
        }
        if (got == 0) {
            return FAIL(&connection->error, "the server closed the connection");
        }
        if (!can_go_on(connection, POLLIN)) {
            break;
        }
    }
    return false;
}

bool stream_read(struct stream *stream, void *out, size_t size)
{
    for (char *at = out; size > 0;) {
        if (stream->start == stream->end && !refill(stream)) {
            return false;
        }
        const size_t have = stream->end - stream->start;
        const size_t take = have < size ? have : size;
        memcpy(at, stream->received + stream->start, take);
        stream->start += take;
        at += take;
        size -= take;
    }
    return true;
}
