(abstract_class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(type_alias_declaration name: (_) @name value: (_) @body) @class
(abstract_method_signature name: (_) @name) @function
(interface_body (method_signature name: (_) @name) @function)
(ambient_declaration (function_signature name: (_) @name) @function)
(function_declaration name: (identifier) @name return_type: (_) @type) @function
(class_body (method_definition name: (_) @name return_type: (_) @type) @function)
(extends_clause value: (_) @base)
(extends_type_clause type: (_) @base)
(implements_clause (_) @interface)
(public_field_definition name: (_) @name value: (arrow_function body: (_) @body)) @function
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @variable
(variable_declarator name: (identifier) @name type: (_) @type) @variable
(required_parameter pattern: (identifier) @local type: (_)? @type)
(optional_parameter pattern: (identifier) @local type: (_)? @type)
(required_parameter (accessibility_modifier) pattern: (identifier) @field type: (_) @type)
