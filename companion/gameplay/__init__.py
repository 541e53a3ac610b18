"""Play at the table: what is chosen, what that rolls, the actions, and what each audience may see. It knows no Qt."""
