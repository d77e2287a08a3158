#include "common/learning/neural/product_int8.h"

#include "common/base/memory.h"
#include "common/learning/neural/floats.h"
#include "common/learning/neural/onednn.h"
#include "common/learning/neural/product.h"

/* More rows are done in turns, which bounds the kernels that are ever made. */
enum { MOST_ROWS = 256 };

enum { ARGUMENT_A, ARGUMENT_B, ARGUMENT_C, ARGUMENT_SCRATCH, NARGUMENTS };

struct kernel {
    size_t m, n, k;
    dnnl_primitive_t matmul; /* NULL if oneDNN has no quick one */
    dnnl_exec_arg_t arguments[NARGUMENTS];
};

struct int8_multiplier {
    dnnl_stream_t stream;
    struct kernel *kernels;
    size_t count, capacity;
    struct floats a, b, c; /* for multiplying as floats */
};

struct int8_multiplier *int8_multiplier_new(void)
{
    struct int8_multiplier *multiplier = allocate(1, sizeof *multiplier);

    onednn_check(
        dnnl_stream_create(&multiplier->stream, onednn_engine(), dnnl_stream_default_flags));
    return multiplier;
}

void int8_multiplier_free(struct int8_multiplier *multiplier)
{
    for (size_t i = 0; i < multiplier->count; i++) {
        struct kernel *kernel = &multiplier->kernels[i];

        if (kernel->matmul == NULL)
            continue;
        for (size_t j = 0; j < NARGUMENTS; j++)
            dnnl_memory_destroy(kernel->arguments[j].memory);
        dnnl_primitive_destroy(kernel->matmul);
    }
    dnnl_stream_destroy(multiplier->stream);
    free(multiplier->kernels);
    free(multiplier->a.data);
    free(multiplier->b.data);
    free(multiplier->c.data);
    free(multiplier);
}

static dnnl_memory_desc_t describe(size_t rows, size_t columns, dnnl_data_type_t type,
                                   dnnl_format_tag_t tag)
{
    dnnl_dims_t sizes = {(dnnl_dim_t)rows, (dnnl_dim_t)columns};
    dnnl_memory_desc_t layout;

    onednn_check(describe_tag(&layout, 2, sizes, type, tag));
    return layout;
}

static void build_kernel(struct kernel *kernel, dnnl_primitive_desc_t plan)
{
    static const int roles[] = {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST, DNNL_ARG_SCRATCHPAD};
    static const dnnl_query_t layouts[] = {dnnl_query_src_md, dnnl_query_weights_md,
                                           dnnl_query_dst_md, dnnl_query_scratchpad_md};

    onednn_check(dnnl_primitive_create(&kernel->matmul, plan));
    for (size_t i = 0; i < NARGUMENTS; i++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): oneDNN's own constant */
        void *data = i == ARGUMENT_SCRATCH ? DNNL_MEMORY_ALLOCATE : DNNL_MEMORY_NONE;

        kernel->arguments[i].arg = roles[i];
        onednn_check(dnnl_memory_create(&kernel->arguments[i].memory,
                                        dnnl_primitive_desc_query_md(plan, layouts[i], 0),
                                        onednn_engine(), data));
    }
}

/* The scratch memory is ours, because oneDNN's own would tie the kernel to one thread. */
static struct kernel make_kernel(const struct int8_product *p)
{
    struct kernel kernel = {.m = p->m, .n = p->n, .k = p->k};
    dnnl_memory_desc_t layouts[] = {
        describe(p->m, p->k, dnnl_u8, dnnl_ab),
        describe(p->k, p->n, dnnl_s8, dnnl_BA16a64b4a),
        describe(p->m, p->n, dnnl_s32, dnnl_ab),
    };
    dnnl_primitive_attr_t attributes;
    const char *name = "";

    onednn_check(dnnl_primitive_attr_create(&attributes));
    onednn_check(dnnl_primitive_attr_set_scratchpad_mode(attributes, dnnl_scratchpad_mode_user));

    dnnl_primitive_desc_t plan = onednn_plan_matmul(layouts, attributes);

    onednn_check(dnnl_primitive_desc_query(plan, dnnl_query_impl_info_str, 0, (void *)&name));
    if (span_starts(span_of(name), "brg"))
        build_kernel(&kernel, plan);
    dnnl_primitive_desc_destroy(plan);
    dnnl_primitive_attr_destroy(attributes);
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        forget_layout(layouts[i]);
    return kernel;
}

