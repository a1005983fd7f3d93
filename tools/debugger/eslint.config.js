import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["page/libraries.js", "dist"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-shadow": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "A script's text must stay text." }))],
    },
  },
  { files: ["page/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["browser/*.js", "libraries/*.js", "assemble.js", "package/*.js", "tests/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
