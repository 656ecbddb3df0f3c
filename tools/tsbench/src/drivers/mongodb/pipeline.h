/* Renders a query as an `aggregate` command in JSON, over any layout of documents.h. */
#ifndef TSBENCH_MONGODB_PIPELINE_H
#define TSBENCH_MONGODB_PIPELINE_H

#include "driver.h"

/* The fields of an answer's values. Its keys are `time` and `sensor_id`. */
extern const char *const mongodb_value_names[QUERY_MAX_FUNCTIONS];

/* Replaces `connection->statement`. Where layout_fetches(), its answer is the stored seconds. */
void mongodb_render(struct connection *connection, const struct query *query);

#endif
