#include "common/formats/input/ours.h"

#include "common/formats/stream/escape.h"
#include "common/language/text/clean.h"

static bool has_later_columns(const struct header *header)
{
    bool prediction = false, probability = false;

    for (size_t i = 0; i < header->count; i++) {
        if (column_is_feature(header->names[i]))
            return true;
        prediction |= span_ends(header->names[i], "prediction");
        probability |= span_ends(header->names[i], "probability");
    }
    return prediction && probability;
}

/* We would have escaped it. */
static bool has_bare_return(const struct header *header)
{
    for (size_t i = 0; i < header->count; i++)
        if (memchr(header->names[i].data, '\r', header->names[i].len) != NULL)
            return true;
    return false;
}

enum likeness header_likeness(const struct header *header)
{
    uint32_t raw = header_find(header, "raw"), text = header_find(header, "text");

    if (raw == NO_COLUMN || text == NO_COLUMN || has_bare_return(header))
        return NOT_OURS;
    if (text == raw + 1 && has_later_columns(header))
        return SURELY_OURS;
    return header_find(header, "id") != NO_COLUMN && (text == raw + 1 || has_later_columns(header))
        ? MAYBE_OURS
        : NOT_OURS;
}

static bool clean_copy(struct span text, bool escaped, struct buffer *out)
{
    struct buffer scratch = {0}, padded = {0};

    buffer_put(&padded, escaped ? cell_text(text, &scratch) : text);
    memset(buffer_reserve(&padded, CLEAN_SLACK), 0, CLEAN_SLACK);

    bool ok = clean_text(buffer_span(&padded), out);

    buffer_free(&scratch);
    buffer_free(&padded);
    return ok;
}

bool is_cleaned_from(struct span text, struct span raw, bool escaped)
{
    struct buffer from_raw = {0}, from_text = {0};
    bool same = clean_copy(raw, escaped, &from_raw) && clean_copy(text, escaped, &from_text)
        && (span_equal(buffer_span(&from_raw), buffer_span(&from_text))
            || span_equal(buffer_span(&from_raw), escaped ? cell_text(text, &from_text) : text));

    buffer_free(&from_raw);
    buffer_free(&from_text);
    return same;
}
