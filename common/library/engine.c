#include "common/library/engine.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/base/data.h"
#include "common/base/memory.h"
#include "common/language/maker.h"
#include "common/learning/linear/model.h"
#include "common/learning/networks/model.h"
#include "common/library/joined.h"

#ifdef HAVE_DNNL
enum { HAS_NETWORKS = true };
#else
enum { HAS_NETWORKS = false };
#endif

static struct model *open_network(const char *path, struct error *err)
{
#ifdef HAVE_DNNL
    return network_model_open(path, PRECISION_AUTO, err);
#else
    error_format(err, path, 0, "a neural model needs oneDNN; install libdnnl-dev and build again");
    return NULL;
#endif
}

static struct model *open_any_kind(const char *path, struct error *err)
{
    _Alignas(64) char start[64];
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t len = fd >= 0 ? pread(fd, start, sizeof start, 0) : 0;

    if (fd >= 0)
        close(fd);
    if (len > 0 && strcmp(describe_file((struct span){start, (size_t)len}), "a neural model") == 0)
        return open_network(path, err);
    return (struct model *)svm_model_open(path, err);
}

/* A build without oneDNN has only the linear one. */
static struct model *open_ready(bool fast, struct error *err)
{
    char *linear = data_path("models/default.model"), *encoder = data_path(READY_ENCODER);
    struct model *model = (struct model *)svm_model_open(linear, err);

    if (model != NULL && !fast && HAS_NETWORKS) {
        struct model *slow = open_network(encoder, err);

        if (slow == NULL)
            model_close(model);
        model = slow != NULL ? joined_model(model, slow, err) : NULL;
    }
    free(linear);
    free(encoder);
    return model;
}

bool engine_open(struct engine *engine, const struct engine_options *options, struct error *err)
{
    *engine = (struct engine){.model = options->model != NULL ? open_any_kind(options->model, err)
                                                              : open_ready(options->fast, err)};
    return engine->model != NULL
        && (engine->extractor = extractor_open(&options->extractor, err)) != NULL
        && post_maker_check(engine->extractor, &engine->model->needs, err);
}

void engine_close(struct engine *engine)
{
    extractor_close(engine->extractor);
    model_close(engine->model);
}
