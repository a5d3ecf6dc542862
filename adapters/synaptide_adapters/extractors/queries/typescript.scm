(abstract_class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(type_alias_declaration name: (_) @name value: (_) @body) @class
(abstract_method_signature name: (_) @name) @function
(interface_body (method_signature name: (_) @name) @function)
(ambient_declaration (function_signature name: (_) @name) @function)
(function_declaration name: (identifier) @name return_type: (_) @type) @function
(class_body (method_definition name: (_) @name return_type: (_) @type) @function)
(variable_declarator value: [
  (as_expression (object (method_definition name: (property_identifier) @name body: (_) @body) @function))
  (satisfies_expression (object (method_definition name: (property_identifier) @name body: (_) @body) @function))])
(extends_clause value: (_) @base)
(extends_type_clause type: (_) @base)
(implements_clause (_) @interface)
(public_field_definition name: (_) @name value: (arrow_function body: (_) @body)) @function
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @variable
(variable_declarator name: (identifier) @name type: (_) @type) @variable
(required_parameter pattern: (identifier) @local type: (_)? @type)
(optional_parameter pattern: (identifier) @local type: (_)? @type)
(required_parameter (accessibility_modifier) pattern: (identifier) @field type: (_) @type)

(variable_declarator name: (identifier) @name value: (arrow_function return_type: (_) @type)) @function
(interface_body (method_signature name: (_) @name return_type: (_) @type) @function)
(abstract_method_signature name: (_) @name return_type: (_) @type) @function
(interface_body (property_signature name: (_) @field type: (_) @type))
(export_statement "=" (identifier) @exported)
(import_require_clause (identifier) @default source: (_) @module)

(type_identifier) @use
(nested_type_identifier "." @dot)
(non_null_expression "!" @passes)
(type_arguments) @passes
[(function_signature name: (_) @declared) (type_parameter name: (_) @declared)]
(type_parameter name: (_) @local constraint: (constraint (_) @type)?)
(call_expression function: (_) @called "?.")
(internal_module name: (identifier) @inner_module)
[(function_type) (method_signature) (function_signature) (call_signature)] @scope
(parenthesized_expression (as_expression (_) (_) @type)) @cast
(as_expression (_) [(type_identifier) (generic_type)] @type) @cast
