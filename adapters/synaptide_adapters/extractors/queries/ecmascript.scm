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
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function))
(program (expression_statement (assignment_expression right: (assignment_expression
  left: (member_expression object: (_) @owner property: (property_identifier) @name)
  right: (function_expression body: (_) @body)) @function)))
(variable_declarator value: (object (method_definition name: (property_identifier) @name body: (_) @body) @function))
(variable_declarator name: (identifier) @name value: (_)? @value) @variable
(assignment_expression left: (member_expression object: (this) @receiver property: (_) @field) right: (_) @value)
(export_statement declaration: (_)) @wrapper
(lexical_declaration . (variable_declarator) .) @wrapper
(variable_declaration . (variable_declarator) .) @wrapper
(decorator) @attribute
[(arrow_function) (function_expression) (statement_block)] @closure

(arrow_function parameter: (identifier) @local)
(array_pattern (identifier) @local)
(shorthand_property_identifier_pattern) @local
(for_in_statement left: (identifier) @local)

(import_statement) @import
(export_statement source: (_)) @import
(variable_declarator value: (call_expression function: (identifier) @_called (#eq? @_called "require"))) @import
(variable_declarator
  value: (member_expression object: (call_expression function: (identifier) @_called (#eq? @_called "require")))) @import

(comment) @comment
[(string) (template_string) (regex)] @string
(number) @number
[(parenthesized_expression) (formal_parameters)] @parentheses
[(binary_expression) (unary_expression) (ternary_expression) (await_expression) (arrow_function)] @group
