export { default } from "../../tools/debugger/eslint.config.js";
