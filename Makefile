SHELL := /bin/bash
.PHONY: build runtime demo test test-runtime lint clean

build:  ## everything: run time, training, simulator and test tools
	@scripts/setup.sh all

runtime:  ## only what runs in the vehicle: no PyTorch
	@scripts/setup.sh runtime

demo: runtime
	@. scripts/env.sh && dbm demo

test: build
	. scripts/env.sh && python -m pytest

test-runtime:  ## without PyTorch, so without the tests of dbm_training
	@scripts/setup.sh runtime-tests
	. scripts/env.sh && python -m pytest --ignore test/dbm_training

lint: build
	. scripts/env.sh && ruff check . && ruff format --check . && mypy

clean:
	rm -rf .venv build install log
