/* Numbers as text, for the paths where printf would cost more than the database. */
#ifndef TSBENCH_DECIMAL_H
#define TSBENCH_DECIMAL_H

#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "digits and columns are little-endian");

/* The most that decimal_put() touches; it may write past the end that it returns. */
enum { DECIMAL_ROOM = 24 };

#define DECIMAL_ZEROS UINT64_C(0x3030303030303030)
#define DECIMAL_EIGHT_DIGITS UINT64_C(100000000)

/* Spreads n < 10^8 over eight bytes, a digit each, by halving all lanes of one word at once. */
static inline uint64_t decimal_spread(uint64_t n)
{
    const uint64_t fours = (n / 10000) | ((n % 10000) << 32U);
    const uint64_t hundreds = ((fours * 10486) >> 20U) & UINT64_C(0x0000007f0000007f);
    const uint64_t twos = hundreds | ((fours - hundreds * 100) << 16U);
    const uint64_t tens = ((twos * 103) >> 10U) & UINT64_C(0x000f000f000f000f);
    return tens | ((twos - tens * 10) << 8U);
}

static inline char *decimal_put_short(char *out, uint64_t n)
{
    const uint64_t digits = decimal_spread(n);
    const unsigned zeros = (unsigned)__builtin_ctzll(digits | (UINT64_C(1) << 56U)) / 8;
    const uint64_t text = (digits | DECIMAL_ZEROS) >> (zeros * 8);
    memcpy(out, &text, sizeof text);
    return out + 8 - zeros;
}

static inline char *decimal_put_padded(char *out, uint64_t n)
{
    const uint64_t text = decimal_spread(n) | DECIMAL_ZEROS;
    memcpy(out, &text, sizeof text);
    return out + 8;
}

static inline char *decimal_put(char *out, uint64_t n)
{
    if (n < DECIMAL_EIGHT_DIGITS) {
        return decimal_put_short(out, n);
    }
    const uint64_t high = n / DECIMAL_EIGHT_DIGITS;
    if (high < DECIMAL_EIGHT_DIGITS) {
        out = decimal_put_short(out, high);
    } else {
        out = decimal_put_short(out, high / DECIMAL_EIGHT_DIGITS);
        out = decimal_put_padded(out, high % DECIMAL_EIGHT_DIGITS);
    }
    return decimal_put_padded(out, n % DECIMAL_EIGHT_DIGITS);
}

enum { DECIMAL_REAL_ROOM = 48 };

char *decimal_put_fraction(char *out, double value);

/* A finite number in few digits that read back as the same. */
static inline char *decimal_put_real(char *out, double value)
{
    if (value >= 0 && value < 0x1p53 && value == (double)(int64_t)value) {
        return decimal_put(out, (uint64_t)(int64_t)value);
    }
    return decimal_put_fraction(out, value);
}

#endif
