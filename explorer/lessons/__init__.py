"""Teaching content: lessons, book examples, the glossary and exercises."""
