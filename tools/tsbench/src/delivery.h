/* Which rows each batch of a load holds. Delivery only reorders: the rows stay the same. */
#ifndef TSBENCH_DELIVERY_H
#define TSBENCH_DELIVERY_H

#include "source.h"

/*
 * Batch k is the k-th run of `batch_size` rows from `first_row`. With `timestamps`, it is what
 * device k % devices sends in its (k / devices)-th period of so many ticks: a late reading comes
 * in the period of its tick plus its lag, and the last period takes all that are left.
 */
struct delivery {
    int64_t first_row;
    int64_t rows; /* the table then holds the source's first so many */
    int64_t batch_size;

    int64_t timestamps;
    int64_t device_sensors;
    double late_share;
    int64_t longest_lag;
    double *lag_at_most; /* the chance of each lag, and of all shorter ones */
};

/* A client's scratch space. */
struct parcel {
    struct batch batch;
    size_t capacity;
    struct arrival *arrivals;
    size_t arrival_capacity;
};

/* Makes `share` of the readings late, by 1 tick plus a Poisson number: `mean_lag` on average. */
void delivery_delay(struct delivery *delivery, double share, double mean_lag);
void delivery_free(struct delivery *delivery);

int64_t delivery_batches(const struct delivery *delivery, const struct source *source);

/* How many ticks are complete once the first so many batches are in. */
int64_t delivery_ticks(const struct delivery *delivery, const struct source *source,
                       int64_t batches);

/* With late readings, a batch may be empty. */
void delivery_fill(const struct delivery *delivery, const struct source *source, int64_t index,
                   struct parcel *out);

void parcel_free(struct parcel *parcel);

#endif
