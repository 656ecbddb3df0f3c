/* The timed window: every client from one barrier to its last reply, then the answers' check. */
#ifndef TSBENCH_MEASURE_H
#define TSBENCH_MEASURE_H

#include "point.h"
#include "progress.h"
#include "status.h"

/* Writes ops.csv and answers.jsonl, and adds `groups` and the window's times to `result`. */
void measure_run(const struct point *point, struct progress *progress, json_t *result,
                 struct outcome *outcome);

#endif
