/* What a fuzz target defines, and what it may use. */
#ifndef TSBENCH_FUZZ_H
#define TSBENCH_FUZZ_H

#include <stdbool.h>
#include <stddef.h>

/* Each target's own: parses the input, frees everything, and says whether it was accepted. */
bool fuzz_one(const char *data, size_t size);

/*
 * Connects a driver to a server that says `data` and hangs up, and makes one call. The first byte
 * picks it: 'w' writes a batch, 'r' asks for raw rows, 'b' for buckets with two functions, 's'
 * scans, and '0', '1'... run that entry of `statements`, which ends with NULL. Over HTTP, each
 * request gets the bytes up to the next 0xC1, which neither UTF-8 nor MessagePack's tags use.
 */
bool fuzz_driver(const char *name, const char *const *statements, const char *data, size_t size);

#endif
