import js from "@eslint/js";
import globals from "globals";

const TABLE = "clients/web/estoc_web/static/**";

export default [
  { ignores: ["**/.*/", "**/dist/", "**/vendor/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: [TABLE, "clients/js/src/**"], languageOptions: { globals: globals.node } },
  { files: ["clients/js/src/**"], languageOptions: { globals: globals["shared-node-browser"] } },
  {
    files: [`${TABLE}/*.js`],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            ":matches(Identifier[name=/(inner|outer|insertAdjacent)HTML/i], TemplateElement[value.raw=/innerHTML/i])",
          message: "Users' text stays text: draw it with the `html` template.",
        },
      ],
    },
  },
];
