/* Allocation that ends the process when memory runs out: no result is better than half of one. */
#ifndef TSBENCH_MEMORY_H
#define TSBENCH_MEMORY_H

#include <stddef.h>

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns `items` with room for at least `needed` of them, updating `*capacity`. */
void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

/* The most that this process has had resident so far; 0 if the system does not say. */
size_t memory_peak_kb(void);

#endif
