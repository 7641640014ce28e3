"""The paper's conditional random field (section 4), which turns Evidence into a Scene."""
