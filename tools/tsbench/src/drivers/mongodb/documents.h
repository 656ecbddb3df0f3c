/*
 * The documents of the collection sensor_data, by layout:
 *
 *   readings    {time, sensor_id, value}
 *   individual  {time, channels: {"SENSOR": value, ...}}
 *   bulk        {time, samples: [{time, channels}, ...]}, whose own time is a second's start
 *
 * A time is an integer of microseconds, since a BSON date holds only milliseconds.
 */
#ifndef TSBENCH_MONGODB_DOCUMENTS_H
#define TSBENCH_MONGODB_DOCUMENTS_H

#include "drivers/layout.h"
#include "link.h"

void mongodb_encode(const struct target *target, const struct batch *batch, struct buffer *out);
bool mongodb_send(struct connection *connection, const struct buffer *encoded, size_t rows);

/* Hands the readings of a document of any layout to a `struct reading_sink`. */
mongodb_reader mongodb_unpack;

/* NaN for what is not a number, which no check accepts. */
double mongodb_number(const bson_iter_t *field);

#endif
