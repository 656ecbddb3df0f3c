#include "batch.h"

#include "memory.h"

#include <stdlib.h>

struct batch batch_new(size_t capacity)
{
    return (struct batch){
        .time_us = memory_zeroed(capacity, sizeof(int64_t)),
        .sensor = memory_zeroed(capacity, sizeof(int64_t)),
        .value = memory_zeroed(capacity, sizeof(double)),
    };
}

void batch_free(struct batch *batch)
{
    free(batch->time_us);
    free(batch->sensor);
    free(batch->value);
    *batch = (struct batch){0};
}
