/* A function, since its arguments may be atomic loads, which a macro would do twice. */
#ifndef TSBENCH_LEAST_H
#define TSBENCH_LEAST_H

#include <stdint.h>

static inline int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

#endif
