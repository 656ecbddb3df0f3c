/*
 * The rows of the table sensor_data. They are (time, sensor_id, value), or in the bulk layout
 * (time, readings): a second, and the JSON array [[microseconds into it, sensor, value], ...].
 */
#ifndef TSBENCH_MARIADB_RECORDS_H
#define TSBENCH_MARIADB_RECORDS_H

#include "drivers/layout.h"

void mariadb_encode(const struct target *target, const struct batch *batch, struct buffer *out);
bool mariadb_send(struct connection *connection, const struct buffer *encoded, size_t rows);

/* Appends a DATETIME(6) literal. */
void mariadb_put_time(struct buffer *out, const struct target *target, int64_t time_us);

/* Reads a DATETIME(6) as the server prints it; -1 for anything else. */
int64_t mariadb_read_time(const char *text);

/* False if `json` is not such an array. */
bool mariadb_unpack(int64_t second_us, char *json, const struct reading_sink *sink);

#endif
