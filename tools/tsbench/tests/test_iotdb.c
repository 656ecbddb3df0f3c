/* IoTDB's tablets and statements, and replies that no healthy server sends. */
#include "check.h"

#include "drivers/iotdb/reply.h"
#include "drivers/iotdb/select.h"
#include "drivers/iotdb/tablets.h"
#include "memory.h"

#include <inttypes.h>
#include <stdlib.h>

#define BYTES(text) ((struct bytes){.at = (text), .size = sizeof(text) - 1})

static const struct target target = {.database = "db", .device_sensors = 3};

static double real_of(uint64_t bits)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* Spells the items of the request's next list, which is one for each tablet. */
static void spell_list(struct bytes *in, int number, enum thrift_type type, struct buffer *out)
{
    assert_int_equal(thrift_field(in), THRIFT_FIELD(number, THRIFT_LIST));
    for (size_t tablets = thrift_list(in, type); tablets > 0; tablets--) {
        const size_t count =
            type == THRIFT_LIST ? thrift_list(in, number == 3 ? THRIFT_STRING : THRIFT_I32) : 1;
        for (size_t i = 0; i < count; i++) {
            if (number >= 6) {
                buffer_printf(out, "%" PRIu64 " ", bytes_number(in, 4));
                continue;
            }
            struct bytes item = thrift_string(in);
            if (number <= 3) {
                buffer_printf(out, "%.*s ", (int)item.size, item.at);
            }
            while (number > 3 && item.size) {
                const uint64_t cell = bytes_number(&item, 8);
                buffer_printf(out, "%g ", number == 4 ? real_of(cell) : (double)cell);
            }
        }
        buffer_printf(out, "%s", tablets > 1 ? "| " : "\n");
    }
}

static void assert_tablets(struct batch batch, const char *expected)
{
    static const enum thrift_type types[] = {THRIFT_STRING, THRIFT_LIST, THRIFT_STRING,
                                             THRIFT_STRING, THRIFT_LIST, THRIFT_I32};
    struct buffer encoded = {0};
    struct buffer spelled = {0};
    iotdb_put_tablets(&target, &batch, &encoded);
    struct bytes in = {.at = encoded.data, .size = encoded.size};
    for (int i = 0; i < 6; i++) {
        spell_list(&in, i + 2, types[i], &spelled);
    }
    assert_string_equal(spelled.data, expected);
    assert_int_equal(thrift_field(&in), THRIFT_FIELD(8, THRIFT_BOOL));
    assert_int_equal(in.size, 1);
    buffer_free(&encoded);
    buffer_free(&spelled);
}

TEST(late_rows_are_sorted_into_one_tablet_of_columns)
{
    assert_tablets((struct batch){6, (int64_t[]){20, 20, 20, 10, 10, 10},
                                  (int64_t[]){3, 4, 5, 3, 4, 5}, (double[]){1, 2, 3, 4, 5, -0.5}},
                   "root.db.d1 \ns3 s4 s5 \n4 1 5 2 -0.5 3 \n10 20 \n4 4 4 \n2 \n");
}

TEST(a_run_is_cut_at_devices_times_and_gaps)
{
    assert_tablets((struct batch){6, (int64_t[]){1, 1, 1, 1, 2, 2}, (int64_t[]){1, 2, 3, 5, 6, 7},
                                  (double[]){1, 2, 3, 4, 5, 6}},
                   "root.db.d0 | root.db.d1 | root.db.d1 | root.db.d2 \n"
                   "s1 s2 | s3 | s5 | s6 s7 \n1 2 | 3 | 4 | 5 6 \n1 | 1 | 1 | 2 \n"
                   "4 4 | 4 | 4 | 4 4 \n1 | 1 | 1 | 1 \n");
}

static void assert_statement(struct query query, const char *expected)
{
    struct buffer out = {0};
    struct error error = {0};
    query.sensors = (int64_t[]){7};
    query.sensor_count = 1;
    assert_true(iotdb_render(&target, &query, &out, &error));
    assert_string_equal(out.data, expected);
    buffer_free(&out);
}

TEST(one_sensor_is_asked_for_in_plain_words)
{
    assert_statement((struct query){.unbounded = true, .descending = true, .limit = 1},
                     "SELECT LAST d2.s7 FROM root.db");
    assert_statement((struct query){.from_us = 5, .to_us = 5},
                     "SELECT d2.s7 AS c0 FROM root.db WHERE time = 5");
    assert_statement(
        (struct query){.unbounded = true,
                       .filter = {true, -5, 9},
                       .functions = {FUNCTION_COUNT},
                       .function_count = 1},
        "SELECT count(d2.s7) AS c0 FROM root.db WHERE (d2.s7 >= -5.0 AND d2.s7 <= 9.0)");
    assert_statement(
        (struct query){.from_us = 25, .to_us = 50, .function_count = 1, .bucket_us = 20},
        "SELECT avg(d2.s7) AS c0 FROM root.db WHERE time >= 25 AND time <= 50 "
        "GROUP BY ([20, 51), 20us)");
}

static void assert_unsupported(struct query query)
{
    struct error error = {0};
    assert_false(iotdb_render(&target, &query, &(struct buffer){0}, &error));
    assert_true(error.unsupported);
}

TEST(what_the_language_lacks_is_unsupported)
{
    static const int64_t sensors[33];
    assert_unsupported(
        (struct query){sensors, 1, .unbounded = true, .function_count = 1, .bucket_us = 1});
    assert_unsupported((struct query){sensors, 33, .function_count = 1});
}

#define INSERTED "\x80\1\0\2\0\0\0\15insertTablets\0\0\0\0\14\0\0"
#define CODE(bytes) "\10\0\1\0\0" bytes
#define OK CODE("\0\310")
#define TWO_PARTS "\17\0\3\14\0\0\0\2"

