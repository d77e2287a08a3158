#include "common/learning/bert/linear.h"

#include "common/learning/neural/product.h"

static bool is_rounded(const struct pass *pass)
{
    return pass->weights->rounded != NULL;
}

static const void *matrix_of(const struct pass *pass, const struct linear_layout *layer)
{
    if (is_rounded(pass))
        return pass->weights->rounded + layer->matrix;
    return pass->weights->values + layer->matrix;
}

void operand_put(const struct pass *pass, struct floats *operand, size_t token, const float *row,
                 size_t width)
{
    size_t count = pass->texts->ntokens * width;

    if (token == 0)
        floats_reserve(operand, is_rounded(pass) ? count / 2 + 1 : count);
    if (is_rounded(pass))
        floats_round((bfloat16 *)operand->data + token * width, row, width);
    else
        memcpy(operand->data + token * width, row, width * sizeof *row);
}

void linear_forward(const struct pass *pass, const struct linear_layout *layer,
                    const struct floats *in, float *out)
{
    product_run_shared(
        (struct product){
            .m = pass->texts->ntokens,
            .n = layer->outputs,
            .k = layer->inputs,
            .a = {.data = in->data},
            .b = {.data = matrix_of(pass, layer), .transposed = true},
            .c = out,
            .rounded = is_rounded(pass),
        },
        pass->crew);
}

void linear_put_gradient(const struct pass *pass, const struct linear_layout *layer,
                         struct floats *d_out, size_t token, const float *row)
{
    floats_add(pass_gradients(pass, layer->bias), row, layer->outputs);
    operand_put(pass, d_out, token, row, layer->outputs);
}

void linear_backward(const struct pass *pass, const struct linear_layout *layer,
                     const struct floats *in, const struct floats *d_out, float *d_in, bool add)
{
    product_run_shared(
        (struct product){
            .m = layer->outputs,
            .n = layer->inputs,
            .k = pass->texts->ntokens,
            .a = {.data = d_out->data, .transposed = true},
            .b = {.data = in->data},
            .c = pass_gradients(pass, layer->matrix),
            .add = pass->adds,
            .rounded = is_rounded(pass),
        },
        pass->crew);
    product_run_shared(
        (struct product){
            .m = pass->texts->ntokens,
            .n = layer->inputs,
            .k = layer->outputs,
            .a = {.data = d_out->data},
            .b = {.data = matrix_of(pass, layer)},
            .c = d_in,
            .add = add,
            .rounded = is_rounded(pass),
        },
        pass->crew);
}
