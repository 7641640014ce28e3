PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --prefer-binary --constraint constraints.txt
# The data sets, for `make models` and `make bench`: see docs/results.md.
DATA ?=
# WordNet 3.0's database folder, for `make models`: see docs/models/synonyms.md.
WORDNET ?=

.PHONY: demo neural test lint package bench bench-scale models

demo: $(VENV)/.has-demo
	$(BIN)/nlgkit demo

neural: $(VENV)/.has-neural

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

package: $(VENV)/.has-dev
	$(BIN)/python .ci/resolve.py
	$(BIN)/python .ci/package.py

bench: $(VENV)/.has-dev $(VENV)/.has-neural .venv-peers/.ready
	$(BIN)/python tests/benchmarks/run.py --peers .venv-peers $(if $(DATA),--data $(DATA))

bench-scale: $(VENV)/.has-dev
	$(BIN)/python tests/benchmarks/run.py --scale $(if $(DATA),--data $(DATA))

TRAIN := $(BIN)/nlgkit train
CAPTIONS := $(DATA)/corpora/coco-captions.txt.gz $(DATA)/corpora/flickr-captions.txt.gz
PHOTOS := $(DATA)/coco $(DATA)/pascal/train
UNLABELLED := coco-actions coco flickr8k/train pascal/train vision/attributes/apascal \
	vision/attributes/coco_captions vision/stuff/indoor vision/stuff/msrc
STUFF := $(DATA)/vision/stuff
SHIPPED := nlgkit/frontend/vision/shipped
LABELS := nlgkit/frontend/training/labels
FEATURES := --features build/features

# In this order, since the heads use the int8 ranges and the CRF uses all of the front end.
models: $(VENV)/.has-train $(VENV)/.has-neural
	$(if $(and $(DATA),$(WORDNET)),,$(error Name the data: make models DATA=FOLDER WORDNET=FOLDER))
	$(BIN)/python -c 'import en_core_web_sm' 2>/dev/null || $(BIN)/python -m spacy download en_core_web_sm
	$(TRAIN) synonyms $(WORDNET) -o eval/synonyms/wordnet.json.gz
	$(BIN)/python -m nlgkit.english.dictionary $(WORDNET)
	$(TRAIN) lm $(CAPTIONS) --order 3 --min-count 5 -o lm/captions.arpa.gz
	$(TRAIN) lm $(DATA)/corpora/wikipedia.txt.gz --order 3 --min-count 5 -o lm/prose.arpa.gz
	$(TRAIN) priors $(CAPTIONS) --text $(DATA)/corpora/wikipedia.txt.gz -o nlgkit/frontend/crf/priors.json
	$(TRAIN) prepositions $(DATA)/vision/relations/vrd_train.jsonl \
		--test $(DATA)/vision/relations/vrd_test.jsonl -o $(SHIPPED)/prepositions.npz
	$(BIN)/python -m nlgkit.frontend.training.calibrate $(DATA)/coco/images
	$(TRAIN) things $(DATA)/pascal/train $(DATA)/coco -o $(SHIPPED)/things.npz
	$(TRAIN) stuff $(STUFF)/msrc $(STUFF)/stanford $(STUFF)/indoor $(PHOTOS) \
		$(FEATURES) -o $(SHIPPED)/stuff.npz
	$(TRAIN) objects $(DATA)/vision/objects $(DATA)/vision/attributes $(STUFF)/msrc $(PHOTOS) \
		$(LABELS)/windows.jsonl --root $(DATA) $(FEATURES) -o $(SHIPPED)/objects.npz
	$(TRAIN) places $(STUFF)/indoor $(PHOTOS) $(FEATURES) -o $(SHIPPED)/places.npz
	$(TRAIN) attributes $(DATA)/vision/attributes $(DATA)/coco $(LABELS)/colours.jsonl \
		--root $(DATA) $(FEATURES) -o $(SHIPPED)/attributes.npz
	$(TRAIN) concepts $(CAPTIONS) --alone $(addprefix --photos $(DATA)/,$(UNLABELLED)) \
		--list nlgkit/english/concepts.tsv -o $(SHIPPED)/concepts.npz
	$(TRAIN) captions $(CAPTIONS) -o nlgkit/discourse/usage.json
	$(TRAIN) crf $(DATA)/pascal/train $(addprefix --captioned ,$(PHOTOS) $(DATA)/flickr8k/train) \
		-o nlgkit/frontend/crf/weights.json

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("nlgkit needs Python 3.11 or newer: make PYTHON=python3.13")'
	$(PYTHON) -m venv $(VENV)

.PRECIOUS: $(VENV)/.has-%
$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing nlgkit[$*] into $(VENV). The first time takes a few minutes."
	$(INSTALL) --quiet --editable ".[$*]"
	@touch $@

.venv-peers/.ready: tests/benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --requirement $<
	@touch $@
