#include "query.h"

const char *const query_function_names[FUNCTION_KINDS] = {
    [FUNCTION_AVG] = "avg", [FUNCTION_STDDEV] = "stddev", [FUNCTION_MIN] = "min",
    [FUNCTION_MAX] = "max", [FUNCTION_SUM] = "sum",       [FUNCTION_COUNT] = "count",
};

const char *const query_rollup_functions[FUNCTION_KINDS] = {
    [FUNCTION_AVG] = "sum(total) / sum(n)",
    [FUNCTION_MIN] = "min(low)",
    [FUNCTION_MAX] = "max(high)",
    [FUNCTION_SUM] = "sum(total)",
    [FUNCTION_COUNT] = "sum(n)",
};

int query_fewest_readings(const struct query *query)
{
    for (size_t i = 0; i < query->function_count; i++) {
        if (query->functions[i] == FUNCTION_STDDEV) {
            return 2;
        }
    }
    return 1;
}
