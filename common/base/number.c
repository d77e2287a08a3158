#include "common/base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_NUMBER = 400 };

char *format_integer(char *at, uint64_t value)
{
    char *end = at + 1;

    for (uint64_t rest = value; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > at; value /= 10)
        *--digit = (char)('0' + value % 10);
    return end;
}

/* The eight digits of value < 10^8, one to a byte, first digit lowest. Each step halves every
 * lane at once, dividing by multiplication. */
static uint64_t eight_digits(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007FU;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000FU;

    return tens | (twos - tens * 10) << 8;
}

/* Writes billionths, which is not 0, as a point and its significant digits. */
static char *format_fraction(char *at, uint32_t billionths)
{
    uint64_t digits = eight_digits(billionths % 100000000);
    uint64_t text = digits + 0x3030303030303030U;

    at[0] = '.';
    at[1] = (char)('0' + billionths / 100000000);
    memcpy(at + 2, &text, sizeof text);
    return digits == 0 ? at + 2 : at + 10 - __builtin_clzll(digits) / 8;
}

char *format_number(char *at, double value, int decimals)
{
    static const uint32_t powers[NUMBER_MAX_DECIMALS + 1] = {
        1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};
    double size = fabs(value);

    if (!(size < 1e15))
        return at
            + snprintf(at, NUMBER_ROOM, "%.8g",
                       isnan(value) ? 0 : copysign(fmin(size, 3.4028234e38), value));

    int64_t whole = (int64_t)size;
    /* In halves of the last place, so that adding one and halving rounds to nearest. */
    uint32_t halves = (uint32_t)((size - (double)whole) * powers[decimals] * 2);
    uint32_t fraction = (halves + 1) / 2;

    if (fraction == powers[decimals]) {
        whole++;
        fraction = 0;
    }
    *at = '-';
    at += (value < 0) & ((whole | fraction) != 0);
    at = format_integer(at, (uint64_t)whole);
    return fraction == 0 ? at
                         : format_fraction(at, fraction * powers[NUMBER_MAX_DECIMALS - decimals]);
}

void buffer_put_integer(struct buffer *buffer, uint64_t value)
{
    char *at = buffer_reserve(buffer, NUMBER_ROOM);

    buffer->len += (size_t)(format_integer(at, value) - at);
}

void buffer_put_number(struct buffer *buffer, double value, int decimals)
{
    char *at = buffer_reserve(buffer, NUMBER_ROOM);

    buffer->len += (size_t)(format_number(at, value, decimals) - at);
}

/* Exponents and long mantissas, which our own filters never write. */
bool parse_number_slowly(struct span text, double *value)
{
    char copy[LONGEST_NUMBER + 1];
    char *end = NULL;

    if (text.len == 0 || text.len > LONGEST_NUMBER)
        return false;
    memcpy(copy, text.data, text.len);
    copy[text.len] = '\0';
    if (strspn(copy, "0123456789+-.eE") != text.len)
        return false;
    *value = strtod(copy, &end);
    return *end == '\0' && fabs(*value) <= FLT_MAX;
}
