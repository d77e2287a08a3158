# make          builds the programs into bin/, and the shared library into lib/
# make demo     installs what is missing and classifies some sample tweets
# make test     installs what is missing, lints, and runs the tests under the sanitizers
# Each folder's .mk file adds the targets that belong to it.

VERSION = 1.1.0
SONAME = libbronca.so.1

CFLAGS ?= -O2 -g
BUILD ?= build
BIN ?= bin
LIB = $(dir $(BIN))lib

# -ftree-vectorize and the two math flags let plain loops use vector instructions;
# unlike -ffast-math, they change no result.
ALL_CPPFLAGS = -I. -D_GNU_SOURCE -DVERSION='"$(VERSION)"' $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread -fPIC -fvisibility=hidden \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-ftree-vectorize -fno-math-errno -fno-trapping-math -ffp-contract=off $(CFLAGS)
ALL_LDLIBS = -Wl,--as-needed -lutf8proc -lz -ldeflate -lyaml -lyajl -lexpat $(DNNL_LIBS) -lm $(LDLIBS)
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(ALL_LDLIBS)

SOURCES := $(wildcard common/*/*.c common/*/*/*.c)
CLI_SOURCES := $(wildcard filters/cli/*.c)
FILTERS := $(basename $(notdir $(wildcard filters/*.c)))

HAVE_DNNL ?= $(shell $(CC) $(CPPFLAGS) -E -include dnnl_version.h -xc /dev/null >/dev/null 2>&1 && echo yes)
HAVE_DNNL := $(HAVE_DNNL)
ifeq ($(HAVE_DNNL),yes)
DNNL_LIBS = -ldnnl
ALL_CPPFLAGS += -DHAVE_DNNL
else
SOURCES := $(filter-out $(addprefix common/learning/,neural/% bert/% networks/%),$(SOURCES))
FILTERS := $(filter-out nntrain nnpredict,$(FILTERS))
endif

PROGRAMS = $(FILTERS:%=$(BIN)/%)
LIBRARY = $(BUILD)/libbronca.a
CLI_OBJECTS = $(CLI_SOURCES:%.c=$(BUILD)/%.o)

all: $(PROGRAMS) $(LIB)/libbronca.so
	$(if $(DNNL_LIBS),,@echo 'built without oneDNN (libdnnl-dev), so without nntrain and nnpredict' >&2)

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(LIBRARY): $(SOURCES:%.c=$(BUILD)/%.o)
	@rm -f $@
	@$(AR) qcs $@ $^

$(PROGRAMS): $(BIN)/%: $(BUILD)/filters/%.o $(CLI_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

$(BIN)/broncad: ALL_LDLIBS += -lmicrohttpd

$(LIB)/$(SONAME): $(BUILD)/common/library/bronca.o $(LIBRARY) | common/library/exports.map
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--version-script=$|

$(LIB)/libbronca.so: $(LIB)/$(SONAME)
	ln -sf $(SONAME) $@

clean:
	rm -rf $(BUILD) $(LIB) $(PROGRAMS) $(GENERATED)

include $(wildcard common/*/*/*.mk models/*.mk pipelines/*.mk packaging/*.mk tests/*.mk tests/*/*.mk)
-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d $(BUILD)/common/*/*/*.d)

.PHONY: all clean
.DELETE_ON_ERROR:
