/* Renders a query as InfluxQL. Its columns are the time and the values; the sensor is a tag. */
#ifndef TSBENCH_INFLUXQL_H
#define TSBENCH_INFLUXQL_H

#include "buffer.h"
#include "query.h"

void influxql_render(const struct query *query, struct buffer *out);

#endif
