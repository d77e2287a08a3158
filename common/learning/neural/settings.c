#include "common/learning/neural/settings.h"

void settings_describe(const struct network_settings *s, struct buffer *out)
{
    buffer_printf(out, "seed %zu\nepochs %zu\nbatch-size %zu\nmax-steps %zu\nheld-out %g\n",
                  s->seed, s->epochs, s->batch_size, s->max_steps, s->held_out);
    buffer_printf(out, "head-rate %g\nbranch-rate %g\nembedding-rate %g\n", s->head_rate,
                  s->branch_rate, s->embedding_rate);
    buffer_printf(out, "warm-up %g\nfinal-rate %g\nweight-decay %g\ncommon-words %zu\n", s->warm_up,
                  s->final_rate, s->weight_decay, s->common_words);
    buffer_printf(out, "input-dropout %g\nrecurrent-dropout %g\nword-dropout %g\n",
                  s->input_dropout, s->recurrent_dropout, s->word_dropout);
    buffer_printf(out, "branch-dropout %g\nfeature-dropout %g\nmax-gradient %g\n",
                  s->branch_dropout, s->feature_dropout, s->max_gradient);
    buffer_printf(out, "state-dropout %g\nlayer-decay %g\nadversarial %g\n", s->state_dropout,
                  s->layer_decay, s->perturbation);
    buffer_printf(out, "max-tokens %zu\nfreeze %zu\n", s->max_tokens, s->frozen_blocks);
}
