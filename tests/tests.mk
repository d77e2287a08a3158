# make check                   every test, on the ordinary build
# make check ONLY=stream       tests/unit/stream*.c and tests/cli/stream*.bats
# make sanitized-check         the same under ASan and UBSan, with warnings as errors
# make lint [FILES='a.c b.sh'] formatters and linters
# make format                  rewrites the C files as clang-format wants them

UNIT_SOURCES = $(wildcard tests/unit/$(ONLY)*_test.c)
CLI_TESTS = $(wildcard tests/cli/$(ONLY)*.bats)
ifneq ($(HAVE_DNNL),yes)
CLI_TESTS := $(filter-out tests/cli/neural% tests/cli/bert% tests/cli/checkpoint%,$(CLI_TESTS))
UNIT_SOURCES := $(filter-out tests/unit/neural% tests/unit/bert%,$(UNIT_SOURCES))
endif
UNIT_TESTS = $(UNIT_SOURCES:%.c=$(BUILD)/%)
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all
JOBS = $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc))

test:
	@scripts/install-packages build test
	@$(MAKE) --no-print-directory $(JOBS) lint lint-arm
	@$(MAKE) --no-print-directory thread-tests
	@$(MAKE) --no-print-directory sanitized-check MORE_TESTS='$(THREAD_TESTS)'

# ThreadSanitizer cannot share a build with ASan, nor see inside oneDNN, nor run before ifunc.
THREAD_TESTS = $(patsubst %,build/threads/tests/unit/%_test,library conveyor)
thread-tests: models/forms.table
	@mkdir -p build/threads/tests/share && ln -sfn ../../../.. build/threads/tests/share/bronca
	@$(MAKE) --no-print-directory -s $(JOBS) $(THREAD_TESTS) BUILD=build/threads HAVE_DNNL=no \
		CPPFLAGS=-DNO_CLONES CFLAGS='-O1 -g -Werror -fsanitize=thread'

$(UNIT_TESTS): %: %.o $(BUILD)/tests/unit/support.o $(LIBRARY)
	$(LINK) -lcmocka

# A function defined twice in a static library links without complaint, to whichever comes first.
check: all $(UNIT_TESTS)
	@mkdir -p $(BUILD)/tests/share && ln -sfn $(CURDIR) $(BUILD)/tests/share/bronca
	@! nm -g --defined-only $(LIBRARY) | awk '$$2 ~ /[TDRB]/ { print $$3 }' | sort | uniq -d \
		| sed 's/^/defined twice: /' | grep .
	@BIN=$(abspath $(BIN)) tests/run $(UNIT_TESTS) $(CLI_TESTS) $(MORE_TESTS)

# The link makes the sanitized programs find the checkout's data as if they were installed.
sanitized-check:
	@mkdir -p build/sanitized/share && ln -sfn ../../.. build/sanitized/share/bronca
	@SANITIZED=1 $(MAKE) --no-print-directory -s $(JOBS) check BUILD=build/sanitized \
		BIN=build/sanitized/bin CFLAGS='-O1 -g -Werror $(SANITIZERS)'

FILES = $(shell find common filters include models packaging pipelines scripts tests man .ci examples \
	-type f -not -name '*.pyc' 2>/dev/null)
C_FILES = $(filter %.c %.h,$(FILES))
SCRIPTS = $(shell grep -IlE '^.!.*(/sh|bash|bats)$$' /dev/null $(FILES)) $(filter %.bash,$(FILES))
PAGES = $(filter man/%,$(FILES))
PYTHON_FILES = $(filter %.py,$(FILES))

lint: $(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.c,$(FILES))) $(if $(PYTHON_FILES),lint-python)
	$(if $(C_FILES),@clang-format --dry-run -Werror $(C_FILES))
	$(if $(strip $(SCRIPTS)),@shellcheck -x $(SCRIPTS))
	$(if $(PAGES),@mandoc -Tlint -Wwarning $(PAGES))

# clang-tidy also reports clang's own warnings, so both compilers see every file.
$(BUILD)/tidy/%.ok: % .clang-tidy $(wildcard include/*.h common/*/*.h common/*/*/*.h)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- -Iinclude $(ALL_CPPFLAGS) $(filter -std% -W%,$(ALL_CFLAGS)) -Werror 2>$@.log \
		|| { cat $@.log; exit 1; }
	@touch $@

# This needs only Arm's C library headers; make check-install links and runs an Arm build.
lint-arm:
	@clang --target=aarch64-linux-gnu -isystem /usr/aarch64-linux-gnu/include -fsyntax-only \
		$(ALL_CPPFLAGS) $(ALL_CFLAGS) -Werror $(SOURCES) $(CLI_SOURCES) $(FILTERS:%=filters/%.c)

LINTERS = build/linters
$(LINTERS)/bin/mypy:
	python3 -m venv $(LINTERS) && $(LINTERS)/bin/pip install --quiet ruff mypy

lint-python: $(LINTERS)/bin/mypy
	@$(LINTERS)/bin/ruff check --quiet --no-cache --line-length 100 --select E,F,I,B,UP,ANN $(PYTHON_FILES)
	@$(LINTERS)/bin/ruff format --quiet --no-cache --line-length 100 --check $(PYTHON_FILES)
	@$(LINTERS)/bin/mypy --no-error-summary --cache-dir build/mypy --ignore-missing-imports \
		--disallow-untyped-defs $(PYTHON_FILES)

format:
	clang-format -i $(C_FILES)

.PHONY: test thread-tests check sanitized-check lint lint-arm lint-python format
