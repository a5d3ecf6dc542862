(class_heritage (_) @base)
(field_definition property: (_) @name value: (arrow_function body: (_) @body)) @function
(field_definition property: (_) @name value: (_)? @value) @variable
(formal_parameters (identifier) @local)
(assignment_pattern left: (identifier) @local)
(call_expression function: (_) @called (optional_chain))
