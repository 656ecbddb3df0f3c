/* Line protocol in datagrams, to the number of the HTTP port. Nothing is acknowledged. */
#ifndef TSBENCH_INFLUXDB_UDP_H
#define TSBENCH_INFLUXDB_UDP_H

#include "connection.h"

struct udp {
    bool open;
    int socket;
};

/* To the peer of the connection's own socket. */
bool udp_open(struct udp *udp, struct connection *connection);
bool udp_send(const struct udp *udp, struct connection *connection, const struct buffer *lines);
void udp_close(const struct udp *udp);

#endif
