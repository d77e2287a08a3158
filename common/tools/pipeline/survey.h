/* A look at a run's rows before any training. */
#ifndef COMMON_TOOLS_PIPELINE_SURVEY_H
#define COMMON_TOOLS_PIPELINE_SURVEY_H

#include "common/tools/pipeline/plan.h"

struct survey {
    struct findings findings;
    size_t ntested;
    size_t nrepeated; /* test rows whose text is also that of a training row */
};

/* Both files are streams; test may be NULL. The caller frees the categories either way. */
MUST_USE bool survey_rows(struct survey *survey, const char *training, const char *test,
                          struct error *err);

#endif
