.PHONY: schemas

schemas: venv node-modules ## Write the schemas and TypeScript types again, after a type has changed
	$(BIN)/estoc schema --out docs/api
	node scripts/typescript-types.js docs/api/schemas clients/js
