/* Decimal numbers, with a point whatever the locale, fast enough for hundreds in a row. */
#ifndef COMMON_BASE_NUMBER_H
#define COMMON_BASE_NUMBER_H

#include "common/base/buffer.h"
#include "common/base/span.h"

enum {
    NUMBER_ROOM = 32, /* bytes that a formatter may touch */
    NUMBER_MAX_DECIMALS = 9,
};

/* Both write at `at`, add no NUL, and return the end of what they wrote. */
char *format_integer(char *at, uint64_t value);

/* Rounds to `decimals` places and drops trailing zeros: 2.50 is "2.5" and -0.001 may be "0".
 * Huge values get an exponent. NaN is "0" and infinity the largest float: the stream holds
 * finite numbers only. */
char *format_number(char *at, double value, int decimals);

void buffer_put_integer(struct buffer *buffer, uint64_t value);
void buffer_put_number(struct buffer *buffer, double value, int decimals);

MUST_USE bool parse_number_slowly(struct span text, double *value);

/* The whole of text must be a decimal number within the range of a float, with an optional
 * sign and exponent: "", "0,5", "nan" and "0x1p3" are refused. Rounds as strtod does. */
MUST_USE static inline bool parse_number(struct span text, double *value)
{
    /* Up to 15 digits and their power of ten are exact doubles, so one division rounds right. */
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    if (text.len == 0 || text.len > COUNT_OF(powers))
        return parse_number_slowly(text, value);

    bool negative = text.data[0] == '-';
    size_t at = negative;
    size_t decimals = 0;
    int64_t digits = 0;

    for (; at < text.len && (unsigned char)(text.data[at] - '0') < 10; at++)
        digits = digits * 10 + (text.data[at] - '0');
    if (at == (size_t)negative)
        return parse_number_slowly(text, value);
    if (at < text.len && text.data[at] == '.') {
        decimals = text.len - ++at;
        for (; at < text.len && (unsigned char)(text.data[at] - '0') < 10; at++)
            digits = digits * 10 + (text.data[at] - '0');
    }
    if (at < text.len)
        return parse_number_slowly(text, value);
    *value = (double)(negative ? -digits : digits) / powers[decimals];
    return true;
}

#endif
