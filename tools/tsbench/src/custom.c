#include "custom.h"

#include "clock.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char *spelled(const json_t *spelling, const char *key, const char *fallback)
{
    const char *text = json_string_value(json_object_get(spelling, key));
    return text ? text : fallback;
}

/* Appends a pattern with its one {place} filled. */
static void put_filled(struct buffer *out, const char *pattern, const char *filling)
{
    const size_t before = strcspn(pattern, "{");
    const char *after = strchr(pattern + before, '}');
    buffer_printf(out, "%.*s%s%s", (int)before, pattern, filling, after ? after + 1 : "");
}

static void put_time(struct buffer *out, const json_t *spelling, int64_t time_us)
{
    const char *pattern = spelled(spelling, "time", "{us}");
    char text[CLOCK_TEXT_ROOM];
    if (strstr(pattern, "{iso}")) {
        clock_text(text, time_us);
    } else {
        snprintf(text, sizeof text, "%" PRId64, time_us);
    }
    put_filled(out, pattern, text);
}

static void put_sensors(struct buffer *out, const json_t *spelling, const struct query *query)
{
    struct buffer all = {0};
    for (size_t i = 0; i < query->sensor_count; i++) {
        char id[24];
        snprintf(id, sizeof id, "%" PRId64, query->sensors[i]);
        buffer_printf(&all, "%s", i ? spelled(spelling, "joint", ", ") : "");
        put_filled(&all, spelled(spelling, "sensor", "{id}"), id);
    }
    put_filled(out, spelled(spelling, "sensors", "{all}"), all.size ? all.data : "");
    buffer_free(&all);
}

static bool is(const char *word, size_t size, const char *name)
{
    return size == strlen(name) && memcmp(word, name, size) == 0;
}

static void put_word(struct buffer *out, const char *word, size_t size, const json_t *spelling,
                     const struct query *query)
{
    if (is(word, size, ":from") || is(word, size, ":to")) {
        put_time(out, spelling, word[1] == 'f' ? query->from_us : query->to_us);
    } else if (is(word, size, ":from_us") || is(word, size, ":to_us")) {
        buffer_printf(out, "%" PRId64, word[1] == 'f' ? query->from_us : query->to_us);
    } else if (is(word, size, ":sensors")) {
        put_sensors(out, spelling, query);
    } else if (is(word, size, ":sensor")) {
        buffer_printf(out, "%" PRId64, query->sensors[0]);
    } else {
        buffer_append(out, word, size);
    }
}

/* The size of the next piece: a quoted text, a comment, a word after colons, or a character. */
static size_t piece_size(const char *text)
{
    if (*text == '\'') {
        const size_t inner = strcspn(text + 1, "'");
        return 1 + inner + (text[1 + inner] != '\0');
    }
    if (strncmp(text, "--", 2) == 0) {
        return strcspn(text, "\n");
    }
    size_t size = strspn(text, ":");
    while (size && (isalnum((unsigned char)text[size]) || text[size] == '_')) {
        size++;
    }
    return size ? size : 1;
}

void custom_render(const char *statement, const json_t *spelling, const struct query *query,
                   struct buffer *out)
{
    out->size = 0;
    buffer_append(out, "", 0);
    for (size_t size; *statement; statement += size) {
        size = piece_size(statement);
        put_word(out, statement, size, spelling, query);
    }
}

/* ISO 8601 as servers print it: with a space or a T, and without a zone in UTC. */
static bool parse_time(const char *text, int64_t *time_us)
{
    struct tm parts = {0};
    const char *at = strptime(text, "%Y-%m-%d", &parts);
    if (at && (*at == ' ' || *at == 'T')) {
        at = strptime(at + 1, "%H:%M:%S", &parts);
    }
    int64_t fraction = 0;
    if (at && *at == '.') {
        for (int64_t unit = US_PER_S / 10; isdigit((unsigned char)*++at); unit /= 10) {
            fraction += unit * (*at - '0');
        }
    }
    struct tm zone = {0};
    if (at && *at) {
        at = strptime(at, "%z", &zone);
    }
    *time_us = ((int64_t)timegm(&parts) - zone.tm_gmtoff) * US_PER_S + fraction;
    return at && !*at;
}

json_t *custom_cell(json_t *text)
{
    const char *start = json_is_string(text) ? json_string_value(text) : "";
    char *end;
    errno = 0;
    int64_t integer = strtoll(start, &end, 10);
    if ((errno == 0 && end != start && !*end) || parse_time(start, &integer)) {
        return json_integer(integer);
    }
    const double real = strtod(start, &end);
    return end != start && !*end && isfinite(real) ? json_real(real) : json_incref(text);
}

/* Some databases put a time before every row, an aggregate's too. */
static size_t surplus_time(json_t *row, const struct query *query)
{
    const char *first = json_object_iter_key(json_object_iter(row));
    const char *dot = first ? strrchr(first, '.') : NULL;
    return dot && strcmp(dot, ".time") == 0 && !query_has_time(query);
}

bool custom_answer(json_t *rows, const struct query *query, struct answer *out,
                   struct error *problem)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        const size_t skipped = surplus_time(row, query);
        if (json_object_size(row) - skipped != answer_column_count(query)) {
            return FAIL(problem, "%zu columns with names of their own, expected %zu",
                        json_object_size(row) - skipped, answer_column_count(query));
        }
        struct answer_row *to = answer_extend(out, 1);
        size_t column = 0;
        const char *name;
        json_t *text;
        json_object_foreach (row, name, text) {
            if (column++ < skipped) {
                continue;
            }
            json_t *cell = custom_cell(text);
            const size_t place = column - 1 - skipped;
            if (json_is_integer(cell)) {
                answer_set_integer(to, query, place, json_integer_value(cell));
            } else {
                answer_set_real(to, query, place, json_is_real(cell) ? json_real_value(cell) : NAN);
            }
            json_decref(cell);
        }
    }
    struct query order = *query;
    order.limit = 0; /* rows too many must show */
    answer_order(out, &order);
    return true;
}
