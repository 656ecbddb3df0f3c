/* The life of a connection, and what all drivers need from its socket. */
#ifndef TSBENCH_CONNECTION_H
#define TSBENCH_CONNECTION_H

#include "driver.h"

/* NULL, with the cause in `error`, if the database cannot be reached or refuses the login. */
struct connection *connection_open(const struct target *target, nanos timeout, struct error *error);
void connection_close(struct connection *connection);

/* Gives the calls that follow `timeout` to finish, in all. */
void connection_allow(struct connection *connection, nanos timeout);

/* Waits for poll(2) `events` on the socket; fails at the deadline. */
bool connection_wait(struct connection *connection, short events);
bool connection_timed_out(struct connection *connection);

/* Payload so far; that of the TCP socket as the kernel counted it. */
struct traffic connection_traffic(const struct connection *connection);

#endif
