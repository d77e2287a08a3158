/* A cell's stored value as the text that it stands for. See ECMA-376, part 1, section 18. */
#ifndef COMMON_FORMATS_XLSX_VALUE_H
#define COMMON_FORMATS_XLSX_VALUE_H

#include "common/base/buffer.h"

/* What a number format makes of a number. */
struct number_style {
    bool is_date;
    uint8_t least_digits; /* as "00000" keeps an id's zeros */
};

struct number_style style_of_code(struct span code);
struct number_style style_built_in(size_t id);

/* A date comes as in ISO 8601, and a whole number with all its digits and no exponent. */
void put_stored_number(struct buffer *out, struct span stored, struct number_style style,
                       bool counts_from_1904);

/* Undoes the escapes, such as _x000D_, for characters that XML cannot hold. */
void put_stored_text(struct buffer *out, struct span stored);

#endif
