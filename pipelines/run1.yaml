# The paper's run 1: linguistic features joined to a fastText sentence vector, and a linear SVM.
# It names no setting of the SVM, so those marked "ours" were chosen by cross-validation.
# The cost and the threshold are ours too: svmtrain searches for them within the training rows.
version: 1
description: "Run 1: linguistic features and sentence vector, linear SVM"
folds: 10
seed: 1
files:
  vectors: sample.vec
stages:
  - run: normalize
  - run: umustats
  - run: [embed, $vectors]
  - train: svmtrain
    options:
      no-ngrams: true
      scaling: gentle     # ours
      class-weight: none  # ours
    predict: svmpredict
    predict-options:
      explain: true
