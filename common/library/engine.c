#include "common/library/engine.h"

#include "common/language/maker.h"
#include "common/learning/linear/model.h"

bool engine_open(struct engine *engine, const struct engine_options *options, struct error *err)
{
    *engine = (struct engine){.model = (struct model *)svm_model_open(options->model, err)};
    return engine->model != NULL
        && (engine->extractor = extractor_open(&options->extractor, err)) != NULL
        && post_maker_check(engine->extractor, &engine->model->needs, err);
}

void engine_close(struct engine *engine)
{
    extractor_close(engine->extractor);
    model_close(engine->model);
}
