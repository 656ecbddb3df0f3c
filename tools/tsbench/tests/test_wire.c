/* What the drivers put on the wire, and how they take replies that no healthy server sends. */
#include "check.h"

#include "drivers/clickhouse/native.h"
#include "drivers/influxdb/reply.h"
#include "memory.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static struct buffer encode(const char *driver, const struct batch *batch)
{
    struct buffer out = {0};
    driver_find(driver)->encode(NULL, batch, &out);
    buffer_append(&out, "", 0);
    return out;
}

TEST(line_protocol_keeps_every_value_a_float)
{
    const struct batch batch = {3, (int64_t[]){5, 5, 1640995200000000},
                                (int64_t[]){0, 123456789, 7}, (double[]){2147483647, -0.1, 1e300}};
    struct buffer out = encode("influxdb", &batch);
    assert_string_equal(out.data, "sensor_data,sensor_id=0 value=2147483647 5\n"
                                  "sensor_data,sensor_id=123456789 value=-0.1 5\n"
                                  "sensor_data,sensor_id=7 value=1e+300 1640995200000000\n");
    buffer_free(&out);
}

TEST(binary_copy_counts_from_the_year_2000)
{
    static const char expected[] = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0"
                                   "\0\3"
                                   "\0\0\0\10\0\0\0\0\0\0\0\1"
                                   "\0\0\0\10\0\0\0\0\0\0\0\2"
                                   "\0\0\0\10\77\360\0\0\0\0\0\0"
                                   "\377\377";
    const struct batch batch = {1, (int64_t[]){946684800000001}, (int64_t[]){2}, (double[]){1}};
    struct buffer out = encode("postgresql", &batch);
    assert_int_equal(out.size, sizeof expected - 1);
    assert_memory_equal(out.data, expected, out.size);
    buffer_free(&out);
}

TEST(bounds_are_written_exactly_and_without_an_exponent)
{
    struct buffer out = {0};
    buffer_decimal(&out, 1e21);
    buffer_append(&out, " ", 1);
    buffer_decimal(&out, -1.25e-7);
    assert_string_equal(out.data, "1000000000000000000000.0 -0.000000125");
    buffer_free(&out);
}

static bool list_rows(void *context, const struct reply_row *row, struct error *error)
{
    (void)error;
    buffer_printf(context, "%d:%s ", (int)row->sensor, row->cells[1]);
    return true;
}

/* Feeds a byte at a time. `outcome` gets the rows, or else the error. */
static bool read_reply(const char *text, size_t size, struct error *outcome)
{
    static struct reply reply;
    struct buffer rows = {0};
    *outcome = (struct error){0};
    buffer_append(&rows, "", 0);
    reply_begin(&reply, list_rows, &rows, outcome);
    for (size_t i = 0; i < size && reply_feed(&reply, text + i, 1); i++) {
    }
    const bool ok = reply_end(&reply);
    error_set(outcome, "%s", rows.data);
    buffer_free(&rows);
    return ok;
}

#define CHUNK(tag, tail)                                                                           \
    "{\"results\":[{\"series\":[{\"tags\":{\"sensor_id\":\"" tag "\"},"                            \
    "\"columns\":[\"time\",\"value\"],\"values\":[[1,2.5]]}]" tail "}]}"

TEST(a_reply_counts_only_when_it_is_whole)
{
    static const char text[] = CHUNK("7", ",\"partial\":true") "\n" CHUNK("007", "");
    struct error outcome;
    assert_true(read_reply(text, sizeof text - 1, &outcome));
    assert_string_equal(outcome.text, "7:2.5 -1:2.5");
    for (size_t size = 0; size < sizeof text - 1; size++) {
        assert_false(read_reply(text, size, &outcome));
    }
}

TEST(an_error_after_rows_fails_the_reply)
{
    static const char text[] =
        CHUNK("7", ",\"partial\":true") "{\"results\":[{\"error\":\"no shard\"}]}";
    struct error outcome;
    assert_false(read_reply(text, sizeof text - 1, &outcome));
    assert_string_equal(outcome.text, "no shard");
}

/* Runs a scan against a peer that has sent `bytes` and hung up. */
static bool scan_native(const char *bytes, size_t size, struct digest *digest, struct error *error)
{
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    assert_int_equal(write(ends[1], bytes, size), size);
    shutdown(ends[1], SHUT_WR);
    const struct target target = {.driver = driver_find("clickhouse")};
    struct connection *connection = memory_zeroed(1, sizeof(struct native));
    *connection = (struct connection){.target = &target, .socket = ends[0]};
    connection_allow(connection, 60 * NANOS_PER_S);
    const bool ok = target.driver->scan(connection, digest);
    *error = connection->error;
    connection_close(connection);
    close(ends[1]);
    return ok;
}

#define BLOCK                                                                                      \
    "\1\0\1\0\2\377\377\377\377\0\3\1"                                                             \
    "\1t\5Int64\1\0\0\0\0\0\0\0"                                                                   \
    "\1s\5Int64\2\0\0\0\0\0\0\0"                                                                   \
    "\1v\7Float64\0\0\0\0\0\0\360\77"

TEST(a_native_stream_counts_only_when_it_ends_properly)
{
    static const char whole[] = BLOCK "\3\1\2\3"
                                      "\5";
    struct digest expected = {0};
    struct digest digest = {0};
    struct error error;
    digest_add(&expected, 1, 2, 1.0);
    assert_true(scan_native(whole, sizeof whole - 1, &digest, &error));
    assert_memory_equal(&digest, &expected, sizeof digest);
    for (size_t size = 0; size < sizeof whole - 1; size++) {
        assert_false(scan_native(whole, size, &digest, &error));
        assert_contains(error.text, "closed the connection");
    }

    static const char thrown[] = BLOCK "\2\361\0\0\0\1E\11no memory";
    assert_false(scan_native(thrown, sizeof thrown - 1, &digest, &error));
    assert_string_equal(error.text, "code 241: no memory");

    static const char absurd[] = "\1\0\0\3\377\377\377\377\377\1";
    assert_false(scan_native(absurd, sizeof absurd - 1, &digest, &error));
    assert_contains(error.text, "a block of 3 columns");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_protocol_keeps_every_value_a_float),
        cmocka_unit_test(binary_copy_counts_from_the_year_2000),
        cmocka_unit_test(bounds_are_written_exactly_and_without_an_exponent),
        cmocka_unit_test(a_reply_counts_only_when_it_is_whole),
        cmocka_unit_test(an_error_after_rows_fails_the_reply),
        cmocka_unit_test(a_native_stream_counts_only_when_it_ends_properly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
