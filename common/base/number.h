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

    for (; at < text.len && is_ascii_digit(text.data[at]); at++)
        digits = digits * 10 + (text.data[at] - '0');
    if (at == (size_t)negative)
        return parse_number_slowly(text, value);
    if (at < text.len && text.data[at] == '.') {
        decimals = text.len - ++at;
        for (; at < text.len && is_ascii_digit(text.data[at]); at++)
            digits = digits * 10 + (text.data[at] - '0');
    }
    if (at < text.len)
        return parse_number_slowly(text, value);
    *value = (double)(negative ? -digits : digits) / powers[decimals];
    return true;
}

/* The same for text after which eight bytes may be loaded. Up to eight digits and a point are
 * read at once, with no branch on their number, which a processor could not guess. */
MUST_USE static inline bool parse_padded_number(struct span text, double *value)
{
    static const double divisors[2][8] = {{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7},
                                          {-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7}};
    const uint64_t ones = 0x0101010101010101U;
    bool negative = text.data[0] == '-';
    size_t len = text.len - negative;

    if (len - 1 >= 8 || (unsigned char)(text.data[negative] - '0') > 9)
        return parse_number(text, value);

    /* The last character goes to the top byte, and digits become their values. */
    uint64_t bytes = (load_u64(text.data + negative) ^ '0' * ones) << (64 - 8 * len);
    uint64_t point = ((bytes + 0x76 * ones) | bytes) >> 7 & ones;

    if ((point & (point - 1)) != 0 || (bytes & 0xFF * point) != ('.' ^ '0') * point)
        return parse_number(text, value);

    uint64_t whole_part = point - (point != 0);
    int decimals = 7 - __builtin_ctzll(point | 1ULL << 56) / 8;

    bytes = (bytes & ~(whole_part | 0xFF * point)) | (bytes & whole_part) << 8;
    bytes = (bytes * 10 + (bytes >> 8)) & 0x00FF00FF00FF00FFU;
    bytes = (bytes * 100 + (bytes >> 16)) & 0x0000FFFF0000FFFFU;
    *value = (uint32_t)(bytes * 10000 + (bytes >> 32)) / divisors[negative][decimals];
    return true;
}

#endif
