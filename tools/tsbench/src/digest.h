/*
 * A fingerprint of a set of rows that does not depend on their order: the count, and a wrapping sum
 * of a hash of each row. The hash is chained, so a value under the wrong sensor or time shows.
 */
#ifndef TSBENCH_DIGEST_H
#define TSBENCH_DIGEST_H

#include "hash.h"
#include "source.h"

#include <string.h>

struct digest {
    uint64_t rows;
    uint64_t sum;
    const struct source *origin; /* if set, rows that it lacks are counted as `strangers` */
    uint64_t strangers;
};

/* The salt makes this a function that some servers have built in (see a role's `digest`). */
static inline uint64_t digest_mix(uint64_t x)
{
    return hash_mix64(x ^ UINT64_C(0x4cf2d2baae6da887));
}

static inline void digest_add(struct digest *digest, int64_t time_us, int64_t sensor, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    digest->rows++;
    digest->strangers += digest->origin && !source_holds(digest->origin, time_us, sensor, value);
    digest->sum += digest_mix(digest_mix(digest_mix((uint64_t)time_us) ^ (uint64_t)sensor) ^ bits);
}

/* The digest of the first `rows` rows of a source. */
struct digest digest_of_source(const struct source *source, int64_t rows);

#endif
