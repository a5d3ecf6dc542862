(class_declaration name: (_) @name [(class_body) (enum_class_body)]? @body) @class
(object_declaration name: (_) @name (class_body)? @body) @class
(type_alias type: (_) @name) @class
(delegation_specifier) @base
(function_declaration name: (_) @name (function_value_parameters) @parameters (function_body)? @body) @function
(function_declaration name: (_) @name (function_value_parameters) . [(user_type) (nullable_type)] @type) @function
(secondary_constructor "constructor" @name) @function
(property_declaration (variable_declaration . (identifier) @name (_)? @type) (call_expression)? @value) @variable
(enum_entry (identifier) @name) @constant
(class_parameter (identifier) @field . [(user_type) (nullable_type)] @type)

(parameter . (identifier) @local . (_) @type)
(lambda_parameters (variable_declaration . (identifier) @local (_)? @type))
(for_statement (variable_declaration . (identifier) @local))
; Within these standard functions, `this` is their receiver or their argument.
(call_expression [(navigation_expression (identifier) @_called .) (call_expression . (identifier) @_called)]
  (annotated_lambda (lambda_literal) @another_self) (#any-of? @_called "apply" "run" "with"))
[(lambda_literal) (anonymous_initializer) (getter) (setter) (block)] @scope

[(import) (package_header)] @import
(package_header (qualified_identifier) @package)
(import . [(identifier) (qualified_identifier)] @path "*"? @everything (identifier)? @alias)

[(line_comment) (block_comment)] @comment
[(string_literal) (multiline_string_literal) (character_literal)] @string
(parenthesized_expression) @parentheses
[(binary_expression) (unary_expression) (infix_expression) (as_expression)] @group

[(identifier) (this_expression) (super_expression)] @use
[(navigation_expression ["." "?." "::"] @dot) (user_type "." @dot)]
[(value_arguments) (annotated_lambda)] @arguments
[(type_arguments) "!!"] @passes
(value_argument (identifier) @declared . "=")
(parenthesized_expression (as_expression right: (_) @type)) @cast
