/* Rows in columns. A row is always (time, sensor, value). */
#ifndef TSBENCH_BATCH_H
#define TSBENCH_BATCH_H

#include <stddef.h>
#include <stdint.h>

struct batch {
    size_t rows;
    int64_t *time_us;
    int64_t *sensor;
    double *value;
};

struct batch batch_new(size_t capacity);
void batch_free(struct batch *batch);

#endif
