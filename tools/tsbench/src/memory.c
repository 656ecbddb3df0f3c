#include "memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void *or_exit(void *memory)
{
    if (!memory) {
        fputs("tsbench: out of memory. Use fewer clients or smaller batches.\n", stderr);
        _exit(EXIT_FAILURE);
    }
    return memory;
}

void *memory_zeroed(size_t count, size_t size)
{
    return or_exit(calloc(count ? count : 1, size));
}

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity) {
        return items;
    }
    const size_t doubled = *capacity * 2 + 16;
    *capacity = needed > doubled ? needed : doubled;
    return or_exit(reallocarray(items, *capacity, size));
}
