#include "common/base/patterns.h"

#include <fnmatch.h>

#include "common/base/memory.h"

#define PREFIX "lf."

struct marking {
    const struct names *names;
    bool *kept;
    bool mark;
};

/* Marks the names that do, or do not, begin with PREFIX and match `lead` + pattern. */
static bool mark_among(const struct marking *marking, bool prefixed, const char *lead,
                       struct span pattern)
{
    char *itself = string_printf("%s%.*s", lead, (int)pattern.len, pattern.data);
    char *children = string_printf("%s.*", itself);
    bool matched = false;

    for (uint32_t i = 0; i < marking->names->count; i++) {
        struct span name = names_get(marking->names, i);

        if (span_starts(name, PREFIX) == prefixed
            && (fnmatch(itself, name.data, 0) == 0 || fnmatch(children, name.data, 0) == 0)) {
            marking->kept[i] = marking->mark;
            matched = true;
        }
    }
    free(itself);
    free(children);
    return matched;
}

/* A wildcard stands for the prefix only as a last resort, or "*f*" would match every feature. */
static bool mark_pattern(const struct marking *marking, struct span pattern)
{
    bool others = mark_among(marking, false, "", pattern);

    return mark_among(marking, true, PREFIX, pattern) || mark_among(marking, true, "", pattern)
        || others;
}

static bool mark_argument(const struct marking *marking, struct span rest, struct error *err)
{
    /* A comma may belong to a column's name, or stand between brackets. */
    if (mark_pattern(marking, rest))
        return true;
    while (rest.len > 0) {
        struct span pattern = span_trim(span_cut(&rest, ','));

        if (!mark_pattern(marking, pattern))
            return error_set(err, "no feature matches \"%.*s\"; see the names with umustats --list",
                             SPAN_QUOTED(pattern));
    }
    return true;
}

static bool mark_arguments(const struct marking *marking, struct arguments arguments,
                           struct error *err)
{
    for (size_t i = 0; i < arguments.count; i++)
        if (!mark_argument(marking, span_of(arguments.items[i]), err))
            return false;
    return true;
}

bool selection_mark(const struct selection *selection, const struct names *names, bool *kept,
                    struct error *err)
{
    for (uint32_t i = 0; i < names->count; i++)
        kept[i] = selection->select.count == 0;
    return mark_arguments(&(struct marking){names, kept, true}, selection->select, err)
        && mark_arguments(&(struct marking){names, kept, false}, selection->exclude, err);
}
