#include "buffer.h"

#include "memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *buffer_reserve(struct buffer *buffer, size_t extra)
{
    buffer->data = memory_grow(buffer->data, &buffer->capacity, buffer->size + extra + 1, 1);
    return buffer->data + buffer->size;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
    char *end = buffer_reserve(buffer, size);
    if (size) {
        memcpy(end, bytes, size);
    }
    end[size] = '\0';
    buffer->size += size;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list measure;
    va_list write;
    va_start(measure, format);
    va_copy(write, measure);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, measure);
    vsnprintf(buffer_reserve(buffer, size), size + 1, format, write);
    va_end(write);
    va_end(measure);
    buffer->size += size;
}

void buffer_decimal(struct buffer *buffer, double value)
{
    enum { SMALLEST_DOUBLE_PLACES = 1074 };
    const size_t start = buffer->size;
    for (int places = 1; places <= SMALLEST_DOUBLE_PLACES; places++) {
        buffer->size = start;
        buffer_printf(buffer, "%.*f", places, value);
        if (strtod(buffer->data + start, NULL) == value) {
            return;
        }
    }
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
