/* Whatever loads as a pipeline can be planned and printed. Nothing is ever run. */
#include "common/tools/pipeline/runner.h"
#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *sets[] = {"svmtrain.cost=1"}, *skips[] = {"embed"}, *files[] = {"in.csv"};
    struct overrides overrides = {sets, size % 3 == 0, skips, size % 5 == 0};
    struct error err = {0};
    struct pipeline *pipeline = pipeline_load(fuzz_path(data, size), &overrides, &err);

    fuzz_require((pipeline == NULL) == error_is_set(&err));
    for (enum action action = 0; pipeline != NULL && action <= ACTION_EXPERIMENT; action++) {
        struct request request = {
            .action = action, .folder = "out", .test = {.files = files, .nfiles = size % 2}};
        struct buffer script = {0};

        err = (struct error){0};

        bool printed = pipeline_print(pipeline, &request, &script, &err);

        fuzz_require(printed ? script.len > 0 : error_is_set(&err));
        buffer_free(&script);
    }
    pipeline_free(pipeline);
    return 0;
}
