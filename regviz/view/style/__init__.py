"""How things look and are worded: colours, markup and the glossary."""
