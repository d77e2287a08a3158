# make fuzz                          every tests/fuzz/NAME_fuzz.c, ten minutes each
# make fuzz FUZZ=input FUZZ_TIME=30  one target, for so many seconds
#
# A target starts from the files in tests/fuzz/seeds/NAME, and from those that a rule
# `fuzz-seeds-NAME` makes in $(FUZZ_CORPUS)/NAME. What breaks it is saved as
# build/fuzz/NAME-crash-...; run build/fuzz/NAME on that file to see it again.

FUZZ_ALL = $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
ifneq ($(HAVE_DNNL),yes)
FUZZ_ALL := $(filter-out neural% bert%,$(FUZZ_ALL))
endif
FUZZ = $(FUZZ_ALL)
FUZZ_TIME = 600
FUZZ_CORPUS = build/fuzz/corpus

fuzz:
	@scripts/install-packages build fuzz
	@$(MAKE) --no-print-directory -s $(FUZZ:%=fuzz-run-%)

# Targets live one level below a link to the checkout, where data_path looks for word lists.
fuzz-build:
	@mkdir -p build/share && ln -sfn ../.. build/share/bronca
	@$(MAKE) --no-print-directory -s $(JOBS) $(FUZZ:%=build/fuzz/%) BUILD=build/fuzz CC=clang \
		CPPFLAGS=-DNO_CLONES CFLAGS='-O1 -g -fsanitize=fuzzer-no-link $(SANITIZERS)'

$(FUZZ_ALL:%=$(BUILD)/%): $(BUILD)/%: $(BUILD)/tests/fuzz/%_fuzz.o $(BUILD)/tests/fuzz/support.o \
		$(LIBRARY)
	$(LINK) -fsanitize=fuzzer

$(FUZZ_ALL:%=fuzz-run-%): fuzz-run-%: fuzz-build fuzz-seeds-%
	@mkdir -p $(FUZZ_CORPUS)/$*
	@build/fuzz/$* -max_total_time=$(FUZZ_TIME) -timeout=20 -close_fd_mask=3 \
		-artifact_prefix=build/fuzz/$*- $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) \
		$(FUZZ_CORPUS)/$* $(wildcard tests/fuzz/seeds/$*) 2>build/fuzz/$*.log \
		|| { grep -v '^#[0-9]' build/fuzz/$*.log | tail -n 60; exit 1; }
	@echo "$*: $$(tail -n 1 build/fuzz/$*.log), no fault"

.PHONY: fuzz fuzz-build $(FUZZ_ALL:%=fuzz-run-%) $(FUZZ_ALL:%=fuzz-seeds-%)
