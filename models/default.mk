# make default-model CORPORA=folder      retrains the committed models/default.model
# make default-encoder CORPORA=folder    and models/default.encoder, from the checkpoint STUDENT
# make audit [MODEL=file [VECTORS=file]] how often a model flags each kind of test sentence

default-model: all
	BIN=$(BIN) models/train-default "$$CORPORA" models/default.model

default-encoder: export STUDENT := $(STUDENT)
default-encoder: all
	BIN=$(BIN) models/train-encoder "$$CORPORA" "$$STUDENT" models/default.encoder

audit: all
	@BIN=$(BIN) models/audit/run "$$MODEL" "$$VECTORS"

.PHONY: default-model default-encoder audit
