; A table at the top of a file is how Lua writes a module or a class.
(chunk (variable_declaration (assignment_statement
  (variable_list . (identifier) @name) (expression_list . (table_constructor) @_table)
  (#eq? @_table "{}"))) @class)
(function_declaration name: [
  (identifier) @name
  (dot_index_expression table: (_) @owner field: (_) @name)
  (method_index_expression table: (_) @owner method: (_) @name)] body: (_)? @body) @function
(chunk (assignment_statement
  (variable_list . (dot_index_expression table: (_) @owner field: (_) @name))
  (expression_list . (function_definition body: (_)? @body))) @function)
(variable_declaration (assignment_statement
  (variable_list . (identifier) @name) (expression_list . (function_definition body: (_)? @body)))) @function
(variable_declaration (assignment_statement (variable_list . (identifier) @name) (expression_list . (_) @value))) @variable

(parameters (identifier) @local)
(variable_declaration [(variable_list (identifier) @local) (assignment_statement (variable_list (_) (identifier) @local))])
[(for_generic_clause (variable_list (identifier) @local)) (for_numeric_clause name: (_) @local)]
[(block) (function_definition) (for_statement)] @scope

((variable_declaration (assignment_statement (expression_list . (function_call name: (identifier) @_called) .))) @import
  (#eq? @_called "require"))
(function_call name: (identifier) @_called arguments: (arguments . (string (string_content) @module)) (#eq? @_called "require"))
(assignment_statement (variable_list . (identifier) @default)
  (expression_list . (function_call name: (identifier) @_called arguments: (arguments . (string (string_content) @module))))
  (#eq? @_called "require"))
(chunk (return_statement (expression_list . [
  (identifier) @exported
  (table_constructor (field name: (identifier) @alias value: (identifier) @exported))])))

(comment) @comment
(string) @string
(parenthesized_expression) @parentheses
[(binary_expression) (unary_expression)] @group

(identifier) @use
[(dot_index_expression "." @dot) (method_index_expression ":" @dot)]
(function_call arguments: (_) @arguments)
(field name: (identifier) @declared)
