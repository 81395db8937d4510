# The Python package, importable from $(BUILD)/python. It loads the library that lies beside it.

PYTHON_PACKAGE := $(addprefix $(BUILD)/,$(wildcard python/fragsim/*.py) python/fragsim/py.typed \
	python/fragsim/libfragsim.so)

.PHONY: python
all python: $(PYTHON_PACKAGE)

$(BUILD)/python/fragsim/libfragsim.so: | $(BUILD)/libfragsim.so
	@mkdir -p $(@D) && ln -sf ../../libfragsim.so $@

$(BUILD)/python/%: python/%
	@mkdir -p $(@D) && cp $< $@
