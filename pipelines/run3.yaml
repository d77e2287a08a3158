# The paper's run 3: linguistic features joined to a convolutional network over word vectors.
# Settings that it leaves open are marked "ours". So are Adam with rates that fall to zero, word
# vectors that train, and reading each text without padding. All are nntrain's defaults.
version: 1
description: "Run 3: linguistic features and CNN"
folds: 10
seed: 1
files:
  vectors: sample.vec
stages:
  - run: normalize
  - run: umustats
  - train: nntrain
    options:
      arch: cnn
      vectors: $vectors
      units: 128
      window: 5
      narrow-width: 10
      epochs: 10
      batch-size: 32
      max-tokens: 500         # ours
      common-words: 50000     # ours
      hidden-width: 32        # ours
      held-out: 0.1           # ours
      head-rate: 0.001        # ours
      branch-rate: 0.0002     # ours
      embedding-rate: 0.002   # ours
      weight-decay: 0.5       # ours
      word-dropout: 0.35      # ours
      branch-dropout: 0.5     # ours
      feature-dropout: 0.2    # ours
    predict: nnpredict
