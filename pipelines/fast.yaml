# The fast and accurate model: normalize | umustats | svmtrain with no options. To the linguistic
# features it adds word and character n-grams, and it needs no vectors.
version: 1
description: "Fast: linguistic features and n-grams, linear SVM"
folds: 10
seed: 1
stages:
  - run: normalize
  - run: umustats
  - train: svmtrain
    predict: svmpredict
    predict-options:
      explain: true
