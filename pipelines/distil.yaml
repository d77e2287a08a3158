# A small encoder learns from the labels where there are some, and elsewhere from the probabilities
# of run 4's two models. `make distil` trains those first; see bronca-checkpoint(5).
# The student needs only `normalize | umustats | nnpredict MODEL`.
version: 1
description: a small encoder, taught by run 4

files:
  checkpoint: ../checkpoints/paraphrase-multilingual-MiniLM-L12-v2
  fast: ../out/distil/teacher/fast.model
  bert: ../out/distil/teacher/bert.model

stages:
  - run: normalize
  - run: umustats
  - run: [svmpredict, --prefix, fast., --keep-features, $fast]
  - run: [nnpredict, --prefix, bert., --keep-features, $bert]
  - run: [ensemble, --prefix, teacher., --keep-features, fast., bert.]
  - name: student
    train: nntrain
    options:
      arch: bert
      checkpoint: $checkpoint
      teacher: teacher.
      read: repaired
      exclude: "*"
      # With these, the model is under 32 MB.
      pieces: 22000
      storage: int8
      held-out: 0.05
    predict: nnpredict
