(class_declaration name: (_) @name [(class_body) (enum_class_body)]? @body) @class
(object_declaration name: (_) @name (class_body)? @body) @class
(type_alias type: (_) @name) @class
(delegation_specifier) @base
(function_declaration name: (_) @name (function_body)? @body) @function
(function_declaration name: (_) @name (function_value_parameters) . [(user_type) (nullable_type)] @type) @function
(secondary_constructor "constructor" @name) @function
(property_declaration (variable_declaration . (identifier) @name (_)? @type) (call_expression)? @value) @variable
(enum_entry (identifier) @name) @constant
(class_parameter (identifier) @field . [(user_type) (nullable_type)] @type)

(parameter . (identifier) @local . (_) @type)
[(lambda_literal) (anonymous_initializer) (getter) (setter)] @closure

[(import) (package_header)] @import

[(line_comment) (block_comment)] @comment
[(string_literal) (multiline_string_literal) (character_literal)] @string
(parenthesized_expression) @parentheses
[(binary_expression) (unary_expression) (infix_expression) (as_expression)] @group
