#include "connection.h"

#include "memory.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>

struct connection *connection_open(const struct target *target, nanos timeout, struct error *error)
{
    struct connection *connection = memory_zeroed(1, target->driver->connection_size);
    connection->target = target;
    connection->socket = -1;
    connection_allow(connection, timeout);
    if (target->driver->connect(connection)) {
        return connection;
    }
    error_set(error, "cannot connect to %s:%" PRId64 ": %s", target->host, target->port,
              connection->error.text);
    connection_close(connection);
    return NULL;
}

void connection_close(struct connection *connection)
{
    if (connection) {
        connection->target->driver->close(connection);
        buffer_free(&connection->statement);
        free(connection);
    }
}

void connection_allow(struct connection *connection, nanos timeout)
{
    connection->deadline = clock_now() + timeout;
}

bool connection_timed_out(struct connection *connection)
{
    return FAIL(&connection->error, "timed out waiting for the server. If it is only slow, raise "
                                    "`timeouts` in the workload");
}

bool connection_wait(struct connection *connection, short events)
{
    for (nanos left; (left = connection->deadline - clock_now()) > 0;) {
        struct pollfd socket = {.fd = connection->socket, .events = events};
        const struct timespec timeout = {left / NANOS_PER_S, left % NANOS_PER_S};
        const int ready = ppoll(&socket, 1, &timeout, NULL);
        if (ready > 0) {
            return true;
        }
        if (ready < 0 && errno != EINTR) {
            return FAIL(&connection->error, "poll: %s", strerror(errno));
        }
    }
    return connection_timed_out(connection);
}

struct traffic connection_traffic(const struct connection *connection)
{
    struct tcp_info info = {0};
    socklen_t size = sizeof info;
    if (!connection) {
        return (struct traffic){0};
    }
    struct traffic traffic = connection->traffic;
    if (getsockopt(connection->socket, IPPROTO_TCP, TCP_INFO, &info, &size) == 0) {
        traffic.sent += (int64_t)info.tcpi_bytes_acked;
        traffic.received += (int64_t)info.tcpi_bytes_received;
    }
    return traffic;
}
