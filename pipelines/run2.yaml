# The paper's run 2: linguistic features joined to a bidirectional LSTM over word vectors.
# Settings that it leaves open are marked "ours". So are Adam with rates that fall to zero, word
# vectors that train, and reading each text without padding. All are nntrain's defaults.
version: 1
description: "Run 2: linguistic features and BiLSTM"
folds: 10
seed: 1
files:
  vectors: sample.vec
stages:
  - run: normalize
  - run: umustats
  - train: nntrain
    options:
      arch: bilstm
      vectors: $vectors
      narrow-width: 10
      epochs: 10
      batch-size: 32
      input-dropout: 0.2
      recurrent-dropout: 0.2
      max-tokens: 500         # ours
      common-words: 50000     # ours
      units: 64               # ours
      hidden-width: 32        # ours
      held-out: 0.1           # ours
      head-rate: 0.001        # ours
      branch-rate: 0.0004     # ours
      embedding-rate: 0.0015  # ours
      weight-decay: 0.5       # ours
      word-dropout: 0.35      # ours
      branch-dropout: 0.3     # ours
      feature-dropout: 0.2    # ours
    predict: nnpredict
