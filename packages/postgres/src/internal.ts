// The parts that dialects of PostgreSQL's relatives pick from. It is not public API, and changes with any release.
export { Channel } from './channel.js';
export { connectionOf, type Connection, type Engine } from './connection.js';
export { cellText } from './copy-text.js';
export { default as dialect } from './dialect.js';
export { schemaChanged, serverError, sqlStateOf } from './errors.js';
export { catalogChanged, outsideSnapshot } from './guard/errors.js';
export { logIn } from './login.js';
export { describeMessages, executeMessages, statementMessages, type TextRow } from './messages.js';
export { constantLiteral } from './plain-parameters.js';
export { unterminated } from './results.js';
export { RowDecoder } from './rows.js';
export { sessionSettings } from './server.js';
export { statementsOf, type Results } from './statements.js';
export { checkedText, lexiconFor, parameterText, quoteName, quoteText, syntaxFor } from './syntax.js';
export { BUILT_IN_TYPES, columnTypeOf, nativeOf, sqlTypeFor, withoutModifier, type PgType } from './types.js';
export { Wire, type Field } from './wire.js';
export { TRANSACTION_WORD } from './writing.js';
