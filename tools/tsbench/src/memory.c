#include "memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

/* getrusage() would also count the pages of the process that started this one. */
size_t memory_peak_kb(void)
{
    static const char key[] = "VmHWM:";
    size_t peak = 0;
    FILE *file = fopen("/proc/self/status", "re");
    if (file) {
        for (char line[256]; !peak && fgets(line, sizeof line, file);) {
            if (strncmp(line, key, sizeof key - 1) == 0) {
                peak = strtoull(line + sizeof key - 1, NULL, 10);
            }
        }
        fclose(file);
    }
    return peak;
}
