; Read after c.scm.
(class_specifier name: (_) @name body: (_) @body) @class
(alias_declaration name: (_) @name) @class
; An export macro before a class's name makes the grammar take the class for a function.
(function_definition type: [(class_specifier) (struct_specifier)] declarator: (identifier) @name body: (_) @body) @class
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(template_declaration) @wrapper
(field_declaration (type_qualifier) declarator: (field_identifier) @name default_value: (_)) @constant
(field_declaration declarator: [(function_declarator declarator: (_) @prototype) (_ (function_declarator declarator: (_) @prototype))])
(raw_string_literal) @string
