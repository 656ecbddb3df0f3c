#include "check.h"

#include "custom.h"

static const int64_t sensors[] = {7, 12};
static const struct query query = {.sensors = sensors,
                                   .sensor_count = 2,
                                   .from_us = 1000000,
                                   .to_us = 86400000001,
                                   .functions = {FUNCTION_MAX},
                                   .function_count = 1};

static void assert_rendered(const char *spelling, const char *statement, const char *wanted)
{
    json_t *json = json_loads(spelling, 0, NULL);
    struct buffer text = {0};
    custom_render(statement, json, &query, &text);
    assert_string_equal(text.data, wanted);
    buffer_free(&text);
    json_decref(json);
}

TEST(placeholders_are_spelled_as_the_role_says)
{
    assert_rendered("{}", ":from<:to (:sensors) :sensor", "1000000<86400000001 (7, 12) 7");
    assert_rendered("{\"time\": \"T '{iso}'\"}", ":to, :to_us, :from_us",
                    "T '1970-01-02 00:00:00.000001', 86400000001, 1000000");
    assert_rendered("{\"joint\": \"|\", \"sensors\": \"/^({all})$/\"}", ":sensors", "/^(7|12)$/");
}

TEST(casts_quotes_comments_and_longer_words_stay)
{
    static const char text[] = "a::to ':from' :total :to_x -- it's :to\n'open :to";
    assert_rendered("{}", text, text);
}

static void assert_cell(const char *text, json_t *wanted)
{
    json_t *string = json_string(text);
    json_t *cell = custom_cell(string);
    assert_true(json_equal(cell, wanted));
    json_decref(string);
    json_decref(cell);
    json_decref(wanted);
}

TEST(cells_become_numbers_and_times)
{
    assert_cell("9007199254740993", json_integer(9007199254740993));
    assert_cell("-1.5e3", json_real(-1500));
    assert_cell("1970-01-02", json_integer(86400000000));
    assert_cell("1970-01-01 02:00:01.25+02", json_integer(1250000));
    assert_cell("1970-01-01T00:00:01.0000019Z", json_integer(1000001));
    assert_cell("1970-01-01 00:00:01 pm", json_string("1970-01-01 00:00:01 pm"));
    assert_cell("NaN", json_string("NaN"));
    assert_cell("", json_string(""));
}

TEST(an_answer_has_the_columns_of_its_query)
{
    json_t *rows =
        json_loads("[{\"m.time\": \"0\", \"m.max\": \"2.5\"}, {\"max\": \"3\"}]", 0, NULL);
    struct answer answer = {0};
    struct error problem = {0};
    assert_true(custom_answer(rows, &query, &answer, &problem));
    assert_true(answer.rows[0].values[0] + answer.rows[1].values[0] == 5.5);
    json_object_set_new(json_array_get(rows, 1), "min", json_string("1"));
    assert_false(custom_answer(rows, &query, &answer, &problem));
    assert_contains(problem.text, "2 columns");
    answer_free(&answer);
    json_decref(rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(placeholders_are_spelled_as_the_role_says),
        cmocka_unit_test(casts_quotes_comments_and_longer_words_stay),
        cmocka_unit_test(cells_become_numbers_and_times),
        cmocka_unit_test(an_answer_has_the_columns_of_its_query),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
