#include "common/learning/neural/onednn.h"

#include <dnnl_debug.h>
#include <pthread.h>

#include "common/base/notice.h"

/* Present if oneDNN was built with OpenMP, whose idle threads spin and starve the other stages. */
extern void omp_set_num_threads(int count) __attribute__((weak));

static dnnl_engine_t engine;

void onednn_check(dnnl_status_t status)
{
    if (status != dnnl_success)
        give_up("oneDNN failed: %s", dnnl_status2str(status));
}

static void start_engine(void)
{
    onednn_check(dnnl_engine_create(&engine, dnnl_cpu, 0));
}

dnnl_engine_t onednn_engine(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, start_engine);
    return engine;
}

/* OpenMP keeps the setting for each thread. */
void onednn_stay_on_this_thread(void)
{
    static _Thread_local bool done;

    if (!done && omp_set_num_threads != NULL)
        omp_set_num_threads(1);
    done = true;
}

bool onednn_has(dnnl_cpu_isa_t instructions)
{
    unsigned wanted = instructions;

    return ((unsigned)dnnl_get_effective_cpu_isa() & wanted) == wanted;
}

dnnl_primitive_desc_t onednn_plan_matmul(const dnnl_memory_desc_t *layouts,
                                         dnnl_primitive_attr_t attributes)
{
    dnnl_primitive_desc_t plan;

#if DNNL_VERSION_MAJOR >= 3
    onednn_check(dnnl_matmul_primitive_desc_create(&plan, onednn_engine(), layouts[0], layouts[1],
                                                   NULL, layouts[2], attributes));
#else
    dnnl_matmul_desc_t matmul;

    onednn_check(dnnl_matmul_desc_init(&matmul, &layouts[0], &layouts[1], NULL, &layouts[2]));
    onednn_check(dnnl_primitive_desc_create(&plan, &matmul, attributes, onednn_engine(), NULL));
#endif
    return plan;
}
