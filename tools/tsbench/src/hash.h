/* Integer mixers (MurmurHash3's finalisers). Rows and digests depend on them: never change them. */
#ifndef TSBENCH_HASH_H
#define TSBENCH_HASH_H

#include <stdint.h>

static inline uint32_t hash_mix32(uint32_t x)
{
    x = (x ^ (x >> 16U)) * UINT32_C(0x85ebca6b);
    x = (x ^ (x >> 13U)) * UINT32_C(0xc2b2ae35);
    return x ^ (x >> 16U);
}

static inline uint64_t hash_mix64(uint64_t x)
{
    x = (x ^ (x >> 33U)) * UINT64_C(0xff51afd7ed558ccd);
    x = (x ^ (x >> 33U)) * UINT64_C(0xc4ceb9fe1a85ec53);
    return x ^ (x >> 33U);
}

/* The number at position `counter` of the stream named by `key`. */
static inline uint64_t hash_at(uint64_t key, uint64_t counter)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    return hash_mix64(hash_mix64(key + odd) + (counter + 1) * odd);
}

#endif
