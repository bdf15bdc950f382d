import js from "@eslint/js";

// TypeScript knows each thread's globals, and finds the names that are not defined.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
