"""How things look and are worded: colours, markup, notations and the glossary."""
