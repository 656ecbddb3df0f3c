#include "metrics.h"

#include "drivers/stream.h"
#include "memory.h"

#include <stdlib.h>

enum { MAX_HEAD_SIZE = 4096, MAX_PAGE_SIZE = 64 * 1024 * 1024 };

/* One fixed request does not justify making every client of IoTDB need an HTTP library. */
static bool fetch(struct stream *stream, struct buffer *page)
{
    char request[] = "GET /metrics HTTP/1.0\r\n\r\n";
    if (!stream_connect(stream) ||
        !stream_write(stream, &(struct iovec){request, sizeof request - 1}, 1)) {
        return false;
    }
    char head[MAX_HEAD_SIZE] = {0};
    for (size_t size = 0; size + 1 < sizeof head && !strstr(head, "\r\n\r\n"); size++) {
        if (!stream_read(stream, head + size, 1)) {
            return false;
        }
    }
    static const char key[] = "\r\ncontent-length:";
    const char *length = strcasestr(head, key);
    const size_t size = length ? strtoull(length + sizeof key - 1, NULL, 10) : SIZE_MAX;
    if (strncmp(head + strlen("HTTP/1.1"), " 200", 4) != 0 || size > MAX_PAGE_SIZE) {
        return FAIL(&stream->connection.error, "the reply is not a page of metrics");
    }
    buffer_reserve(page, size)[size] = '\0';
    return stream_read(stream, page->data, size);
}

/* A line is a name with its labels, a space, and a number that may have an exponent. */
static json_t *gauges_in(char *page, const char *prefix)
{
    json_t *row = json_object();
    for (char *line; (line = strsep(&page, "\n"));) {
        char *value = strrchr(line, ' ');
        if (value && strncmp(line, prefix, strlen(prefix)) == 0) {
            *value = '\0';
            json_object_set_new(row, line, json_sprintf("%.17g", strtod(value + 1, NULL)));
        }
    }
    return row;
}

bool iotdb_read_metrics(struct connection *connection, const char *prefix, json_t *rows)
{
    struct target target = *connection->target;
    target.port = json_integer_value(json_object_get(target.options, "metrics_port"));
    struct stream *stream = memory_zeroed(1, sizeof *stream);
    stream->connection =
        (struct connection){.target = &target, .deadline = connection->deadline, .socket = -1};
    struct buffer page = {0};
    const bool ok = fetch(stream, &page) ||
                    FAIL(&connection->error, "cannot read IoTDB's metrics from port %d: %s",
                         (int)target.port, stream->connection.error.text);
    if (ok) {
        json_array_append_new(rows, gauges_in(page.data, prefix));
    }
    buffer_free(&page);
    stream_close(stream);
    free(stream);
    return ok;
}