static struct error insert_error(struct bytes frame)
{
    struct error error = {0};
    const bool ok = iotdb_parse(frame, IOTDB_INSERT, &(struct iotdb_reply){0}, &error);
    assert_int_equal(ok, !error_is_set(&error));
    return error;
}

TEST(an_insert_succeeds_only_if_every_tablet_did)
{
    assert_string_equal(insert_error(BYTES(INSERTED OK "\0\0")).text, "");
    assert_string_equal(
        insert_error(BYTES(INSERTED CODE("\1\220") TWO_PARTS OK "\0" OK "\0\0\0")).text, "");
    assert_contains(insert_error(BYTES(INSERTED CODE("\1\220") TWO_PARTS OK
                                       "\0" CODE("\2\136") "\13\0\2\0\0\0\4full\0\0\0"))
                        .text,
                    "full (IoTDB's status 606)");
    assert_contains(insert_error(BYTES(INSERTED CODE("\1\56") "\0\0")).text, "status 302");
    assert_contains(insert_error(BYTES(INSERTED "\0\0")).text, "status 0");
}

TEST(nesting_is_bounded)
{
    static const struct bytes levels[] = {{"\17\0\3\14\0\0\0\1", 8, false}, {"\14\0\11", 3, false}};
    for (size_t kind = 0; kind < 2; kind++) {
        struct buffer frame = {0};
        buffer_append(&frame, INSERTED, sizeof INSERTED - 1);
        for (int depth = 0; depth < 1000000; depth++) {
            buffer_append(&frame, levels[kind].at, levels[kind].size);
        }
        assert_contains(insert_error((struct bytes){frame.data, frame.size, false}).text,
                        "not one of IoTDB's");
        buffer_free(&frame);
    }
}

/* Two rows of three columns, which the block holds in the opposite order. */
static const char result[] = "\x80\1\0\2\0\0\0\22executeStatementV2\0\0\0\0\14\0\0\14\0\1" OK "\0"
                             "\17\0\3\13\0\0\0\3\0\0\0\1a\0\0\0\1b\0\0\0\1c"
                             "\17\0\21\10\0\0\0\3\0\0\0\2\0\0\0\1\0\0\0\0"
                             "\17\0\15\13\0\0\0\1\0\0\0\100"
                             "\0\0\0\3\4\2\5\0\0\0\2\2\2\4\3"     /* types, rows, encodings */
                             "\0\0\0\0\0\0\0\0\5\0\0\0\0\0\0\0\6" /* times */
                             "\1\200\77\370\0\0\0\0\0\0"          /* a null and 1.5 */
                             "\2\0\0\0\0\0\0\0\0\11"              /* 9, repeated */
                             "\0\0\0\0\2hi\0\0\0\1!"
                             "\0\0";

static bool spell_row(void *out, int64_t time_us, const struct iotdb_rows *rows,
                      struct error *error)
{
    (void)error;
    buffer_printf(out, "%" PRId64, time_us);
    for (size_t i = 0; i < rows->count; i++) {
        const struct iotdb_cell *cell = &rows->columns[i].cell;
        buffer_printf(out, " %s=", rows->columns[i].name);
        if (cell->kind == IOTDB_TEXT) {
            buffer_append(out, cell->text.at, cell->text.size);
        } else if (cell->kind != IOTDB_NULL) {
            buffer_printf(out, "%g", cell->real);
        }
    }
    buffer_printf(out, ";");
    return true;
}

/* From a copy of the exact size, so that the sanitizer sees a read past its end. */
static bool read_result(size_t size, size_t changed, char to, struct buffer *spelled)
{
    char *copy = memory_zeroed(size, 1);
    memcpy(copy, result, size);
    if (changed < size) {
        copy[changed] = to;
    }
    struct iotdb_reply reply;
    struct iotdb_rows rows = {0};
    struct error error = {0};
    spelled->size = 0;
    bool ok = iotdb_parse((struct bytes){copy, size, false}, IOTDB_EXECUTE, &reply, &error);
    if (ok) {
        iotdb_rows_begin(&rows, &reply);
        ok = iotdb_rows_read(&rows, &reply, spell_row, spelled, &error);
    }
    assert_int_equal(ok, !error_is_set(&error));
    iotdb_rows_free(&rows);
    free(copy);
    return ok;
}

TEST(a_block_holds_nulls_repeats_and_texts)
{
    struct buffer spelled = {0};
    assert_true(read_result(sizeof result - 1, SIZE_MAX, 0, &spelled));
    assert_string_equal(spelled.data, "5 a=hi b=9 c=;6 a=! b=9 c=1.5;");
    buffer_free(&spelled);
}

TEST(a_reply_that_is_cut_is_refused_and_no_changed_byte_leads_outside_it)
{
    struct buffer spelled = {0};
    for (size_t at = 1; at < sizeof result - 1; at++) {
        assert_false(read_result(at, SIZE_MAX, 0, &spelled));
        for (int to = 0; to < 256; to++) {
            read_result(sizeof result - 1, at, (char)to, &spelled);
        }
    }
    buffer_free(&spelled);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(late_rows_are_sorted_into_one_tablet_of_columns),
        cmocka_unit_test(a_run_is_cut_at_devices_times_and_gaps),
        cmocka_unit_test(one_sensor_is_asked_for_in_plain_words),
        cmocka_unit_test(what_the_language_lacks_is_unsupported),
        cmocka_unit_test(an_insert_succeeds_only_if_every_tablet_did),
        cmocka_unit_test(nesting_is_bounded),
        cmocka_unit_test(a_block_holds_nulls_repeats_and_texts),
        cmocka_unit_test(a_reply_that_is_cut_is_refused_and_no_changed_byte_leads_outside_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
