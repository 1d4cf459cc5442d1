# Each target first installs what it needs.
.PHONY: all binary run package test test-full lint bench bench-bugs

all: binary
	cmake --build --preset release --target capi manual

binary:
	@scripts/install.sh build
	cmake --preset release
	cmake --build --preset release

run: binary
	build/rvscout run demo --time 10s

package: all
	@scripts/install.sh package
	scripts/package.sh

test test-full:
	@scripts/install.sh build test package
	$(if $(findstring full,$@),@scripts/venv.sh peers)
	cmake --preset test
	cmake --build --preset test
	ctest --preset $(if $(findstring full,$@),full,test) --output-junit tests.xml

lint:
	@scripts/install.sh build test lint
	@scripts/venv.sh lint
	cmake --preset test
	scripts/lint.sh

bench:
	@scripts/install.sh build test
	@scripts/venv.sh peers
	cmake --preset test
	cmake --build --preset test
	build/venv/bin/python bench/speed.py
	for each in commands coverage_files workers kills; do build/venv/bin/python bench/$$each.py || exit; done
	if command -v spike; then build/venv/bin/python bench/traces.py; fi

bench-bugs: binary
	@scripts/install.sh test bugs
	@scripts/venv.sh peers
	build/venv/bin/python bench/bugs.py
