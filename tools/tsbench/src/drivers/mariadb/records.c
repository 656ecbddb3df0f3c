#include "records.h"

#include "decimal.h"
#include "link.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    /* Keeps a bulk row far below the size of a packet. */
    MOST_READINGS = 100000,
    EPOCH_DAY = 719468, /* 1970-01-01, counted from March of the year 0 */
};

/* An encoded batch is an array of these, bound where it lies; in the bulk layout, a statement. */
struct reading {
    MYSQL_TIME time;
    int64_t sensor;
    double value;
};

static MYSQL_TIME datetime_of(int64_t time_us)
{
    const time_t seconds = time_us / US_PER_S;
    struct tm parts = {0};
    gmtime_r(&seconds, &parts);
    return (MYSQL_TIME){
        .year = (unsigned)parts.tm_year + 1900,
        .month = (unsigned)parts.tm_mon + 1,
        .day = (unsigned)parts.tm_mday,
        .hour = (unsigned)parts.tm_hour,
        .minute = (unsigned)parts.tm_min,
        .second = (unsigned)parts.tm_sec,
        .second_part = (unsigned long)(time_us % US_PER_S),
        .time_type = MYSQL_TIMESTAMP_DATETIME,
    };
}

void mariadb_put_time(struct buffer *out, const struct target *target, int64_t time_us)
{
    (void)target;
    char text[CLOCK_TEXT_ROOM];
    buffer_printf(out, "TIMESTAMP '%s'", clock_text(text, time_us));
}

int64_t mariadb_read_time(const char *text)
{
    static const char shape[] = "0000-00-00 00:00:00.000000";
    int parts[7] = {0};
    for (size_t i = 0, part = 0; i < sizeof shape; i++) {
        if (shape[i] == '0' && text[i] >= '0' && text[i] <= '9') {
            parts[part] = parts[part] * 10 + (text[i] - '0');
        } else if (shape[i] == text[i]) {
            part++;
        } else {
            return -1;
        }
    }
    /* Not timegm(), which takes a lock that all clients share. Years start in March here. */
    const int64_t year = parts[0] - (parts[1] <= 2);
    const int64_t day_of_year = (153 * ((parts[1] + 9) % 12) + 2) / 5 + parts[2] - 1;
    const int64_t days = year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - EPOCH_DAY;
    return (((days * 24 + parts[3]) * 60 + parts[4]) * 60 + parts[5]) * US_PER_S + parts[6];
}

static void put_second(const struct batch *batch, size_t first, size_t end, struct buffer *out)
{
    const int64_t second_us = layout_second_of(batch->time_us[first]);
    mariadb_put_time(out, NULL, second_us);
    buffer_append(out, ",'", 2);
    char *at = buffer_reserve(out, (end - first) * (2 * DECIMAL_ROOM + DECIMAL_REAL_ROOM));
    for (size_t i = first; i < end; i++) {
        *at++ = i == first ? '[' : ',';
        *at++ = '[';
        at = decimal_put(at, (uint64_t)(batch->time_us[i] - second_us));
        *at++ = ',';
        at = decimal_put(at, (uint64_t)batch->sensor[i]);
        *at++ = ',';
        at = decimal_put_real(at, batch->value[i]);
        *at++ = ']';
    }
    out->size = (size_t)(at - out->data);
    buffer_append(out, "]'", 2);
}

static void encode_seconds(const struct batch *batch, struct buffer *out)
{
    buffer_printf(out, "INSERT INTO sensor_data (time, readings) VALUES ");
    for (size_t first = 0, end; first < batch->rows; first = end) {
        end = batch->rows - first < MOST_READINGS ? batch->rows : first + MOST_READINGS;
        end = layout_run_end(batch, first, end, US_PER_S);
        buffer_printf(out, "%s(", first ? "," : "");
        put_second(batch, first, end, out);
        buffer_append(out, ")", 1);
    }
}

void mariadb_encode(const struct target *target, const struct batch *batch, struct buffer *out)
{
    if (layout_of(target) == LAYOUT_BULK) {
        encode_seconds(batch, out);
        return;
    }
    struct reading *readings = (void *)buffer_reserve(out, batch->rows * sizeof *readings);
    for (size_t first = 0, end; first < batch->rows; first = end) {
        end = layout_run_end(batch, first, batch->rows, 1);
        const MYSQL_TIME time = datetime_of(batch->time_us[first]);
        for (size_t i = first; i < end; i++) {
            readings[i] = (struct reading){time, batch->sensor[i], batch->value[i]};
        }
    }
    out->size += batch->rows * sizeof *readings;
}

bool mariadb_send(struct connection *connection, const struct buffer *encoded, size_t rows)
{
    if (layout_of(connection->target) == LAYOUT_BULK) {
        return mariadb_run(connection, encoded->data, NULL, NULL);
    }
    struct reading *first = (void *)encoded->data;
    MYSQL_BIND columns[] = {
        {.buffer_type = MYSQL_TYPE_DATETIME, .buffer = &first->time},
        {.buffer_type = MYSQL_TYPE_LONGLONG, .buffer = &first->sensor},
        {.buffer_type = MYSQL_TYPE_DOUBLE, .buffer = &first->value},
    };
    return mariadb_insert(connection,
                          "INSERT INTO sensor_data (time, sensor_id, value) VALUES (?, ?, ?)",
                          columns, sizeof *first, rows);
}

/* Steps over `mark`, if that comes next. */
static bool skip(char **at, char mark)
{
    *at += strspn(*at, " ");
    const bool there = **at == mark;
    *at += there;
    return there;
}

/* Not with jansson, whose four allocations a reading would count as the layout's cost. */
bool mariadb_unpack(int64_t second_us, char *json, const struct reading_sink *sink)
{
    char *at = json;
    if (!skip(&at, '[')) {
        return false;
    }
    for (bool first = true; !skip(&at, ']'); first = false) {
        if (!(first || skip(&at, ',')) || !skip(&at, '[')) {
            return false;
        }
        const int64_t offset_us = strtoll(at, &at, 10);
        const int64_t sensor = skip(&at, ',') ? strtoll(at, &at, 10) : -1;
        const double value = skip(&at, ',') ? strtod(at, &at) : NAN;
        if (!skip(&at, ']') || offset_us < 0 || offset_us >= US_PER_S) {
            return false;
        }
        sink->take(sink, second_us + offset_us, sensor, value);
    }
    return true;
}
