/* Carrying out a request, or saying how a shell would. See runpipe(1). */
#ifndef COMMON_TOOLS_PIPELINE_RUNNER_H
#define COMMON_TOOLS_PIPELINE_RUNNER_H

#include "common/tools/pipeline/plan.h"

/* On failure, the request's folder or output file is left as it was, and neither may hold
 * a file that the run both reads and writes. A signal that would end the
 * process does so, once the stages are stopped and their files removed. */
MUST_USE bool pipeline_run(const struct pipeline *pipeline, const struct request *request,
                           struct error *err);

/* Reads no input, so it takes an experiment's test rows to have labels. */
MUST_USE bool pipeline_print(const struct pipeline *pipeline, const struct request *request,
                             struct buffer *out, struct error *err);

#endif
