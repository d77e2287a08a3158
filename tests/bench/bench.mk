# make bench    installs the peers, times each beside us, and prints Markdown
#
#   ONLY='predict embed'  these jobs; an unknown name lists them all
#   CORPUS=FILE           labelled posts (default: the sample, grown to the size of the paper's)
#   TWEETS=FILE           posts to predict, grown as needed (default: the corpus)
#   VECTORS=FILE          a .vec or .vec.gz (default: fastText trains some on the tweets)
#   CHECKPOINT=DIR        an encoder, which adds the job `bert`, against PyTorch
#   TASKS=DIR             holds the shared tasks' files that tasks.py names, which adds a job for
#                         each, against a TF-IDF SVM, and the job `heads`; ONLY=tasks runs them all
#   RUNS=5 BUDGET=60      runs of each command; none is repeated after that many seconds in all
#   CORES=2 SCALE=1       SCALE=0.01 shrinks every input, to try the jobs out
#   CACHE=build/bench     for inputs and the peers' models; a full run needs 20 GB
#   PYTHON_SKLEARN= PYTHON_KERAS= PYTHON_TORCH=   interpreters to use instead of installing any

# Other targets have defaults under some of these names, so only what the user set counts.
bench_option = $(if $(filter command environment,$(origin $(1))),$(if $($(1)),--$(2) '$($(1))'))

bench:
	@scripts/install-packages build bench
	@$(MAKE) --no-print-directory -s $(JOBS) all >&2
	@python3 -B tests/bench/bench.py --bin '$(BIN)' $(call bench_option,CORPUS,corpus) \
		$(call bench_option,TWEETS,tweets) $(call bench_option,VECTORS,vectors) \
		$(call bench_option,RUNS,runs) $(call bench_option,BUDGET,budget) \
		$(call bench_option,CORES,cores) $(call bench_option,SCALE,scale) \
		$(call bench_option,CACHE,cache) $(call bench_option,CHECKPOINT,checkpoint) \
		$(call bench_option,TASKS,tasks) $(ONLY)

.PHONY: bench
