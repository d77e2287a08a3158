# make bench-server   broncad under wrk, against nginx and an encoder behind uvicorn; two minutes
#
#   TWEETS=FILE      posts, one on each line, perhaps in gzip (default: the sample)
#   CHECKPOINT=DIR   adds the race against this encoder, such as xlm-roberta-base
#   CACHE=build/bench
#
# Debian starts its own nginx when it installs the package. The race does not use that one.

SERVING_PEER = $(or $(CACHE),build/bench)/serving/python

$(SERVING_PEER)/installed:
	python3 -m venv $(@D) && $(@D)/bin/pip install --quiet 'uvicorn[standard]' onnx onnxruntime \
		openvino safetensors tokenizers==0.22.2
	@touch $@

bench-server:
	@scripts/install-packages build bench-server
	@$(MAKE) --no-print-directory -s $(JOBS) all $(SERVING_PEER)/installed >&2
	@PATH="$(abspath $(BIN)):$$PATH" PYTHONPATH=tests/server $(SERVING_PEER)/bin/python -B \
		tests/bench/serving.py $(call bench_option,TWEETS,tweets) \
		$(call bench_option,CHECKPOINT,checkpoint) $(call bench_option,CACHE,cache)

.PHONY: bench-server
