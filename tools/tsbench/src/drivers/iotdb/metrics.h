/* The DataNode's gauges. No statement reports its size on disk or its work in the background. */
#ifndef TSBENCH_IOTDB_METRICS_H
#define TSBENCH_IOTDB_METRICS_H

#include "driver.h"

/* Appends one row, with a column for each gauge whose name and labels start with `prefix`. */
bool iotdb_read_metrics(struct connection *connection, const char *prefix, json_t *rows);

#endif
