; Rendering a component calls it. A name in small letters is an element of HTML.
([(jsx_opening_element name: (_) @called) (jsx_self_closing_element name: (_) @called)] (#match? @called "^[A-Z]|\\."))
([(jsx_opening_element name: (identifier) @declared) (jsx_self_closing_element name: (identifier) @declared)]
  (#match? @declared "^[a-z]"))
(jsx_closing_element) @declared
