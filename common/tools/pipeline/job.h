/* Processes joined by pipes, with no shell between them. */
#ifndef COMMON_TOOLS_PIPELINE_JOB_H
#define COMMON_TOOLS_PIPELINE_JOB_H

#include "common/tools/pipeline/pipeline.h"

struct job {
    struct strings *processes; /* each a program's path, then its arguments */
    size_t count, capacity;
    char *input, *output; /* files; NULL means our own standard input or output */
};

/* From here on, the signals that would end us are held back: job_run stops its processes and
 * fails instead, so that the caller can clean up. */
void jobs_begin(void);

/* Ends this process by the signal that was held back, if there was one. */
void jobs_end(void);

/* Succeeds if every process does. The first failure stops the rest, with all that they started,
 * and no process is shown the end of its input unless the one before it has succeeded. */
MUST_USE bool job_run(const struct job *job, struct error *err);

#endif
