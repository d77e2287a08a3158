#include "common/formats/xlsx/value.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "common/base/number.h"
#include "common/base/utf8.h"

enum { SECONDS_A_DAY = 86400, MAX_DIGITS = 40 };

struct number_style style_of_code(struct span code)
{
    size_t zeros = 0;

    while (zeros < code.len && code.data[zeros] == '0')
        zeros++;
    if (zeros == code.len)
        return (struct number_style){.least_digits = zeros <= MAX_DIGITS ? (uint8_t)zeros : 0};
    /* Letters in quotes or brackets, or after \, _ or *, are not the parts of a date. */
    while (code.len > 0) {
        char byte = code.data[0];

        code = span_after(code, 1);
        if (byte == '"' || byte == '[')
            span_cut(&code, byte == '[' ? ']' : '"');
        else if (byte == '\\' || byte == '_' || byte == '*')
            code = span_after(code, code.len > 0);
        else if (byte != '\0' && strchr("dmyhsDMYHS", byte) != NULL)
            return (struct number_style){.is_date = true};
    }
    return (struct number_style){0};
}

struct number_style style_built_in(size_t id)
{
    return (struct number_style){.is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36)
                                     || (id >= 45 && id <= 47) || (id >= 50 && id <= 58)};
}

static void put_date(struct buffer *out, double days, bool counts_from_1904)
{
    /* Excel counts a 29 February 1900, so its days before that one are off by one. */
    const double day_of_1970 = counts_from_1904 ? 24107 : days < 60 ? 25568 : 25569;
    const time_t seconds = (time_t)llround((days - day_of_1970) * SECONDS_A_DAY);
    const char *format = days < 1      ? "%H:%M:%S"
        : seconds % SECONDS_A_DAY == 0 ? "%Y-%m-%d"
                                       : "%Y-%m-%d %H:%M:%S";
    struct tm parts;

    out->len +=
        strftime(buffer_reserve(out, NUMBER_ROOM), NUMBER_ROOM, format, gmtime_r(&seconds, &parts));
}

/* Works on the digits as stored, since a double would change the last ones of a long id. False if
 * the number is not whole, or is negative or vast. */
static bool put_whole(struct buffer *out, struct span stored, size_t least_digits)
{
    char digits[2 * MAX_DIGITS];
    size_t count = 0, at = 0;
    double shift = 0;

    for (bool fraction = false; at < stored.len && count < MAX_DIGITS; at++) {
        if (stored.data[at] == '.') {
            fraction = true;
        } else if (is_ascii_digit(stored.data[at])) {
            digits[count++] = stored.data[at];
            shift -= fraction;
        } else {
            break;
        }
    }
    double exponent = 0;

    if (count == 0
        || (at < stored.len
            && ((stored.data[at] | 0x20) != 'e'
                || !parse_number(span_after(stored, at + 1), &exponent))))
        return false;
    for (shift += exponent; shift < 0 && count > 1 && digits[count - 1] == '0'; shift++)
        count--;
    if (shift < 0 || shift > MAX_DIGITS)
        return false;
    memset(digits + count, '0', (size_t)shift);
    count += (size_t)shift;
    for (size_t i = count; i < least_digits; i++)
        buffer_putc(out, '0');
    buffer_append(out, digits, count);
    return true;
}

void put_stored_number(struct buffer *out, struct span stored, struct number_style style,
                       bool counts_from_1904)
{
    const double days_to_year_10000 = 2958466;
    double value;

    if (!parse_number(stored, &value)
        || (value < 0 && memchr(stored.data, '.', stored.len) == NULL))
        buffer_put(out, stored);
    else if (style.is_date && value >= 0 && value < days_to_year_10000)
        put_date(out, value, counts_from_1904);
    else if (!put_whole(out, stored, style.least_digits))
        buffer_printf(out, "%.15g",
                      value); /* as Excel shows it: 0.3 is stored as 0.29999999999999999 */
}

/* The code unit that an escape at the start of text stands for, or -1. */
static int32_t escaped_unit(struct span text)
{
    if (text.len < strlen("_x000D_") || !span_starts(text, "_x") || text.data[6] != '_')
        return -1;
    for (size_t i = 2; i < 6; i++)
        if (!isxdigit((unsigned char)text.data[i]))
            return -1;
    return (int32_t)strtol((char[]){text.data[2], text.data[3], text.data[4], text.data[5], 0},
                           NULL, 16);
}

void put_stored_text(struct buffer *out, struct span stored)
{
    const size_t len = strlen("_x000D_");

    for (const char *mark; (mark = memchr(stored.data, '_', stored.len)) != NULL;) {
        buffer_put(out, span_between(stored.data, mark));
        stored = span_between(mark, span_end(stored));

        int32_t code = escaped_unit(stored);

        stored = span_after(stored, code < 0 ? 1 : len);

        int32_t low = code >= 0xD800 && code < 0xDC00 ? escaped_unit(stored) : -1;

        if (low >= 0xDC00 && low < 0xE000) {
            code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
            stored = span_after(stored, len);
        }
        utf8_append(out, code < 0 ? '_' : code >= 0xD800 && code < 0xE000 ? 0xFFFD : code);
    }
    buffer_put(out, stored);
}
