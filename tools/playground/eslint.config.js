export { default } from "../debugger/eslint.config.js";
