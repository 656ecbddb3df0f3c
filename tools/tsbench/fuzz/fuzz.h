/* What a fuzz target defines, and what it may use. */
#ifndef TSBENCH_FUZZ_H
#define TSBENCH_FUZZ_H

#include "connection.h"

/* Each target's own: parses the input, frees everything, and says whether it was accepted. */
bool fuzz_one(const char *data, size_t size);

/*
 * Connects a driver to a server that says `data` and hangs up, and makes one call. The first byte
 * picks it: 'w' writes a batch, 'r' asks for raw rows, 'b' for buckets with two functions, 's'
 * scans, and '0', '1'... run that entry of `statements`, which ends with NULL. A capital letter
 * takes the bulk layout. Over HTTP, each request gets the bytes up to the next 0xC1, which neither
 * UTF-8 nor MessagePack's tags use.
 */
bool fuzz_driver(const char *name, const char *const *statements, const char *data, size_t size);

/* The same without the login, for a target that stands in for a driver's library. */
bool fuzz_logged_in(const char *name, const char *const *statements, const char *data, size_t size);

/* What such a target has not yet played of the input. */
size_t fuzz_bytes_left(void);

/*
 * Takes a byte that holds a size, and so many more. They come in a block of their own, with a NUL
 * after them, which the caller frees. NULL for the size 255, and at the end.
 */
char *fuzz_piece(size_t *size);

#endif
