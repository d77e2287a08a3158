/* Says of each argument whether to publish it, hold it or have a person look.
 *
 *     cc moderate.c $(pkg-config --cflags --libs bronca) -o moderate
 *     ./moderate 'Buenos días' 'Cállate, idiota' */
#include <bronca.h>
#include <stdio.h>

static void moderate(struct bronca_context *context, const char *post)
{
    struct bronca_error error;

    if (!bronca_classify(context, &post, NULL, 1, &error))
        puts("review: error");
    else if (bronca_result(context, 0)->note[0] != '\0')
        printf("review: %s\n", bronca_result(context, 0)->note);
    else
        puts(bronca_result(context, 0)->answers[0].prediction == 1 ? "hold" : "publish");
}

int main(int argc, char **argv)
{
    struct bronca_error error;
    struct bronca_model *model = bronca_open(NULL, &error);

    if (model == NULL) {
        fprintf(stderr, "moderate: %s\n", error.message);
        return 1;
    }
    struct bronca_context *context = bronca_context_open(model, 0);

    for (int i = 1; i < argc; i++)
        moderate(context, argv[i]);
    bronca_context_close(context);
    bronca_close(model);
    return 0;
}
