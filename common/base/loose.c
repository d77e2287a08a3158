#include "common/base/loose.h"

enum { LONGEST_LISTED = 64 };

/* Takes the next byte that matters, in lower case and without an accent; 0 at the end. */
static int next_folded(struct span *rest)
{
    /* The second bytes of à to ÿ; those of the capitals are 0x20 less. */
    static const char unaccented[] = "\0a\0\0\0\0\0\0\0e\0\0\0i\0\0\0\0\0o\0\0\0\0\0\0u\0u\0\0";

    while (rest->len > 0) {
        unsigned char byte = (unsigned char)rest->data[0];

        *rest = span_after(*rest, 1);
        if (byte == 0xC3 && rest->len > 0) {
            int letter = rest->data[0] & 0x1F;

            *rest = span_after(*rest, 1);
            return unaccented[letter] != 0 ? unaccented[letter] : 0x100 + letter;
        }
        /* A combining acute accent, or a no-break space. */
        if ((byte == 0xCC && span_starts(*rest, "\x81"))
            || (byte == 0xC2 && span_starts(*rest, "\xA0")))
            *rest = span_after(*rest, 1);
        else if (byte > ' ' && byte != '_' && byte != '-')
            return byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte;
    }
    return 0;
}

bool loosely_equal(struct span a, struct span b)
{
    for (;;) {
        int next = next_folded(&a);

        if (next != next_folded(&b))
            return false;
        if (next == 0)
            return true;
    }
}

bool loosely_listed(struct span name, const char *list)
{
    for (struct span rest = span_of(list); rest.len > 0 && name.len <= LONGEST_LISTED;)
        if (loosely_equal(name, span_cut(&rest, ',')))
            return true;
    return false;
}
