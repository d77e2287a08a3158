#include "common/learning/neural/product.h"

#include "common/base/memory.h"
#include "common/learning/neural/onednn.h"

bool product_has_bfloat16(void)
{
    return onednn_has(dnnl_cpu_isa_avx512_core_bf16);
}

static dnnl_memory_desc_t describe(struct operand matrix, size_t rows, size_t columns,
                                   dnnl_data_type_t type)
{
    dnnl_dims_t sizes = {(dnnl_dim_t)rows, (dnnl_dim_t)columns}, strides = {1, 1};
    dnnl_memory_desc_t layout;

    strides[matrix.transposed] = (dnnl_dim_t)matrix.stride;
    onednn_check(describe_strides(&layout, 2, sizes, type, strides));
    return layout;
}

/* oneDNN caches primitives by shape, so only the first of each is costly to make. */
static dnnl_primitive_t make_matmul(const dnnl_memory_desc_t *layouts, bool add)
{
    dnnl_primitive_attr_t attributes;
    dnnl_post_ops_t afterwards;
    dnnl_primitive_desc_t plan;
    dnnl_primitive_t matmul;

    onednn_check(dnnl_primitive_attr_create(&attributes));
    onednn_check(dnnl_post_ops_create(&afterwards));
    if (add)
        onednn_check(append_sum(afterwards));
    onednn_check(dnnl_primitive_attr_set_post_ops(attributes, afterwards));
    plan = onednn_plan_matmul(layouts, attributes);
    onednn_check(dnnl_primitive_create(&matmul, plan));
    dnnl_primitive_desc_destroy(plan);
    dnnl_post_ops_destroy(afterwards);
    dnnl_primitive_attr_destroy(attributes);
    return matmul;
}

static void run_rounded(const struct product *p)
{
    dnnl_engine_t engine = onednn_engine();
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

    onednn_check(dnnl_stream_create(&stream, engine, dnnl_stream_default_flags));
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        onednn_check(
            dnnl_memory_create(&arguments[i].memory, DESCRIPTOR(layouts[i]), engine, data[i]));
    onednn_check(dnnl_primitive_execute(matmul, stream, COUNT_OF(arguments), arguments));
    onednn_check(dnnl_stream_wait(stream));
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        dnnl_memory_destroy(arguments[i].memory);
        forget_layout(layouts[i]);
    }
    dnnl_stream_destroy(stream);
    dnnl_primitive_destroy(matmul);
}

static void run_exact(const struct product *p)
{
    onednn_check(dnnl_sgemm(p->a.transposed ? 'T' : 'N', p->b.transposed ? 'T' : 'N',
                            (dnnl_dim_t)p->m, (dnnl_dim_t)p->n, (dnnl_dim_t)p->k, 1, p->a.data,
                            (dnnl_dim_t)p->a.stride, p->b.data, (dnnl_dim_t)p->b.stride, p->add,
                            p->c, (dnnl_dim_t)p->c_stride));
}

void product_run(struct product p)
{
    product_fill_strides(&p);
    for (size_t row = 0; p.k == 0 && !p.add && row < p.m; row++)
        memset(p.c + row * p.c_stride, 0, p.n * sizeof *p.c);
    if (p.m == 0 || p.n == 0 || p.k == 0)
        return;
    onednn_stay_on_this_thread();
    if (p.rounded)
        run_rounded(&p);
    else
        run_exact(&p);
}

/* Narrower tiles would spend too long on the operand that they all read. */
enum { TILE_COLUMNS = 512 };

static void run_tile(void *context, size_t tile)
{
    struct product p = *(const struct product *)context;
    size_t left = tile * TILE_COLUMNS, item = p.rounded ? sizeof(uint16_t) : sizeof(float);

    p.b.data = (const char *)p.b.data + left * (p.b.transposed ? p.b.stride : 1) * item;
    p.c += left;
    p.n = p.n - left < 2 * TILE_COLUMNS ? p.n - left : TILE_COLUMNS;
    product_run(p);
}

void product_run_shared(struct product product, struct crew *crew)
{
    product_fill_strides(&product);
    if (crew == NULL || product.n < 2 * TILE_COLUMNS)
        product_run(product);
    else
        crew_run(crew, product.n / TILE_COLUMNS, run_tile, &product);
}
