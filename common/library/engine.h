/* A model of any kind together with the analysis that feeds it: what bronca and the library open.
 */
#ifndef COMMON_LIBRARY_ENGINE_H
#define COMMON_LIBRARY_ENGINE_H

#include "common/language/features/extractor.h"
#include "common/learning/core/learner.h"

struct engine_options {
    const char *model; /* NULL: the ready models */
    bool fast;         /* of those, the linear one alone */
    struct extractor_options extractor;
};

/* Immutable, and shared between threads. */
struct engine {
    struct model *model;
    struct extractor *extractor;
};

/* The engine needs closing either way. */
MUST_USE bool engine_open(struct engine *engine, const struct engine_options *options,
                          struct error *err);

void engine_close(struct engine *engine);

#endif
