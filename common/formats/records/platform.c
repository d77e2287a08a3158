#include "common/formats/records/platform.h"

#include <fnmatch.h>
#include <stdio.h>
#include <time.h>

#include "common/base/number.h"
#include "common/base/utf8.h"

uint32_t platforms_keyed_by(struct span key)
{
    uint32_t set = 0;

    for (uint32_t i = 0; PLATFORMS[i].signs[0] != NULL; i++) {
        const char *const *signs = PLATFORMS[i].signs;

        for (size_t s = 0; s < MAX_SIGNS && signs[s] != NULL; s++)
            if (span_equal(key, (struct span){signs[s], strcspn(signs[s], ".,=")}))
                set |= 1U << i;
    }
    return set;
}

static bool matches(const struct json *value, struct span pattern)
{
    char string[64];

    /* Most values differ from most patterns at once. */
    if (value->kind > JSON_STRING
        || (pattern.data[0] != value->text.data[0] && strchr("*[", pattern.data[0]) == NULL))
        return false;
    snprintf(string, sizeof string, "%.*s", (int)pattern.len, pattern.data);
    return fnmatch(string, value->text.data, 0) == 0;
}

static bool passes(struct span test, const struct json *record)
{
    bool negated = span_starts(test, "!");
    struct span pattern = span_after(test, negated), path = span_cut(&pattern, '=');
    const struct json *value = json_at(record, path);

    return negated != (value != NULL && (pattern.len == 0 || matches(value, pattern)));
}

bool platform_sign_holds(const char *const signs[MAX_SIGNS], const struct json *record)
{
    for (size_t i = 0; i < MAX_SIGNS && signs[i] != NULL; i++) {
        bool holds = true;

        for (struct span tests = span_of(signs[i]); holds && tests.len > 0;)
            holds = passes(span_cut(&tests, ','), record);
        if (holds)
            return true;
    }
    return false;
}

const struct json *platform_field(const char *paths, const struct json *record)
{
    const struct json *value = NULL;

    for (struct span rest = span_of(paths != NULL ? paths : ""); value == NULL && rest.len > 0;)
        value = json_at(record, span_cut(&rest, ','));
    return value;
}

static void put_two_digits(struct buffer *out, int value, char after)
{
    buffer_append(out, (char[]){(char)('0' + value / 10), (char)('0' + value % 10), after}, 3);
}

struct span platform_date(const struct json *date, struct buffer *scratch)
{
    /* The year 5138. Larger counts are of thousandths or millionths of a second. */
    const double last_second = 1e11;
    double count;
    struct tm parts;

    if (!parse_number(date->text, &count) || count < 0 || count >= last_second * 1e6)
        return date->text;
    while (count >= last_second)
        count /= 1000;
    gmtime_r(&(time_t){(time_t)count}, &parts);
    scratch->len = 0;
    buffer_put_integer(scratch, (uint64_t)parts.tm_year + 1900);
    buffer_putc(scratch, '-');
    put_two_digits(scratch, parts.tm_mon + 1, '-');
    put_two_digits(scratch, parts.tm_mday, 'T');
    put_two_digits(scratch, parts.tm_hour, ':');
    put_two_digits(scratch, parts.tm_min, ':');
    put_two_digits(scratch, parts.tm_sec, 'Z');
    return buffer_span(scratch);
}

struct span letters_as_bytes(struct span text, struct buffer *scratch)
{
    scratch->len = 0;
    for (const char *at = text.data; at < span_end(text);) {
        struct rune rune = utf8_decode(at, span_end(text));

        if (rune.code < 0 || rune.code > 0xFF)
            return text;
        buffer_putc(scratch, (char)rune.code);
        at += rune.len;
    }
    return utf8_valid_prefix(buffer_span(scratch)) == scratch->len ? buffer_span(scratch) : text;
}
