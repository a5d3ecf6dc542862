; What JavaScript and TypeScript share.
(class_declaration name: (_) @name body: (_) @body) @class
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @class
(function_declaration name: (identifier) @name body: (_) @body) @function
(generator_function_declaration name: (identifier) @name body: (_) @body) @function
(class_body (method_definition name: (_) @name body: (_) @body) @function)
(variable_declarator name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function
(program (expression_statement (assignment_expression
  left: (member_expression object: (_) @owner property: (property_identifier) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] (#not-eq? @owner "module")) @function))
(program (expression_statement (assignment_expression
  left: (member_expression object: (_) @owner property: (property_identifier) @name @exported)
  right: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)] (#eq? @owner "module")) @function))
(program (expression_statement (assignment_expression right: (assignment_expression
  left: (member_expression object: (_) @owner property: (property_identifier) @name)
  right: (function_expression body: (_) @body)) @function)))
(variable_declarator value: (object (method_definition name: (property_identifier) @name body: (_) @body) @function))
; The object may be passed through a function first, such as `Object.freeze`.
(variable_declarator value: (call_expression arguments: (arguments .
  (object (method_definition name: (property_identifier) @name body: (_) @body) @function) .)))
(variable_declarator name: (identifier) @name value: (_)? @value) @variable
(assignment_expression left: (member_expression object: (this) @receiver property: (_) @field) right: (_) @value)
(export_statement declaration: (_)) @wrapper
(lexical_declaration . (variable_declarator) .) @wrapper
(variable_declaration . (variable_declarator) .) @wrapper
(decorator) @attribute
[(arrow_function) (function_expression) (statement_block) (method_definition) (catch_clause)] @scope

(arrow_function parameter: (identifier) @local)
(array_pattern (identifier) @local)
(shorthand_property_identifier_pattern) @local
[(function_expression) @another_self (object (method_definition) @another_self)]
(for_in_statement left: (identifier) @local)
(pair_pattern value: (identifier) @local)
(rest_pattern (identifier) @local)
(catch_clause parameter: (identifier) @local)

[(import_statement) (export_statement source: (_)) (export_clause)] @import
[(import_statement source: (_) @module) (export_statement source: (_) @module)]
(import_statement (import_clause [
  (identifier) @default
  (namespace_import (identifier) @alias)
  (named_imports (import_specifier name: _ @imported alias: (_)? @alias))]) source: (_) @module)
(export_statement [
  "*" @everything
  (namespace_export (identifier) @alias)
  (export_clause (export_specifier name: _ @imported !alias))
  (export_clause (export_specifier name: _ @imported alias: _ @alias))] source: (_) @module)
(export_statement !source (export_clause (export_specifier name: (_) @exported alias: _ @alias)))
(export_statement !source (export_clause (export_specifier name: (_) @exported @alias !alias)))
(program [(function_declaration name: (_) @private) (class_declaration name: (_) @private)
  (lexical_declaration (variable_declarator name: (_) @private))])
(export_statement "default" [(identifier) @exported (_ name: (_) @exported)])

; `require("a")` and `await import("a")`, wherever they stand.
(call_expression function: [(identifier) (import)] @_called arguments: (arguments . (string) @module .)
  (#any-of? @_called "require" "import"))
(variable_declarator
  name: [
    (identifier) @default
    (object_pattern (shorthand_property_identifier_pattern) @imported)
    (object_pattern (pair_pattern key: (_) @imported value: (identifier) @alias))]
  value: [
    (call_expression function: (identifier) @_called arguments: (arguments . (string) @module .))
    (await_expression (call_expression function: (import) @_called arguments: (arguments . (string) @module .)))]
  (#any-of? @_called "require" "import"))
(variable_declarator name: (identifier) @alias value: (member_expression
  object: (call_expression function: (identifier) @_called arguments: (arguments . (string) @module .))
  property: (_) @imported (#eq? @_called "require")))
(variable_declarator
  value: [
    (call_expression function: (identifier) @_called arguments: (arguments . (string) .))
    (member_expression object: (call_expression function: (identifier) @_called arguments: (arguments . (string) .)))
    (await_expression (call_expression function: (import) @_called arguments: (arguments . (string) .)))]
  (#any-of? @_called "require" "import")) @import

; What CommonJS exports.
(assignment_expression left: (member_expression) @_target
  right: [
    (identifier) @exported
    (function_expression name: (_) @exported)
    (class name: (_) @exported)
    (object (pair key: (property_identifier) @alias value: (identifier) @exported))]
  (#eq? @_target "module.exports"))
(assignment_expression left: (member_expression) @_target
  right: (function_expression name: (_) @name body: (_) @body) @function (#eq? @_target "module.exports"))
(assignment_expression left: (member_expression) @_target
  right: (class name: (_) @name body: (_) @body) @class (#eq? @_target "module.exports"))
(assignment_expression left: (member_expression) @_target
  right: (object (method_definition name: (property_identifier) @name body: (_) @body) @function)
  (#eq? @_target "module.exports"))
(assignment_expression left: (member_expression object: (_) @_target property: (_) @alias) right: (identifier) @exported
  (#any-of? @_target "exports" "module.exports"))
(assignment_expression left: (member_expression) @_target
  right: (call_expression function: (identifier) @_called arguments: (arguments . (string) @module @everything .))
  (#eq? @_target "module.exports") (#eq? @_called "require"))

(comment) @comment
[(string) (template_string) (regex)] @string
(number) @number
[(parenthesized_expression) (formal_parameters)] @parentheses
[(binary_expression) (unary_expression) (ternary_expression) (await_expression) (arrow_function)] @group

[(identifier) (shorthand_property_identifier) (this) (super)] @use
(member_expression property: (_) @use)
(member_expression ["." (optional_chain)] @dot)
(call_expression arguments: (_) @arguments)
(new_expression arguments: (_) @arguments)
(new_expression constructor: (_) @called)
