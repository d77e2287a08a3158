# Each seed is a file of a tiny checkpoint, after the first letter of its name. The short
# safetensors file is there because the others are mostly weights, which no parser looks at.
fuzz-seeds-bert_checkpoint:
	@mkdir -p $(FUZZ_CORPUS)/bert_checkpoint
	@for path in tests/reference/bert/*/*.json tests/reference/bert/*/vocab.txt \
			tests/reference/bert/tiny-xlmr/model.safetensors; do \
		{ case $$path in *-forms/*) printf t ;; *) printf %.1s "$${path##*/}" ;; esac && cat $$path; } \
			>$(FUZZ_CORPUS)/bert_checkpoint/$$(echo $$path | tr / -); \
	done
	@printf 'm\70\0\0\0\0\0\0\0%s1234' '{"a":{"dtype":"F16","shape":[2,1],"data_offsets":[0,4]}}' \
		>$(FUZZ_CORPUS)/bert_checkpoint/short
