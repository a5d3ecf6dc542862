; Read after c.scm.
(class_specifier name: (_) @name body: (_) @body) @class
(alias_declaration name: (_) @name) @class
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(template_declaration) @wrapper
(field_declaration (type_qualifier) declarator: (field_identifier) @name default_value: (_)) @constant
(field_declaration declarator: [(function_declarator declarator: (_) @declared) (_ (function_declarator declarator: (_) @declared))])
(raw_string_literal) @string

(for_range_loop type: (_) @type declarator: [(identifier) @local (_ (identifier) @local)])
(declaration type: (placeholder_type_specifier) declarator: (init_declarator
  declarator: [(identifier) @local (_ (identifier) @local)] value: (_) @value))
[(namespace_identifier) (this)] @use
(qualified_identifier scope: (_) "::" @dot)
(template_argument_list) @passes
[(lambda_expression) (for_range_loop)] @scope
(declaration type: (type_identifier) @called declarator: (init_declarator value: [(argument_list) (initializer_list)]))
(namespace_definition name: (_) @package)
(namespace_definition name: (_) @declared)
