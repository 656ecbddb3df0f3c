#include "oplog.h"

#include "output.h"

#include <inttypes.h>

static const char NAME[] = "ops.csv";

bool oplog_open(struct oplog *log, struct error *error)
{
    log->epoch_offset = clock_epoch_offset();
    log->file = output_open(NAME, error);
    if (log->file) {
        fputs("operation,client,index,start_us,latency_ms,service_ms,rows,outcome,warmup\n",
              log->file);
    }
    return log->file != NULL;
}

int64_t oplog_epoch_us(const struct oplog *log, nanos when)
{
    return (when + log->epoch_offset) / NANOS_PER_US;
}

void oplog_add(struct oplog *log, const struct operation *operation)
{
    /* A failed operation has no latency. */
    char times[96] = ",";
    if (operation->ok) {
        const nanos latency = operation->answered - operation->due;
        const nanos service = operation->answered - operation->sent;
        snprintf(times, sizeof times, "%" PRId64 ".%06" PRId64 ",%" PRId64 ".%06" PRId64,
                 latency / NANOS_PER_MS, latency % NANOS_PER_MS, service / NANOS_PER_MS,
                 service % NANOS_PER_MS);
    }
    fprintf(log->file, "%s,%" PRId64 ",%" PRId64 ",%" PRId64 ",%s,%" PRId64 ",%s,%d\n",
            operation->name, operation->client, operation->index,
            oplog_epoch_us(log, operation->due), times, operation->ok ? operation->rows : 0,
            operation->ok ? "ok" : "error", operation->warmup);
}

bool oplog_close(struct oplog *log, struct error *error)
{
    return output_close(log->file, NAME, error);
}
