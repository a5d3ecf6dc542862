(class_declaration name: (_) @name body: (_)? @body) @class
(struct_declaration name: (_) @name body: (_)? @body) @class
(interface_declaration name: (_) @name body: (_)? @body) @class
(enum_declaration name: (_) @name body: (_)? @body) @class
(record_declaration name: (_) @name body: (_)? @body) @class
(delegate_declaration name: (_) @name) @class
(base_list [(identifier) (qualified_name) (generic_name)] @base)
(method_declaration returns: (_) @type name: (_) @name parameters: (_) @parameters body: (_)? @body) @function
(constructor_declaration name: (_) @name body: (_)? @body) @function
(local_function_statement name: (_) @name body: (_)? @body) @function
(property_declaration type: (_) @type name: (_) @name) @property
(field_declaration (modifier) @_modifier (variable_declaration type: (_) @type . (variable_declarator name: (_) @name))
  (#any-of? @_modifier "const" "static")) @constant
(enum_member_declaration name: (_) @name) @constant
(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @field)))

(parameter type: (_)? @type name: (_) @local)
(local_declaration_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @local (_)? @value)))
(foreach_statement type: (_) @type left: (identifier) @local)

(using_directive) @import
(using_directive !name [(identifier) (qualified_name)] @path @everything)
(using_directive name: (_) @alias "=" [(identifier) (qualified_name)] @path)
[(namespace_declaration name: (_) @package) (file_scoped_namespace_declaration name: (_) @package)]

(comment) @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression) (character_literal)] @string
(parenthesized_expression) @parentheses
[(binary_expression) (prefix_unary_expression) (conditional_expression) (cast_expression) (await_expression)] @group

[(identifier) "this" "base"] @use
"." @dot
(conditional_access_expression "?" @passes)
(postfix_unary_expression "!" @passes)
(type_argument_list) @passes
[(invocation_expression arguments: (_) @arguments) (object_creation_expression arguments: (_) @arguments)]
(object_creation_expression type: (identifier) @called)
(constructor_initializer (argument_list) @arguments)
(argument name: (_) @declared)
(initializer_expression (assignment_expression left: (identifier) @declared))
(implicit_parameter) @local
(declaration_pattern type: (_) @type name: (_) @local)
(declaration_expression type: (_) @type name: (_) @local)
[(block) (lambda_expression) (foreach_statement)] @scope
(parenthesized_expression [(cast_expression type: (_) @type) (as_expression right: (_) @type)]) @cast
