/* A batch as tablets: for each device its times, and a column of values for each sensor. */
#ifndef TSBENCH_IOTDB_TABLETS_H
#define TSBENCH_IOTDB_TABLETS_H

#include "driver.h"

/* Appends the fields of a TSInsertTabletsReq that follow the session's id. */
void iotdb_put_tablets(const struct target *target, const struct batch *batch, struct buffer *out);

#endif
