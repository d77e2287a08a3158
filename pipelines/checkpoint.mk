# make checkpoint                      downloads the default encoder for run 4 (1.1 GB, MIT licence)
# make checkpoint ENCODER=owner/name   or another: see bronca-checkpoint(5)

ENCODER ?= FacebookAI/xlm-roberta-base
HF_ENDPOINT ?= https://huggingface.co
CHECKPOINT ?= checkpoints/$(notdir $(ENCODER))

checkpoint:
	@scripts/download-checkpoint '$(HF_ENDPOINT)/$(ENCODER)/resolve/main' '$(CHECKPOINT)'

.PHONY: checkpoint
