// Run from the repository's root, so that one configuration covers all the JavaScript.
import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['server/viewer/**', 'clients/js/**', 'docs/examples/**'],
    languageOptions: { globals: globals.browser },
  },
  { files: ['tests/**'], languageOptions: { globals: globals.node } },
  // Browser tests hand functions to the page.
  { files: ['tests/browser/**', 'tests/js/browser.test.mjs'], languageOptions: { globals: globals.browser } },
];
