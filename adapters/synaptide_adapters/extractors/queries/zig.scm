(variable_declaration . (identifier) @name
  [(struct_declaration) (enum_declaration) (union_declaration) (opaque_declaration)] @body) @class
(function_declaration name: (_) @name type: (_) @type body: (_)? @body) @function
(variable_declaration ["const" "var"] . (identifier) @name type: (_)? @type "=" . (_) @value) @variable
(container_field name: (_) @field type: (_) @type)

(parameter name: (_) @local type: (_) @type)
(payload (identifier) @local)
[(block) (if_statement) (for_statement) (while_statement)] @scope

((variable_declaration [
  (builtin_function (builtin_identifier) @_called)
  (field_expression object: (builtin_function (builtin_identifier) @_called))]) @import (#eq? @_called "@import"))
(variable_declaration . (identifier) @alias
  [(builtin_function (builtin_identifier) @_called (arguments (string) @module))
   (field_expression object: (builtin_function (builtin_identifier) @_called (arguments (string) @module)) member: (_) @imported)]
  (#eq? @_called "@import"))

(comment) @comment
[(string) (multiline_string) (character)] @string
(parenthesized_expression) @parentheses
[(binary_expression) (unary_expression)] @group

(identifier) @use
(field_expression "." @dot)
(call_expression function: (_) @called)
[(initializer_list) @passes (null_coercion_expression ".?" @passes) (dereference_expression ".*" @passes)]
