/* A point from start to end: prepare the table, measure, settle, check. */
#ifndef TSBENCH_RUN_H
#define TSBENCH_RUN_H

#include "point.h"
#include "status.h"

/* Writes its files to the working folder; result.json is the last of them. */
struct outcome run_point(const struct point *point);

#endif
