import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Layout is left to Prettier; none of these rules is about it. */
export default [
  { ignores: ['**/dist/', '**/.turbo/'] },
  js.configs.recommended,
  ...tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', varsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
    },
  },
  ...[
    ...tseslint.configs.recommendedTypeCheckedOnly,
    {
      languageOptions: { parserOptions: { projectService: true } },
      rules: {
        '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
        // A contract may be asynchronous where one engine's driver is not; `async` turns a throw into a rejection.
        '@typescript-eslint/require-await': 'off',
        // What was caught is passed on as it is, and its type is unknown.
        '@typescript-eslint/prefer-promise-reject-errors': [
          'error',
          { allowThrowingAny: true, allowThrowingUnknown: true },
        ],
        // Contracts are plain objects of functions, which dialects pick from one another.
        '@typescript-eslint/unbound-method': 'off',
      },
    },
  ].map((config) => ({ ...config, files: ['*/*/src/**/*.ts'] })),
];
