# The table of word forms, which make builds, and the tagger, which is committed.
#   make tagger TREEBANK='es_ancora-ud-dev.conllu.gz es_ancora-ud-test.conllu.gz'
#   make tagger-score TREEBANK=es_gsd-ud-dev.conllu.gz

APERTIUM ?= /usr/share/apertium/apertium-spa-cat/spa-cat.automorf.bin
HUNSPELL ?= /usr/share/hunspell/es_MX
APERTIUM_CLASSES = vblex vbser vbhaver vbmod n np adj adv preadv pr cnjcoo cnjsub cnjadv \
	det predet prn rel ij num

GENERATED += models/forms.table

all: models/forms.table

# In $(BUILD), one level down, they find the checkout's data as the programs in bin/ do.
$(BUILD)/compile_forms $(BUILD)/train_tagger: $(BUILD)/%: $(BUILD)/models/%.o $(CLI_OBJECTS) $(LIBRARY)
	$(LINK)

# Without a UTF-8 locale, an older lt-print writes "?" for each accented letter.
build/apertium.forms: $(APERTIUM) models/expand_transducer.awk
	@mkdir -p $(@D)
	LC_ALL=C.UTF-8 lt-print $< \
		| LC_ALL=C awk -v classes='$(APERTIUM_CLASSES)' -f models/expand_transducer.awk >$@

$(APERTIUM) $(HUNSPELL).aff $(HUNSPELL).dic:
	@echo '$@ is missing; run scripts/install-packages build' >&2 && false

# The table depends on the code that lays it out, not on every change to the library.
# A cross build passes COMPILE_FORMS, a copy of the tool that runs on this machine.
COMPILE_FORMS ?= $(BUILD)/compile_forms
FORM_SOURCES = lexicons/extra.forms build/apertium.forms $(HUNSPELL).aff $(HUNSPELL).dic

models/forms.table: $(FORM_SOURCES) $(wildcard common/language/spanish/*.[ch]) | $(COMPILE_FORMS)
	$(COMPILE_FORMS) $(FORM_SOURCES) $@

tagger tagger-score: $(BUILD)/train_tagger models/forms.table
	$(if $(TREEBANK),,$(error name CoNLL-U files, gzip or not, in TREEBANK))
	gzip -dcf $(TREEBANK) | $< $(if $(filter tagger,$@),models/tagger.model)

.PHONY: tagger tagger-score
