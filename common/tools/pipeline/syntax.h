/* The YAML of a pipeline file. What its stages must be like together is pipeline.c's concern. */
#ifndef COMMON_TOOLS_PIPELINE_SYNTAX_H
#define COMMON_TOOLS_PIPELINE_SYNTAX_H

#include "common/tools/pipeline/pipeline.h"

/* Fills a pipeline that has only its path and its defaults. It needs freeing either way. */
MUST_USE bool pipeline_parse(struct pipeline *pipeline, struct span text, struct error *err);

#endif
