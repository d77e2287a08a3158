#include "common/learning/core/learner.h"

#include "common/base/memory.h"

void model_start(struct model *model, const struct learner *learner, const struct task *task,
                 const struct needs *needs)
{
    *model = (struct model){
        .learner = learner,
        .task = task_copy(task),
        .calibrations = allocate(task->noutputs, sizeof *model->calibrations),
        .needs = needs_copy(needs),
        .batch_size = 1,
    };
    for (size_t k = 0; k < task->noutputs; k++)
        model->calibrations[k] = CALIBRATION_PLAIN;
}

void model_close(struct model *model)
{
    if (model == NULL)
        return;
    model->learner->release(model);
    task_free(&model->task);
    free(model->calibrations);
    needs_free(&model->needs);
    free(model);
}

void trainer_close(struct trainer *trainer)
{
    if (trainer == NULL)
        return;
    trainer->release(trainer);
    needs_free(&trainer->needs);
    free(trainer);
}
