/* cmocka, after the headers that it needs before it. */
#ifndef TSBENCH_TESTS_CHECK_H
#define TSBENCH_TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part)) {                                                                 \
            fail_msg("'%s' lacks '%s'", text, part);                                               \
        }                                                                                          \
    } while (0)

#endif
