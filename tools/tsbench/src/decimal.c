#include "decimal.h"

#include <stdio.h>
#include <stdlib.h>

char *decimal_put_fraction(char *out, double value)
{
    /* Instruments give few decimals. Dividing exact numbers rounds as reading the text does. */
    const double size = value < 0 ? -value : value;
    const uint64_t scaled = size < 1e7 ? (uint64_t)(size * 1e8 + 0.5) : 0;
    if (scaled && (double)scaled / 1e8 == size) {
        *out = '-';
        out = decimal_put(out + (value < 0), scaled / DECIMAL_EIGHT_DIGITS);
        *out = '.';
        out = decimal_put_padded(out + 1, scaled % DECIMAL_EIGHT_DIGITS);
        while (out[-1] == '0') {
            out--;
        }
        return out - (out[-1] == '.');
    }
    const int length = snprintf(out, DECIMAL_REAL_ROOM, "%.15g", value);
    return out +
           (strtod(out, NULL) == value ? length : snprintf(out, DECIMAL_REAL_ROOM, "%.17g", value));
}
