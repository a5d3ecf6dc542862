(class_statement . (simple_name) @name) @class
(class_statement (simple_name) (simple_name) @base)
(class_method_definition (type_literal)? @type (simple_name) @name (script_block)? @body) @function
(function_statement (function_name) @name (script_block)? @body) @function
(class_property_definition (type_literal (_) @type) (variable) @field)

(class_method_parameter (type_literal (_) @type) (variable) @local)
(script_parameter (attribute_list (attribute (type_literal (_) @type))) (variable) @local)

(command (command_invokation_operator) command_name: (_) @module @everything)

(comment) @comment
(string_literal) @string

[(command_name) (variable) (type_identifier) (member_name)] @use
(command_name) @called
[(invokation_expression ["." "::"] @dot) (member_access ["." "::"] @dot)]
(type_literal "]" @passes)
(argument_list) @arguments
