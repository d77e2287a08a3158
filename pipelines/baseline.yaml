# A bag of words and a linear SVM, like the task's own baseline: no word list and no vectors.
# Weighting, cost and threshold are svmtrain's, as in the other runs.
version: 1
description: "Baseline: bag of words, linear SVM"
folds: 10
seed: 1
stages:
  - run: normalize
  - train: svmtrain
    options:
      ngrams: word
    predict: svmpredict
    predict-options:
      explain: true
