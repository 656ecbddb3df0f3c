/* What InfluxDB 2 offers only through its own HTTP API, as statements for `exec`:
 *
 *   RECREATE BUCKET WITH SHARD SECONDS n   an empty bucket, mapped to a database for InfluxQL
 *   GET /metrics                           one row: each of the bucket's storage metrics, summed
 *   GET /path/name                         one row: a JSON object's fields, as "name.field"
 */
#ifndef TSBENCH_INFLUXDB_API_H
#define TSBENCH_INFLUXDB_API_H

#include "http.h"

bool api_takes(const char *statement);
bool api_exec(struct http *http, const char *statement, json_t *rows);

#endif
