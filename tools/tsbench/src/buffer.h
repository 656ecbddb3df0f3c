/* Bytes that grow on demand and are reused, so a steady load allocates nothing. */
#ifndef TSBENCH_BUFFER_H
#define TSBENCH_BUFFER_H

#include <stddef.h>

struct buffer {
    char *data;
    size_t size;
    size_t capacity;
};

/* Makes room for `extra` more bytes and returns where they go. The caller advances `size`. */
char *buffer_reserve(struct buffer *buffer, size_t extra);

/* These keep a NUL after the last byte, so `data` can be read as a string. */
void buffer_append(struct buffer *buffer, const void *bytes, size_t size);
void buffer_printf(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Appends a finite number exactly and without an exponent, which not every language reads. */
void buffer_decimal(struct buffer *buffer, double value);

void buffer_free(struct buffer *buffer);

#endif
