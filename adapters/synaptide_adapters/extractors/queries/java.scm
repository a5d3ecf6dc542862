(class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(record_declaration name: (_) @name body: (_) @body) @class
(annotation_type_declaration name: (_) @name body: (_) @body) @class
(superclass (_) @base)
(extends_interfaces (type_list (_) @base))
(super_interfaces (type_list (_) @interface))
(method_declaration type: (_) @type name: (_) @name parameters: (_) @parameters body: (_)? @body) @function
(annotation_type_element_declaration type: (_) @type name: (_) @name) @function
(compact_constructor_declaration name: (_) @name body: (_) @body) @function
(constructor_declaration name: (_) @name body: (_) @body) @function
(field_declaration type: (_) @type . declarator: (variable_declarator name: (_) @name)) @variable
(constant_declaration type: (_) @type . declarator: (variable_declarator name: (_) @name)) @constant
(enum_constant name: (_) @name) @constant

(formal_parameter type: (_) @type name: (_) @local)
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @local value: (_)? @value))
(enhanced_for_statement type: (_) @type name: (_) @local)

(inferred_parameters (identifier) @local)
(lambda_expression parameters: (identifier) @local)
(catch_formal_parameter (catch_type) @type name: (_) @local)
(resource type: (_) @type name: (_) @local value: (_) @value)
(spread_parameter (variable_declarator name: (_) @local))
(instanceof_expression right: (_) @type name: (_) @local)
(record_declaration parameters: (formal_parameters (formal_parameter type: (_) @type name: (_) @field)))
[(block) (lambda_expression) (enhanced_for_statement) (catch_clause)] @scope

[(import_declaration) (package_declaration)] @import
(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration [(identifier) (scoped_identifier)] @path (asterisk)? @everything)

[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
(parenthesized_expression) @parentheses
[(binary_expression) (unary_expression) (ternary_expression) (cast_expression)] @group

[(identifier) (type_identifier) (this) (super)] @use
["." "::"] @dot
(argument_list) @arguments
[(type_arguments) @passes (object_creation_expression (class_body) @passes)]
(element_value_pair key: (_) @declared)
(type_parameter . (type_identifier) @local (type_bound . (_) @type)?)
(parenthesized_expression (cast_expression type: (_) @type)) @cast