/* NULL without VNNI: the older instructions overflow when two large terms meet. */
static struct kernel *kernel_for(struct int8_multiplier *multiplier, const struct int8_product *p)
{
    struct kernel *kernel = multiplier->kernels;
    size_t i = 0;

    if (!onednn_has(dnnl_cpu_isa_avx512_core_vnni))
        return NULL;
    while (i < multiplier->count
           && (kernel[i].m != p->m || kernel[i].n != p->n || kernel[i].k != p->k))
        i++;
    if (i == multiplier->count) {
        RESERVE(multiplier->kernels, multiplier->capacity, i + 1);
        multiplier->kernels[multiplier->count++] = make_kernel(p);
    }
    return multiplier->kernels[i].matmul != NULL ? &multiplier->kernels[i] : NULL;
}

static void run_kernel(struct kernel *kernel, dnnl_stream_t stream, const struct int8_product *p)
{
    void *data[] = {(void *)p->a, (void *)p->b, p->c};

    for (size_t i = 0; i < COUNT_OF(data); i++)
        onednn_check(dnnl_memory_set_data_handle(kernel->arguments[i].memory, data[i]));
    onednn_check(dnnl_primitive_execute(kernel->matmul, stream, NARGUMENTS, kernel->arguments));
    onednn_check(dnnl_stream_wait(stream));
}

/* A sum of this many terms of at most 255 x 128 is below 2^24, so floats hold it exactly. */
enum { EXACT_TERMS = 512, SLAB_COLUMNS = 8 * INT8_BLOCK };

/* Some rows of b from `top` and some columns from `left`, as floats. */
struct slab {
    size_t top, left, rows, columns;
};

VECTORISED static void widen_slab(const struct int8_product *p, struct slab slab, float *restrict a,
                                  float *restrict b)
{
    for (size_t row = 0; row < p->m; row++)
        for (size_t i = 0; i < slab.rows; i++)
            a[row * slab.rows + i] = p->a[row * p->k + slab.top + i];
    for (size_t left = 0; left < slab.columns; left += INT8_BLOCK)
        for (size_t row = 0; row < slab.rows; row++) {
            const int8_t *four_rows =
                p->b + int8_packed_at(p->k, (slab.top + row) / 4 * 4, slab.left + left);
            unsigned shift = 24 - 8 * (row % 4);

            for (size_t i = 0; i < INT8_BLOCK; i++)
                b[row * slab.columns + left + i] =
                    (float)((int32_t)(load_u32(four_rows + 4 * i) << shift) >> 24);
        }
}

VECTORISED static void add_slab(const struct int8_product *p, struct slab slab, const float *sums)
{
    for (size_t row = 0; row < p->m; row++) {
        int32_t *c = p->c + row * p->n + slab.left;

        for (size_t i = 0; i < slab.columns; i++)
            c[i] += (int32_t)sums[row * slab.columns + i];
    }
}

static void run_as_floats(struct int8_multiplier *multiplier, const struct int8_product *p)
{
    float *a = floats_reserve(&multiplier->a, p->m * EXACT_TERMS);
    float *b = floats_reserve(&multiplier->b, EXACT_TERMS * SLAB_COLUMNS);
    float *c = floats_reserve(&multiplier->c, p->m * SLAB_COLUMNS);

    memset(p->c, 0, p->m * p->n * sizeof *p->c);
    for (size_t top = 0; top < p->k; top += EXACT_TERMS)
        for (size_t left = 0; left < p->n; left += SLAB_COLUMNS) {
            struct slab slab = {top, left, p->k - top < EXACT_TERMS ? p->k - top : EXACT_TERMS,
                                p->n - left < SLAB_COLUMNS ? p->n - left : SLAB_COLUMNS};

            widen_slab(p, slab, a, b);
            product_run((struct product){p->m, slab.columns, slab.rows, .a = {.data = a},
                                         .b = {.data = b}, .c = c});
            add_slab(p, slab, c);
        }
}

void int8_multiply(struct int8_multiplier *multiplier, struct int8_product product)
{
    size_t nturns = (product.m + MOST_ROWS - 1) / MOST_ROWS;

    onednn_stay_on_this_thread();
    for (size_t left = product.m; nturns > 0; nturns--, left -= product.m) {
        product.m = left / INT8_ROWS / nturns * INT8_ROWS;

        struct kernel *kernel = kernel_for(multiplier, &product);

        if (kernel != NULL)
            run_kernel(kernel, multiplier->stream, &product);
        else
            run_as_floats(multiplier, &product);
        product.a += product.m * product.k;
        product.c += product.m * product.n;
    }
}
