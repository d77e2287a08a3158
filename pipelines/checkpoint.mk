# make checkpoint                      downloads the default encoder for run 4 (2.2 GB, MIT licence)
# make checkpoint ENCODER=owner/name   or another, perhaps at a REVISION: see bronca-checkpoint(5)

ENCODER ?= FacebookAI/xlm-roberta-large
REVISION ?= main
HF_ENDPOINT ?= https://huggingface.co
CHECKPOINT ?= checkpoints/$(notdir $(ENCODER))

# The hub wants a revision as one part of the path.
checkpoint: export CHECKPOINT_URL := $(HF_ENDPOINT)/$(ENCODER)/resolve/$(subst /,%2F,$(REVISION))
checkpoint: export CHECKPOINT := $(CHECKPOINT)
checkpoint: $(BIN)/nntrain
	@command -v curl >/dev/null || scripts/install-packages download
	@BIN=$(BIN) scripts/download-checkpoint "$$CHECKPOINT_URL" "$$CHECKPOINT"

# make distil TRAIN=file UNLABELLED=file   run 4 teaches a small encoder: see bronca-checkpoint(5)
STUDENT ?= checkpoints/paraphrase-multilingual-MiniLM-L12-v2

distil: export CHECKPOINT := $(CHECKPOINT)
distil: export STUDENT := $(STUDENT)
distil: all
	@BIN=$(BIN) scripts/distil

.PHONY: checkpoint distil
