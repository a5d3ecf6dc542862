(class_declaration name: (type_identifier) @name body: (_) @body) @class
(class_declaration name: (user_type) @name) @extension
(protocol_declaration name: (_) @name body: (_) @body) @class
(typealias_declaration "typealias" . (type_identifier) @name) @class
(inheritance_specifier) @base
(function_declaration "func" . (_) @name body: (_)? @body) @function
(function_declaration "func" . (_) @name "->" . (_) @type) @function
(protocol_function_declaration "func" . (_) @name) @function
(init_declaration "init" @name body: (_)? @body) @function
(property_declaration name: (pattern (simple_identifier) @name) computed_value: (_) @body) @property
(property_declaration name: (pattern (simple_identifier) @name) (type_annotation)? @type value: (_)? @value) @variable

(parameter (simple_identifier) @local . ":" . (_) @type)
(lambda_parameter . (simple_identifier) @local)
(for_statement item: (pattern (simple_identifier) @local))
[(if_statement bound_identifier: (_) @local) (guard_statement bound_identifier: (_) @local)]
[(lambda_literal) (if_statement) (for_statement)] @scope

(import_declaration) @import
(import_declaration (identifier) @module)

[(comment) (multiline_comment)] @comment
[(line_string_literal) (multi_line_string_literal) (raw_string_literal)] @string

[(simple_identifier) (type_identifier) (self_expression) (super_expression)] @use
[(navigation_suffix "." @dot) (user_type "." @dot) (prefix_expression "." @dot)]
[(call_suffix) (constructor_suffix)] @arguments
[(type_arguments) @passes (bang) @passes (navigation_expression "?" @passes)]
[(value_argument_label) @declared (parameter external_name: (_) @declared)]
