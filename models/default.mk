# make default-model CORPORA=folder      retrains the committed models/default.model
# make audit [MODEL=file [VECTORS=file]] how often a model flags each kind of test sentence

default-model: all
	BIN=$(BIN) models/train-default "$$CORPORA" models/default.model

audit: all
	@BIN=$(BIN) models/audit/run "$$MODEL" "$$VECTORS"

.PHONY: default-model audit
