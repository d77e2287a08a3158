# Run 4 goes past the paper, which ends by proposing BERT: a fine-tuned encoder and the fast
# model each give a probability, and the verdict follows their mean.
# `make checkpoint` downloads the encoder.
version: 1
description: fine-tuned encoder + fast model
folds: 5

files:
  checkpoint: ../checkpoints/xlm-roberta-large

stages:
  - run: normalize
  - run: umustats
  - name: fast
    train: svmtrain
    predict: svmpredict
  - name: bert
    train: nntrain
    options:
      arch: bert
      checkpoint: $checkpoint
    predict: nnpredict
  # Equal weights and the default threshold: neither was fitted to any labels.
  - run: [ensemble, fast., bert.]
