.PHONY: web-vendor bench-web

web-vendor: node-modules ## Copy the table's libraries from their npm packages
	rm -rf clients/web/estoc_web/static/vendor
	sh clients/web/vendor.sh clients/web/estoc_web/static/vendor

bench-web: venv chromium ## Time opening and seeking in a long replay, and weigh the live page
	$(BIN)/python -m benchmarks.web_replay
