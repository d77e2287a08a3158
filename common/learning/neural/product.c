#include "common/learning/neural/product.h"

#include <dnnl.h>
#include <dnnl_debug.h>
#include <pthread.h>

#include "common/base/memory.h"
#include "common/base/notice.h"

/* Present if oneDNN was built with OpenMP, whose idle threads spin and starve the other stages. */
extern void omp_set_num_threads(int count) __attribute__((weak));

static dnnl_engine_t engine;

static void check(dnnl_status_t status)
{
    if (status != dnnl_success)
        give_up("oneDNN failed: %s", dnnl_status2str(status));
}

static void start_engine(void)
{
    check(dnnl_engine_create(&engine, dnnl_cpu, 0));
}

/* OpenMP keeps the setting for each thread. */
static void stay_on_this_thread(void)
{
    static _Thread_local bool done;

    if (!done && omp_set_num_threads != NULL)
        omp_set_num_threads(1);
    done = true;
}

bool product_has_bfloat16(void)
{
    unsigned wanted = dnnl_cpu_isa_avx512_core_bf16;

    return ((unsigned)dnnl_get_effective_cpu_isa() & wanted) == wanted;
}

/* Version 3 made descriptors opaque, and folded the operation's into the primitive's. */
#if DNNL_VERSION_MAJOR >= 3
#define DESCRIPTOR(layout) (layout)
#define describe_strides dnnl_memory_desc_create_with_strides
#define forget_layout dnnl_memory_desc_destroy
#define append_sum(steps) dnnl_post_ops_append_sum(steps, 1, 0, dnnl_data_type_undef)

static dnnl_status_t plan_matmul(dnnl_primitive_desc_t *plan, const dnnl_memory_desc_t *layouts,
                                 dnnl_primitive_attr_t attributes)
{
    return dnnl_matmul_primitive_desc_create(plan, engine, layouts[0], layouts[1], NULL, layouts[2],
                                             attributes);
}
#else
#define DESCRIPTOR(layout) (&(layout))
#define describe_strides dnnl_memory_desc_init_by_strides
#define forget_layout(layout) ((void)(layout))
#define append_sum(steps) dnnl_post_ops_append_sum(steps, 1)

static dnnl_status_t plan_matmul(dnnl_primitive_desc_t *plan, const dnnl_memory_desc_t *layouts,
                                 dnnl_primitive_attr_t attributes)
{
    dnnl_matmul_desc_t matmul;

    check(dnnl_matmul_desc_init(&matmul, &layouts[0], &layouts[1], NULL, &layouts[2]));
    return dnnl_primitive_desc_create(plan, &matmul, attributes, engine, NULL);
}
#endif

static dnnl_memory_desc_t describe(struct operand matrix, size_t rows, size_t columns,
                                   dnnl_data_type_t type)
{
    dnnl_dims_t sizes = {(dnnl_dim_t)rows, (dnnl_dim_t)columns}, strides = {1, 1};
    dnnl_memory_desc_t layout;

    strides[matrix.transposed] = (dnnl_dim_t)matrix.stride;
    check(describe_strides(&layout, 2, sizes, type, strides));
    return layout;
}

/* oneDNN caches primitives by shape, so only the first of each is costly to make. */
static dnnl_primitive_t make_matmul(const dnnl_memory_desc_t *layouts, bool add)
{
    dnnl_primitive_attr_t attributes;
    dnnl_post_ops_t afterwards;
    dnnl_primitive_desc_t plan;
    dnnl_primitive_t matmul;

    check(dnnl_primitive_attr_create(&attributes));
    check(dnnl_post_ops_create(&afterwards));
    if (add)
        check(append_sum(afterwards));
    check(dnnl_primitive_attr_set_post_ops(attributes, afterwards));
    check(plan_matmul(&plan, layouts, attributes));
    check(dnnl_primitive_create(&matmul, plan));
    dnnl_primitive_desc_destroy(plan);
    dnnl_post_ops_destroy(afterwards);
    dnnl_primitive_attr_destroy(attributes);
    return matmul;
}

static void run_rounded(const struct product *p)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, start_engine);

    dnnl_memory_desc_t layouts[] = {
        describe(p->a, p->m, p->k, dnnl_bf16),
        describe(p->b, p->k, p->n, dnnl_bf16),
        describe((struct operand){.stride = p->c_stride}, p->m, p->n, dnnl_f32),
    };
    void *data[] = {(void *)p->a.data, (void *)p->b.data, p->c};
    dnnl_exec_arg_t arguments[] = {
        {.arg = DNNL_ARG_SRC}, {.arg = DNNL_ARG_WEIGHTS}, {.arg = DNNL_ARG_DST}};
    dnnl_primitive_t matmul = make_matmul(layouts, p->add);
    dnnl_stream_t stream;

    check(dnnl_stream_create(&stream, engine, dnnl_stream_default_flags));
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        check(dnnl_memory_create(&arguments[i].memory, DESCRIPTOR(layouts[i]), engine, data[i]));
    check(dnnl_primitive_execute(matmul, stream, COUNT_OF(arguments), arguments));
    check(dnnl_stream_wait(stream));
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        dnnl_memory_destroy(arguments[i].memory);
        forget_layout(layouts[i]);
    }
    dnnl_stream_destroy(stream);
    dnnl_primitive_destroy(matmul);
}

static void run_exact(const struct product *p)
{
    check(dnnl_sgemm(p->a.transposed ? 'T' : 'N', p->b.transposed ? 'T' : 'N', (dnnl_dim_t)p->m,
                     (dnnl_dim_t)p->n, (dnnl_dim_t)p->k, 1, p->a.data, (dnnl_dim_t)p->a.stride,
                     p->b.data, (dnnl_dim_t)p->b.stride, p->add, p->c, (dnnl_dim_t)p->c_stride));
}

void product_run(struct product p)
{
    if (p.a.stride == 0)
        p.a.stride = p.a.transposed ? p.m : p.k;
    if (p.b.stride == 0)
        p.b.stride = p.b.transposed ? p.k : p.n;
    if (p.c_stride == 0)
        p.c_stride = p.n;
    for (size_t row = 0; p.k == 0 && !p.add && row < p.m; row++)
        memset(p.c + row * p.c_stride, 0, p.n * sizeof *p.c);
    if (p.m == 0 || p.n == 0 || p.k == 0)
        return;
    stay_on_this_thread();
    if (p.rounded)
        run_rounded(&p);
    else
        run_exact(&p);
}
