#include "udp.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

/* Fits an Ethernet frame, so that a lost fragment never takes other rows with it. */
enum { DATAGRAM_SIZE = 1400 };

bool udp_open(struct udp *udp, struct connection *connection)
{
    struct sockaddr_storage peer = {0};
    socklen_t size = sizeof peer;
    udp->open = getpeername(connection->socket, (struct sockaddr *)&peer, &size) == 0 &&
                (udp->socket = socket(peer.ss_family, SOCK_DGRAM | SOCK_CLOEXEC, 0)) >= 0;
    return (udp->open && connect(udp->socket, (struct sockaddr *)&peer, size) == 0) ||
           FAIL(&connection->error, "UDP: %s", strerror(errno));
}

bool udp_send(const struct udp *udp, struct connection *connection, const struct buffer *lines)
{
    for (size_t at = 0, size; at < lines->size; at += size) {
        const char *first = lines->data + at;
        size = lines->size - at;
        if (size > DATAGRAM_SIZE) {
            size = (size_t)((const char *)memrchr(first, '\n', DATAGRAM_SIZE) + 1 - first);
        }
        if (send(udp->socket, first, size, 0) < 0) {
            return FAIL(&connection->error, "UDP: %s", strerror(errno));
        }
        connection->traffic.sent += (int64_t)size;
    }
    return true;
}

void udp_close(const struct udp *udp)
{
    if (udp->open) {
        close(udp->socket);
    }
}
