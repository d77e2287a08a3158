#include "common/server/keys.h"

#include "common/base/file.h"
#include "common/base/utf8.h"

static bool fits_a_header(struct span key)
{
    for (size_t i = 0; i < key.len; i++)
        if ((unsigned char)key.data[i] <= ' ' || (unsigned char)key.data[i] > '~')
            return false;
    return true;
}

static bool read_lines(struct names *keys, struct span rest, const char *path, struct error *err)
{
    for (size_t line = 1; rest.len > 0; line++) {
        struct span key = span_trim(span_cut(&rest, '\n'));

        if (key.len == 0 || span_starts(key, "#"))
            continue;
        if (!fits_a_header(key))
            return error_at(err, path, line, "a key must be printable ASCII, without spaces");
        names_add(keys, key);
    }
    return keys->count > 0 || error_at(err, path, 0, "no key; write one on each line");
}

bool keys_read(struct names *keys, const char *path, struct error *err)
{
    struct span contents = {0};
    bool ok = file_map(path, &contents, err)
        && read_lines(keys, without_byte_order_mark(contents), path, err);

    file_unmap(contents);
    return ok;
}

bool keys_include(const struct names *keys, struct span given)
{
    bool found = false;

    for (uint32_t k = 0; k < keys->count; k++) {
        struct span key = names_get(keys, k);
        volatile size_t difference = key.len ^ given.len;

        for (size_t i = 0; i < given.len; i++)
            difference |= (unsigned char)(given.data[i] ^ key.data[i % key.len]);
        found |= difference == 0;
    }
    return found;
}
