/* A common start for the clients of several hosts, through two files in the working folder. */
#ifndef TSBENCH_GATE_H
#define TSBENCH_GATE_H

#include "clock.h"
#include "error.h"

/* Creates `ready`, waits for `start` to hold a time since the epoch, and sleeps until then. */
bool gate_await(nanos timeout, struct error *error);

#endif
